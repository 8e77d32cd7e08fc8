"""Keeps the editor's copy of a file's text, and turns edits into messages for the server."""

from pathlib import Path
from typing import NamedTuple

from benchmarks.connection import Json
from benchmarks.plan import BenchmarkError


class Place(NamedTuple):
    line: int
    column: int
    """Counts Unicode code points, unlike the protocol, which counts UTF-16 units."""

    def after(self, text: str) -> "Place":
        *above, last = text.split("\n")
        return Place(self.line + len(above), len(last) + (0 if above else self.column))


class Edit(NamedTuple):
    place: Place
    old: str
    new: str

    def undone(self) -> "Edit":
        return Edit(self.place, self.new, self.old)


class Document:
    def __init__(self, path: Path, text: str | None = None) -> None:
        self.uri = path.as_uri()
        self.version = 1
        self.lines = (path.read_text("utf-8") if text is None else text).split("\n")

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def find(self, wanted: str) -> Place:
        for number, line in enumerate(self.lines):
            if (column := line.find(wanted)) >= 0:
                return Place(number, column)
        raise BenchmarkError(f"{wanted} is not in {self.uri}")

    def position(self, place: Place) -> Json:
        before = self.lines[place.line][: place.column]
        return {"line": place.line, "character": len(before.encode("utf-16-le")) // 2}

    def range(self, start: Place, text: str) -> Json:
        return {"start": self.position(start), "end": self.position(start.after(text))}

    def opening(self) -> Json:
        item = {"uri": self.uri, "languageId": "json", "version": self.version, "text": self.text}
        return {"method": "textDocument/didOpen", "params": {"textDocument": item}}

    def apply(self, edit: Edit) -> Json:
        """Edits the text, and returns the `didChange` notification to send to the server."""
        change = {"range": self.range(edit.place, edit.old), "text": edit.new}
        start, end = edit.place, edit.place.after(edit.old)
        changed = self.lines[start.line][: start.column] + edit.new
        changed += self.lines[end.line][end.column :]
        self.lines[start.line : end.line + 1] = changed.split("\n")
        return self._changed(change)

    def replace_text(self, text: str) -> Json:
        """Replaces the whole text, and returns the `didChange` notification to send."""
        self.lines = text.split("\n")
        return self._changed({"text": text})

    def _changed(self, change: Json) -> Json:
        self.version += 1
        identifier = {"uri": self.uri, "version": self.version}
        params = {"textDocument": identifier, "contentChanges": [change]}
        return {"method": "textDocument/didChange", "params": params}

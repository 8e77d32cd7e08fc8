"""Times keystrokes in one entry, and checks that every answer reflects the edit."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.connection import Json
from benchmarks.document import Document, Edit, Place
from benchmarks.editor import Editor, Server
from benchmarks.plan import require
from benchmarks.workspaces import Subject

# This pause is shorter than a typist's, but lets one keystroke's work end before the next.
_PAUSE_SECONDS = 0.05


class Round(NamedTuple):
    """The seconds that the server took to answer after an edit, and after undoing it."""

    typed: float
    undone: float


def medians(rounds: list[Round]) -> Round:
    return Round(median(typed for typed, _ in rounds), median(undone for _, undone in rounds))


def slower_median(rounds: list[Round]) -> float:
    """Returns the median time of typing or of undoing, whichever is slower."""
    return max(medians(rounds))


class Typist:
    def __init__(self, editor: Editor, document: Document, operator: str) -> None:
        self.editor = editor
        self.document = document
        self._operator = operator
        self.entry = document.find(f'"name": "{operator}"')
        """Marks the start of the first key of the entry in which the typing happens."""
        self._name = self.entry.after('"name": "')
        self.misspelt_key = Edit(self.entry.after('"name'), "", "x")
        """This typo is valid JSON, so a server that reports it must really be validating."""
        self._usual: list[Json] = []

    def open(self) -> float:
        """Times opening the file with a fault that the server must report, then repairs it."""
        document = self.document
        document.apply(self.misspelt_key)
        first, seconds = self.editor.diagnostics(document, document.opening())
        repair = document.apply(self.misspelt_key.undone())
        self._usual = self.editor.diagnostics(document, repair).result
        self._require_fault(first)
        return seconds

    def open_since_start(self) -> float:
        """Opens the file, and returns the seconds from the server's start to its diagnostics."""
        self._usual = self.editor.diagnostics(self.document, self.document.opening()).result
        seconds = time.perf_counter() - self.editor.connection.started
        self.fault(self.misspelt_key)
        return seconds

    def operator_completion(self) -> float:
        """Times the completion that offers whole operators, on the line before the entry."""
        place = Place(self.entry.line - 1, 0)
        time.sleep(_PAUSE_SECONDS)
        answer = self.editor.ask_at("completion", self.document, place)
        require(len(answer.result["items"]) > 1, f"{self.editor.name} offered no operator")
        return answer.seconds

    def wait_for_index(self) -> None:
        if self.editor.server.has_index:
            places = self.editor.ask_at("definition", self.document, self._name).result
            require(places, f"no other framework has {self._operator}")

    def fault(self, edit: Edit) -> Round:
        apply = self.document.apply
        return self._break_and_repair(lambda: apply(edit), lambda: apply(edit.undone()))

    def whole_text(self, faulty: str) -> Round:
        sound, replace = self.document.text, self.document.replace_text
        return self._break_and_repair(lambda: replace(faulty), lambda: replace(sound))

    def _break_and_repair(self, damage: Callable[[], Json], repair: Callable[[], Json]) -> Round:
        time.sleep(_PAUSE_SECONDS)
        broken = self.editor.diagnostics(self.document, damage())
        self._require_fault(broken.result)
        time.sleep(_PAUSE_SECONDS)
        repaired = self.editor.diagnostics(self.document, repair())
        require(repaired.result == self._usual, f"{self.editor.name} did not see the repair")
        return Round(broken.seconds, repaired.seconds)

    def _require_fault(self, diagnostics: list[Json]) -> None:
        grave = {item["message"] for item in diagnostics if item["severity"] <= 2}
        usual = {item["message"] for item in self._usual}
        require(grave - usual, f"{self.editor.name} did not report the fault")

    def hover(self) -> Round:
        """Times a hover on the operator's name after a letter is added, and after it is removed."""
        return self._in_string(self._hover, self._name, self._operator, "x")

    def category_completions(self, rounds: int) -> list[Round]:
        return self._completions(rounds, '"category": "', "P", "o", "Pool")

    def key_completions(self, rounds: int) -> list[Round]:
        return self._completions(rounds, '"', "a", "t", "attributes")

    def _completions(
        self, rounds: int, before: str, word: str, letter: str, wanted: str
    ) -> list[Round]:
        def complete(start: Place, text: str, change: Json) -> float:
            answer = self.editor.ask_at("completion", self.document, start.after(text), change)
            items = answer.result["items"] if isinstance(answer.result, dict) else answer.result
            found = [item for item in items or () if item["label"].strip('"') == wanted]
            require(found, f"{self.editor.name} did not offer {wanted}")
            self._require_range(found[0]["textEdit"]["range"], start, text)
            return answer.seconds

        # Complete in a new entry, since a key that an entry already has is not offered.
        opening = f'"name": "{self._operator}2", {before}'
        scaffold = Edit(self.entry, "", f'{opening}{word}" }}, {{ ')
        self.editor.diagnostics(self.document, self.document.apply(scaffold))
        start = self.entry.after(opening)
        results = [self._in_string(complete, start, word, letter) for _ in range(rounds)]
        self.editor.diagnostics(self.document, self.document.apply(scaffold.undone()))
        return results

    def _hover(self, start: Place, text: str, change: Json) -> float:
        answer = self.editor.ask_at("hover", self.document, start.after(text[:-1]), change)
        require(answer.result and answer.result["contents"], f"{self.editor.name} had no hover")
        self._require_range(answer.result["range"], start, text)
        return answer.seconds

    def _in_string(
        self, ask: Callable[[Place, str, Json], float], start: Place, text: str, letter: str
    ) -> Round:
        edit = Edit(start.after(text), "", letter)
        time.sleep(_PAUSE_SECONDS)
        typed = ask(start, text + letter, self.document.apply(edit))
        time.sleep(_PAUSE_SECONDS)
        return Round(typed, ask(start, text, self.document.apply(edit.undone())))

    def _require_range(self, given: Json, start: Place, text: str) -> None:
        """Fails unless the range covers the string as it is now, which exposes a stale answer."""
        fitting = [
            self.document.range(Place(start.line, start.column - len(lead)), lead + text + rest)
            for lead, rest in (("", ""), ('"', '"'), (' "', '" '))
        ]
        require(given in fitting, f"{self.editor.name} answered for {given}, not for {text!r}")


@contextmanager
def typist_for(
    server: Server, workspace: Path, subject: Subject, text: str | None = None
) -> Iterator[Typist]:
    """Starts a fresh server, and yields a typist for a file that is not yet open in it."""
    document = Document(workspace / subject.file_name, text)
    with Editor(server, workspace) as editor:
        yield Typist(editor, document, subject.operator)

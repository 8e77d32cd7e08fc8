"""A file's text, and turning offsets in it into locations."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Location:
    """Where a name stands, counted from 0 in code points."""

    path: Path
    line: int
    column: int
    length: int
    line_text: str  # The line up to the end of the name.


class Source:
    """The text of one file, with LF line ends."""

    def __init__(self, path: Path, data: bytes) -> None:
        text = data.decode("utf-8", "replace").removeprefix("\ufeff")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.path = path
        # The extra line end lets patterns start with "\n", which is searched far faster than "^".
        self.text = "\n" + text

    @cached_property
    def code(self) -> str:
        """The text with commented-out blocks blanked, offsets unchanged."""
        # A search for one character is much the faster, and most schemas have no "*".
        if "*" not in self.text or "/*" not in self.text:
            return self.text
        # Only at the start of a line: elsewhere "/*" may lie in a string or a regular expression.
        return re.sub(r"(?s)\n[ \t]*+/\*.*?(?:\*/|\Z)", _blank_line, self.text)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [match.end() for match in re.finditer("\n", self.text)]

    def locate(self, start: int, end: int) -> Location:
        line = bisect_right(self._line_starts, start) - 1
        line_start = self._line_starts[line]
        return Location(self.path, line, start - line_start, end - start, self.text[line_start:end])


class Span(NamedTuple):
    """A location not worked out yet; most are never asked for."""

    source: Source
    start: int
    end: int

    def locate(self) -> Location:
        return self.source.locate(self.start, self.end)


def _blank_line(match: re.Match[str]) -> str:
    return "\n".ljust(len(match[0]))

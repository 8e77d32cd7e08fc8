"""Defines spans and positions in a text, and the encodings in which columns are counted."""

import re
from enum import StrEnum
from typing import NamedTuple

# Only CRLF, CR and LF end a line. str.splitlines also splits at characters such as U+2028, which
# are legal inside JSON strings.
LINE_END = re.compile(r"\r\n|\r|\n")


class Span(NamedTuple):
    """A range of offsets in a text, counted in characters. The end is excluded, as in a slice."""

    start: int
    end: int

    def shifted(self, distance: int) -> "Span":
        return Span(self.start + distance, self.end + distance)


class Position(NamedTuple):
    """A line and a column, both counted from 0."""

    line: int
    column: int


class Encoding(StrEnum):
    UTF8 = "utf-8"
    UTF16 = "utf-16"
    UTF32 = "utf-32"

    def width(self, text: str) -> int:
        """Counts the text's code units, in which editors give columns: `é` takes 2 in UTF-8."""
        if self is Encoding.UTF32 or text.isascii():
            return len(text)
        if self is Encoding.UTF8:
            return len(text.encode("utf-8", "surrogatepass"))
        return len(text.encode("utf-16-le", "surrogatepass")) // 2

    def fitting(self, text: str, columns: int) -> int:
        """Counts how many characters from the start of the text fit into `columns` code units."""
        low, high = 0, min(columns, len(text))
        if self.width(text[:high]) <= columns:
            return high
        while high - low > 1:
            middle = (low + high) // 2
            if self.width(text[:middle]) <= columns:
                low = middle
            else:
                high = middle
        return low


def count_line_ends(text: str) -> int:
    if "\r" not in text:
        return text.count("\n")
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def line_start(text: str, offset: int, floor: int = 0) -> int:
    """Finds the start of the line that holds the offset, looking no further back than `floor`."""
    return max(text.rfind("\n", floor, offset), text.rfind("\r", floor, offset), floor - 1) + 1

"""Stores a file's text so that edits, and conversions between offsets and lines, stay fast even
when the file has many megabytes.
"""

from collections.abc import Sequence
from itertools import islice

from metadata_ls.text.edits import Edit
from metadata_ls.text.offsets import Offsets
from metadata_ls.text.positions import LINE_END, Encoding, Position, count_line_ends, line_start

_BLOCK_SIZE = 2048


class TextBuffer:
    """Holds a text in blocks of a few thousand characters, so an edit rewrites only a few blocks.

    A CRLF is never split between two blocks, where it would be counted as two line ends.
    """

    def __init__(self, *pieces: str) -> None:
        """Takes the text as one string, or in pieces that do not part a CR from its LF."""
        self._blocks = [block for piece in pieces for block in _split_into_blocks(piece)] or [""]
        self._offsets = Offsets(map(len, self._blocks))
        self._lines = Offsets(map(count_line_ends, self._blocks))
        self._columns: dict[Encoding, Offsets] = {Encoding.UTF32: self._offsets}

    def copy(self) -> "TextBuffer":
        """Returns a copy that can be edited without changing this buffer."""
        other = TextBuffer()
        other._blocks = self._blocks.copy()
        other._offsets, other._lines = self._offsets.copy(), self._lines.copy()
        other._columns = {Encoding.UTF32: other._offsets}
        return other

    def __len__(self) -> int:
        return self._offsets.total

    @property
    def text(self) -> str:
        return "".join(self._blocks)

    @property
    def blocks(self) -> Sequence[str]:
        """The text as consecutive pieces. Unlike `text`, this makes no copy of a large file."""
        return self._blocks

    def slice(self, start: int, end: int) -> str:
        first, last = self._offsets.find(start), self._offsets.find(end)
        base = self._offsets[first]
        return "".join(self._blocks[first : last + 1])[max(start - base, 0) : end - base]

    def apply(self, edit: Edit) -> None:
        # Rewrite the characters on both sides of the edit too. The edit may bring a CR and an LF
        # together, and those must end up in the same block.
        first, stop = self._offsets.find(edit.start - 1), self._offsets.find(edit.end + 1) + 1
        base = self._offsets[first]
        old = "".join(self._blocks[first:stop])
        blocks = _split_into_blocks(old[: edit.start - base] + edit.text + old[edit.end - base :])
        self._blocks[first:stop] = blocks
        self._lines.replace(first, stop, map(count_line_ends, blocks))
        for encoding, columns in self._columns.items():
            columns.replace(first, stop, map(encoding.width, blocks))

    def difference(self, text: str) -> Edit:
        """Returns one edit that turns this buffer's text into `text`.

        The edit leaves out most of the unchanged start and end, but may not be the smallest one.
        """
        start, kept, room = 0, 0, min(len(self), len(text))
        for block in self._blocks:
            if not text.startswith(block, start):
                break
            start += len(block)
        for block in reversed(self._blocks):
            if start + kept + len(block) > room or not text.endswith(block, 0, len(text) - kept):
                break
            kept += len(block)
        return Edit(start, len(self) - kept, text[start : len(text) - kept])

    def position(self, offset: int, encoding: Encoding = Encoding.UTF32) -> Position:
        index = self._offsets.find(offset)
        before = self._blocks[index][: offset - self._offsets[index]]
        line = self._lines[index] + count_line_ends(before)
        if start := line_start(before, len(before)):
            return Position(line, encoding.width(before[start:]))
        origin = self._columns_before(self.line_start(line), encoding)
        return Position(line, self._columns_before(offset, encoding) - origin)

    def offset(self, position: Position, encoding: Encoding = Encoding.UTF32) -> int:
        """Converts a position to an offset, clamping one that lies outside its line or the text."""
        if position.line < 0:
            return 0
        start, end = self.line_start(position.line), self.line_end(position.line)
        target = self._columns_before(start, encoding) + max(position.column, 0)
        columns = self._columns_in(encoding)
        index = columns.find(target)
        within = encoding.fitting(self._blocks[index], target - columns[index])
        return min(self._offsets[index] + within, end)

    def line_start(self, line: int) -> int:
        if line <= 0:
            return 0
        return self._line_break(line - 1)[1]

    def line_end(self, line: int) -> int:
        return self._line_break(line)[0]

    def _line_break(self, line: int) -> tuple[int, int]:
        """Returns the offsets before and after the LF, CR or CRLF that ends the line."""
        if line >= self._lines.total:
            return len(self), len(self)
        index = self._lines.find(line)
        block, skipped, base = self._blocks[index], line - self._lines[index], self._offsets[index]
        if "\r" not in block:
            end = base + len(block) - len(block.split("\n", skipped + 1)[-1])
            return end - 1, end
        match = next(islice(LINE_END.finditer(block), skipped, None))
        return base + match.start(), base + match.end()

    def _columns_in(self, encoding: Encoding) -> Offsets:
        if encoding not in self._columns:
            self._columns[encoding] = Offsets(map(encoding.width, self._blocks))
        return self._columns[encoding]

    def _columns_before(self, offset: int, encoding: Encoding) -> int:
        index = self._offsets.find(offset)
        before = self._blocks[index][: offset - self._offsets[index]]
        return self._columns_in(encoding)[index] + encoding.width(before)


def _split_into_blocks(text: str) -> list[str]:
    blocks = []
    start = 0
    while len(text) - start > 2 * _BLOCK_SIZE:
        end = start + _BLOCK_SIZE
        if text.startswith("\r\n", end - 1):
            end += 1
        blocks.append(text[start:end])
        start = end
    blocks.append(text[start:])
    return blocks

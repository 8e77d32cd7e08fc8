"""Splits the JSON array of a file into pieces called segments, one for each entry.

How an entry is parsed never depends on the text before it. So after an edit, splitting can resume
at any boundary between two entries.
"""

import re
from collections.abc import Callable, Iterator

from metadata_ls.syntax.recovery import SegmentReader, WindowTooShortError
from metadata_ls.syntax.scanner import BLANKS
from metadata_ls.syntax.segment import Role, Segment
from metadata_ls.syntax.values import decode_plain
from metadata_ls.text.buffer import TextBuffer

# The file is decoded in slices that hold several entries each, and the first has this many
# characters. It is small because only an entry or two are parsed after an edit. Later slices grow,
# because an entry that is cut by the end of a slice must be decoded a second time.
_SHARED_WINDOW = 8 * 1024
_MOST_GROWTH = 32
_WINDOW = 2048
_COMMA_THEN_ENTRY = re.compile(r"[ \t\r\n]*+,(?=[ \t\r\n]*+\{)")

Split = Callable[[TextBuffer, int], Iterator[Segment]]
"""A function that does the job of `split`, perhaps with the help of a cache."""


def split(buffer: TextBuffer, offset: int) -> Iterator[Segment]:
    """Yields each entry from the offset on, and finally the text after the last entry.

    The offset must lie just after the file's `[`, or after the comma that ends an entry.
    """
    base, window, growth = offset, "", 1
    while True:
        segment = _well_formed_entry(window, offset - base)
        if segment is None and offset - base >= len(window) // 2:
            base, window = offset, buffer.slice(offset, offset + growth * _SHARED_WINDOW)
            growth = min(2 * growth, _MOST_GROWTH)
            segment = _well_formed_entry(window, 0)
        segment = segment or _any_segment(buffer, offset)
        if not segment.plain:
            # Go back to a small slice of text after a faulty entry. For each error, Python's JSON
            # decoder counts all the lines before it in the slice, which is slow in a large one.
            window, growth = "", 1
        yield segment
        if segment.role is Role.TAIL:
            return
        offset += segment.length


def _well_formed_entry(window: str, origin: int) -> Segment | None:
    """Quickly reads an entry that is strict JSON and has another after it. Else returns None."""
    blanks = BLANKS.match(window, origin)
    if not blanks or not window.startswith("{", start := blanks.end()):
        return None
    try:
        value, end = decode_plain(window, start)
    except ValueError:
        return None
    comma = _COMMA_THEN_ENTRY.match(window, end)
    return comma and Segment(Role.ENTRY, comma.end() - origin, start - origin, end - origin, value)


def _any_segment(buffer: TextBuffer, offset: int, is_head: bool = False) -> Segment:
    """Reads the next piece of the file with our own parser, which is slow but accepts any text."""
    size, rest = _WINDOW, len(buffer) - offset
    while True:
        reader = SegmentReader(buffer.slice(offset, offset + size), rest)
        try:
            return reader.head() if is_head else reader.entry_or_tail()
        except WindowTooShortError:
            size *= 4


def read_head(buffer: TextBuffer) -> Segment:
    return _any_segment(buffer, 0, is_head=True)

"""Splits a JSON file into its entries (segments), reading a slice (window) of it at a time.

A segment depends only on the text from its own start onwards, so splitting can resume at any
boundary.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from metadata_ls.syntax.recovery import SegmentReader, WindowTooShortError
from metadata_ls.syntax.scanner import BLANKS
from metadata_ls.syntax.segment import Role, Segment
from metadata_ls.syntax.values import decode_plain
from metadata_ls.text.buffer import TextBuffer

# Several entries are decoded from one slice of the text. The first slice has this size, since after
# an edit only an entry or two are read again. Later slices are larger, since an entry that
# straddles the end of a slice is decoded twice.
_SHARED_WINDOW = 8 * 1024
_MOST_GROWTH = 32
_WINDOW = 2048
_COMMA_THEN_ENTRY = re.compile(r"[ \t\r\n]*+,(?=[ \t\r\n]*+\{)")

Decode = Callable[[str, int], tuple[Any, int]]
"""A function that reads the JSON object at an offset of a text, as `decode_plain` does."""


def split(buffer: TextBuffer, offset: int, decode: Decode = decode_plain) -> Iterator[Segment]:
    """Yields the segments from a segment boundary to the end of the file."""
    base, window, growth = offset, "", 1
    while True:
        segment = _well_formed_entry(window, offset - base, decode)
        if segment is None and offset - base >= len(window) // 2:
            base, window = offset, buffer.slice(offset, offset + growth * _SHARED_WINDOW)
            growth = min(2 * growth, _MOST_GROWTH)
            segment = _well_formed_entry(window, 0, decode)
        segment = segment or _any_segment(buffer, offset)
        if not segment.plain:
            # Go back to a small slice of text after a faulty entry. For each error, Python's JSON
            # decoder counts all the lines before it in the slice, which is slow in a large one.
            window, growth = "", 1
        yield segment
        if segment.role is Role.TAIL:
            return
        offset += segment.length


def _well_formed_entry(window: str, origin: int, decode: Decode) -> Segment | None:
    blanks = BLANKS.match(window, origin)
    if not blanks or not window.startswith("{", start := blanks.end()):
        return None
    try:
        value, end = decode(window, start)
    except ValueError:
        return None
    comma = _COMMA_THEN_ENTRY.match(window, end)
    return comma and Segment(Role.ENTRY, comma.end() - origin, start - origin, end - origin, value)


def _any_segment(buffer: TextBuffer, offset: int, is_head: bool = False) -> Segment:
    size, rest = _WINDOW, len(buffer) - offset
    while True:
        reader = SegmentReader(buffer.slice(offset, offset + size), rest)
        try:
            return reader.head() if is_head else reader.entry_or_tail()
        except WindowTooShortError:
            size *= 4


def read_head(buffer: TextBuffer) -> Segment:
    return _any_segment(buffer, 0, is_head=True)

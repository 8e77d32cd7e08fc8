"""Spares `check` the decoding of entries that have not changed since its last run.

Checks of the whole file, such as the one for duplicates, need only a few keys of each entry. Those
are kept in the user's cache, for stretches of consecutive entries, each with a hash of its text.
After one edit in Netron's 9 MB MLIR file, that saves a third of the time of a run.
"""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from metadata_ls.netron.operator import identifying_fields
from metadata_ls.syntax import splitter
from metadata_ls.syntax.document import Document
from metadata_ls.syntax.segment import Role, Segment, Undecoded
from metadata_ls.text.buffer import TextBuffer
from metadata_ls.workspace.hashes import short_digest
from metadata_ls.workspace.store import Store

_ENTRIES_IN_STRETCH = 100
# What is stored stays as it is while it covers this share of the file's entries, since decoding the
# few others is quicker than storing all anew.
_SUFFICIENT_SHARE = 0.95


class _Stretch(NamedTuple):
    """Consecutive entries that are strict JSON, and the hash by which their text is recognised."""

    digest: bytes
    hashed_length: int
    """The hash also covers the `{` of the next entry, without which the last comma is a fault."""
    places: list[tuple[int, int, int]]
    """The `length`, `start` and `end` of each entry's `Segment`."""
    values: list[Undecoded]


class KnownEntries:
    """The entries that one file had when it was last read."""

    def __init__(self, store: Store, path: Path) -> None:
        self._store = store
        self._key = "known entries", path
        stretches: list[_Stretch] = store.get(self._key, list[_Stretch]) or []
        self._by_first_entry = {stretch.values[0].digest: stretch for stretch in stretches}
        self._recognised = 0

    def split(self, buffer: TextBuffer, offset: int) -> Iterator[Segment]:
        """Yields what `splitter.split` yields, but leaves the entries that it knows undecoded."""
        segments = splitter.split(buffer, offset)
        while segment := next(segments, None):
            if stretch := self._stretch_from(segment, buffer, offset):
                for (length, start, end), value in zip(stretch.places, stretch.values, strict=True):
                    yield Segment(Role.ENTRY, length, start, end, value)
                    offset += length
                self._recognised += len(stretch.values)
                segments = splitter.split(buffer, offset)
            else:
                yield segment
                offset += segment.length

    def _stretch_from(self, first: Segment, buffer: TextBuffer, offset: int) -> _Stretch | None:
        """Finds the known stretch that begins with this entry, if none of it has changed."""
        if not self._by_first_entry:
            return None
        first_text = buffer.slice(offset + first.start, offset + first.end)
        # A stretch is tried only once, or each copy of its first entry would hash all of it again.
        stretch = self._by_first_entry.pop(short_digest(first_text), None)
        if not stretch:
            return None
        text = buffer.slice(offset, offset + stretch.hashed_length)
        return stretch if short_digest(text) == stretch.digest else None

    def keep(self, document: Document) -> None:
        """Stores the entries of the document that has just been parsed, for the next run."""
        if self._recognised >= len(document.entries) * _SUFFICIENT_SHARE:
            return
        stretches = []
        for are_ordinary, group in groupby(document.entries, _is_ordinary):
            # The last one is left out, since how it is read depends on the odd text after it.
            entries = list(group)[:-1] if are_ordinary else []
            for first in range(0, len(entries), _ENTRIES_IN_STRETCH):
                stretches.append(_stretch(document, entries[first : first + _ENTRIES_IN_STRETCH]))
        if stretches:
            self._store.put(self._key, stretches)


def _is_ordinary(entry: Segment) -> bool:
    """True for a JSON object without a syntax error, comment or repeated key."""
    if entry.problems or entry.lookahead:
        return False
    return entry.plain and isinstance(entry.value, dict | Undecoded)


def _stretch(document: Document, entries: list[Segment]) -> _Stretch:
    following = document.segments[entries[-1].index + 1]
    text = document.buffer.slice(document.origin(entries[0]), document.span(following).start + 1)
    places = [(entry.length, entry.start, entry.end) for entry in entries]
    values = [_undecoded(document, entry) for entry in entries]
    return _Stretch(short_digest(text), len(text), places, values)


def _undecoded(document: Document, entry: Segment) -> Undecoded:
    if isinstance(entry.value, Undecoded):
        return entry.value
    return Undecoded(identifying_fields(entry.value), digest_of(document, entry))


def digest_of(document: Document, entry: Segment) -> bytes:
    """Returns the hash of an entry's text, without the blanks and the comma around it."""
    if isinstance(entry.value, Undecoded) and entry.value.digest:
        return entry.value.digest
    return short_digest(document.buffer.slice(*document.span(entry)))

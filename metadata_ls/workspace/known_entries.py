"""Spares `check` the decoding of entries that have not changed since its last run.

Checks of the whole file, such as the one for duplicates, need only a few keys of each entry. Those
are kept in the user's cache, with the length and hash of the entry's text. For Netron's 9 MB MLIR
file, that saves a third of the time of a run after one entry was edited.
"""

from pathlib import Path
from typing import Any

from metadata_ls.netron.operator import identifying_fields
from metadata_ls.syntax.document import Document
from metadata_ls.syntax.segment import Segment, Undecoded
from metadata_ls.syntax.values import decode_plain
from metadata_ls.workspace.hashes import short_digest
from metadata_ls.workspace.store import Store

# The stored entries are replaced only once fewer than this share of the file's are among them,
# since decoding a few entries is quicker than storing all.
_SHARE_THAT_SUFFICES = 0.99


class KnownEntries:
    """The entries that one file had when it was last read, in their order."""

    def __init__(self, store: Store, path: Path) -> None:
        self._store = store
        self._key = "known entries", path
        self._entries: list[Undecoded] = store.get(self._key, list[Undecoded]) or []
        self._places = {entry.digest: place for place, entry in enumerate(self._entries)}
        self._next_place = 0

    def decode(self, text: str, start: int) -> tuple[Any, int]:
        """Decodes the JSON entry at `start`, and returns its value and its end.

        If the entry's text is the same as in the last run, a cached summary replaces the value.
        """
        if self._next_place < len(self._entries):
            expected = self._entries[self._next_place]
            end = start + expected.length
            if short_digest(text[start:end]) == expected.digest:
                self._next_place += 1
                return expected, end
        value, end = decode_plain(text, start)
        # If this entry has only moved since the last run, the entry that followed it then is likely
        # to follow it again.
        if self._places and (place := self._places.get(short_digest(text[start:end]))) is not None:
            self._next_place = place + 1
        return value, end

    def keep(self, document: Document) -> None:
        """Stores the entries of the document that has just been parsed, for the next run."""
        entries, recognised = [], 0
        for entry in document.entries:
            if isinstance(entry.value, Undecoded):
                entries.append(entry.value)
                recognised += 1
            elif entry.plain and isinstance(entry.value, dict) and not entry.problems:
                fields = identifying_fields(entry.value)
                entries.append(
                    Undecoded(fields, entry.end - entry.start, digest_of(document, entry))
                )
        if recognised < len(entries) * _SHARE_THAT_SUFFICES:
            self._store.put(self._key, entries)


def digest_of(document: Document, entry: Segment) -> bytes:
    """Returns the hash of an entry's text, without the blanks and the comma around it."""
    if isinstance(entry.value, Undecoded) and entry.value.digest:
        return entry.value.digest
    return short_digest(document.buffer.slice(*document.span(entry)))

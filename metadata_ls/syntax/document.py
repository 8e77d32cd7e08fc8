"""Holds a parsed JSON file, cut into its entries, so that an edit reparses only nearby entries.

Each piece is a `Segment`: one entry, or the text before the first entry or after the last.
"""

from typing import Any, NamedTuple

from metadata_ls.syntax.parser import parse
from metadata_ls.syntax.segment import Role, Segment, Undecoded
from metadata_ls.syntax.splitter import Split, read_head, split
from metadata_ls.syntax.tree import JsonPath, Node
from metadata_ls.syntax.values import decode_plain
from metadata_ls.text.buffer import TextBuffer
from metadata_ls.text.edits import Edit
from metadata_ls.text.offsets import Offsets
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import Steps, finish

_LEADING_NAME = lazy_pattern(r'\{[ \t\r\n]*"name"[ \t]*:[ \t]*("(?:[^"\\]++|\\.)*+")')
_OPENING_BRACE = lazy_pattern(r"[ \t\r\n]*+\{")
# The quick search for an entry's name reads only this many characters from the entry's start. That
# is enough even for a PyTorch name, which holds a whole signature.
_LONGEST_NAME = 1000
_FORGOTTEN = Undecoded({})


class Change(NamedTuple):
    """The pieces of a file, mostly entries, that an edit has replaced, and their replacements."""

    removed: list[Segment]
    added: list[Segment]


class Document:
    def __init__(self, buffer: TextBuffer, segments: list[Segment]) -> None:
        self.buffer = buffer
        self.segments = segments
        """The whole file in pieces: the text up to the `[`, each entry, and the text from the `]`.
        """
        self._offsets = Offsets(segment.length for segment in segments)
        self._with_lookahead = {segment for segment in segments if segment.lookahead}
        # The most recently requested entry is cached, as text and as decoded data, because each
        # diagnostic in that entry requests it again.
        self._last_read: tuple[Segment | None, str] = None, ""
        self._last_decoded: tuple[Segment | None, Any] = None, None
        self._renumber(0, len(segments))

    @classmethod
    def parse(cls, text: str) -> "Document":
        return finish(cls.parse_in_steps(TextBuffer(text)))

    @classmethod
    def parse_in_steps(cls, buffer: TextBuffer, split: Split = split) -> Steps["Document"]:
        segments = [read_head(buffer)]
        for segment in split(buffer, segments[0].length):
            segments.append(segment)
            yield
        return cls(buffer, segments)

    def copy(self) -> Steps["Document"]:
        """Copies the document, in a generator that yields after each entry so that it can be
        paused.

        The copy shows the text at the time of this call, and can be edited independently.
        """
        return self._with_copied_segments(self.buffer.copy(), self.segments.copy())

    @staticmethod
    def _with_copied_segments(buffer: TextBuffer, originals: list[Segment]) -> Steps["Document"]:
        segments = []
        origin = 0
        for original in originals:
            segments.append(segment := original.copy())
            if isinstance(segment.value, Undecoded):
                # Decode the entry while its text is there. When an edit deletes an entry, the
                # file's lookup tables need the old value to take the entry out.
                text = buffer.slice(origin, origin + segment.length)
                segment.value = decode_plain(text, segment.start)[0]
            origin += segment.length
            yield
        return Document(buffer, segments)

    @property
    def head(self) -> Segment:
        return self.segments[0]

    @property
    def tail(self) -> Segment:
        return self.segments[-1]

    @property
    def entries(self) -> list[Segment]:
        return self.segments[1:-1]

    @property
    def is_array(self) -> bool:
        return self.head.end > self.head.start

    @property
    def is_closed(self) -> bool:
        return self.tail.end > self.tail.start

    def origin(self, segment: Segment) -> int:
        """Returns the file offset at which an entry's piece of text (its segment) begins.

        Offsets in the entry's syntax tree are relative to this one.
        """
        return self._offsets[segment.index]

    def span(self, segment: Segment) -> Span:
        origin = self._offsets[segment.index]
        return Span(origin + segment.start, origin + segment.end)

    def segment_at(self, offset: int) -> Segment:
        return self.segments[self._offsets.find(offset)]

    def text(self, segment: Segment) -> str:
        if self._last_read[0] is not segment:
            origin = self.origin(segment)
            self._last_read = segment, self.buffer.slice(origin, origin + segment.length)
        return self._last_read[1]

    def tree(self, entry: Segment) -> Node:
        return entry.broken_tree or parse(self.text(entry), entry.start)

    def value(self, entry: Segment) -> Any:
        """Returns an entry as dicts and lists. They are shared, so do not change them."""
        if not isinstance(entry.value, Undecoded):
            return entry.value
        if self._last_decoded[0] is not entry:
            self._last_decoded = entry, decode_plain(self.text(entry), entry.start)[0]
        return self._last_decoded[1]

    def forget_values(self) -> None:
        """Drops the decoded entries to save memory. They are decoded again when asked for."""
        for entry in self.entries:
            if entry.plain:
                entry.value = _FORGOTTEN

    def locate(self, entry: Segment, path: JsonPath, key: bool = False) -> Span:
        """Returns where in the file the value at a path such as `("inputs", 0, "name")` is written.

        With `key`, it returns the place of the value's key. If the entry lacks that path, it
        returns the place of the nearest enclosing value.
        """
        origin = self.origin(entry)
        if path == ("name",) and entry.plain and not key:
            # The name is usually the first key, where a pattern finds it without parsing the entry.
            # That matters since the editor's outline asks for the place of every name.
            start = origin + entry.start
            if match := _LEADING_NAME.match(self.buffer.slice(start, start + _LONGEST_NAME)):
                return Span(*match.span(1)).shifted(start)
        tree = self.tree(entry)
        while True:
            pair, node = tree.find_pair(path), tree.find(path)
            if pair and (key or node is None):
                return pair.key.span.shifted(origin)
            if node:
                return node.span.shifted(origin)
            path = path[:-1]

    def apply(self, edit: Edit) -> list[Change]:
        first = self._first_affected(edit.start)
        self.buffer.apply(edit)
        growth = len(edit.text) - (edit.end - edit.start)
        changes = [self._read_again(first, edit.end + growth, growth)]
        affected = [
            segment
            for segment in self._with_lookahead
            if segment.index < first
            and self._offsets[segment.index + 1] + segment.lookahead >= edit.start
        ]
        for segment in sorted(affected, key=lambda segment: -segment.index):
            changes.append(self._read_again(segment.index, self.origin(segment) + 1, 0))
        return changes

    def _first_affected(self, offset: int) -> int:
        """Returns the index of the first entry that must be parsed again after an edit at the
        offset.

        That may be the entry before the edited one, since the parser looks at the start of the next
        entry to decide where an entry ends. Index 0 is the text before all entries.
        """
        index = self._offsets.find(offset - 1)
        if index == 0:
            return 0
        is_past_brace = _OPENING_BRACE.match(self.buffer.slice(self._offsets[index], offset))
        previous = self.segments[index - 1]
        return index if is_past_brace and previous.plain and not previous.problems else index - 1

    def _read_again(self, first: int, changed_until: int, growth: int) -> Change:
        """Parses the entries again from index `first` on, and replaces the old ones.

        It stops at the first boundary between entries that lies behind the edit and was a boundary
        before, because the rest of the file would parse as it did.
        """
        added = [] if first else [read_head(self.buffer)]
        offset = self._offsets[first] if first else added[0].length
        stop = len(self.segments)
        for segment in split(self.buffer, offset):
            added.append(segment)
            offset += segment.length
            if offset >= changed_until and segment.role is Role.ENTRY:
                old = self._offsets.find(offset - growth)
                if old > first and self._offsets[old] == offset - growth:
                    stop = old
                    break
        removed = self.segments[first:stop]
        self.segments[first:stop] = added
        self._offsets.replace(first, stop, (segment.length for segment in added))
        self._renumber(first, stop if len(added) == len(removed) else len(self.segments))
        self._with_lookahead.difference_update(removed)
        self._with_lookahead.update(segment for segment in added if segment.lookahead)
        return Change(removed, added)

    def _renumber(self, first: int, stop: int) -> None:
        for index, segment in enumerate(self.segments[first:stop], first):
            segment.index = index

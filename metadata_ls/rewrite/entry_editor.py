"""Small edits to one entry that leave every other byte as it is."""

from bisect import bisect_left
from functools import cached_property

from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.rewrite.spacing import lay_out
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.tree import JsonPath, Node
from metadata_ls.syntax.values import to_token
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import Span

_BLANKS = " \t\r\n"


class EntryEditor:
    """Paths must exist in the entry. Edits count from the start of the file."""

    def __init__(self, file: MetadataFile, entry: Segment) -> None:
        self.file = file
        self.entry = entry
        self._origin = file.document.origin(entry)

    @cached_property
    def _text(self) -> str:
        return self.file.document.text(self.entry)

    @cached_property
    def _tree(self) -> Node:
        return self.file.document.tree(self.entry)

    def _node(self, path: JsonPath) -> Node:
        node = self._tree.find(path)
        if node is None:
            raise KeyError(path)
        return node

    def replace(self, span: Span, text: str) -> list[Edit]:
        return [Edit(*span.shifted(self._origin), text)]

    def set_value(self, path: JsonPath, value: object) -> list[Edit]:
        token = to_token(value)
        if isinstance(value, dict):
            token = lay_out(token, detect_layout(self.file), len(path) + 1, in_list=True)
        return self.replace(self._node(path).span, token)

    def wrap_in_list(self, path: JsonPath) -> list[Edit]:
        start, end = self._node(path).span
        return self.replace(Span(start, start), "[") + self.replace(Span(end, end), "]")

    def rename_key(self, path: JsonPath, name: str) -> list[Edit]:
        pairs = self._node(path[:-1]).pairs_named(path[-1])
        return [edit for pair in pairs for edit in self.replace(pair.key.span, to_token(name))]

    def add_key(self, path: JsonPath, value: object, after: str | None = None) -> list[Edit]:
        """After the named key, or else first; on a line of its own if its neighbour is."""
        parent = self._node(path[:-1])
        text = f"{to_token(path[-1])}: {to_token(value)}"
        if not parent.pairs:
            inside = self._text[parent.start + 1 : parent.end - 1]
            if inside.startswith(("\r", "\n")) and not inside.strip():
                text = inside + detect_layout(self.file).indent + text
            else:
                text = f" {text}" + " " * (not inside)
            return self.replace(Span(parent.start + 1, parent.start + 1), text)
        anchor = parent.pair(after) if after else None
        start, end = (anchor or parent.pairs[0]).span
        gap = self._text[self._blanks_before(start) : start] or " "
        if anchor:
            return self.replace(Span(end, end), f",{gap}{text}")
        return self.replace(Span(start, start), f"{text},{gap}")

    def remove(self, path: JsonPath) -> list[Edit]:
        parent, step = self._node(path[:-1]), path[-1]
        if isinstance(step, int):
            return self.remove_child(parent, step)
        start = parent.pairs_named(step)[-1].key.start
        return self.remove_child(
            parent, bisect_left(parent.pairs, start, key=lambda p: p.key.start)
        )

    def remove_child(self, parent: Node, index: int) -> list[Edit]:
        """With one comma, and without the comments around it."""
        start, end = (parent.pairs or parent.items)[index].span
        edits = []
        if parent.commas:
            comma = parent.commas[min(index, len(parent.commas) - 1)]
            edits = self.replace(Span(comma, comma + 1), "")
        before = self._blanks_before(start)
        if self._text[before - 1] in ",[{" and "//" not in self._line_before(before):
            start = before
        return edits + self.replace(Span(start, end), "")

    def remove_entry(self) -> list[Edit]:
        entry, document = self.entry, self.file.document
        start = entry.start if self._text[: entry.start].strip(_BLANKS) else 0
        edits = self.replace(Span(start, entry.length), "")
        if not self._text.endswith(",") and entry.index > 1:
            comma = self._origin - 1
            edits += [Edit(comma, comma + 1, "")] * (document.buffer.slice(comma, comma + 1) == ",")
        return edits

    def _blanks_before(self, offset: int) -> int:
        while offset and self._text[offset - 1] in _BLANKS:
            offset -= 1
        return offset

    def _line_before(self, offset: int) -> str:
        """The end of the line up to the offset; only entries that are not plain have comments."""
        if self.entry.plain:
            return ""
        return self._text[max(offset - 1000, 0) : offset].rpartition("\n")[2]

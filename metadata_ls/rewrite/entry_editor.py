"""Makes small edits to one entry that leave every other byte as it is."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from typing import Any

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Body
from metadata_ls.rewrite.content import Drop, is_comment
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.rewrite.spacing import lay_out, on_one_line
from metadata_ls.rewrite.strict import strict_drops, strict_edit
from metadata_ls.syntax.backslashes import has_bare_backslash
from metadata_ls.syntax.document import Document
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.tree import JsonPath, Node, Problem, ProblemKind
from metadata_ls.syntax.values import to_token
from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.positions import LINE_END, Span

_BLANKS = " \t\r\n"


class EntryEditor:
    """Builds text edits to one entry of a metadata file.

    Methods take a path such as `("inputs", 0, "name")`, which must exist in the entry. The edits
    that they return have offsets in the whole file. The editor also records which text it replaces
    on purpose, so that a fix which loses any other text can be refused.
    """

    def __init__(self, file: MetadataFile, entry: Segment) -> None:
        self.file = file
        self.entry = entry
        self._origin = file.document.origin(entry)
        self.drops: list[Drop] = []
        self.deletes = False
        """True if an edit removed something without putting anything in its place."""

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

    def body(self) -> Body:
        """Returns the keys that stand in the entry's own text.

        An entry that overrides one in another file also inherits keys, which are not included.
        """
        return Body(self.file.framework, self.file.document.value(self.entry))

    def value_after(self, edits: list[Edit]) -> Any:
        """Returns the JSON value that the entry would have after these edits to its text."""
        text = apply_edits(self._text, (edit.shifted(-self._origin) for edit in edits))
        entries = Document.parse(f"[{text}\n]").entries
        return entries[0].value if entries else None

    def _child_span(self, path: JsonPath) -> Span:
        return (self._tree.find_pair(path) or self._node(path)).span

    def child_text(self, path: JsonPath) -> str:
        """Returns the source text of the list item, or the key and its value, at the path."""
        start, end = self._child_span(path)
        return self._text[start:end]

    def insert_after(self, path: JsonPath, children: list[str]) -> list[Edit]:
        """Inserts list items or `"key": value` texts after the item or key at the path.

        Each new text gets the same line break and indentation as that existing neighbour.
        """
        start, end = self._child_span(path)
        gap = self._text[self._blanks_before(start) : start] or " "
        return self.replace(Span(end, end), "".join(f",{gap}{child}" for child in children))

    def insert_first(self, path: JsonPath, pairs: list[str]) -> list[Edit]:
        """Inserts `"key": value` texts at the start of the object at the path.

        They get their own lines if the object's first key is on its own line.
        """
        start = self._node(path).pairs[0].key.start
        gap = self._text[self._blanks_before(start) : start] or " "
        return self.replace(Span(start, start), "".join(f"{pair},{gap}" for pair in pairs))

    def replace(self, span: Span, text: str) -> list[Edit]:
        r"""Replaces a span of the entry, and records that losing the span's old text is intended.

        That permission excludes comments, and strings with a stray backslash such as `"\alpha"`,
        whose meaning is uncertain. A fix that removes either is refused.
        """
        self.drops.append(Drop(span.shifted(self._origin), self._may_replace))
        return [Edit(*span.shifted(self._origin), text)]

    def _may_replace(self, token: str) -> bool:
        return not is_comment(token) and (self.file.is_json5 or not has_bare_backslash(token))

    def make_strict(self, problem: Problem) -> list[Edit]:
        self.drops += strict_drops(self.file, self.entry, problem)
        if problem.kind in (ProblemKind.COMMENT, ProblemKind.TITLE):
            self.deletes = True
        return [strict_edit(self.file, self.entry, problem)]

    def on(self, entry: Segment, edit: Callable[["EntryEditor"], list[Edit]]) -> list[Edit]:
        """Edits another entry as part of the same fix."""
        editor = EntryEditor(self.file, entry)
        edits = edit(editor)
        self.drops += editor.drops
        self.deletes = self.deletes or editor.deletes
        return edits

    def set_value(self, path: JsonPath, value: object) -> list[Edit]:
        token = to_token(value)
        own = self._text[self.entry.start : self.entry.end]
        if isinstance(value, dict) and not LINE_END.search(own):
            token = on_one_line(token, own)
        elif isinstance(value, dict):
            token = lay_out(token, detect_layout(self.file), len(path) + 1, in_list=True)
        span = self._node(path).span.shifted(self._origin)
        self.drops.append(Drop(span, self._may_change))
        return [Edit(*span, token)]

    def _may_change(self, token: str) -> bool:
        """True if `set_value` may remove this token of the old value.

        Square brackets may not go, so a fix that replaces a whole list by one value is refused.
        """
        return token not in ("[", "]") and self._may_replace(token)

    def wrap_in_list(self, path: JsonPath) -> list[Edit]:
        start, end = self._node(path).span
        return self.replace(Span(start, start), "[") + self.replace(Span(end, end), "]")

    def rename_key(self, path: JsonPath, name: str) -> list[Edit]:
        pairs = self._node(path[:-1]).pairs_named(path[-1])
        return [edit for pair in pairs for edit in self.replace(pair.key.span, to_token(name))]

    def add_key(self, path: JsonPath, value: object, after: str | None = None) -> list[Edit]:
        """Adds a key to an object, after the key named `after` or else at the object's start."""
        parent = self._node(path[:-1])
        text = f"{to_token(path[-1])}: {to_token(value)}"
        if not parent.pairs:
            inside = self._text[parent.start + 1 : parent.end - 1]
            if inside.startswith(("\r", "\n")) and not inside.strip():
                text = inside + detect_layout(self.file).indent + text
            else:
                text = f" {text}" + ("" if inside else " ")
            return self.replace(Span(parent.start + 1, parent.start + 1), text)
        if after and parent.pair(after):
            return self.insert_after((*path[:-1], after), [text])
        return self.insert_first(path[:-1], [text])

    def remove(self, path: JsonPath) -> list[Edit]:
        parent, step = self._node(path[:-1]), path[-1]
        if isinstance(step, int):
            return self.remove_child(parent, step)
        start = parent.pairs_named(step)[-1].key.start
        return self.remove_child(
            parent, bisect_left(parent.pairs, start, key=lambda pair: pair.key.start)
        )

    def remove_child(self, parent: Node, index: int) -> list[Edit]:
        """Removes a list item or an object's key, with one comma. Comments around it stay."""
        self.deletes = True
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
        self.deletes = True
        start = entry.start if self._text[: entry.start].strip(_BLANKS) else 0
        edits = self.replace(Span(start, entry.length), "")
        if not self._text.endswith(",") and entry.index > 1:
            comma = self._origin - 1
            if document.buffer.slice(comma, comma + 1) == ",":
                edits.append(Edit(comma, comma + 1, ""))
        return edits

    def split_object(self, node: Node, index: int) -> list[Edit]:
        """Splits a JSON object in two by inserting `}, {` before its key number `index`."""
        end, start = node.pairs[index - 1].span.end, node.pairs[index].key.start
        before = self._text[self._blanks_before(node.start) : node.start]
        line = LINE_END.search(before)
        lead = line[0] + LINE_END.split(before)[-1] if line else " "
        is_expanded = LINE_END.search(self._text, node.start, node.pairs[0].key.start)
        edits = self.replace(Span(end, end), f"{lead if is_expanded else ' '}}},{lead}{{")
        for comma in node.commas:
            if end <= comma < start:
                edits += self.replace(Span(comma, comma + 1), "")
        return edits

    def _blanks_before(self, offset: int) -> int:
        while offset and self._text[offset - 1] in _BLANKS:
            offset -= 1
        return offset

    def _line_before(self, offset: int) -> str:
        """Returns the text from the start of the line to the offset, to look for a `//` in it.

        Returns "" for an entry in strict JSON, where a `//` can only be part of a string.
        """
        if self.entry.plain:
            return ""
        return self._text[max(offset - 1000, 0) : offset].rpartition("\n")[2]

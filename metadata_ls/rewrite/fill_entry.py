"""Adds keys, attributes, inputs and outputs to an existing entry, copying its formatting."""

from collections.abc import Iterable
from typing import Any

from metadata_ls.netron.keys import WRAPPER
from metadata_ls.netron.operator import ALL_MEMBER_LISTS
from metadata_ls.netron.overlay import changed_keys
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.rewrite.new_entry import Fields, as_spelt_in, key_rank, takes_wrapper
from metadata_ls.rewrite.spacing import lay_out, on_one_line
from metadata_ls.syntax.tree import JsonPath, Node
from metadata_ls.syntax.values import to_token, value_at
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import LINE_END, Span


def filling_edits(
    editor: EntryEditor, filled: Fields, replaced: Iterable[JsonPath] = ()
) -> list[Edit]:
    """Returns the edits that add to an existing entry whatever more `filled` has.

    `filled` is the completed entry, with all its keys at the top level. The edits may add keys,
    append items to a list, and replace empty strings and the values at the paths in `replaced`. Any
    other difference is ignored, so that nothing else that someone wrote is lost.
    """
    filler, body, edits = _Filler(editor), editor.body(), []
    for key in body.fields.keys() & filled.keys():
        if key in ALL_MEMBER_LISTS and isinstance(body.fields[key], list):
            edits += filler.fill_list(body.path(key), body.fields[key], filled[key])
        elif body.fields[key] == "" and filled[key] != "":
            edits += editor.set_value(body.path(key), filled[key])
    for path in replaced:
        edits += editor.set_value((*body.path(str(path[0])), *path[1:]), value_at(filled, path))
    absent = {key: value for key, value in filled.items() if key not in body.fields}
    if operator := editor.file.operator(editor.entry):
        # An entry in an overlay (a file of the user's changes to Netron's metadata) inherits keys
        # from the entry that it overrides. Do not repeat a key that it inherits with the same
        # value.
        absent = changed_keys(editor.file.body(operator).fields, absent)
    if absent := as_spelt_in(editor.file, absent):
        if not body.wrapped and list(body.fields) == ["name"] and takes_wrapper(editor.file):
            absent = {WRAPPER: absent}
        edits += filler.add_entry_keys((WRAPPER,) if body.wrapped else (), absent)
    return sorted(edits)


class _Filler:
    def __init__(self, editor: EntryEditor) -> None:
        self._editor = editor
        self._tree = editor.file.document.tree(editor.entry)
        self._text = editor.file.document.text(editor.entry)

    def fill_list(self, path: JsonPath, written: list[Any], filled: list[Any]) -> list[Edit]:
        edits = []
        for position, (old, new) in enumerate(zip(written, filled, strict=False)):
            if isinstance(old, dict) and old != new:
                edits += self._fill_member((*path, position), old, new)
        added = filled[len(written) :]
        if added and not written:
            return self._fill_empty(path, added)
        if added:
            last = (*path, len(written) - 1)
            texts = [self._value_text(last, member, like=last) for member in added]
            edits += self._editor.insert_after(last, texts)
        return edits

    def _fill_member(self, path: JsonPath, written: Fields, filled: Fields) -> list[Edit]:
        if not written:
            return self._fill_empty(path, filled)
        edits = []
        for key, value in written.items():
            if value == "" and filled.get(key, "") != "":
                edits += self._editor.set_value((*path, key), filled[key])
        if absent := {key: value for key, value in filled.items() if key not in written}:
            last_key = self._node(path).pairs[-1].key.value
            edits += self._editor.insert_after((*path, last_key), self._pair_texts(path, absent))
        return edits

    def add_entry_keys(self, path: JsonPath, absent: Fields) -> list[Edit]:
        """Inserts missing keys in their usual places, such as `category` after `name`."""
        written = [pair.key.value for pair in self._node(path).pairs]
        if not written:
            return self._fill_empty(path, absent)
        by_anchor: dict[str | None, Fields] = {}
        for key, value in absent.items():
            earlier = [existing for existing in written if key_rank(existing) < key_rank(key)]
            by_anchor.setdefault(earlier[-1] if earlier else None, {})[key] = value
        edits = []
        for anchor, fields in by_anchor.items():
            texts = self._pair_texts(path, fields)
            if anchor is None:
                edits += self._editor.insert_first(path, texts)
            else:
                edits += self._editor.insert_after((*path, anchor), texts)
        return edits

    def _fill_empty(self, path: JsonPath, content: Fields | list[Any]) -> list[Edit]:
        """Writes content into an empty `{}` or `[]`, keeping any comment between the brackets."""
        start, end = self._node(path).span
        inside = self._value_text(path, content, like=path[:-1])[1:-1]
        is_blank = not self._text[start + 1 : end - 1].strip()
        return self._editor.replace(Span(start + 1, end - 1 if is_blank else start + 1), inside)

    def _pair_texts(self, path: JsonPath, fields: Fields) -> list[str]:
        return [
            f"{to_token(key)}: {self._value_text((*path, key), value, like=path)}"
            for key, value in fields.items()
        ]

    def _value_text(self, path: JsonPath, value: Any, like: JsonPath) -> str:
        """Formats a new value for the path, imitating the existing value at the path `like`.

        If that existing value stands on one line, the new value does too.
        """
        token = to_token(value)
        if not isinstance(value, dict | list):
            return token
        start, end = self._node(like).span
        if not LINE_END.search(self._text, start, end):
            model = self._text[start:end]
            # `on_one_line` copies the spacing of an example, but `{ "name": "x" }` has no comma to
            # copy. So if the example has a space after its colon, show it twice, joined by ", ".
            return on_one_line(token, f"{model}, {model}" if '": ' in model else model)
        layout = detect_layout(self._editor.file)
        return lay_out(token, layout, len(path) + 1, in_list=isinstance(path[-1], int))

    def _node(self, path: JsonPath) -> Node:
        node = self._tree.find(path)
        assert node
        return node

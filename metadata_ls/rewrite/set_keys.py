"""Gives keys of an existing entry new values, and leaves the rest of its text as it is."""

from metadata_ls.netron.operator import Body
from metadata_ls.netron.overlay import changed_keys
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.fill_entry import filling_edits
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.rewrite.spacing import lay_out, on_one_line
from metadata_ls.syntax.values import to_token
from metadata_ls.text.edits import Edit, in_order
from metadata_ls.text.positions import LINE_END


def setting_edits(editor: EntryEditor, fields: Fields) -> list[Edit]:
    """Returns the edits that make the entry have these values. Its other keys stay."""
    body = editor.body()
    changed = changed_keys(body.fields, fields)
    edits = []
    for key in changed.keys() & body.fields.keys():
        value = changed[key]
        edits += _extending_edits(editor, key, value) or _replacing_edits(editor, key, value)
    absent = {key: value for key, value in changed.items() if key not in body.fields}
    return in_order(edits + filling_edits(editor, absent))


def _extending_edits(editor: EntryEditor, key: str, value: object) -> list[Edit]:
    """Returns edits that insert only what a list such as `inputs` gains in its new value.

    Returns no edits if the new value also changes or removes something in the list.
    """
    if not isinstance(value, list) or not all(isinstance(member, dict) for member in value):
        return []
    edits = filling_edits(editor, {key: value})
    after = Body(editor.file.framework, editor.value_after(edits))
    return [] if changed_keys(after.fields, {key: value}) else edits


def _replacing_edits(editor: EntryEditor, key: str, value: object) -> list[Edit]:
    document, path = editor.file.document, editor.body().path(key)
    entry_text = document.buffer.slice(*document.span(editor.entry))
    if LINE_END.search(entry_text):
        text = lay_out(to_token(value), detect_layout(editor.file), len(path) + 1)
    else:
        text = on_one_line(to_token(value), entry_text)
    span = document.locate(editor.entry, path)
    return editor.replace(span.shifted(-document.origin(editor.entry)), text)

"""Builds the fixes for a file that has no list of entries yet."""

from metadata_ls.checker.rule import Fix
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.rewrite.new_entry import entry_text, skeleton
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import LINE_END


def _empty_list(editor: EntryEditor) -> list[Edit]:
    return _in_empty_file(editor, "[]")


def _first_entry(editor: EntryEditor) -> list[Edit]:
    file, layout = editor.file, detect_layout(editor.file)
    entry = entry_text(file, skeleton(file.framework, "MyOperator"), layout)
    return _in_empty_file(editor, f"[{layout.line(1)}{entry}{layout.newline}]")


def _in_empty_file(editor: EntryEditor, text: str) -> list[Edit]:
    """Writes the text into a file that is empty apart from comments, which are kept."""
    old, newline = editor.file.document.buffer.text, detect_layout(editor.file).newline
    if kept := len(old.rstrip()):
        text = newline + text
    return [Edit(kept, len(old), text + newline)]


def _wrap_in_list(editor: EntryEditor) -> list[Edit]:
    document, layout = editor.file.document, detect_layout(editor.file)
    start = document.span(document.segments[1]).start
    text = document.buffer.slice(start, len(document.buffer)).rstrip()
    # Every line is indented, unless the line before it ends in a backslash. In JSON5 that continues
    # a string, and indenting would add spaces to the string.
    breaks = [found.end() for found in LINE_END.finditer(text) if text[found.start() - 1] != "\\"]
    end = start + len(text)
    return [
        Edit(start, start, "[" + layout.line(1)),
        *(Edit(start + offset, start + offset, layout.indent) for offset in breaks),
        Edit(end, end, layout.newline + "]"),
    ]


# None of these fixes is safe, since the file may have been cut short or be another tool's.
STARTERS = (
    Fix("Write an empty list", False, _empty_list),
    Fix("Start with a first entry", False, _first_entry),
)
WRAP_IN_LIST = Fix("Wrap in [ ]", False, _wrap_in_list)

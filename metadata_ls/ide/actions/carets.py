"""Works out where to put the caret after edits that the editor's own caret would not follow.

Each offset counts in the text as it is after the edits.
"""

import re

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.text.edits import Edit, apply_edits, in_order
from metadata_ls.text.positions import Span

_NAME = r'"name"\s*:\s*"((?:[^"\\]|\\.)*)"'


def in_moved_entry(file: MetadataFile, operator: Operator, edits: list[Edit], caret: int) -> Span:
    """Returns the caret's place in an entry that was moved, so that the caret travels with it."""
    buffer, entry = file.document.buffer, file.document.span(operator.entry)
    entry_text = buffer.slice(*entry)
    earliest_start = max(edits[0].start - len(entry_text), 0)
    start = apply_edits(buffer.text, edits).index(entry_text, earliest_start)
    offset = start + min(max(caret - entry.start, 0), len(entry_text))
    return Span(offset, offset)


def in_added_entry(edits: list[Edit]) -> Span:
    """Returns the place after the first new entry's name, where the user can type its next key."""
    first = in_order(edits)[0]
    name = re.search(_NAME, first.text)
    offset = first.start + (name.end() if name else 0)
    return Span(offset, offset)


def in_started_file(edit: Edit) -> Span:
    """Selects the placeholder name in a new file's first entry, so that typing replaces it.

    If the new file has no entry, the caret goes inside its empty list.
    """
    if name := re.search(_NAME, edit.text):
        return Span(edit.start + name.start(1), edit.start + name.end(1))
    offset = edit.start + edit.text.index("[") + 1
    return Span(offset, offset)

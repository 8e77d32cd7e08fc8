"""Works out where the cursor should go after a code action has moved or added an entry.

Editors would leave the cursor behind. All returned offsets refer to the text after the edits.
"""

import re

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.text.edits import Edit, apply_edits, in_order
from metadata_ls.text.positions import Span

_NAME = r'"name"\s*:\s*"((?:[^"\\]|\\.)*)"'


def in_moved_entry(file: MetadataFile, operator: Operator, edits: list[Edit], caret: int) -> Span:
    """Returns the cursor's new offset after its entry was moved: the same spot in that entry."""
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
    """Returns the range to select after a quick fix has written the first text of an empty file.

    That is the sample entry's name, so that typing replaces it. If the text has no entry, it is the
    place inside the empty list.
    """
    if name := re.search(_NAME, edit.text):
        return Span(edit.start + name.start(1), edit.start + name.end(1))
    offset = edit.start + edit.text.index("[") + 1
    return Span(offset, offset)

"""Laying drafts onto a file: the edits that write what its entries lack, and nothing else."""

from collections.abc import Iterable
from copy import deepcopy
from typing import NamedTuple

from metadata_ls.drafting.draft import WRITTEN, Draft
from metadata_ls.drafting.merging import fill_absent
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.add_entries import addition_edits
from metadata_ls.rewrite.content import Drop
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.fill_entry import filling_edits
from metadata_ls.text.edits import Edit


class Laid(NamedTuple):
    edits: list[Edit]
    """They are in the file's layout, and have not passed the guard yet."""
    entries: list[Draft]
    """Holds each entry as it will be. Values that it already had are marked `WRITTEN`."""
    drops: list[Drop]
    """Tells the guard which blanks and enum-hiding types the edits replace on purpose."""


def lay(file: MetadataFile, drafts: Iterable[tuple[Operator | None, Draft]]) -> Laid:
    """Lays each draft onto its entry. One without an entry becomes a new one in its sorted place.

    Raises RefusedError if there are new entries and the file is no sound JSON array.
    """
    edits, entries, drops, new_entries = [], [], [], []
    for operator, draft in drafts:
        if operator is None:
            new_entries.append(draft.fields)
            entries.append(draft)
            continue
        filled = Draft(deepcopy(file.body(operator).fields), WRITTEN)
        # The tree of an entry with a syntax error may lack parts that its text has.
        if not operator.entry.broken:
            fill_absent(file, filled, draft)
            editor = EntryEditor(file, operator.entry)
            edits += filling_edits(editor, filled.fields, filled.replaced)
            drops += editor.drops
        filled.disagreements += draft.disagreements
        entries.append(filled)
    if new_entries:
        edits += addition_edits(file, new_entries)
    return Laid(edits, entries, drops)

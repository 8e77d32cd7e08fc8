"""Turns proposed entries into text edits that add only what the file's entries lack."""

from collections.abc import Iterable
from typing import NamedTuple

from metadata_ls.drafting.draft import WRITTEN, Claim, Draft
from metadata_ls.drafting.merging import fill_absent
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator, is_list_of_members
from metadata_ls.netron.overlay import changed_keys, identity_of
from metadata_ls.rewrite.add_entries import absent_entries, insertion_edits
from metadata_ls.rewrite.content import Drop
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.fill_entry import filling_edits
from metadata_ls.rewrite.new_entry import in_key_order
from metadata_ls.text.edits import Edit
from metadata_ls.text.steps import Steps, finish


class Laid(NamedTuple):
    edits: list[Edit]
    """The text edits, formatted like the file. The caller must check that they add no finding."""
    entries: list[Draft]
    """Each entry as it is after the edits. Values that it had before have the origin `WRITTEN`."""
    drops: list[Drop]
    """The old values that the edits overwrite on purpose, such as an empty description.

    The check that an edit loses no content is told to ignore these.
    """


def lay(file: MetadataFile, drafts: Iterable[tuple[Operator | None, Draft]]) -> Laid:
    """Returns the edits that merge each proposed entry into the file, or insert it in sorted order.

    An overlay holds changes on top of another file. If the entry lies in that other file, the
    overlay gets an entry with only the changed keys. Raises RefusedError if there are new entries
    and the file is not a valid JSON array.
    """
    return finish(lay_in_steps(file, drafts))


def lay_in_steps(
    file: MetadataFile, drafts: Iterable[tuple[Operator | None, Draft]]
) -> Steps[Laid]:
    laid, new_entries, overrides = Laid([], [], []), [], []
    for operator, draft in drafts:
        entry = filled_entry(file, operator, draft)
        laid.entries.append(entry)
        if operator is None:
            new_entries.append(entry.fields)
        elif not file.owns(operator.entry):
            if changed := changed_keys(file.body(operator).fields, entry.fields):
                overrides.append(identity_of(file.framework, entry.fields) | in_key_order(changed))
        elif not operator.entry.broken:
            editor = EntryEditor(file, operator.entry)
            laid.edits.extend(filling_edits(editor, entry.fields, entry.replaced))
            laid.drops.extend(editor.drops)
        yield
    if new_entries or overrides:
        laid.edits.extend(insertion_edits(file, absent_entries(file, new_entries) + overrides))
    return laid


def filled_entry(file: MetadataFile, operator: Operator | None, draft: Draft) -> Draft:
    """Returns a copy of an existing entry, with the proposed keys that it lacks added."""
    if operator is None:
        return draft
    filled = Draft(dict(file.body(operator).fields), WRITTEN)
    # The lists are copied before merging changes them, since the parsed document shares them.
    for key in draft.fields.keys() & filled.fields.keys():
        if is_list_of_members(filled.fields[key]):
            filled.fields[key] = [dict(member) for member in filled.fields[key]]
    # An entry with a syntax error gets nothing, since its text may have keys that were not parsed.
    if not operator.entry.broken:
        fill_absent(file, filled, draft)
    for disagreement in draft.disagreements:
        # A source may propose another PyTorch signature than the entry's name. The message should
        # then say that the kept signature is the file's own, which is where the draft took it from.
        if disagreement.path == ("name",):
            disagreement = disagreement._replace(kept=Claim(operator.name, WRITTEN))
        filled.disagreements.append(disagreement)
    return filled

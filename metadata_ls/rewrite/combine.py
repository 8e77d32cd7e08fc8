"""Merges an overlay into the metadata file that it extends, giving the file that Netron reads.

An overlay is a small file that holds only a user's own new and changed entries. The metadata file
that it extends is called its base.
"""

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator, winner
from metadata_ls.netron.overlay import keys_set
from metadata_ls.rewrite.add_entries import appending_edit
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.layout import THOROUGH_SAMPLE, Layout, detect_layout
from metadata_ls.rewrite.modernise import modernise
from metadata_ls.rewrite.new_entry import Fields, entry_text, takes_wrapper
from metadata_ls.rewrite.set_keys import setting_edits
from metadata_ls.rewrite.soundness import require_sound
from metadata_ls.syntax.values import to_token
from metadata_ls.text.edits import Edit, apply_edits


def combined_text(base: MetadataFile, overlay: MetadataFile) -> str:
    """Returns the text of the metadata file `base` with the user's additions in `overlay` applied.

    An overlay entry for an operator that `base` has changes that entry where it stands. Entries for
    new operators go at the end, and all other text stays byte for byte. `base` may be another file
    than the one that the overlay was loaded with. Raises RefusedError if either file is malformed.
    """
    require_sound(base)
    require_sound(overlay)
    framework, layout = base.framework, detect_layout(base, THOROUGH_SAMPLE)
    edits, added = [], []
    for operator in _without_ignored_duplicates(overlay):
        value = overlay.document.value(operator.entry)
        if not isinstance(value, dict):
            added.append(to_token(value))
        elif overridden := base.used_entry(operator.key(framework)):
            fields = keys_set(framework, _flat_fields(base, overlay, operator))
            edits += _overriding_edits(base, overridden, fields, layout)
        elif operator.name:
            added.append(entry_text(base, _flat_fields(base, overlay, operator), layout))
        else:
            added.append(to_token(value))
    if added:
        edits.append(appending_edit(base, added, layout))
    return apply_edits(base.document.buffer.text, edits)


def combined_operators(file: MetadataFile) -> list[Operator]:
    """Lists the operators that Netron would get from this file, in order.

    An overlay holds only a user's additions to another metadata file, so for an overlay the list is
    that file's operators with the additions applied.
    """
    if not file.base:
        return file.operators
    used = _without_ignored_duplicates(file)
    overrides = {file.overridden(operator): operator for operator in used}
    added = [operator for operator in used if not file.overridden(operator)]
    return [overrides.get(operator, operator) for operator in file.base.operators] + added


def _without_ignored_duplicates(overlay: MetadataFile) -> list[Operator]:
    ignored: set[Operator] = set()
    for duplicates in overlay.clashes("key"):
        ignored |= set(duplicates) - {winner(overlay.framework, duplicates)}
    return [operator for operator in overlay.operators if operator not in ignored]


def _flat_fields(base: MetadataFile, file: MetadataFile, operator: Operator) -> Fields:
    """Returns the keys of an entry in `file`, to be written into `base`.

    Old files nest an entry's keys in a `schema` object, which is taken away here. Old key names are
    updated too (`domain` to `module`), unless `base` is itself in the old form.
    """
    if operator.wrapped and not takes_wrapper(base):
        return modernise(base.loader, file.document.value(operator.entry)).value
    return file.written_body(operator).fields


def _overriding_edits(
    base: MetadataFile, overridden: Operator, fields: Fields, layout: Layout
) -> list[Edit]:
    if not overridden.wrapped or takes_wrapper(base):
        return setting_edits(EntryEditor(base, overridden.entry), fields)
    # The old entry nests its keys in a `schema` object, where this Netron does not look for them.
    # So the whole entry is written anew, with its keys at the top level.
    text = entry_text(base, _flat_fields(base, base, overridden) | fields, layout)
    return [Edit(*base.document.span(overridden.entry), text)]

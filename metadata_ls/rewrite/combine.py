"""Merges an overlay into the metadata file that it extends, giving the file that Netron reads."""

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
    """Returns the base file's text with the overlay merged in. Untouched text keeps its bytes.

    An overriding entry takes the place of the one that it overrides, and new entries come last.
    `base` need not be `overlay.base`. Raises RefusedError if either file is malformed.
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
    """Lists a file's operators in order. For an overlay, that is after merging with its base."""
    if not file.base:
        return file.operators
    used = _without_ignored_duplicates(file)
    overrides = {file.overridden(operator): operator for operator in used}
    added = [operator for operator in used if not file.overridden(operator)]
    return [overrides.get(operator, operator) for operator in file.base.operators] + added


def _without_ignored_duplicates(overlay: MetadataFile) -> list[Operator]:
    ignored: set[Operator] = set()
    for twins in overlay.clashes("key"):
        ignored |= set(twins) - {winner(overlay.framework, twins)}
    return [operator for operator in overlay.operators if operator not in ignored]


def _flat_fields(base: MetadataFile, file: MetadataFile, operator: Operator) -> Fields:
    """Returns an entry's keys without a `schema` wrapper. Old keys are renamed too, unless the base
    file itself uses wrappers.
    """
    if operator.wrapped and not takes_wrapper(base):
        return modernise(base.loader, file.document.value(operator.entry)).value
    return file.written_body(operator).fields


def _overriding_edits(
    base: MetadataFile, overridden: Operator, fields: Fields, layout: Layout
) -> list[Edit]:
    if not overridden.wrapped or takes_wrapper(base):
        return setting_edits(EntryEditor(base, overridden.entry), fields)
    # Rewrite the entry without its `schema` wrapper, since the loader ignores keys inside it.
    text = entry_text(base, _flat_fields(base, base, overridden) | fields, layout)
    return [Edit(*base.document.span(overridden.entry), text)]

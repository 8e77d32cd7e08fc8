"""Turns the changes between two versions of a metadata file into an overlay.

An overlay is a small file with only the new and changed entries. Applied to the old version, it
gives the new version, so that a user need not keep a fork of the whole file.
"""

from typing import NamedTuple

from metadata_ls.changes.pairing import Entry, content, entries_by_key, paired_entries
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.overlay import EMPTY_OVERLAY, changed_keys, identity_of, overlay_name
from metadata_ls.rewrite.add_entries import insertion_edits
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.syntax.document import Document
from metadata_ls.text.display import shown
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.steps import finish


class OverlayChanges(NamedTuple):
    entries: list[Fields]
    """The entries to write: new operators whole, changed operators with only the changed keys.

    A changed operator also repeats the name, module and version by which Netron finds it.
    """
    inexpressible: list[str]
    """Describes each change that a file of additions cannot make, such as removing an entry."""


def as_overlay(framework: Framework, old: Document, new: Document) -> OverlayChanges:
    """Works out which entries, applied on top of a file's old version, give its new version."""
    result = OverlayChanges([], [])
    before, after = (entries_by_key(framework, version.entries) for version in (old, new))
    for was, now, is_shadowed in paired_entries(before, after):
        if was and now and content(was) == content(now):
            continue
        entry = now or was
        assert entry
        label = shown(entry.operator.label(framework))
        if not entry.operator.name:
            result.inexpressible.append("a change to an entry without a name")
        elif is_shadowed:
            result.inexpressible.append(f"a change to a duplicate of {label}, which Netron ignores")
        elif not now:
            result.inexpressible.append(f"the removal of {label}")
        elif not was:
            result.entries.append(now.written.fields)
        else:
            old_fields, new_fields = _comparable_fields(was, now)
            if changed := changed_keys(old_fields, new_fields):
                result.entries.append(identity_of(framework, new_fields) | changed)
            removed = (key for key in old_fields if key not in new_fields)
            result.inexpressible.extend(
                f"the removal of {shown(key)} from {label}" for key in removed
            )
    return result


def _comparable_fields(old: Entry, new: Entry) -> tuple[Fields, Fields]:
    """Returns the keys of both versions of an entry, in a form that can be compared.

    If just one version is in Netron's old form, with its keys nested in `schema`, old key names are
    updated first. Otherwise `domain` becoming `module` would count as a change.
    """
    if old.written.wrapped == new.written.wrapped:
        return old.written.fields, new.written.fields
    return old.modern.fields, new.modern.fields


def overlay_text(file: MetadataFile, old: Document, entries: list[Fields]) -> str:
    """Returns the text of a new file with just these entries, formatted like the version `old`."""
    name = overlay_name(f"{file.title}-metadata.json")
    overlay = MetadataFile.parse(EMPTY_OVERLAY, name, None, file.loaders)
    overlay.lie_on(finish(file.copy_with(old)))
    return apply_edits(EMPTY_OVERLAY, insertion_edits(overlay, entries))

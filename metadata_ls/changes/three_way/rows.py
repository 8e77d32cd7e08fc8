"""Merges the three versions of each entry, into the layout that the merge is to have."""

from metadata_ls.changes.three_way import layouts
from metadata_ls.changes.three_way.alignment import Row
from metadata_ls.changes.three_way.containers import Child
from metadata_ls.changes.three_way.markers import Pieces
from metadata_ls.changes.three_way.values import merge_entry
from metadata_ls.changes.three_way.versions import BASE, OURS, THEIRS, Three
from metadata_ls.changes.three_way.written import Version, Written, has_same_value
from metadata_ls.netron.file import MetadataFile


class RowMerger:
    """Merges each entry's base, our and their version, in the layout of the merged file."""

    def __init__(
        self,
        file: MetadataFile,
        versions: Three[Version],
        respacing: layouts.Respacing,
        form_changes: Three[layouts.Form],
    ) -> None:
        self._file = file
        self._versions = versions
        self._respacing = respacing
        self._form_changes = form_changes

    def merged(self, row: Row) -> Child | None:
        """Returns the merged entry, or None if it is removed."""
        written = Three(*map(Version.entry, self._versions, row))
        pieces = self._merged_text(written)
        if not pieces:
            return None
        if any(self._respacing.is_needed):
            return Child(pieces)
        return Child(pieces, written.each(lambda entry: entry.separator).changed)

    def _merged_text(self, written: Three[Written]) -> Pieces:
        if written.ours.text == written.theirs.text:
            return [written.ours.text]
        if (side := self._side_to_copy(written)) is not None:
            text = self._converted(side, written[side].text, self._form_changes[side])
            return [text] if text else []
        # The wrapper and key names are also compared for this entry alone, since a side may have
        # migrated only this one.
        own_changes = layouts.form_changes(
            written.each(lambda entry: layouts.form_of(self._file.framework, [entry.value]))
        )
        texts = (
            self._converted(side, written[side].text, own_changes[side] | self._form_changes[side])
            for side in (BASE, OURS, THEIRS)
        )
        return merge_entry(self._file, Three(*texts))

    def _side_to_copy(self, written: Three[Written]) -> int | None:
        """Returns the side whose text holds all the changes to an entry, if there is one."""
        base, ours, theirs = written
        if ours.text == base.text:
            return THEIRS
        if theirs.text == base.text:
            return OURS
        # If both sides changed only whitespace, one is copied, since merging every entry key by key
        # would be slow.
        if has_same_value(base, ours) and has_same_value(base, theirs):
            return OURS if self._respacing.is_needed.theirs else THEIRS
        return None

    def _converted(self, side: int, text: str, changes: layouts.Form) -> str:
        if changes:
            text = layouts.in_form(self._file.framework, text, changes, self._respacing.layout)
        return self._respacing.applied(text) if self._respacing.is_needed[side] else text


def may_be_respaced(versions: Three[Version], rows: list[Row], side: int) -> bool:
    """True if a side seems to have reformatted the base's entries. Its added ones do not count."""
    kept = [
        (versions.base.entry(row.base), versions[side].entry(row[side]))
        for row in rows
        if row.base is not None and row[side] is not None
    ]
    rewritten = [(before, after) for before, after in kept if before.text != after.text]
    return 2 * len(rewritten) > len(kept) or any(has_same_value(*pair) for pair in rewritten)


def version_form(
    file: MetadataFile, versions: Three[Version], rows: list[Row], side: int
) -> layouts.Form:
    """Finds whether a version uses the `schema` wrapper and each old key name.

    The entries that it added count only where its other entries do not show that.
    """
    added = {row[side] for row in rows if row.base is None} if side != BASE else set()
    values = dict(enumerate(entry.value for entry in versions[side].entries))
    own_values = [values.pop(position) for position in added if position is not None]
    framework = file.framework
    return layouts.form_of(framework, own_values) | layouts.form_of(framework, values.values())

"""Merges the common ancestor's, our and their version of each entry, and formats the result."""

from metadata_ls.changes.three_way import layouts
from metadata_ls.changes.three_way.alignment import Row
from metadata_ls.changes.three_way.containers import Child
from metadata_ls.changes.three_way.markers import Pieces
from metadata_ls.changes.three_way.values import merge_entry
from metadata_ls.changes.three_way.versions import BASE, OURS, THEIRS, Three
from metadata_ls.changes.three_way.written import Version, Written, has_same_value
from metadata_ls.netron.file import MetadataFile


class RowMerger:
    """Merges one entry at a time from its three versions, in the formatting of the merged file."""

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
        """Returns the merged entry, or None if the merge deletes this entry."""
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
        # A branch may have converted just this entry from Netron's old form (a nested `schema`
        # object, old key names). So besides the conversions for the whole file, work out those for
        # this entry, and apply both to all three versions before comparing them.
        own_changes = layouts.form_changes(
            written.each(lambda entry: layouts.form_of(self._file.framework, [entry.value]))
        )
        texts = (
            self._converted(side, written[side].text, own_changes[side] | self._form_changes[side])
            for side in (BASE, OURS, THEIRS)
        )
        return merge_entry(self._file, Three(*texts))

    def _side_to_copy(self, written: Three[Written]) -> int | None:
        """Returns OURS or THEIRS if that branch's text of an entry can be taken as it is.

        Returns None if both branches changed the entry, so that it must be merged key by key.
        """
        base, ours, theirs = written
        if ours.text == base.text:
            return THEIRS
        if theirs.text == base.text:
            return OURS
        # Both branches only reformatted the entry, so either text will do. Merging key by key would
        # be slow when that is true of every entry in the file.
        if has_same_value(base, ours) and has_same_value(base, theirs):
            return OURS if self._respacing.is_needed.theirs else THEIRS
        return None

    def _converted(self, side: int, text: str, changes: layouts.Form) -> str:
        if changes:
            text = layouts.in_form(self._file.framework, text, changes, self._respacing.layout)
        return self._respacing.applied(text) if self._respacing.is_needed[side] else text


def may_be_respaced(versions: Three[Version], rows: list[Row], side: int) -> bool:
    """True if a branch seems to have reformatted the file.

    Only entries that the common ancestor has too are looked at, since a new entry pasted in with
    other indentation is no decision to reformat.
    """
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
    """Finds whether a version of the file uses the old `schema` object and old key names.

    The entries that it shares with the common ancestor decide. Newly added entries, which may be
    pasted from elsewhere, count only where the others give no answer.
    """
    added = {row[side] for row in rows if row.base is None} if side != BASE else set()
    values = dict(enumerate(entry.value for entry in versions[side].entries))
    own_values = [values.pop(position) for position in added if position is not None]
    framework = file.framework
    return layouts.form_of(framework, own_values) | layouts.form_of(framework, values.values())

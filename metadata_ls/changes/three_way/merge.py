"""Merges two branches' versions of a metadata file, operator by operator.

As in git, the branches are "ours" and "theirs", and their common ancestor is the "base". Entries
are matched up by operator (`entries.py`) and given the same formatting (`layouts.py`). An entry
that at most one branch has changed is then copied as it is written (`rows.py`), and any other is
merged key by key (`values.py`). What remains in conflict gets git's conflict markers
(`markers.py`).
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from metadata_ls.changes.three_way import layouts
from metadata_ls.changes.three_way.containers import inside_brackets
from metadata_ls.changes.three_way.entries import entry_rows
from metadata_ls.changes.three_way.markers import MarkedText, MarkerStyle, Pieces, with_markers
from metadata_ls.changes.three_way.rows import RowMerger, may_be_respaced, version_form
from metadata_ls.changes.three_way.versions import BASE, OURS, THEIRS, Three
from metadata_ls.changes.three_way.written import Version
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.layout import THOROUGH_SAMPLE, usual_newline
from metadata_ls.rewrite.soundness import RefusedError, require_sound
from metadata_ls.text.files import BOM
from metadata_ls.text.positions import LINE_END
from metadata_ls.text.steps import Steps

Parse = Callable[[str], Steps[MetadataFile]]
"""A function that parses the text of one version, under the name of the file being merged."""

_NAMES = Three("the base", "our version", "their version")


class Merged(NamedTuple):
    pieces: Pieces
    newline: str

    def marked(self, style: MarkerStyle) -> MarkedText:
        return with_markers(self.pieces, self.newline, style)


def merge(texts: Three[str], parse: Parse) -> Steps[Merged]:
    """Merges the common ancestor's, our and their text of a metadata file, operator by operator.

    The ancestor's text may be empty, as it is when both branches have added the file. Raises
    RefusedError if a merge is needed and one of the texts is not an array in strict JSON.
    """
    newlines = texts.each(_newline_of)
    newline = newlines.changed_if_shown or "\n"
    if not texts.differ_all:
        return Merged([texts.changed], newline)
    has_bom = texts.each(lambda text: text.startswith(BOM)).changed
    files = []
    for name, text, own_newline in zip(_NAMES, texts, newlines, strict=True):
        bare = text.removeprefix(BOM)
        if own_newline != newline:
            bare = LINE_END.sub(newline, bare)
        yield
        file = yield from parse("[]" if name == _NAMES.base and not bare.strip() else bare)
        _require_understood(name, file)
        files.append(file)
        yield
    pieces = yield from _merged_files(Three(*files))
    return Merged([BOM if has_bom else "", *pieces], newline)


def _newline_of(text: str) -> str | None:
    return usual_newline(text[:THOROUGH_SAMPLE]) if LINE_END.search(text) else None


def _require_understood(name: str, file: MetadataFile) -> None:
    try:
        require_sound(file)
    except RefusedError as error:
        raise RefusedError(f"{name} is not understood, since {error}") from None
    if any(segment.problems for segment in file.document.segments[1:]):
        raise RefusedError(f"{name} has comments or other JSON5 syntax")


def _merged_files(files: Three[MetadataFile]) -> Steps[Pieces]:
    # If the file's name does not say which framework it describes, that is guessed from its
    # entries. Use a version for which the guess succeeded.
    identified = max(files, key=lambda file: file.framework.is_known)
    rows = yield from entry_rows(identified.framework, files)
    read = []
    for file in files:
        read.append(Version(file))
        yield
    versions = Three(*read)
    sides = Three(BASE, OURS, THEIRS)
    respacing = layouts.Respacing(files, sides.each(partial(may_be_respaced, versions, rows)))
    yield
    forms = sides.each(partial(version_form, identified, versions, rows))
    yield
    merger = RowMerger(identified, versions, respacing, layouts.form_changes(forms))
    children = []
    for row in rows:
        if child := merger.merged(row):
            children.append(child)
        yield
    titles = versions.each(lambda version: version.before_bracket)
    spacing = versions.each(lambda version: version.spacing).changed_if_shown
    return [
        titles if titles.differ_all else titles.changed,
        "[",
        *(inside_brackets(children, spacing) if spacing else ()),
        "]" + versions.each(lambda version: version.after_bracket).changed,
    ]

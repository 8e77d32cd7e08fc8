"""Merges three versions of a metadata file by operator.

The entries are lined up by their real key (`entries.py`) and brought into one layout
(`layouts.py`). An entry that at most one side has changed is then copied as it is written, and
any other is merged key by key (`values.py`). What remains in conflict gets markers (`markers.py`).
"""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from metadata_ls.changes.three_way import layouts
from metadata_ls.changes.three_way.alignment import Row
from metadata_ls.changes.three_way.containers import Child, Spacing, inside_brackets
from metadata_ls.changes.three_way.entries import entry_rows
from metadata_ls.changes.three_way.markers import MarkedText, MarkerStyle, Pieces, with_markers
from metadata_ls.changes.three_way.values import merge_entry
from metadata_ls.changes.three_way.versions import Three
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.layout import usual_newline
from metadata_ls.rewrite.soundness import RefusedError, require_sound
from metadata_ls.syntax.values import same_value
from metadata_ls.text.files import BOM
from metadata_ls.text.positions import LINE_END
from metadata_ls.text.steps import Steps

Parse = Callable[[str], Steps[MetadataFile]]
"""This parses one version's text as the file that is being merged."""

_BASE, _OURS, _THEIRS = range(3)
_NAMES = Three("the base", "our version", "their version")


class Merged(NamedTuple):
    pieces: Pieces
    newline: str

    def marked(self, style: MarkerStyle) -> MarkedText:
        return with_markers(self.pieces, self.newline, style)


def merge(texts: Three[str], parse: Parse) -> Steps[Merged]:
    """Merges by operator. Raises RefusedError if a version is no array in strict JSON.

    The base may be empty, as it is when both sides have added the file.
    """
    newline = _merged_newline(texts)
    if not texts.differ_all:
        return Merged([texts.changed], newline)
    has_bom = texts.each(lambda text: text.startswith(BOM)).changed
    files = []
    for name, text in zip(_NAMES, texts, strict=True):
        bare = text.removeprefix(BOM)
        if usual_newline(bare) != newline:
            bare = LINE_END.sub(newline, bare)
        file = yield from parse("[]" if name == _NAMES.base and not bare.strip() else bare)
        _require_understood(name, file)
        files.append(file)
    pieces = yield from _merged_files(Three(*files))
    return Merged([BOM if has_bom else "", *pieces], newline)


def _merged_newline(texts: Three[str]) -> str:
    newlines = texts.each(lambda text: usual_newline(text) if LINE_END.search(text) else None)
    return newlines.changed_if_shown or "\n"


def _require_understood(name: str, file: MetadataFile) -> None:
    try:
        require_sound(file)
    except RefusedError as error:
        raise RefusedError(f"{name} is not understood, since {error}") from None
    if any(segment.problems for segment in file.document.segments[1:]):
        raise RefusedError(f"{name} has comments or other JSON5 syntax")


class _Written(NamedTuple):
    """Holds one version of an entry as its file has it."""

    text: str
    separator: str | None
    """This is the comma and the space before the entry. The file's first entry has none."""
    value: Any
    is_plain: bool


_ABSENT = _Written("", None, None, is_plain=True)


class _Version:
    """Holds one version of the file, cut into its entries and the text around them."""

    def __init__(self, file: MetadataFile) -> None:
        self.file = file
        document = file.document
        head, tail = document.text(document.head), document.text(document.tail)
        self.before_bracket = head[: document.head.start]
        self.after_bracket = tail[document.tail.end :]
        self.entries: list[_Written] = []
        gaps = [head[document.head.end :]]
        for segment in document.entries:
            text = document.text(segment)
            gaps[-1] += text[: segment.start]
            separator = gaps[-1] if self.entries else None
            own_text = text[segment.start : segment.end]
            self.entries.append(_Written(own_text, separator, segment.value, segment.plain))
            gaps.append(text[segment.end :])
        gaps[-1] += tail[: document.tail.start]
        self.spacing = None
        if self.entries:
            [(separator, _)] = Counter(gaps[1:-1] or [f",{gaps[0] or ' '}"]).most_common(1)
            self.spacing = Spacing(gaps[0], separator, gaps[-1])

    def entry(self, position: int | None) -> _Written:
        return _ABSENT if position is None else self.entries[position]


def _merged_files(files: Three[MetadataFile]) -> Steps[Pieces]:
    # A copy may have any name, so the framework is taken from whichever version reveals it.
    telling = max(files, key=lambda file: file.framework.is_known)
    rows = yield from entry_rows(telling.framework, files)
    read = []
    for file in files:
        read.append(_Version(file))
        yield
    versions = Three(*read)
    merger = _EntryMerger(telling, versions)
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


class _EntryMerger:
    """Merges one row of entries after another, into the layout of the merge."""

    def __init__(self, file: MetadataFile, versions: Three[_Version]) -> None:
        self._file = file
        self._versions = versions
        self._respacing = layouts.Respacing(versions.each(lambda version: version.file))
        self._form_changes = self._changes_of_form(
            versions.each(lambda version: [entry.value for entry in version.entries])
        )

    def _changes_of_form(self, values: Three[list[Any]]) -> Three[layouts.Form]:
        framework = self._file.framework
        return layouts.form_changes(values.each(lambda own: layouts.form_of(framework, own)))

    def merged(self, row: Row) -> Child | None:
        """Returns the merged entry, or None if it is removed."""
        written = Three(*map(_Version.entry, self._versions, row))
        pieces = self._merged_text(written)
        if not pieces:
            return None
        if any(self._respacing.is_needed):
            return Child(pieces)
        return Child(pieces, written.each(lambda entry: entry.separator).changed)

    def _merged_text(self, written: Three[_Written]) -> Pieces:
        base, ours, theirs = written
        if ours.text == theirs.text:
            return [ours.text]
        # If one side has left the entry alone, the other's text is taken. If neither has changed
        # what it says, the text that needs no respacing is preferred.
        sides = (_OURS, _THEIRS) if self._respacing.is_needed.theirs else (_THEIRS, _OURS)
        for is_untouched in (_has_same_text, _has_same_value):
            for side, other in (sides, sides[::-1]):
                if is_untouched(written[other], base):
                    text = self._converted(side, written[side].text, self._form_changes[side])
                    return [text] if text else []
        # A side may also have converted this one entry, and left the others as they were.
        own_changes = self._changes_of_form(written.each(lambda entry: [entry.value]))
        texts = (
            self._converted(side, written[side].text, own_changes[side] | self._form_changes[side])
            for side in (_BASE, _OURS, _THEIRS)
        )
        return merge_entry(self._file, Three(*texts))

    def _converted(self, side: int, text: str, changes: layouts.Form) -> str:
        if changes:
            text = layouts.in_form(self._file.framework, text, changes, self._respacing.layout)
        return self._respacing.applied(text) if self._respacing.is_needed[side] else text


def _has_same_text(left: _Written, right: _Written) -> bool:
    return left.text == right.text


def _has_same_value(left: _Written, right: _Written) -> bool:
    if not (left.text and right.text and left.is_plain and right.is_plain):
        return False
    return bool(left.value == right.value) and same_value(left.value, right.value)

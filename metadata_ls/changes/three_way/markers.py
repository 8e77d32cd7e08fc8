"""Writes merge conflicts between git's `<<<<<<<` and `>>>>>>>` lines, and parses them again."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from metadata_ls.changes.three_way.versions import Three
from metadata_ls.text.positions import LINE_END

Conflict = Three[str]
"""A merge conflict: the text that the common ancestor, our branch and their branch have here.

The text is empty for a version that has nothing in this place.
"""
Pieces = list[str | Conflict]
"""A merged text, as a sequence of cleanly merged strings and unresolved conflicts.

The whole is valid JSON whichever branch the user picks in each conflict.
"""

USUAL_MARKER_SIZE = 7

_LINE = r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]++"
_MARKER = r"(?<![^\r\n])([<|=>])\1{6,}+(?:[ \t][^\r\n]*+)?(?:\r\n|\r|\n|\Z)"
# Each part of a git conflict is identified by the character of the line that starts it: `<<<<<<<`
# starts our text, `|||||||` the ancestor's, `=======` theirs, and `>>>>>>>` the text after the
# conflict.
_OURS, _BASE, _THEIRS, _OUTSIDE = "<|=>"
_MAY_FOLLOW = {_OUTSIDE: _OURS, _OURS: _BASE + _THEIRS, _BASE: _THEIRS, _THEIRS: _OUTSIDE}


class MarkerStyle(NamedTuple):
    size: int = USUAL_MARKER_SIZE
    shows_base: bool = False
    """True to show the common ancestor's text in each conflict too, as git's diff3 style does."""


class MarkedText(NamedTuple):
    text: str
    conflicts: int


def is_in_conflict(pieces: Pieces) -> bool:
    return not all(isinstance(piece, str) for piece in pieces)


def joined(pieces: Iterable[str | Conflict]) -> Conflict:
    """Joins merged text and conflicts into three texts: the ancestor's, ours and theirs."""
    columns = [Three(piece, piece, piece) if isinstance(piece, str) else piece for piece in pieces]
    return Three(*("".join(column[side] for column in columns) for side in range(3)))


def with_markers(pieces: Pieces, newline: str, style: MarkerStyle) -> MarkedText:
    """Returns the merged text, with git's conflict markers around the lines that differ."""
    if not is_in_conflict(pieces):
        return MarkedText("".join(map(str, pieces)), 0)
    if not LINE_END.search(joined(pieces).ours.strip()):
        # Git's conflict markers enclose whole lines. If the file is a single line, each conflict is
        # first put on its own line, or the markers would enclose the whole file.
        pieces = list(_on_lines_of_their_own(pieces, newline))
    blocks = list(_as_whole_lines(pieces))
    texts = (
        block if isinstance(block, str) else _marked(block, newline, style) for block in blocks
    )
    return MarkedText("".join(texts), sum(not isinstance(block, str) for block in blocks))


def _on_lines_of_their_own(pieces: Pieces, newline: str) -> Iterator[str | Conflict]:
    for piece in pieces:
        if isinstance(piece, str):
            yield piece
        else:
            yield from (newline, piece, newline)


def _as_whole_lines(pieces: Pieces) -> Iterator[str | Conflict]:
    """Extends each conflict to whole lines, as git's markers need. Conflicts on one line join."""
    line: Pieces = []
    for piece in pieces:
        if isinstance(piece, str) and (first_break := LINE_END.search(piece)):
            last_break = max(piece.rfind("\n"), piece.rfind("\r"))
            yield _as_one([*line, piece[: first_break.end()]])
            yield piece[first_break.end() : last_break + 1]
            line = [piece[last_break + 1 :]]
        else:
            line.append(piece)
    yield _as_one(line)


def _as_one(line: Pieces) -> str | Conflict:
    whole = joined(line)
    return whole.ours if whole.ours == whole.theirs else whole


def _marked(conflict: Conflict, newline: str, style: MarkerStyle) -> str:
    """Writes a conflict between git's markers. First and last lines that agree stay outside."""
    shown = {_OURS: conflict.ours, _BASE: conflict.base, _THEIRS: conflict.theirs}
    if not style.shows_base:
        del shown[_BASE]
    sections = {marker: re.findall(_LINE, text) for marker, text in shown.items()}
    above = _take_shared_lines(list(sections.values()), 0)
    below = _take_shared_lines(list(sections.values()), -1)[::-1]
    labels = {_OURS: " ours", _BASE: " base", _THEIRS: "", _OUTSIDE: " theirs"}
    sections[_OUTSIDE] = []
    lines = above
    for marker, section in sections.items():
        lines += [marker * style.size + labels[marker] + newline, *section]
        if not lines[-1].endswith(("\r", "\n")):
            lines.append(newline)
    return "".join(lines + below)


def _take_shared_lines(sections: list[list[str]], end: int) -> list[str]:
    """Removes and returns the equal lines at the start (0) or the end (-1) of all sections."""
    shared = []
    while all(sections) and len({section[end] for section in sections}) == 1:
        shared.append(sections[0][end])
        for section in sections:
            del section[end]
    return shared


def _markers_in(text: str) -> Iterator[re.Match[str]]:
    # Looking for four fixed strings is many times quicker than trying the pattern everywhere.
    starts = []
    for char in _MAY_FOLLOW:
        run, end = char * USUAL_MARKER_SIZE, 0
        while (start := text.find(run, end)) >= 0:
            starts.append(start)
            end = start + len(run)
    marker_line = re.compile(_MARKER)
    return filter(None, (marker_line.match(text, start) for start in sorted(starts)))


class Unmarked(NamedTuple):
    """The versions of a file that are recovered from a text with git's conflict markers.

    `ours` is the text with our side chosen in every conflict, and `theirs` likewise.
    """

    ours: str
    theirs: str
    base: str | None
    """The common ancestor's text, or None unless every conflict has a `|||||||` section for it."""


def without_markers(text: str) -> Unmarked | None:
    """Recovers our and their version of a file from a text with git's conflict markers.

    Returns None if the text has no conflict, or if its markers are incomplete or out of order.
    """
    pieces: Pieces = []
    sections: dict[str, str] = {}
    section, done, size, has_base = _OUTSIDE, 0, 0, True
    for marker in _markers_in(text):
        length = len(marker[0]) - len(marker[0].lstrip(marker[1]))
        size = size or length
        if length != size:
            # A marker with another length than the first is ordinary text. Git writes such longer
            # markers inside the ancestor's section when it had to merge several ancestors.
            continue
        if marker[1] not in _MAY_FOLLOW[section]:
            return None
        sections[section] = text[done : marker.start()]
        section, done = marker[1], marker.end()
        if section == _OUTSIDE:
            has_base = has_base and _BASE in sections
            conflict = Three(sections.get(_BASE, ""), sections[_OURS], sections[_THEIRS])
            pieces += sections[_OUTSIDE], conflict
            sections = {}
    if not pieces or section != _OUTSIDE:
        return None
    base, ours, theirs = joined([*pieces, text[done:]])
    return Unmarked(ours, theirs, base if has_base else None)

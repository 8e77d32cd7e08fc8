"""Puts a merged list or object together, with commas that suit either side of each conflict."""

from collections.abc import Sequence
from typing import NamedTuple

from metadata_ls.changes.three_way.markers import Conflict, Pieces, joined
from metadata_ls.changes.three_way.versions import Three


class Spacing(NamedTuple):
    """Holds the text in a container before the first child, between two, and after the last."""

    first: str
    separator: str
    last: str


class Child(NamedTuple):
    pieces: Pieces
    separator: str | None = None
    """This is the comma and the space that the child had before it, where that is to be kept."""

    @property
    def if_present(self) -> Conflict | None:
        """Returns the conflict that the child consists of, if one version lacks the child."""
        only = self.pieces[0]
        return None if isinstance(only, str) or all(only) else only


def inside_brackets(children: Sequence[Child], spacing: Spacing) -> Pieces:
    """Returns all that stands between the brackets of a container with these children."""
    if not children:
        return []
    certain = next((n for n, child in enumerate(children) if not child.if_present), None)
    if certain is None:
        # Every item is in conflict and may vanish, so no comma is certain. They all become one
        # conflict.
        texts = zip(*(joined(child.pieces) for child in children), strict=True)
        whole = Three(*(spacing.separator.join(filter(None, side)) for side in texts))
        return [_surrounded(spacing.first, whole, ""), spacing.last]
    # An item that one side lacks gets its comma inside the conflict, so that either choice is valid
    # JSON.
    pieces: Pieces = [spacing.first]
    for child in children[:certain]:
        pieces.append(_surrounded("", joined(child.pieces), spacing.separator))
    pieces += children[certain].pieces
    for child in children[certain + 1 :]:
        separator = child.separator or spacing.separator
        if conflict := child.if_present:
            pieces.append(_surrounded(separator, conflict, ""))
        else:
            pieces += separator, *child.pieces
    return [*pieces, spacing.last]


def _surrounded(before: str, conflict: Conflict, after: str) -> Conflict:
    return conflict.each(lambda text: before + text + after if text else "")

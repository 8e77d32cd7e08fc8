"""Joins the items of a merged JSON list or object, with commas between them.

The commas are placed so that the JSON is valid whichever side of a merge conflict the user picks.
"""

from collections.abc import Sequence
from typing import NamedTuple

from metadata_ls.changes.three_way.markers import Conflict, Pieces, joined
from metadata_ls.changes.three_way.versions import Three


class Spacing(NamedTuple):
    """The whitespace and comma in a list or object: before, between and after its items."""

    first: str
    separator: str
    last: str


class Child(NamedTuple):
    """One item of a merged list, or one key of a merged object, as text that may hold conflicts."""

    pieces: Pieces
    separator: str | None = None
    """The comma and whitespace to write before this item. None means the list's usual separator."""

    @property
    def if_present(self) -> Conflict | None:
        """Returns the merge conflict if this item exists in only some versions, and otherwise None.

        Whether such an item needs a comma depends on how the user resolves the conflict.
        """
        only = self.pieces[0]
        return None if isinstance(only, str) or all(only) else only


def inside_brackets(children: Sequence[Child], spacing: Spacing) -> Pieces:
    """Returns the text between the brackets of a merged list or object that has these items."""
    if not children:
        return []
    certain = next((n for n, child in enumerate(children) if not child.if_present), None)
    if certain is None:
        # Any of the items may be gone once the user has resolved the conflicts, so there is no safe
        # place for a comma. The whole content therefore becomes a single conflict.
        texts = zip(*(joined(child.pieces) for child in children), strict=True)
        whole = Three(*(spacing.separator.join(filter(None, side)) for side in texts))
        return [_surrounded(spacing.first, whole, ""), spacing.last]
    # If one branch lacks an item, the item's comma goes inside the conflict markers with it, so
    # that choosing either branch gives valid JSON.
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

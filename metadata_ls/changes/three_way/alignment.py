"""Matches up the items of a list's three versions (base, ours, theirs), and orders the result."""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

from metadata_ls.changes.pairing import Matching
from metadata_ls.changes.three_way.versions import Three

Row = Three[int | None]
"""One list item's position in the common ancestor's list, in our list and in their list.

A position is None where that version of the list lacks the item.
"""
Likeness = Callable[[int | None, Any], Hashable | None]
"""A function that recognises a renamed list item, by giving the same result before and after.

Its arguments are a position and the item. The position is that of the nearest already matched item
above, in the merge's common ancestor. A result of None means that the item cannot be recognised.
"""


class Pairing(NamedTuple):
    """The functions that recognise the same item in different versions of a list being merged."""

    with_base: Callable[[list[Any], list[Any]], Matching]
    of_additions: Callable[[list[Any], list[Any]], Matching]
    """Pairs the items that both branches have added, so that the merged list has them only once."""
    likenesses: Sequence[Likeness] = ()


def aligned(lists: Three[list[Any]], pairing: Pairing) -> Three[list[Row]]:
    """Works out which items are the same in the ancestor's, our and their version of a list.

    Returns the three lists with each item replaced by its positions in all three versions.
    """
    ours, theirs = (pairing.with_base(lists.base, side) for side in (lists.ours, lists.theirs))
    our_new, their_new = list(ours.added), list(theirs.added)
    additions = pairing.of_additions([*ours.added.values()], [*theirs.added.values()])
    our_origins, their_origins = (_origins(side, pairing.likenesses) for side in (ours, theirs))
    rows: list[Row] = []
    for our_number, their_number in additions.pairs.items():
        our_place, their_place = our_new[our_number], their_new[their_number]
        # Both branches have a new item of this name. Unless both got it by renaming the same old
        # item, treat it as one item that both added. Otherwise, if one branch renamed `a` to `b`
        # and the other added `b`, the merged list would have `b` twice.
        if our_place not in our_origins or our_origins[our_place] != their_origins.get(their_place):
            our_origins.pop(our_place, None)
            their_origins.pop(their_place, None)
            rows.append(Three(None, our_place, their_place))
    our_places = {origin: place for place, origin in our_origins.items()}
    their_places = {origin: place for place, origin in their_origins.items()}
    rows += (Three(n, our_places.get(n), their_places.get(n)) for n in range(len(lists.base)))
    our_rows, their_rows = {row.ours: row for row in rows}, {row.theirs: row for row in rows}
    return Three(
        [row for row in rows if row.base is not None],
        [our_rows.get(n) or Three(None, n, None) for n in range(len(lists.ours))],
        [their_rows.get(n) or Three(None, None, n) for n in range(len(lists.theirs))],
    )


def _origins(matching: Matching, likenesses: Sequence[Likeness]) -> dict[int, int]:
    """Maps each position in a branch's list to where the item, even if renamed, was originally."""
    origins = {new: old for old, new in matching.pairs.items()}
    if not matching.removed or not matching.added:
        return origins
    old_anchors = _anchors(matching.removed, {old: old for old in matching.pairs})
    new_anchors = _anchors(matching.added, origins)
    renames = Matching(
        [(old_anchors[place], item) for place, item in matching.removed.items()],
        [(new_anchors[place], item) for place, item in matching.added.items()],
    )
    for likeness in likenesses:
        _pair_unambiguous(renames, likeness)
    removed, added = list(matching.removed), list(matching.added)
    return origins | {added[new]: removed[old] for old, new in renames.pairs.items()}


def _pair_unambiguous(renames: Matching, likeness: Likeness) -> None:
    """Takes a removed and an added item as a rename if they look alike and no other item does."""
    old, new = (
        Counter(likeness(*placed) for placed in items.values())
        for items in (renames.removed, renames.added)
    )
    single = {key for key in old if old[key] == new[key] == 1}
    renames.pair_by(lambda _, placed: key if (key := likeness(*placed)) in single else None)


def _anchors(unpaired: dict[int, Any], origins: dict[int, int]) -> dict[int, int | None]:
    """Finds for each added or removed item the nearest item above it that both versions have.

    Maps the position of the former to the latter's position in the merge's common ancestor, or to
    None at the top of the list.
    """
    anchors: dict[int, int | None] = {}
    for place in unpaired:
        anchors[place] = anchors[place - 1] if place - 1 in anchors else origins.get(place - 1)
    return anchors


def moves(rows: list[Row]) -> int:
    """Measures how much a branch has reordered a list, by counting neighbours in reversed order."""
    origins = (row.base for row in rows if row.base is not None)
    return sum(first > second for first, second in pairwise(origins))


def merged_order(
    ours: list[Row], theirs: list[Row], sort_key: Callable[[Row], Any] | None = None
) -> list[Row]:
    """Decides the order of a merged list, following the branch that has reordered it more.

    An item that only one branch has stays below the item that it followed there. Where both
    branches have such items in one place, ours come first, unless `sort_key` orders them.
    """
    shared = set(ours) & set(theirs)
    our_runs, their_runs = _runs(ours, shared), _runs(theirs, shared)
    order: list[Row] = []
    for anchor in their_runs if moves(theirs) > moves(ours) else our_runs:
        if anchor:
            order.append(anchor)
        runs = our_runs[anchor], their_runs[anchor]
        order += heapq.merge(*runs, key=sort_key) if sort_key and all(runs) else chain(*runs)
    return order


def _runs(rows: list[Row], shared: set[Row]) -> dict[Row | None, list[Row]]:
    """Maps each item that both branches have to the items right after it that only this one has.

    The items before the first shared item are under None.
    """
    run: list[Row] = []
    runs: dict[Row | None, list[Row]] = {None: run}
    for row in rows:
        if row in shared:
            run = runs[row] = []
        else:
            run.append(row)
    return runs

"""Matches up the items of a list's three versions (base, ours, theirs), and orders the result."""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

from metadata_ls.changes.pairing import Matching
from metadata_ls.changes.three_way.versions import Three

Row = Three[int | None]
"""A row gives one item's position in each version's list, or None where that version lacks it."""
Likeness = Callable[[int | None, Any], Hashable | None]
"""A function that recognises renamed items: it returns the same value before and after.

It gets the base position of the nearest kept item above, and the item. None means no match.
"""


class Pairing(NamedTuple):
    """Tells how the items of one kind of list are recognised in another version."""

    with_base: Callable[[list[Any], list[Any]], Matching]
    of_additions: Callable[[list[Any], list[Any]], Matching]
    """This pairs the items that both sides have added, and that must not end up there twice."""
    likenesses: Sequence[Likeness] = ()


def aligned(lists: Three[list[Any]], pairing: Pairing) -> Three[list[Row]]:
    """Matches the items of three versions of a list, and returns each list as `Row`s."""
    ours, theirs = (pairing.with_base(lists.base, side) for side in (lists.ours, lists.theirs))
    our_new, their_new = list(ours.added), list(theirs.added)
    additions = pairing.of_additions([*ours.added.values()], [*theirs.added.values()])
    our_origins, their_origins = (_origins(side, pairing.likenesses) for side in (ours, theirs))
    rows: list[Row] = []
    for our_number, their_number in additions.pairs.items():
        our_place, their_place = our_new[our_number], their_new[their_number]
        # If one side renamed an item to a name that the other side added, it counts as an addition,
        # or the result would have that name twice.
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
    """Maps the positions of a side's items to those in the base, also for renamed items."""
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
    """Pairs a removed and an added item only if no other could be meant."""
    old, new = (
        Counter(likeness(*placed) for placed in items.values())
        for items in (renames.removed, renames.added)
    )
    single = {key for key in old if old[key] == new[key] == 1}
    renames.pair_by(lambda _, placed: key if (key := likeness(*placed)) in single else None)


def _anchors(unpaired: dict[int, Any], origins: dict[int, int]) -> dict[int, int | None]:
    """Maps the position of each unmatched item to the base position of the matched one above it."""
    anchors: dict[int, int | None] = {}
    for place in unpaired:
        anchors[place] = anchors[place - 1] if place - 1 in anchors else origins.get(place - 1)
    return anchors


def moves(rows: list[Row]) -> int:
    """Counts the places where a side's list departs from the order of the base."""
    origins = (row.base for row in rows if row.base is not None)
    return sum(first > second for first, second in pairwise(origins))


def merged_order(
    ours: list[Row], theirs: list[Row], sort_key: Callable[[Row], Any] | None = None
) -> list[Row]:
    """Returns the rows of both sides, in the order of the side that has moved more of them.

    A row that only one side has stays below the row that it followed there. Where both sides have
    such rows in one place, ours come first, unless there is a `sort_key`.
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
    """Maps each item that both sides have to the items after it that only this side has.

    Items before the first shared one are under None.
    """
    run: list[Row] = []
    runs: dict[Row | None, list[Row]] = {None: run}
    for row in rows:
        if row in shared:
            run = runs[row] = []
        else:
            run.append(row)
    return runs

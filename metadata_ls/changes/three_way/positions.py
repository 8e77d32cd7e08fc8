"""Decides when merging an ordered list, such as `inputs`, must be reported as a conflict."""

from collections.abc import Iterator
from typing import Any

from metadata_ls.changes.pairing import member_name, without_name
from metadata_ls.changes.three_way.alignment import Row, merged_order, moves
from metadata_ls.changes.three_way.versions import Three
from metadata_ls.netron.frameworks.choices import Marker
from metadata_ls.syntax.values import same_value


def has_doubtful_position(
    members: Three[list[Any]], rows: Three[list[Row]], merged: list[Row], variadic: Marker | None
) -> bool:
    """True if the merged list would make Netron name a node's values as neither branch intended.

    Netron matches inputs to values by position. So an input or attribute that a branch added, moved
    or renamed must end up at the position which that branch gave it. And an input that one branch
    made variadic takes all remaining values, so the other branch must not add inputs after it.
    """
    if any(_is_disputed(members, row) for row in merged):
        return True
    for own_members, own_rows in ((members.ours, rows.ours), (members.theirs, rows.theirs)):
        for position, (member, row) in enumerate(zip(own_members, own_rows, strict=True)):
            before = None if row.base is None else members.base[row.base]
            is_placed = row.base != position or not _is_same_label(before, member)
            if is_placed and merged[position : position + 1] != [row]:
                return True
            was_variadic = _is_variadic(variadic, before)
            if _is_variadic(variadic, member) and not was_variadic and row in merged:
                later = merged[merged.index(row) + 1 :]
                if not set(later) <= set(own_rows):
                    return True
    return False


def _is_disputed(members: Three[list[Any]], row: Row) -> bool:
    """True if the merge would keep a list item that one branch has removed or replaced.

    That happens when the other branch has edited the item, and the user must decide.
    """
    if row.base is None:
        return False
    if row.ours is None or row.theirs is None:
        return True
    base = members.base[row.base]
    ours, theirs = members.ours[row.ours], members.theirs[row.theirs]
    if member_name(ours) == member_name(theirs) or any(
        same_value(base, side) for side in (ours, theirs)
    ):
        return False
    is_ours_renamed = member_name(ours) != member_name(base)
    renamed, its_list = (ours, members.ours) if is_ours_renamed else (theirs, members.theirs)
    if len(its_list) != len(members.base):
        # The branch with the new name also changed the list's length. So the item here may not be a
        # renamed item at all, but a new item, or a later item that has moved up.
        return True
    return not isinstance(base, dict) or not same_value(without_name(base), without_name(renamed))


def _is_same_label(before: Any, after: Any) -> bool:
    """True if a list item has kept its name or, if it has none, its whole content."""
    if member_name(before) or member_name(after):
        return member_name(before) == member_name(after)
    return same_value(before, after)


def _is_variadic(marker: Marker | None, member: Any) -> bool:
    return marker is not None and isinstance(member, dict) and marker.is_on(member)


def has_doubtful_sequence(rows: Three[list[Row]], merged: list[Row]) -> bool:
    """True if the order of a GGUF architecture's layers is uncertain after the merge.

    That is so if both branches added layers in the same place, or reordered them differently.
    """
    kept = set(merged)
    if merged != [row for row in merged_order(rows.theirs, rows.ours) if row in kept]:
        return True
    return any(
        [row for row in own if row in kept] != [row for row in merged if row in own]
        for own in (rows.ours, rows.theirs)
        if moves(own)
    )


def settled_start(
    members: Three[list[Any]], rows: Three[list[Row]], variadic: Marker | None
) -> Iterator[Row]:
    """Yields the leading items on which both branches agree, to keep them out of the conflict."""
    for position, (row, their_row) in enumerate(zip(rows.ours, rows.theirs, strict=False)):
        ours, theirs = members.ours[position], members.theirs[position]
        if row != their_row or _is_disputed(members, row):
            return
        if _is_variadic(variadic, ours) != _is_variadic(variadic, theirs):
            return
        yield row

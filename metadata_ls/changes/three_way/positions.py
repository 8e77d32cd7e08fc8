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
    """True if the merged list would label a node's values as neither side meant to.

    An input or attribute that a side added, moved or renamed must end up at the position which that
    side gave it. And one that a side made variadic must not be followed by the other side's
    additions, which would be left without a value.
    """
    if any(_is_disputed(members, row) for row in merged):
        return True
    for own_members, own_rows in ((members.ours, rows.ours), (members.theirs, rows.theirs)):
        for position, (member, row) in enumerate(zip(own_members, own_rows, strict=True)):
            before = None if row.base is None else members.base[row.base]
            is_placed = row.base != position or not _is_same_label(before, member)
            if is_placed and merged[position : position + 1] != [row]:
                return True
            is_newly_variadic = _is_variadic(variadic, member) > _is_variadic(variadic, before)
            if is_newly_variadic and row in merged:
                later = merged[merged.index(row) + 1 :]
                if not set(later) <= set(own_rows):
                    return True
    return False


def _is_disputed(members: Three[list[Any]], row: Row) -> bool:
    """True if one side has changed a list item that the other has removed or replaced."""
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
        # The member in this position may be a new one, or one that has moved up.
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
    """True if both sides added gguf blocks in one place, or reordered them differently."""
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
    """Yields the first items of a conflicting list, as far as both sides agree on them."""
    for position, (row, their_row) in enumerate(zip(rows.ours, rows.theirs, strict=False)):
        ours, theirs = members.ours[position], members.theirs[position]
        if row != their_row or _is_disputed(members, row):
            return
        if _is_variadic(variadic, ours) != _is_variadic(variadic, theirs):
            return
        yield row

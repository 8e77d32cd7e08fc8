"""Matches up the entries of a file's three versions by operator, and orders the result."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from metadata_ls.changes.pairing import Entry, Matching, canonical, content, entries_by_key
from metadata_ls.changes.three_way.alignment import Pairing, Row, aligned, merged_order, moves
from metadata_ls.changes.three_way.versions import Three
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.rewrite.sort import kept_order
from metadata_ls.text.steps import Steps

_KEY_FIELDS = ("name", "module", "version")


class _Keyed(NamedTuple):
    entry: Entry
    key: Hashable | None
    is_in_use: bool
    """False if Netron ignores this entry because it uses a twin, an entry with the same key."""
    has_twin: bool
    key_above: Hashable | None


def entry_rows(framework: Framework, files: Three[MetadataFile]) -> Steps[list[Row]]:
    """Returns a row for each entry that either side has, in the order that the merge is to have."""
    keyed = []
    for file in files:
        keyed.append(_keyed_entries(framework, file))
        yield
    lists = Three(*keyed)
    likenesses = _respelt_name, _in_another_module, _in_place_but_for_the_key
    rows = aligned(lists, Pairing(_matched, _matched, likenesses))
    yield
    order = _in_order(files, lists, rows)
    yield
    return _with_twins_in_order(lists, rows, order)


def _keyed_entries(framework: Framework, file: MetadataFile) -> list[_Keyed]:
    segments = file.document.entries
    groups = entries_by_key(framework, segments)
    found = {entry.operator.entry: (key, entry) for key, twins in groups.items() for entry in twins}
    keyed, key_above = [], None
    for segment in segments:
        key, entry = found[segment]
        keyed.append(_Keyed(entry, key, entry is groups[key][0], len(groups[key]) > 1, key_above))
        key_above = key
    return keyed


def _matched(old: list[_Keyed], new: list[_Keyed]) -> Matching:
    """Pairs the entries of two versions by operator.

    Duplicates of one operator are paired by content and position first, so that an added one shows.
    """
    matching = Matching(old, new)
    matching.pair_by(lambda _, item: None if item.has_twin else item.key)
    if matching.added and matching.removed:
        matching.pair_by(lambda _, item: content(item.entry))
        matching.pair_by(lambda _, item: _distinction(item))
        matching.pair_by(lambda _, item: item.key and (item.key, item.key_above))
        matching.pair_by(lambda _, item: item.key if item.is_in_use else None)
        matching.pair_by(lambda _, item: item.key)
    return matching


def _distinction(item: _Keyed) -> Hashable | None:
    """Returns what tells duplicates apart (module, version, identifier), or None if
    nothing does.
    """
    operator = item.entry.operator
    details = operator.module or None, operator.version, operator.identifier
    return (item.key, details) if any(detail is not None for detail in details) else None


def _respelt_name(_: int | None, item: _Keyed) -> Hashable | None:
    """Returns a key under which an entry still matches if the case of its name changed."""
    operator = item.entry.operator
    return (operator.name.lower(), operator.module, operator.version) if operator.name else None


def _in_another_module(_: int | None, item: _Keyed) -> Hashable | None:
    """Returns a key that outlasts a change of module: the description, or else all the content."""
    operator, rest = item.entry.operator, _without_key(item)
    if not operator.name:
        return None
    return operator.name, operator.version, canonical(rest.get("description") or rest)


def _without_key(item: _Keyed) -> dict[str, Any]:
    return {key: value for key, value in item.entry.modern.fields.items() if key not in _KEY_FIELDS}


def _in_place_but_for_the_key(anchor: int | None, item: _Keyed) -> Hashable | None:
    """Returns a key under which a renamed entry matches: its position and all its other keys."""
    if item.key is None:
        return anchor, ""
    rest = _without_key(item)
    # An entry with nothing but a category is never taken as renamed, since too many look like that.
    return (anchor, canonical(rest)) if rest.keys() - {"category"} else None


def _item_in(lists: Three[list[_Keyed]], row: Row) -> _Keyed:
    return lists.theirs[row.theirs or 0] if row.ours is None else lists.ours[row.ours]


def _in_order(
    files: Three[MetadataFile], lists: Three[list[_Keyed]], rows: Three[list[Row]]
) -> list[Row]:
    """Orders the rows so that a sorted file stays sorted."""
    leader = files.theirs if moves(rows.theirs) > moves(rows.ours) else files.ours
    order = kept_order(leader)
    if not order:
        return merged_order(rows.ours, rows.theirs)

    def sort_key(row: Row) -> Any:
        return order.key(_item_in(lists, row).entry.operator)

    merged = merged_order(rows.ours, rows.theirs, sort_key)
    was_sorted_by_a_side = order.is_strict and (moves(rows.ours) or moves(rows.theirs))
    return sorted(merged, key=sort_key) if was_sorted_by_a_side else merged


def _with_twins_in_order(
    lists: Three[list[_Keyed]], rows: Three[list[Row]], order: list[Row]
) -> list[Row]:
    """Reorders the duplicates of each operator as the two sides have them.

    Their order matters, since it decides which one Netron uses.
    """
    keys = {row: _item_in(lists, row).key for row in order}
    twins: dict[Hashable, tuple[list[Row], list[Row]]] = {
        item.key: ([], []) for item in lists.ours + lists.theirs if item.has_twin
    }
    for side, own_rows in enumerate((rows.ours, rows.theirs)):
        for row in own_rows:
            if keys[row] in twins:
                twins[keys[row]][side].append(row)
    queues = {key: iter(merged_order(*sides)) for key, sides in twins.items()}
    return [next(queues[keys[row]]) if keys[row] in queues else row for row in order]

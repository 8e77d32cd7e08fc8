"""Finds which entries are the same operator in a merge's three versions, and orders the result."""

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


class _KeyedEntry(NamedTuple):
    entry: Entry
    key: Hashable | None
    is_in_use: bool
    """False if Netron ignores this entry in favour of another entry for the same operator."""
    has_duplicate: bool
    key_above: Hashable | None


def entry_rows(framework: Framework, files: Three[MetadataFile]) -> Steps[list[Row]]:
    """Lists the entries that either branch has, in the order for the merged file.

    Each entry is given as its positions in the common ancestor, in our file and in their file.
    """
    keyed = []
    for file in files:
        keyed.append(_keyed_entries(framework, file))
        yield
    lists = Three(*keyed)
    likenesses = _respelt_name, _in_another_module, _renamed_in_place
    rows = aligned(lists, Pairing(_matched, _matched, likenesses))
    yield
    order = _in_order(files, lists, rows)
    yield
    return _with_duplicates_in_order(lists, rows, order)


def _keyed_entries(framework: Framework, file: MetadataFile) -> list[_KeyedEntry]:
    segments = file.document.entries
    groups = entries_by_key(framework, segments)
    found = {
        entry.operator.entry: (key, entry)
        for key, duplicates in groups.items()
        for entry in duplicates
    }
    keyed, key_above = [], None
    for segment in segments:
        key, entry = found[segment]
        keyed.append(
            _KeyedEntry(entry, key, entry is groups[key][0], len(groups[key]) > 1, key_above)
        )
        key_above = key
    return keyed


def _matched(old: list[_KeyedEntry], new: list[_KeyedEntry]) -> Matching:
    """Pairs the entries of two versions of a file that describe the same operator.

    If an operator has several entries, they are paired by content and by the entry above them
    first. That way, the copy that was really added is the one left over.
    """
    matching = Matching(old, new)
    matching.pair_by(lambda _, item: None if item.has_duplicate else item.key)
    if matching.added and matching.removed:
        matching.pair_by(lambda _, item: content(item.entry))
        matching.pair_by(lambda _, item: _distinction(item))
        matching.pair_by(lambda _, item: item.key and (item.key, item.key_above))
        matching.pair_by(lambda _, item: item.key if item.is_in_use else None)
        matching.pair_by(lambda _, item: item.key)
    return matching


def _distinction(item: _KeyedEntry) -> Hashable | None:
    """Returns the module, version and identifier, which can tell entries of the same name apart.

    Returns None if the entry has none of the three.
    """
    operator = item.entry.operator
    details = operator.module or None, operator.version, operator.identifier
    return (item.key, details) if any(detail is not None for detail in details) else None


def _respelt_name(_: int | None, item: _KeyedEntry) -> Hashable | None:
    """Returns a value by which to recognise an entry whose name changed case (`RELU` to `Relu`)."""
    operator = item.entry.operator
    return (operator.name.lower(), operator.module, operator.version) if operator.name else None


def _in_another_module(_: int | None, item: _KeyedEntry) -> Hashable | None:
    """Returns a value by which to recognise an entry whose `module` was changed.

    The value holds the name, the version, and the description or, lacking that, all other keys.
    """
    operator, rest = item.entry.operator, _without_key(item)
    if not operator.name:
        return None
    return operator.name, operator.version, canonical(rest.get("description") or rest)


def _without_key(item: _KeyedEntry) -> dict[str, Any]:
    return {key: value for key, value in item.entry.modern.fields.items() if key not in _KEY_FIELDS}


def _renamed_in_place(anchor: int | None, item: _KeyedEntry) -> Hashable | None:
    """Returns a value by which to recognise a renamed entry: its place and its remaining keys.

    `anchor` gives the place, as the original position of the nearest matched entry above.
    """
    if item.key is None:
        return anchor, ""
    rest = _without_key(item)
    # Many entries have only a name and a category, so an equal category is no sign of a rename.
    return (anchor, canonical(rest)) if rest.keys() - {"category"} else None


def _item_in(lists: Three[list[_KeyedEntry]], row: Row) -> _KeyedEntry:
    return lists.theirs[row.theirs or 0] if row.ours is None else lists.ours[row.ours]


def _in_order(
    files: Three[MetadataFile], lists: Three[list[_KeyedEntry]], rows: Three[list[Row]]
) -> list[Row]:
    """Orders the entries of the merged file, so that a sorted file stays sorted."""
    leader = files.theirs if moves(rows.theirs) > moves(rows.ours) else files.ours
    order = kept_order(leader)
    if not order:
        return merged_order(rows.ours, rows.theirs)

    def sort_key(row: Row) -> Any:
        return order.key(_item_in(lists, row).entry.operator)

    merged = merged_order(rows.ours, rows.theirs, sort_key)
    was_sorted_by_a_side = order.is_strict and (moves(rows.ours) or moves(rows.theirs))
    return sorted(merged, key=sort_key) if was_sorted_by_a_side else merged


def _with_duplicates_in_order(
    lists: Three[list[_KeyedEntry]], rows: Three[list[Row]], order: list[Row]
) -> list[Row]:
    """Puts several entries for one operator back into the order that the two branches gave them.

    Netron uses only the first or the last of such duplicates, so their order changes what it shows.
    """
    keys = {row: _item_in(lists, row).key for row in order}
    duplicates: dict[Hashable, tuple[list[Row], list[Row]]] = {
        item.key: ([], []) for item in lists.ours + lists.theirs if item.has_duplicate
    }
    for side, own_rows in enumerate((rows.ours, rows.theirs)):
        for row in own_rows:
            if keys[row] in duplicates:
                duplicates[keys[row]][side].append(row)
    queues = {key: iter(merged_order(*sides)) for key, sides in duplicates.items()}
    return [next(queues[keys[row]]) if keys[row] in queues else row for row in order]

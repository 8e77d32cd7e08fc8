"""Finds what changed between two versions of a file, by operator, ignoring order and layout."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from metadata_ls.changes.pairing import (
    Entry,
    entries_by_key,
    is_read_by_position,
    matched_members,
    member_name,
    paired_entries,
    without_name,
)
from metadata_ls.embedded.pytorch.signature import parse_signature
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.choices import LanguageName
from metadata_ls.netron.operator import SLOT_LISTS, Body
from metadata_ls.syntax.document import Document
from metadata_ls.syntax.values import same_value

ChangeKind = Literal["added", "removed", "changed"]
_SHIFTS_NAMED = 3


class Shift(NamedTuple):
    """An input, output or attribute whose position in its list has changed.

    Netron names a node's values by position, so after the move it shows this name on a different
    value.
    """

    name: str
    old: int
    new: int | None
    """The new position in the list.

    None means that the position is the same, but an earlier item started or stopped being variadic
    (taking all remaining values), which also changes the value that this item names.
    """


class Shifts(NamedTuple):
    """The first few list items that a change has moved, and the number of further moved items."""

    first: list[Shift]
    more: int


class Difference(NamedTuple):
    """One value that was added, removed or changed. `old` or `new` is None where it is absent."""

    kind: ChangeKind
    field: str
    """Where in the entry the value is, as in `attributes[stride].default`. Empty for the entry."""
    old: Any
    new: Any
    shifts: Shifts | None = None


class ChangedOperator(NamedTuple):
    label: str
    differences: list[Difference]
    is_shadowed: bool = False
    """True if Netron ignores this entry in favour of another entry for the same operator."""

    @property
    def kind(self) -> ChangeKind:
        return "changed" if self.differences[0].field else self.differences[0].kind

    @property
    def shifts_positions(self) -> bool:
        return any(difference.shifts for difference in self.differences)


def changed_operators(file: MetadataFile, old: Document, new: Document) -> list[ChangedOperator]:
    """Lists the operators that differ between two well-formed versions, sorted by label."""
    framework = file.framework
    before, after = (entries_by_key(framework, document.entries) for document in (old, new))
    changed = []
    for was, now, is_shadowed in paired_entries(before, after):
        if differences := _entry_differences(file, was, now):
            operator = next(entry.operator for entry in (now, was) if entry)
            changed.append(ChangedOperator(operator.label(framework), differences, is_shadowed))
    return sorted(changed, key=lambda change: change.label.lower())


def contents_of(operator: ChangedOperator) -> Iterator[tuple[str, Any]]:
    """Yields each key, attribute, input and output of an added operator, with its value.

    A name is left out of the value where a label such as `inputs[x]` already shows it.
    """
    entry = operator.differences[0].new
    if operator.kind == "added" and isinstance(entry, dict):
        is_labelled = member_name(entry) in operator.label
        yield from _contents("", without_name(entry) if is_labelled else entry)


def _contents(field: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _contents(f"{field}.{key}" if field else key or '""', inner)
    elif _are_lists_of_objects([], value):
        for position, member in enumerate(value):
            name = member_name(member)
            yield f"{field}[{name or position}]", without_name(member) if name else member
    else:
        yield field, value


def _entry_differences(
    file: MetadataFile, old: Entry | None, new: Entry | None
) -> list[Difference]:
    if not old or not new:
        was, now = (
            entry and (entry.written.fields or entry.operator.entry.value) for entry in (old, new)
        )
        return [Difference("removed" if old else "added", "", was, now)]
    if old.written.wrapped == new.written.wrapped:
        differences = list(_object_differences(file, "", old.written.fields, new.written.fields))
    else:
        differences = list(_object_differences(file, "", old.modern.fields, new.modern.fields))
    return differences + _first_attribute_differences(old.modern, new.modern)


def _first_attribute_differences(old: Body, new: Body) -> list[Difference]:
    """Reports that an MLIR operator's attributes were reordered so that another comes first.

    This matters only with the trait `FirstAttrDerivedResultType`, which gives the result the type
    of the first attribute. Otherwise MLIR attributes are found by name, in any order.
    """
    if not any(trait.type == "FirstAttrDerivedResultType" for trait in new.members("traits")):
        return []
    was, now = ([member.name for member in body.members("attributes")] for body in (old, new))
    has_other_first = was[:1] != now[:1] and set(was[:1] + now[:1]) <= set(was) & set(now)
    return [Difference("changed", "attributes", was, now)] if has_other_first else []


def _object_differences(
    file: MetadataFile, field: str, old: dict[str, Any], new: dict[str, Any]
) -> Iterator[Difference]:
    for key in old | new:
        was, now = old.get(key), new.get(key)
        if (key in old) == (key in new) and was == now and same_value(was, now):
            continue
        inner = f"{field}.{key}" if field else key or '""'
        lists = old.get(key, []), new.get(key, [])
        if key != "default" and _are_lists_of_objects(*lists):
            yield from _list_differences(file, inner, *lists)
        elif key != "default" and isinstance(was, dict) and isinstance(now, dict):
            yield from _object_differences(file, inner, was, now)
        elif inner == "name" and file.framework.language is LanguageName.PYTORCH and was and now:
            yield Difference("changed", inner, was, now, _shifted_arguments(str(was), str(now)))
        elif key not in old:
            yield Difference("added", inner, was, now)
        else:
            yield Difference("changed" if key in new else "removed", inner, was, now)


def _shifted_arguments(old: str, new: str) -> Shifts | None:
    before, after = (
        {argument.name: place for place, argument in enumerate(parse_signature(text).arguments)}
        for text in (old, new)
    )
    kept = (Shift(name, place, after[name]) for name, place in before.items() if name in after)
    return _shifts_from([shift for shift in kept if shift.old != shift.new], 0)


def _are_lists_of_objects(old: Any, new: Any) -> bool:
    are_lists = isinstance(old, list) and isinstance(new, list)
    return are_lists and any(isinstance(item, dict) for item in old + new)


def _list_differences(
    file: MetadataFile, field: str, old: list[Any], new: list[Any]
) -> Iterator[Difference]:
    is_positional = is_read_by_position(file.framework, field)
    matching = matched_members(old, new, is_positional)
    pairs = sorted(matching.pairs.items())
    moved = [Shift(member_name(old[was]), was, now) for was, now in pairs if was != now]
    by_old = [shift for shift in moved if shift.name and is_positional]
    by_new = sorted(by_old, key=attrgetter("new"))
    for was, member in matching.removed.items():
        later = _shifts_from(by_old, bisect_right(by_old, was, key=attrgetter("old")))
        yield Difference("removed", f"{field}[{member_name(member) or was}]", member, None, later)
    for now, member in matching.added.items():
        later = _shifts_from(by_new, bisect_right(by_new, now, key=attrgetter("new")))
        yield Difference("added", f"{field}[{member_name(member) or now}]", None, member, later)
    order = [now for was, now in pairs if is_positional or member_name(old[was])]
    # Reordering a list is reported only where it changes what Netron shows: in lists that it
    # matches to a node's values by position, and in a GGUF architecture's list of layers, which it
    # connects one after another.
    is_ordered = by_old or (
        file.language.entries_are_architectures and not field.endswith("attributes")
    )
    if is_ordered and order != sorted(order):
        yield Difference(
            "changed",
            field,
            [*map(member_name, old)],
            [*map(member_name, new)],
            _shifts_from(by_old, 0),
        )
    displaced = [Shift(member_name(member), now, None) for now, member in enumerate(new)]
    for was, now in pairs:
        inner = f"{field}[{member_name(old[was]) or was}]"
        if isinstance(old[was], dict) and isinstance(new[now], dict):
            for difference in _object_differences(file, inner, old[was], new[now]):
                if is_positional and _changes_variadic(file, field, difference):
                    difference = difference._replace(shifts=_shifts_from(displaced, now + 1))
                yield difference
        elif not same_value(old[was], new[now]):
            yield Difference("changed", inner, old[was], new[now])


def _shifts_from(shifts: list[Shift], start: int) -> Shifts | None:
    first = shifts[start : start + _SHIFTS_NAMED]
    return Shifts(first, len(shifts) - start - len(first)) if first else None


def _changes_variadic(file: MetadataFile, list_name: str, difference: Difference) -> bool:
    marker = file.loader.variadic(list_name) if list_name in SLOT_LISTS else None
    if not marker or not difference.field.endswith(f"].{marker.key}"):
        return False
    return bool(difference.old == marker.content) != bool(difference.new == marker.content)

"""Pairs up the entries of two versions of a file, and the attributes or inputs of two lists.

The `diff` and `merge` commands both use this module, so they agree on which old and new entries
describe the same operator, however the two versions are ordered and formatted.
"""

import json
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.keys import WRAPPER, renamed_keys
from metadata_ls.netron.operator import ALL_MEMBER_LISTS, SLOT_LISTS, Body, Operator, winner
from metadata_ls.syntax.segment import Segment


class Entry(NamedTuple):
    operator: Operator
    written: Body
    modern: Body
    """The entry's keys with outdated names replaced by today's, such as `domain` by `module`."""


class Pair(NamedTuple):
    """The old and new version of one entry. `old` is None if it was added, `new` if removed."""

    old: Entry | None
    new: Entry | None
    is_shadowed: bool
    """True if Netron ignores this entry in favour of another entry for the same operator."""


EntriesByKey = dict[Hashable, list[Entry]]
"""Maps what identifies an operator, such as its name and version, to the file's entries for it.

If there are several, the entry that Netron uses comes first. Entries without a name are under None.
"""


def entries_by_key(framework: Framework, segments: Iterable[Segment]) -> EntriesByKey:
    """Groups the entries that describe the same operator."""
    groups: EntriesByKey = {}
    retired = renamed_keys(framework).keys()
    for segment in segments:
        written = modern = Body(framework, segment.value)
        if not retired.isdisjoint(written.fields):
            modern = Body(framework, {WRAPPER: {}} | written.fields)
        entry = Entry(Operator(segment, modern), written, modern)
        groups.setdefault(entry.operator.key(framework), []).append(entry)
    for key, duplicates in groups.items():
        if len(duplicates) > 1 and key is not None:
            used = winner(framework, [duplicate.operator for duplicate in duplicates])
            duplicates.sort(key=lambda duplicate: duplicate.operator is not used)
    return groups


def paired_entries(before: EntriesByKey, after: EntriesByKey) -> Iterator[Pair]:
    """Pairs the entries of two versions. Duplicates that were only reordered are left out."""
    for key in before | after:
        old, new = before.get(key, []), after.get(key, [])
        if key is None:
            yield from paired_by_content(old, new, is_shadowed=False)
            continue
        yield Pair(old[0] if old else None, new[0] if new else None, is_shadowed=False)
        has_duplicates = max(len(old), len(new)) > 1
        if has_duplicates and sorted(map(content, old)) != sorted(map(content, new)):
            yield from paired_by_content(old[1:], new[1:], is_shadowed=True)


def paired_by_content(old: list[Entry], new: list[Entry], *, is_shadowed: bool) -> list[Pair]:
    """Pairs old and new entries that names cannot tell apart: duplicates, or nameless entries.

    Entries with equal content are paired first, and then those with the same `identifier` value.
    """
    matching = Matching(old, new)
    matching.pair_by(lambda _, entry: content(entry))
    matching.pair_by(lambda _, entry: entry.operator.identifier)
    return [
        *(Pair(old[was], new[now], is_shadowed) for was, now in matching.pairs.items()),
        *(Pair(entry, None, is_shadowed) for entry in matching.removed.values()),
        *(Pair(None, entry, is_shadowed) for entry in matching.added.values()),
    ]


def content(entry: Entry) -> str:
    """Returns an entry as normalised JSON, so that formatting and key order make no difference."""
    return canonical(entry.modern.fields or entry.operator.entry.value)


def canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


class Matching:
    """Works out which items of an old list correspond to which items of a new list.

    Call `pair_by` with the most reliable criterion first. `pairs` then maps old positions to new
    positions, and `removed` and `added` hold the items that are still without a partner.
    """

    def __init__(self, old: list[Any], new: list[Any]) -> None:
        self.pairs: dict[int, int] = {}
        self.removed, self.added = dict(enumerate(old)), dict(enumerate(new))

    def pair_by(self, key: Callable[[int, Any], Hashable | None]) -> None:
        """Pairs each unpaired old item with the first unpaired new item that has the same key.

        `key` is called with an item's position and the item. If it returns None, the item stays
        unpaired.
        """
        waiting: dict[Hashable, deque[int]] = {}
        for now, item in self.added.items():
            waiting.setdefault(key(now, item), deque()).append(now)
        waiting.pop(None, None)
        for was, item in list(self.removed.items()):
            if candidates := waiting.get(key(was, item)):
                self.pairs[was] = candidates.popleft()
                del self.removed[was], self.added[self.pairs[was]]


def matched_members(old: list[Any], new: list[Any], is_positional: bool) -> Matching:
    """Pairs the old and new items of a list such as `inputs`: by name, content, then position."""
    matching = Matching(old, new)
    if _repeats_a_name(old) or _repeats_a_name(new):
        # When two items have the same name, only their content shows which was added or removed.
        matching.pair_by(lambda place, member: (place, canonical(member)))
        matching.pair_by(lambda _, member: canonical(member) if member_name(member) else None)
    matching.pair_by(lambda place, member: (place, name) if (name := member_name(member)) else None)
    matching.pair_by(lambda _, member: member_name(member) or None)
    # The items still unpaired have no name or were renamed, so they are paired by position below.
    # But positions are poor evidence if the list's order does not matter or other items have moved,
    # so in those cases items with equal content are paired first.
    if not is_positional or any(was != now for was, now in matching.pairs.items()):
        matching.pair_by(lambda _, member: canonical(member))
    matching.pair_by(
        lambda place, member: place if is_positional or not member_name(member) else None
    )
    return matching


def _repeats_a_name(members: list[Any]) -> bool:
    names = list(filter(None, map(member_name, members)))
    return len(set(names)) < len(names)


def member_name(member: Any) -> str:
    name = member.get("name", member.get("type_param_str")) if isinstance(member, dict) else None
    return name if isinstance(name, str) else ""


def without_name(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key != "name"}


def is_read_by_position(framework: Framework, list_name: str) -> bool:
    """True if Netron matches a list such as `inputs` to a node's values by position."""
    if list_name in SLOT_LISTS and list_name not in framework.members.labelled_lists:
        return False
    return list_name in ALL_MEMBER_LISTS and framework.is_positional(list_name)

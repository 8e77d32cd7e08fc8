"""Pairs up the entries of two versions of a file, and the attributes or inputs of two lists.

The diff, the three-way merge and overlays all rest on this pairing, so they agree on which entry
is "the same operator" whatever the order and layout of the two versions.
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
    """This is the entry with retired keys renamed, even if it has no `schema` wrapper."""


class Pair(NamedTuple):
    """A pair holds one entry's old and new version. An added or removed entry lacks one of them."""

    old: Entry | None
    new: Entry | None
    is_shadowed: bool
    """True if Netron ignores this entry because it uses a duplicate of it."""


EntriesByKey = dict[Hashable, list[Entry]]
"""Lists each key's entries, the one that Netron uses first. Those without a name are under None."""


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
    for key, twins in groups.items():
        if len(twins) > 1 and key is not None:
            used = winner(framework, [twin.operator for twin in twins])
            twins.sort(key=lambda twin: twin.operator is not used)
    return groups


def paired_entries(before: EntriesByKey, after: EntriesByKey) -> Iterator[Pair]:
    """Pairs the entries of two versions. Duplicates that were only reordered are left out."""
    for key in before | after:
        old, new = before.get(key, []), after.get(key, [])
        if key is None:
            yield from paired_by_content(old, new, is_shadowed=False)
            continue
        yield Pair(old[0] if old else None, new[0] if new else None, is_shadowed=False)
        has_twins = max(len(old), len(new)) > 1
        if has_twins and sorted(map(content, old)) != sorted(map(content, new)):
            yield from paired_by_content(old[1:], new[1:], is_shadowed=True)


def paired_by_content(old: list[Entry], new: list[Entry], *, is_shadowed: bool) -> list[Pair]:
    """Pairs entries that their key does not tell apart: equal ones, then by their identifier."""
    matching = Matching(old, new)
    matching.pair_by(lambda _, entry: content(entry))
    matching.pair_by(lambda _, entry: entry.operator.identifier)
    return [
        *(Pair(old[was], new[now], is_shadowed) for was, now in matching.pairs.items()),
        *(Pair(entry, None, is_shadowed) for entry in matching.removed.values()),
        *(Pair(None, entry, is_shadowed) for entry in matching.added.values()),
    ]


def content(entry: Entry) -> str:
    """Returns a text that is equal for two entries if they say the same, in whatever layout."""
    return canonical(entry.modern.fields or entry.operator.entry.value)


def canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


class Matching:
    """Pairs the items of an old and a new list, by one criterion after another."""

    def __init__(self, old: list[Any], new: list[Any]) -> None:
        self.pairs: dict[int, int] = {}
        self.removed, self.added = dict(enumerate(old)), dict(enumerate(new))

    def pair_by(self, key: Callable[[int, Any], Hashable | None]) -> None:
        """Pairs the still unpaired items that have equal keys, in order.

        A key of None matches nothing.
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
    """Pairs two versions of a list such as `inputs` by name, and the rest by content or
    position.
    """
    matching = Matching(old, new)
    if _repeats_a_name(old) or _repeats_a_name(new):
        # Only their content tells which of two namesakes was added or removed.
        matching.pair_by(lambda place, member: (place, canonical(member)))
        matching.pair_by(lambda _, member: canonical(member) if member_name(member) else None)
    matching.pair_by(lambda place, member: (place, name) if (name := member_name(member)) else None)
    matching.pair_by(lambda _, member: member_name(member) or None)
    # Unnamed or renamed members are paired by position, or first by content if positions are
    # unreliable because they do not matter or a named member has moved.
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

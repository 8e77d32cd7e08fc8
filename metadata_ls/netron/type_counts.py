"""Counts how often a file uses each `type`, so that completion offers the commonest first."""

from collections import Counter

from metadata_ls.netron.operator import MEMBER_LISTS, Body


class TypeCounts:
    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()

    def add(self, body: Body) -> None:
        self._counts.update(_types_in(body))

    def remove(self, body: Body) -> None:
        for used in _types_in(body):
            self._counts[used] -= 1
            if self._counts[used] <= 0:
                del self._counts[used]

    def in_lists(self, list_names: tuple[str, ...]) -> Counter[str]:
        used: Counter[str] = Counter()
        for (list_name, type_name), count in self._counts.items():
            if list_name in list_names:
                used[type_name] += count
        return used


def _types_in(body: Body) -> list[tuple[str, str]]:
    members = body.members(*MEMBER_LISTS)
    return [(member.list_name, member.type) for member in members if member.type]

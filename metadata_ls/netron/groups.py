"""Defines the lookup tables for a file's operators, which are updated after every edit."""

from collections.abc import Callable, Hashable, Iterable, Iterator, KeysView, Mapping
from typing import Any, Generic, TypeVar

from metadata_ls.netron.equivalence.families import family_of
from metadata_ls.netron.equivalence.matching import concepts
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.languages.gguf import graph_words
from metadata_ls.netron.operator import Body, Operator
from metadata_ls.syntax.document import Document

_K = TypeVar("_K", bound=Hashable)


class Groups(Generic[_K]):
    """A lookup table from keys, such as names, to the operators that have each key.

    The function `keys` returns the keys under which an operator is to be found.
    """

    def __init__(
        self,
        keys: Callable[[Operator], Iterable[_K | None]],
        waiting: Iterable[Operator],
        position: Callable[[Operator], Any] = lambda operator: operator.entry.index,
    ) -> None:
        self._keys = keys
        self._position = position
        self.waiting = dict.fromkeys(reversed(list(waiting)))
        """The operators that are not in the table yet. They are added at the next lookup rather
        than at each edit, to keep typing fast. The dict serves as an ordered set.
        """
        self._groups: dict[_K, dict[Operator, int]] = {}
        """Maps each lookup key to the operators that have it. An operator may have several keys,
        and the number says which of them this one is, counted from 0.
        """
        self._shared: set[_K] = set()

    def __contains__(self, key: _K) -> bool:
        return key in self._groups

    def __iter__(self) -> Iterator[_K]:
        return iter(self._groups)

    def __getitem__(self, key: _K) -> list[Operator]:
        """Returns the operators with this key, in the order of the file."""
        return sorted(self._groups.get(key, ()), key=self._position)

    def keys(self) -> KeysView[_K]:
        return self._groups.keys()

    def positions(self, key: _K) -> Mapping[Operator, int]:
        """Maps each operator that has this key to the key's index among that operator's keys."""
        return self._groups.get(key, {})

    def count(self, key: _K) -> int:
        return len(self._groups.get(key, ()))

    def clashes(self) -> Iterator[list[Operator]]:
        """For each key that several operators share, yields those operators."""
        return (self[key] for key in self._shared)

    def add_waiting(self, most: int) -> None:
        """Adds at most this many of the waiting operators."""
        for _ in range(min(most, len(self.waiting))):
            operator = self.waiting.popitem()[0]
            for position, key in enumerate(self._keys(operator)):
                if key is None:
                    continue
                if key in self._groups:
                    self._groups[key][operator] = position
                    self._shared.add(key)
                else:
                    self._groups[key] = {operator: position}

    def remove(self, operator: Operator) -> None:
        if operator in self.waiting:
            del self.waiting[operator]
            return
        for key in self._keys(operator):
            if key is not None and (group := self._groups.get(key)):
                group.pop(operator, None)
                if len(group) < 2:
                    self._shared.discard(key)
                if not group:
                    del self._groups[key]


def table_keys(
    framework: Framework, framework_name: str, document: Document
) -> dict[str, Callable[[Operator], Iterable[Hashable | None]]]:
    """Maps each lookup table's name to the function that lists an operator's keys in it.

    A key of None leaves the operator out of the table.
    """
    return {
        "key": lambda operator: (operator.key(framework),),
        "identifier": lambda operator: (operator.identifier,),
        "name": lambda operator: (operator.lookup_name(framework) or None,),
        "graph word": lambda operator: graph_words(Body(framework, document.value(operator.entry))),
        "family without category": lambda operator: (
            None if operator.category else family_of(framework, operator),
        ),
        "family with category": lambda operator: (
            family_of(framework, operator) if operator.category else None,
        ),
        "concept": lambda operator: concepts(framework_name, operator.name),
    }

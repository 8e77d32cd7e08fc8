"""Which operators of different frameworks are the same, and how good each match is.

`names` evens out the spelling; `synonyms.toml` holds what spelling cannot tell.
"""

import tomllib
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from metadata_ls.netron.names import (
    NameParts,
    fold,
    short_name,
    shortest_stem,
    spelling_key,
    split_name,
    stems,
    without_signature,
)

# Its entries are model architectures.
_WITHOUT_OPERATORS = "gguf"
# The scope of a name whose framework is not given.
_ANY = "*"
_PYTORCH_CLASSES = "torch.nn."
_SIDE_PACKAGES = frozenset({"compat", "distributed", "qat", "quantized", "Stablehlo"})
# Each criterion of `distance` is one digit in this base.
_RANKS = 32


class _Meaning(NamedTuple):
    own: tuple[str, ...]
    with_covered: tuple[str, ...]


class _Likeness(IntEnum):
    SAME_SPELLING = 0
    SAME_LETTERS = 1
    SAME_STEM = 2
    SYNONYM = 3
    GENERAL = 4


class _Form(IntEnum):
    PLAIN = 0
    OVERLOAD = 1
    IN_PLACE_OR_PRIVATE = 2
    OUT_OVERLOAD = 3
    ODD_NAMESPACE = 4


_NO_MEANING = _Meaning((), ())


def concepts(framework: str, name: str) -> tuple[str, ...]:
    """What the operator is, most specific first. Operators that share a concept are equivalent.

    `framework` is the file name's prefix, or "" for a name that may be from any framework.
    """
    return _table().meaning(framework, name).with_covered


def is_private(concept: str) -> bool:
    """Whether the concept is one framework's alone."""
    return "/" in concept


def distance(framework: str, name: str, other_framework: str, other_name: str) -> int:
    """The sort key of the other operator among this one's equivalents: the best match is lowest."""
    table = _table()
    meaning = table.meaning(framework, name)
    other_meaning = table.meaning(other_framework, other_name)
    other = split_name(other_name)
    namespace_rank, is_odd = table.namespace_rank(other_framework, other_name, other.namespace)
    likeness = _likeness(name, meaning, other_name, other_meaning)
    criteria = (
        _Form.ODD_NAMESPACE if is_odd else _form(other),
        likeness,
        _generality_gap(meaning, other_meaning) if likeness is _Likeness.GENERAL else 0,
        namespace_rank,
        # Among equals the shortest is the usual one: `Conv` before `NhwcConv`.
        len(other.short),
        not other.overload.startswith("Tensor"),
        len(other.overload),
    )
    key = 0
    for criterion in criteria:
        key = key * _RANKS + min(criterion, _RANKS - 1)
    return key


def _form(parts: NameParts) -> _Form:
    if "out" in parts.overload.split("_"):
        return _Form.OUT_OVERLOAD
    if parts.short.endswith("_") or (parts.namespace and parts.short.startswith("_")):
        return _Form.IN_PLACE_OR_PRIVATE
    return _Form.OVERLOAD if parts.overload else _Form.PLAIN


def _likeness(name: str, meaning: _Meaning, other_name: str, other: _Meaning) -> _Likeness:
    if without_signature(name) == without_signature(other_name):
        return _Likeness.SAME_SPELLING
    short, other_short = short_name(name), short_name(other_name)
    if fold(short) == fold(other_short):
        return _Likeness.SAME_LETTERS
    if fold(shortest_stem(short)) == fold(shortest_stem(other_short)):
        return _Likeness.SAME_STEM
    return _Likeness.GENERAL if set(meaning.own).isdisjoint(other.own) else _Likeness.SYNONYM


def _generality_gap(meaning: _Meaning, other: _Meaning) -> int:
    """Puts `MaxPool` nearer to `MaxPool2D` than `Pooling`, and `Conv2D` nearest to `Conv`."""
    return min(
        (
            position + other.with_covered.index(concept)
            for position, concept in enumerate(meaning.with_covered)
            if concept in other.with_covered
        ),
        default=_RANKS,
    )


class _Table:
    """`synonyms.toml`, arranged for look-up. Its header explains each section."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._follows: dict[str, str] = data["follows"]
        self._dialect_ranks = {
            dialect: rank for rank, dialect in enumerate(data["mlir"]["preferred"].split())
        }
        self._unrelated_dialects = frozenset(data["mlir"]["unrelated"].split())
        covers = {
            spelling_key(general): [spelling_key(specific) for specific in specifics.split()]
            for general, specifics in data["general"].items()
        }
        listed: dict[tuple[str, str], list[str]] = {}
        for framework, name, concept in _entries(data):
            listed.setdefault((framework, _entry_key(name)), []).append(concept)
        self._meanings = {key: _expand(own, covers) for key, own in listed.items()}

        # Someone who types `shortcut` means the frameworks that have the word, whichever they are.
        guesses: dict[str, list[str]] = {}
        for (_, key), own in listed.items():
            if ("", key) not in listed:
                guesses.setdefault(key, [key] if key.isalnum() else []).extend(own)
        self._meanings |= {(_ANY, key): _expand(own, covers) for key, own in guesses.items()}

    def meaning(self, framework: str, name: str) -> _Meaning:
        if framework == _WITHOUT_OPERATORS:
            return _NO_MEANING
        scope = self._follows.get(framework, framework) or _ANY
        namespace, short, _ = split_name(name)
        if not namespace:
            return self._meaning_of_short_name(scope, short)
        path = without_signature(name)
        if exact := self._meanings.get((scope, path)):
            return exact
        if framework == "mlir" and self._is_unrelated_dialect(namespace):
            return _only(f"mlir/{path}")
        meaning = self._meaning_of_short_name(self._follows.get(namespace, scope), short)
        if scope == _ANY and namespace.partition(".")[0] in self._unrelated_dialects:
            # `layer.Conv` may be anyone's class, but `llvm.add` must still find itself.
            return _Meaning(*((f"mlir/{path}", *found) for found in meaning))
        return meaning

    def _meaning_of_short_name(self, scope: str, short: str) -> _Meaning:
        key = ""
        for stem in stems(short):
            key = spelling_key(stem)
            if found := self._meanings.get((scope, key)) or self._meanings.get(("", key)):
                return found
        return _only(key) if key else _NO_MEANING

    def _is_unrelated_dialect(self, namespace: str) -> bool:
        # A nested name such as `torch.constant.int` is about the dialect's own machinery.
        return namespace in self._unrelated_dialects or (
            "." in namespace and namespace not in self._follows
        )

    def namespace_rank(self, framework: str, name: str, namespace: str) -> tuple[int, bool]:
        """The namespace's place among those of its framework, and whether it is an odd one."""
        if not namespace:
            return 0, False
        if framework == "mlir":
            rank = self._dialect_ranks.get(namespace)
            return (len(self._dialect_ranks) + 2, True) if rank is None else (rank + 2, False)
        if framework == "pytorch" or "::" in name:
            if namespace == "aten":
                return 0, False
            return 1, not namespace.startswith(_PYTORCH_CLASSES)
        return 1, not _SIDE_PACKAGES.isdisjoint(namespace.split("."))


def _entries(data: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Framework ("" for all), name and concept of everything that the data lists."""
    for concept in dict.fromkeys([*data["same"], *data["general"]]):
        yield "", concept, spelling_key(concept)
    for concept, spellings in data["same"].items():
        for spelling in spellings.split():
            frameworks, _, name = spelling.rpartition("/")
            for framework in frameworks.split(","):
                yield framework, name, spelling_key(concept)
    for framework, names in data["distinct"].items():
        for name in names.split():
            yield framework, name, f"{framework}/{_entry_key(name)}"


def _entry_key(name: str) -> str:
    return name if split_name(name).namespace else spelling_key(name)


def _only(concept: str) -> _Meaning:
    alone = (concept,)
    return _Meaning(alone, alone)


def _expand(own: list[str], covers: dict[str, list[str]]) -> _Meaning:
    reached = list(dict.fromkeys(own))
    own_concepts = tuple(reached)
    for concept in reached:  # grows on the way: breadth first
        reached.extend(covered for covered in covers.get(concept, ()) if covered not in reached)
    return _Meaning(own_concepts, tuple(reached))


@cache
def _table() -> _Table:
    text = files("metadata_ls.netron").joinpath("synonyms.toml").read_text(encoding="utf-8")
    return _Table(tomllib.loads(text))

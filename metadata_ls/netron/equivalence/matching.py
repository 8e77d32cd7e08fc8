"""Decides which operators of different frameworks are the same, and how good each match is.

`names` normalises case and suffixes, and `synonyms.toml` pairs names that differ by more.
Throughout, `framework` is the file name's prefix, or "" for a name from any framework.
"""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from metadata_ls.netron.equivalence.names import (
    NameParts,
    fold,
    short_name,
    shortest_stem,
    split_name,
    torchscript_name,
    without_signature,
)
from metadata_ls.netron.equivalence.synonyms import NO_MEANING, Meaning, synonyms
from metadata_ls.netron.frameworks.table import framework_named

# Operator names are cut to this length before they are compared, to keep the cache small.
_LONGEST_NAME = 200


class _Likeness(IntEnum):
    SAME_SPELLING = 0
    SAME_LETTERS = 1
    SAME_STEM = 2
    SYNONYM = 3
    GENERAL = 4


class _Form(IntEnum):
    PLAIN = 0
    IN_PLACE_OR_PRIVATE = 1
    OUT_OVERLOAD = 2
    SIDE_NAMESPACE = 3


class Relation(NamedTuple):
    """Describes how closely an operator of another framework matches a given operator."""

    is_catch_all: bool
    """True if the other operator does this job as one of its modes, as `BinaryOp` does `Add`."""
    distance: tuple[int, ...]
    """Sorts the matches: the closest one has the lowest distance."""
    place: str | None
    """Names the other operator's group of namespaces, from `places` in `synonyms.toml`. Go to
    Definition shows only the best match of each group.

    It is None if the operator's namespace is in no such group.
    """


def _meaning(framework: str, name: str) -> Meaning:
    if not framework_named(framework).keys.describes_operators:
        return NO_MEANING
    return synonyms().meaning(framework, name)


# The cache holds all of Netron's 18,000 names, since each copy of a file asks for its own again.
@lru_cache(maxsize=32768)
def concepts(framework: str, name: str) -> tuple[str, ...]:
    """Returns the framework-neutral names (concepts) for what an operator computes, the most
    specific first.

    Operators that share a concept are related.
    """
    return _meaning(framework, name).with_covered


def related_concepts(framework: str, name: str) -> list[str]:
    """Returns an operator's framework-neutral names, and those of multi-mode operators that can do
    its job, as `BinaryOp` can for `Add`.
    """
    own, covering = concepts(framework, name), synonyms().covering
    wider = [wide for concept in own for wide in covering.get(concept, ())]
    return list(dict.fromkeys([*own, *wider]))


def is_private(concept: str) -> bool:
    """True for an operator meaning of the form `framework/name`, which no other framework has."""
    return "/" in concept


def is_described_by(framework: str, name: str, other_framework: str, other_name: str) -> bool:
    """True if the other operator's description also holds for this operator.

    What is said of `Conv` holds for `Conv2D`, but not the other way round.
    """
    concept = _meaning(framework, name).own[0]
    is_particular = synonyms().is_particular(other_framework, other_name)
    return concept in concepts(other_framework, other_name) and not is_particular


def relation(framework: str, name: str, other_framework: str, other_name: str) -> Relation | None:
    """Rates how well the other operator matches this one. Returns None if they are unrelated."""
    name = without_signature(name)[:_LONGEST_NAME]
    other_name = without_signature(other_name)[:_LONGEST_NAME]
    return _relation(framework, name, other_framework, other_name)


@lru_cache(maxsize=8192)
def _relation(framework: str, name: str, other_framework: str, other_name: str) -> Relation | None:
    table = synonyms()
    meaning, other_meaning = _meaning(framework, name), _meaning(other_framework, other_name)
    other = split_name(other_name)
    standing = table.standing(other_framework, other.namespace)
    form = _Form.SIDE_NAMESPACE if standing.is_side else _form(other)
    suffix = table.usual_suffix(other_framework)
    lacks_suffix = not other.short.endswith(suffix)
    gap = _generality_gap(meaning, other_meaning)
    likeness = _likeness(name, meaning, other_name.removesuffix(suffix), other_meaning)

    modes = table.modes(other_framework, other_name)
    if modes and not modes.concepts.isdisjoint(meaning.with_covered):
        # `Pooling` covers `MaxPool` as one of its modes, but is a true match for another `Pooling`.
        own_modes = table.modes(framework, name)
        are_alike = not set(meaning.own).isdisjoint(other_meaning.own) or (
            gap is not None and own_modes and not own_modes.concepts.isdisjoint(modes.concepts)
        )
        if not are_alike:
            distance = (form, modes.rank, lacks_suffix, standing.rank, len(other.short))
            return Relation(True, distance, standing.place)
    if gap is None:
        return None

    twin = torchscript_name(name)
    is_general = likeness is _Likeness.GENERAL
    criteria = (
        not twin or twin != torchscript_name(other_name),
        form,
        # An operator of several meanings ranks lower if it matches only by a lesser one. PyTorch's
        # `transpose` mainly swaps two axes, so `permute` is the better match for `Transpose`.
        len(other_meaning.own) > 1 and other_meaning.own[0] not in meaning.with_covered,
        likeness,
        gap if is_general else 0,
        bool(other.overload),
        lacks_suffix,
        standing.rank,
        # Among equal matches the shortest name is the usual one: `Conv` before `NhwcConv`.
        len(other.short),
        not other.overload.startswith("Tensor"),
        len(other.overload),
    )
    return Relation(False, criteria, standing.place)


def _form(parts: NameParts) -> _Form:
    if "out" in parts.overload.split("_"):
        return _Form.OUT_OVERLOAD
    if parts.short.endswith("_") or (parts.namespace and parts.short.startswith("_")):
        return _Form.IN_PLACE_OR_PRIVATE
    return _Form.PLAIN


def _likeness(name: str, meaning: Meaning, other_name: str, other: Meaning) -> _Likeness:
    if name == other_name:
        return _Likeness.SAME_SPELLING
    short, other_short = short_name(name), short_name(other_name)
    if fold(short) == fold(other_short):
        return _Likeness.SAME_LETTERS
    if fold(shortest_stem(short)) == fold(shortest_stem(other_short)):
        return _Likeness.SAME_STEM
    return _Likeness.GENERAL if set(meaning.own).isdisjoint(other.own) else _Likeness.SYNONYM


def _generality_gap(meaning: Meaning, other: Meaning) -> int | None:
    """Measures how far apart two operators are in generality. Returns None if they are unrelated.

    This puts `Conv2D` nearer to `Conv` than to `Conv3D`.
    """
    return min(
        (
            position + other.with_covered.index(concept)
            for position, concept in enumerate(meaning.with_covered)
            if concept in other.with_covered
        ),
        default=None,
    )

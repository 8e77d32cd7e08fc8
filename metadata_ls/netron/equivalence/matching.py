"""Which operators of different frameworks are the same, and how good each match is.

`names` evens out the spelling; `synonyms.toml` holds what spelling cannot tell. Throughout,
`framework` is the file name's prefix, or "" for a name that may be from any framework.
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

# Longer names are compared by their start, so that the cache of relations stays small.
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
    """What another framework's operator is to this one."""

    is_catch_all: bool
    """It does this one's job as one of its modes, as `BinaryOp` does that of `Add`."""
    distance: tuple[int, ...]
    """The best match is lowest."""
    place: str | None
    """A definition shows the best operator of each place; None in a minor namespace."""


def _meaning(framework: str, name: str) -> Meaning:
    if not framework_named(framework).keys.describes_operators:
        return NO_MEANING
    return synonyms().meaning(framework, name)


def concepts(framework: str, name: str) -> tuple[str, ...]:
    """What the operator is, most specific first. Operators that share a concept are related."""
    return _meaning(framework, name).with_covered


def related_concepts(framework: str, name: str) -> list[str]:
    """Its concepts, and those under which a catch-all that covers it may be found."""
    own, covering = concepts(framework, name), synonyms().covering
    return list(dict.fromkeys([*own, *(wide for one in own for wide in covering.get(one, ()))]))


def is_private(concept: str) -> bool:
    """Whether the concept is one framework's alone."""
    return "/" in concept


def is_described_by(framework: str, name: str, other_framework: str, other_name: str) -> bool:
    """What is said of `Conv` holds for `Conv2D`, but not the other way round."""
    concept = _meaning(framework, name).own[0]
    is_particular = synonyms().is_particular(other_framework, other_name)
    return concept in concepts(other_framework, other_name) and not is_particular


def relation(framework: str, name: str, other_framework: str, other_name: str) -> Relation | None:
    """None if the operators have nothing to do with each other."""
    name, other_name = (without_signature(one)[:_LONGEST_NAME] for one in (name, other_name))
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
        # `Pooling` is a catch-all to `MaxPool`, but an equivalent to another `Pooling`.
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
        # PyTorch's `transpose` first of all swaps two axes, so `permute` is nearer to `Transpose`.
        len(other_meaning.own) > 1 and other_meaning.own[0] not in meaning.with_covered,
        likeness,
        gap if is_general else 0,
        bool(other.overload),
        lacks_suffix,
        standing.rank,
        # Among equals the shortest is the usual one: `Conv` before `NhwcConv`.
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
    """Puts `Conv2D` nearer to `Conv` than `Conv3D`. None if they share no concept."""
    return min(
        (
            position + other.with_covered.index(concept)
            for position, concept in enumerate(meaning.with_covered)
            if concept in other.with_covered
        ),
        default=None,
    )

"""Decides which operators of different frameworks are the same, and how good each match is.

`names.py` matches names that differ only in case or a suffix. `synonyms.toml` lists the others,
such as `Dense` and `FullyConnected`. A `framework` argument is a name such as "onnx", or "" if the
operator may come from any framework.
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
    SECONDARY_NAMESPACE = 3


class Relation(NamedTuple):
    """Describes how closely an operator of another framework matches a given operator."""

    is_catch_all: bool
    """True if the match is a general operator that an attribute sets to one of several jobs. For
    example, ncnn's `BinaryOp` matches `Add`, because it can add, subtract or multiply.
    """
    distance: tuple[int, ...]
    """A sort key for the matching operators, which is lowest for the most similar operator."""
    place: str | None
    """The namespace under which Go to Definition lists the matching operator, such as the MLIR
    dialect `tosa`. Only the best match in each namespace is listed, and none if this is None.
    """


def _meaning(framework: str, name: str) -> Meaning:
    if not framework_named(framework).keys.describes_operators:
        return NO_MEANING
    return synonyms().meaning(framework, name)


# The cache has room for all 18,000 operator names in Netron's files, because a workspace with
# several copies of those files looks up every name once for each copy.
@lru_cache(maxsize=32768)
def concepts(framework: str, name: str) -> tuple[str, ...]:
    """Returns an operator's concepts, which are framework-neutral names for what it computes.

    Keras's `Dense` and Caffe's `InnerProduct` match because both have the concept `fullyconnected`.
    The operator's own concept comes first, and then its special cases, as `conv2d` after `conv`.
    """
    return _meaning(framework, name).with_covered


def related_concepts(framework: str, name: str) -> list[str]:
    """Returns the framework-neutral names under which to search for an operator's equivalents.

    They include general operators that can do the same job, so `Add` also gives `eltwise`, under
    which `Eltwise` and `BinaryOp` are found.
    """
    own, covering = concepts(framework, name), synonyms().covering
    wider = [wide for concept in own for wide in covering.get(concept, ())]
    return list(dict.fromkeys([*own, *wider]))


def is_private(concept: str) -> bool:
    """True if this name for an operator's meaning applies to one framework only. Such a name has a
    prefix, as in `onnx/pack`, which keeps it from matching another framework's unrelated `Pack`.
    """
    return "/" in concept


def is_described_by(framework: str, name: str, other_framework: str, other_name: str) -> bool:
    """True if the other operator's description also holds for this operator.

    For example, a description of `Conv` holds for `Conv2D`, but not the other way round.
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
    namespace = table.namespace_rank(other_framework, other.namespace)
    form = _Form.SECONDARY_NAMESPACE if namespace.is_secondary else _form(other)
    suffix = table.usual_suffix(other_framework)
    lacks_suffix = not other.short.endswith(suffix)
    gap = _generality_gap(meaning, other_meaning)
    likeness = _likeness(name, meaning, other_name.removesuffix(suffix), other_meaning)

    modes = table.modes(other_framework, other_name)
    if modes and not modes.concepts.isdisjoint(meaning.with_covered):
        # A general operator such as `Pooling` is only a loose match for `MaxPool`, which is one of
        # its modes. It is an exact match for another framework's `Pooling`.
        own_modes = table.modes(framework, name)
        are_alike = not set(meaning.own).isdisjoint(other_meaning.own) or (
            gap is not None and own_modes and not own_modes.concepts.isdisjoint(modes.concepts)
        )
        if not are_alike:
            distance = (form, modes.rank, lacks_suffix, namespace.rank, len(other.short))
            return Relation(True, distance, namespace.place)
    if gap is None:
        return None

    torch_name = torchscript_name(name)
    is_general = likeness is _Likeness.GENERAL
    criteria = (
        not torch_name or torch_name != torchscript_name(other_name),
        form,
        # An operator with several meanings ranks lower if its main meaning does not match.
        # PyTorch's `transpose` mainly swaps two axes, so `permute` matches ONNX's `Transpose` best.
        len(other_meaning.own) > 1 and other_meaning.own[0] not in meaning.with_covered,
        likeness,
        gap if is_general else 0,
        bool(other.overload),
        lacks_suffix,
        namespace.rank,
        # Among equal matches the shortest name is the usual one: `Conv` before `NhwcConv`.
        len(other.short),
        not other.overload.startswith("Tensor"),
        len(other.overload),
    )
    return Relation(False, criteria, namespace.place)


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
    """Scores how well a general operator fits a specific one, or returns None if they are
    unrelated. Lower is better, and two operators with the same meaning score 0.

    `Conv` usually means `Conv2D`, so that pair scores lower than `Conv` and `Conv3D`.
    """
    return min(
        (
            position + other.with_covered.index(concept)
            for position, concept in enumerate(meaning.with_covered)
            if concept in other.with_covered
        ),
        default=None,
    )

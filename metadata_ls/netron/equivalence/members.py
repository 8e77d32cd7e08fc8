"""Pairs the attributes, inputs and outputs of two equivalent operators, using `members.toml`."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from metadata_ls.embedded.pytorch.signature import Argument, parse_signature
from metadata_ls.netron.equivalence.matching import concepts
from metadata_ls.netron.operator import Member
from metadata_ls.netron.packaged import packaged_table
from metadata_ls.text.positions import Span

INPUTS, ATTRIBUTES, OUTPUTS = "inputs", "attributes", "outputs"
SIDES = {
    "inputs": INPUTS,
    "operands": INPUTS,
    "constants": INPUTS,
    "attributes": ATTRIBUTES,
    "regions": ATTRIBUTES,
    "outputs": OUTPUTS,
    "results": OUTPUTS,
}
"""Maps each list key of an entry, such as `operands`, to inputs, attributes or outputs."""

_DATA = "data"
_LONGEST_NAME = 80
_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\da-zA-Z_]+"
_IRREGULAR = {"axes": "axis", "indices": "index", "indexes": "index", "biases": "bias"}
_IRREGULAR |= {"boxes": "box", "classes": "class"}
_AXES = {
    word: axis
    for axis, words in {
        "w": "w x width",
        "h": "h y height",
        "d": "d z depth",
        "c": "c",
        "w begin": "left l",
        "w end": "right r",
        "h begin": "top t up",
        "h end": "bottom b down",
        "d begin": "front",
        "d end": "behind back",
        "begin": "begin low lower",
        "end": "end high upper",
    }.items()
    for word in words.split()
}
_NUMBER_TYPE = r"(?i)int|float|bool|scalar|shape|double|I\d\d|F\d\d|Array|List|\[\]"


class MemberRole(NamedTuple):
    """Describes an attribute, input or output by its meaning and position, so that it can be paired
    with another framework's although the names differ, as with `eps` and `epsilon`.
    """

    member: Member
    side: str
    position: int | None
    """The index among the operator's inputs or outputs, or None if their order does not matter."""
    letters: str
    meanings: tuple[str, ...]
    """The framework-neutral names for this attribute or input, such as `epsilon` for `eps`, with
    the likeliest first. It is empty for a name such as `X`, which says nothing about the purpose.
    """
    axes: frozenset[str]
    """The axes that the attribute applies to, as `w` for `stride_w`. Empty means all axes."""


class SignatureArgument(Member):
    """An argument of a TorchScript signature, treated as an input or attribute of its operator."""

    __slots__ = ("name_span",)

    def __init__(self, argument: Argument, position: int, name_span: Span) -> None:
        # The operands `self` and `other` are inputs even if not tensors, as in `aten::add.Scalar`.
        is_input = "Tensor" in argument.type_text or argument.name in ("self", "other")
        fields = {"name": argument.name, "type": argument.type_text}
        super().__init__((INPUTS if is_input else ATTRIBUTES,), position, fields)
        self.name_span = name_span
        """The start and end of the argument's name within the text of the PyTorch signature."""


def signature_arguments(signature: str) -> list[Member]:
    return [
        SignatureArgument(argument, position, argument.name_span)
        for position, argument in enumerate(parse_signature(signature).arguments)
        if argument.name_span
    ]


def roles(framework: str, operator: str, members: list[Member], ordered: bool) -> list[MemberRole]:
    """Describes each attribute, input and output of an operator, for matching with another
    framework's. Pass `ordered` if the inputs are listed by position.
    """
    table, scopes = _table(), concepts(framework, operator)
    found: list[MemberRole] = []
    counts = dict.fromkeys(SIDES.values(), 0)
    has_inputs = any(SIDES[member.list_name] == INPUTS for member in members)
    for member in members:
        side, name = SIDES[member.list_name], member.name[:_LONGEST_NAME]
        # Some entries describe a Python function and list all its arguments under `attributes`.
        # Treat the leading arguments with names such as `x` or `input` as the operator's inputs.
        is_argument = not has_inputs and not counts[ATTRIBUTES] and not member.type
        if side == ATTRIBUTES and is_argument and table.is_operand(name):
            side = INPUTS
        is_placed = side == OUTPUTS or (side == INPUTS and (ordered or not has_inputs))
        # In MLIR and PyTorch, an input named `out` or the like is a buffer for the result. Do not
        # pair it with the input that another framework has at the same position.
        is_buffer = side == INPUTS and name in ("out", "output", "outputs", "init")
        position = counts[side] if is_placed and not is_buffer else None
        counts[side] += 1
        if words := _words(name):
            meanings, axes = _meanings(scopes, side, _holds_a_word(member), name)
            found.append(MemberRole(member, side, position, "".join(words), meanings, axes))
    operands = [role for role in found if role.side == INPUTS and not role.meanings]
    if operands and not any(_DATA in role.meanings for role in found):
        first = operands[0]
        if len(operands) == 1 or first.position == 0:
            found[found.index(first)] = first._replace(meanings=(_DATA,))
    return found


def counterparts(
    role: MemberRole, own: list[MemberRole], theirs: list[MemberRole]
) -> list[MemberRole]:
    """Finds what one operator's attribute, input or output corresponds to in another framework's
    operator, best match first. `strides`, for example, matches both `stride_w` and `stride_h`.
    """
    if same := _same_meaning(role, theirs):
        return same
    if role.position is None:
        return []
    beside = [other for other in theirs if other.side == role.side and other.position is not None]
    are_as_many = len(beside) == sum(sibling.side == role.side for sibling in own)
    return [
        other
        for other in beside
        if other.position == role.position
        and (are_as_many or not role.position or not role.meanings or not other.meanings)
        and not _same_meaning(other, own)
    ]


def _same_meaning(role: MemberRole, theirs: list[MemberRole]) -> list[MemberRole]:
    alike = [
        other
        for other in theirs
        if any(meaning in role.meanings for meaning in other.meanings)
        and _sides_fit(role, other)
        and (role.axes <= other.axes or other.axes <= role.axes)
    ]
    if len(alike) < 2:
        return alike
    alike = [other for other in alike if other.meanings[0] == role.meanings[0]] or alike
    alike.sort(key=lambda other: (other.letters != role.letters, other.axes != role.axes))
    # If an attribute with the very same name matches, drop the other matches, except for its
    # variants for a single axis: `stride` matches `stride`, `stride_w` and `stride_h`.
    first = alike[0]
    if first.letters != role.letters:
        return alike
    return [first, *(other for other in alike if not role.axes and other.axes)]


def _sides_fit(role: MemberRole, other: MemberRole) -> bool:
    if role.side == other.side:
        return True
    # One framework's attribute may be another framework's input. A one-letter name is too weak a
    # sign of that: the attribute `T` is not the input `t`.
    is_a_letter = len(role.meanings[0]) == 1
    return OUTPUTS not in (role.side, other.side) and not is_a_letter


def _holds_a_word(member: Member) -> bool:
    if member.type:
        return not re.search(_NUMBER_TYPE, member.type)
    default = member.fields.get("default")
    return isinstance(default, str) and default.isalpha()


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(_singular(word.lower()) for word in re.findall(_WORD, name))


def _singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    is_plural = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "is", "bias"))
    return word[:-1] if is_plural else word


def _key(name: str) -> str:
    return "".join(_words(name))


@lru_cache(maxsize=8192)
def _meanings(
    scopes: tuple[str, ...], side: str, holds_a_word: bool, name: str
) -> tuple[tuple[str, ...], frozenset[str]]:
    table, words = _table(), _words(name)
    if side == OUTPUTS:
        is_plain = table.is_operand(name) or words[0] in ("output", "out", "result", "res")
        return () if is_plain else ("".join(words),), frozenset()
    sections = ["choices"] if side == ATTRIBUTES and holds_a_word else []
    sections += [side, "members"]
    axes = [_AXES.get(word, word) for word in words if word in _AXES or word.isdigit()]
    stem = "".join(word for word in words if word not in _AXES and not word.isdigit())
    axis_words = frozenset(" ".join(axes).split())
    if listed := table.look_up(sections, scopes, "".join(words)):
        return listed, axis_words if listed[0] in table.per_axis else frozenset()
    if side == INPUTS and table.is_operand(name):
        return (), frozenset()
    whole = table.look_up(sections, scopes, stem) or (stem,)
    if axes and whole[0] in table.per_axis:
        return whole, axis_words
    return ("".join(words),), frozenset()


class _Table:
    """Indexes `members.toml`, which lists the synonyms among attribute and input names."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._operands = frozenset(data["operands"].split())
        self.per_axis = frozenset(map(_key, data["per_axis"].split()))
        self._groups: dict[str, str] = data["groups"]
        self._meanings: dict[tuple[str, str, str], tuple[str, ...]] = {}
        for section in ("choices", INPUTS, ATTRIBUTES, "members"):
            for meaning, labels in data[section].items():
                for label in labels.split():
                    scopes, _, name = label.rpartition("/")
                    for scope in set(self._concepts(scopes.split(","))) if scopes else [""]:
                        key = section, scope, _key(name)
                        self._meanings[key] = (*self._meanings.get(key, ()), _key(meaning))

    def _concepts(self, names: list[str], in_group: bool = False) -> Iterator[str]:
        for name in names:
            if name in self._groups:
                yield from self._concepts(self._groups[name].split(), in_group=True)
            elif in_group:
                yield from concepts("", name)
            else:
                yield concepts("", name)[0]

    def is_operand(self, name: str) -> bool:
        """True for a generic name such as `X` or `input1`, which does not tell an input's role."""
        words = [word for word in _words(name) if not word.isdigit()]
        return all(word in self._operands for word in words)

    def look_up(self, sections: list[str], scopes: tuple[str, ...], key: str) -> tuple[str, ...]:
        places = ((section, scope, key) for scope in (*scopes, "") for section in sections)
        return next(filter(None, map(self._meanings.get, places)), ())


@cache
def _table() -> _Table:
    return _Table(packaged_table("equivalence/members.toml"))

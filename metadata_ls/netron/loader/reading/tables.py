"""Reads the enums and operators that hand-written loaders, such as ncnn.js, list in code."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from metadata_ls.netron.loader.facts import (
    Attributes,
    DeclaredAttribute,
    DeclaredOperator,
    DeclaredType,
    EnumMember,
)
from metadata_ls.netron.loader.reading.script import (
    Script,
    ancestors,
    arguments,
    field,
    find,
    kind,
    literal,
    outermost,
    parent,
    parts,
    strings,
    text,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_READER_TYPES = {
    "i": "int32",
    "f": "float32",
    "i[]": "int32[]",
    "f[]": "float32[]",
    "boolean": "boolean",
    "string": "string",
}
_UPPER_CASE_PARTS = ["2D", "L2", "LSH", "LSTM", "RNN", "SVDF"]
_TABLES = ("switch_body", "array", "object")


def listed_enums(script: Script) -> dict[str, DeclaredType] | None:
    """Reads the enums that ncnn.js lists in a map such as ``[['Colour', ['Red', 'Blue']]]``.

    A member's number is its index in the list, so `Blue` is 1.
    """
    for name in script.occurrences("_enum"):
        for table in find(parent(parent(name)) or name, "(new_expression)"):
            rows = [parts(row) for given in arguments(table) for row in parts(given)]
            if rows and all(len(row) == 2 and strings(row[1]) for row in rows):
                types = [_listed_enum(script, *row) for row in rows]
                return {declared.name: declared for declared in types}
    return None


def _listed_enum(script: Script, name: Node, names: Node) -> DeclaredType:
    members = tuple(
        EnumMember(str(literal(member)), script.source_of(member), index)
        for index, member in enumerate(parts(names))
    )
    return DeclaredType(str(literal(name)), script.source_of(name), True, members)


def registered_operators(script: Script) -> list[DeclaredOperator] | None:
    """Reads the operators that tengine.js lists in calls like ``register(1, 0, 'Relu', ['f'])``.

    Returns None if there are no such calls, or if one has arguments that we do not recognise.
    """
    operators = {}
    for index, version, name, types in _registrations(script):
        number, given = literal(version) if version else 0, literal(types)
        # Each parameter's type is a code, such as 'i' for an integer or 'f' for a float. tengine.js
        # loops over the codes, so the string 'if' works like the array ['i', 'f'].
        codes = list(given) if isinstance(given, str) else strings(types)
        if isinstance(given, int):
            codes = []  # The oldest tengine.js gives the number of parameters, but no types.
        if not name or kind(name) != "string" or not isinstance(number, int) or codes is None:
            return None
        operators[literal(index), number] = DeclaredOperator(
            str(literal(name)), script.source_of(name), _parameters(codes), number
        )
    return list(operators.values()) or None


def _registrations(script: Script) -> Iterator[list[Node | None]]:
    """Yields four JavaScript expressions for each operator that tengine.js registers: its index,
    version, name and parameter types.
    """
    for use in script.occurrences("register"):
        if given := arguments(parent(use)):
            yield [*given] if len(given) == 4 else [None] * 4
    # Older releases have calls like operators.set(index, { name: 'Relu', params: ['f'] }).
    for key in script.occurrences("params"):
        row = parent(parent(key))
        given = arguments(parent(parent(row)))
        pairs = {text(field(pair, "key")): field(pair, "value") for pair in parts(row)}
        if given[1:] == [row] and kind(given[0]) == "number" and "name" in pairs:
            yield [given[0], None, pairs["name"], pairs.get("params")]


def _parameters(codes: list[str]) -> Attributes:
    return tuple(DeclaredAttribute("", _READER_TYPES.get(code)) for code in codes)


def pascal_case_namer(script: Script | None) -> Callable[[str], str]:
    """Makes the function by which tflite and circle turn ``MAX_POOL_2D`` into ``MaxPool2D``."""
    kept = _UPPER_CASE_PARTS
    for name in script.occurrences("upperCase") if script else ():
        for given in arguments(field(parent(name), "value")):
            kept = strings(given) or kept
    # By the general rule, `BATCH_MATMUL` becomes `BatchMatmul`. Some releases of Netron have a
    # special case that turns it into `BatchMatMul`.
    splits_mat_mul = script is None or script.mentions("BATCH_MATMUL")

    def rename(member: str) -> str:
        if member == "BATCH_MATMUL" and splits_mat_mul:
            member = "BATCH_MAT_MUL"
        words = member.split("_")
        return "".join(word if word in kept else word[:1] + word[1:].lower() for word in words)

    return rename


def fused_activations(script: Script) -> list[DeclaredOperator]:
    """Lists the activations, such as `Relu6`, that a TFLite or Circle node can apply to its result.

    The loader looks these up in the metadata as it does operators. We find its list of them by the
    rare name `ReluN1To1`.
    """
    for name in script.occurrences("ReluN1To1"):
        table = next((outer for outer in ancestors(name) if outer.type in _TABLES), name)
        return [
            DeclaredOperator(str(literal(string)), script.source_of(string), None)
            for string in outermost(table, "string")
        ]
    return []

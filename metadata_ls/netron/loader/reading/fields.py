"""Reads the fields of FlatBuffers tables and protobuf messages from the JavaScript that Netron
generates to decode them, such as tflite-schema.js and caffe-proto.js.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from metadata_ls.netron.loader.reading.script import (
    Literal,
    arguments,
    dotted,
    field,
    find,
    kind,
    last_name,
    literal,
    outermost,
    parts,
    text,
)

if TYPE_CHECKING:
    from tree_sitter import Node


class Field(NamedTuple):
    name: str
    scalar: str | None
    """The field's type if it is a primitive one, such as "int32" or "boolean"."""
    reference: str | None
    """The field's type if it is a table, message or enum, such as "tflite.Padding"."""
    repeated: bool
    default: Literal = None


_SCALARS = {
    **{f"{sign}int{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **{name: name for name in ("float32", "float64", "string")},
    "bool": "boolean",
    "float": "float32",
    "double": "float64",
}


def _method(declaration: Node, name: str) -> Node | None:
    members = parts(field(declaration, "body"))
    return next((member for member in members if text(field(member, "name")) == name), None)


def _assigned(method: Node | None) -> dict[str, Node | None]:
    return {
        last_name(field(assignment, "left")): field(assignment, "right")
        for assignment in (outermost(method, "assignment_expression") if method else ())
    }


def _declared_name(node: Node | None) -> str | None:
    """Returns the table or enum that an expression such as ``tflite.Tensor.decode`` names."""
    name = dotted(node).removesuffix(".decodeText").removesuffix(".decode")
    return name if "." in name else None


def table_fields(table: Node) -> list[Field] | None:
    """Lists the fields of a FlatBuffers table, by reading the `decode` method of its JavaScript
    class. Returns None if that method has a statement that we do not recognise.
    """
    if not (decoder := _method(table, "decode")):
        return None
    # Take the enum types from `decodeText`, because `decode` reads an enum as a plain integer.
    from_text = _assigned(_method(table, "decodeText"))
    fields = []
    for name, call in _assigned(decoder).items():
        if not (given := arguments(call)):
            return None
        method = last_name(field(call, "function")).removesuffix("_")
        enum = _enum_in(from_text.get(name))
        if method in _SCALARS:
            default = literal(given[2]) if len(given) == 3 else None
            fields.append(Field(name, _SCALARS[method], enum, False, default))
        elif method.startswith(("table", "struct")) and len(given) > 2:
            repeated = method not in ("table", "struct")
            fields.append(Field(name, None, _declared_name(given[2]), repeated))
        elif method in ("array", "typedArray"):
            item = text(given[-1]).removesuffix("Array").lower()
            fields.append(Field(name, _SCALARS.get(item), enum, True))
        else:
            fields.append(Field(name, _SCALARS.get(method[:-1]), enum, True))
    return fields


def _enum_in(value: Node | None) -> str | None:
    if kind(value) == "subscript_expression":
        return _declared_name(field(value, "object"))
    given = arguments(value)
    return _declared_name(given[1]) if len(given) == 2 else None


def message_fields(message: Node) -> list[Field] | None:
    """Lists the fields of a protobuf message, by reading the `decodeText` method of its JavaScript
    class. The binary `decode` method would not do, since it reads enums as plain integers.
    """
    if not (decoder := _method(message, "decodeText")):
        return None
    fields = []
    for case in outermost(decoder, "switch_case"):
        calls = {
            last_name(field(call, "function")): call for call in find(case, "(call_expression)")
        }
        scalar = reference = None
        if "entry" in calls:
            pass  # The field is a map, for which a metadata file has no type.
        elif "enum" in calls:
            reference = _declared_name(next(iter(arguments(calls["enum"])), None))
        elif "decodeText" in calls:
            reference = _declared_name(field(calls["decodeText"], "function"))
        else:
            scalar = next((_SCALARS[name] for name in calls if name in _SCALARS), None)
        repeated = not calls.keys().isdisjoint(("array", "push", "entry"))
        fields.append(Field(str(literal(field(case, "value"))), scalar, reference, repeated))
    return fields


def union_tables(union: Node) -> list[str]:
    decoder = _method(union, "decode")
    calls = outermost(decoder, "call_expression") if decoder else ()
    return list(dict.fromkeys(_declared_name(field(call, "function")) or "" for call in calls))

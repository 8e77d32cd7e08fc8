"""The fields of a generated FlatBuffers table or protobuf message."""

import math
import re
from typing import NamedTuple

from .declarations import Declaration


class Field(NamedTuple):
    name: str
    scalar: str | None  # "int32", "boolean" and so on.
    reference: str | None  # The full name of a table, message or enum.
    repeated: bool
    default: bool | int | float | str | None


_SCALARS = {
    **{f"{sign}int{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **{name: name for name in ("float32", "float64", "string")},
    "bool": "boolean",
    "float": "float32",
    "double": "float64",
}
_TABLE_FIELD = re.compile(r"\$\.(\w++) = reader\.(\w++)\(position([^()\n]*+)\);")
_TABLE_ENUM = re.compile(
    r"\$\.(\w++) = (?:reader\.\w++\(json\.\w++, )?([A-Za-z]\w*+\.[\w.]++)[\[)]"
)
_MESSAGE_FIELD = re.compile(r'case "(\w++)":\s++([^\n]*+)')
_MESSAGE_VALUE = re.compile(r"(?:= |=> |push\()([\w.]++)\(([\w.]*+)")
_MESSAGE_DEFAULT = re.compile(r"\n++[\w.]+\.prototype\.(\w++) = ([^\n]*+)")


def table_fields(table: Declaration) -> list[Field] | None:
    """None when a field is decoded in an unknown way."""
    binary, _, text = table.body.partition("static decodeText(")
    found = _TABLE_FIELD.findall(binary)
    if len(found) != binary.count("$.") or "return $;" not in binary:
        return None
    # The binary decoder reads an enum as a plain integer; only the text decoder names it.
    enums = dict(_TABLE_ENUM.findall(text))
    fields = []
    for name, method, rest in found:
        arguments = rest.split(", ")
        last = arguments[-1]
        method = method.removesuffix("_")
        if method in _SCALARS:
            default = _literal(last) if len(arguments) == 3 else None
            fields.append(Field(name, _SCALARS[method], enums.get(name), False, default))
        elif method in ("table", "tables", "struct", "structs") and len(arguments) > 2:
            fields.append(Field(name, None, arguments[2], method.endswith("s"), None))
        else:
            item = last.removesuffix("Array").lower() if method == "array" else method[:-1]
            fields.append(Field(name, _SCALARS.get(item), enums.get(name), True, None))
    return fields


def message_fields(message: Declaration) -> list[Field] | None:
    """None without a text decoder, which is the only one that names enums."""
    _, found, text = message.body.partition("static decodeText(")
    if not found:
        return None
    defaults = _message_defaults(message)
    fields = []
    for name, statement in _MESSAGE_FIELD.findall(text):
        scalar = reference = None
        value = _MESSAGE_VALUE.search(statement)
        if value and not statement.startswith("reader.entry("):
            call, argument = value.groups()
            if call == "reader.enum":
                reference = argument
            elif call.endswith(".decodeText"):
                reference = call.removesuffix(".decodeText")
            else:
                scalar = _SCALARS.get(call.removeprefix("reader."))
        repeated = not statement.startswith(f"message.{name} = ")
        fields.append(Field(name, scalar, reference, repeated, _literal(defaults.get(name, ""))))
    return fields


def _message_defaults(message: Declaration) -> dict[str, str]:
    """The assignments to the prototype that directly follow the class."""
    code = message.span.source.code
    defaults = {}
    position = message.end + len("\n};")
    while match := _MESSAGE_DEFAULT.match(code, position):
        defaults[match[1]] = match[2].removesuffix(";")
        position = match.end()
    return defaults


def _literal(text: str) -> bool | int | float | str | None:
    """The value of a JavaScript literal, or None if strict JSON has none for it."""
    if text in ("true", "false"):
        return text == "true"
    if re.fullmatch(r'"[^"\\]*+"', text):
        return text[1:-1]
    if re.fullmatch(r"-?[0-9]{1,20}n?", text):
        return int(text.removesuffix("n"))
    if re.fullmatch(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?(?:e[-+]?[0-9]{1,3})?", text):
        return float(text) if math.isfinite(float(text)) else None
    return None

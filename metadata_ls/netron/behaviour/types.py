"""Lists the attribute types that all of Netron's loaders share, and aliases such as `bool`."""

import re

from metadata_ls.netron.frameworks.record import Framework

SCALARS = {
    "boolean": "true or false.",
    "string": "Text.",
    "int32": "A signed 32-bit integer.",
    "int64": "A signed 64-bit integer.",
    "float32": "A 32-bit floating-point number.",
    "float64": "A 64-bit floating-point number.",
    "uint32": "An unsigned 32-bit integer.",
    "uint64": "An unsigned 64-bit integer.",
    "int8": "A signed 8-bit integer.",
    "int16": "A signed 16-bit integer.",
    "uint8": "An unsigned 8-bit integer.",
    "uint16": "An unsigned 16-bit integer.",
    "float16": "A 16-bit floating-point number.",
    "bfloat16": "A 16-bit floating-point number with the range of float32.",
}

DATA_TYPE = "DataType"
"""With this attribute type, the ONNX loader shows the number 1 as `float32`, and so on."""

OFFERED_TYPES = (*SCALARS, *(f"{name}[]" for name in SCALARS))

# Netron has special code to display an attribute of each of these types. Some of that code throws
# if the model's value is really a plain number or string.
STRUCTURED = {
    "shape": "A tensor's dimensions.",
    "tensor": "A tensor, whose contents the sidebar can show.",
    "tensor?": "A tensor that may be absent.",
    "type": "A data type.",
    "graph": "A subgraph, which can be opened from the node.",
    "function": "A function, which can be opened from the node.",
    "object": "A nested object, drawn as a node of its own.",
    "complex": "A complex number.",
}

ALIASES = {
    "bool": "boolean",
    "uint": "uint32",
    "float": "float32",
    "double": "float64",
    "long": "int64",
    "str": "string",
}
_TYPE_ARGUMENTS = r"(?<=\w)[(<].*| *\[ *\]$"


def item_type(name: str) -> str:
    """Strips the list brackets from a type, so ``int32[]`` gives ``int32``."""
    end = len(name)
    while name.endswith("[]", 0, end):
        end -= 2
    return name[:end]


def is_prose_type(name: str) -> bool:
    """True if a `type` is a phrase such as "list of ints", and not the name of a type.

    A space between brackets, as in ``map(a, b)``, does not make it a phrase.
    """
    return " " in name and " " in re.sub(_TYPE_ARGUMENTS, "", name)


def describe_type(name: str) -> str | None:
    item = item_type(name)
    meaning = SCALARS.get(item) or STRUCTURED.get(item)
    return f"A list. Each item: {meaning}" if meaning and item != name else meaning


def is_usual(framework: Framework, name: str) -> bool:
    """True if the type is one that all loaders share, or one of this framework's own."""
    item = item_type(name)
    if item in SCALARS or item in STRUCTURED:
        return True
    return bool(framework.types.own_types and re.fullmatch(framework.types.own_types, item))


def usual_spelling(framework: Framework, name: str) -> str | None:
    """Returns Netron's name for a type alias, as ``float32[]`` for ``float[]``, or else None."""
    item = item_type(name)
    usual = framework.types.integer_type if item in ("int", "integer") else ALIASES.get(item)
    return usual and usual + name[len(item) :]


def unaliased(framework: Framework, name: str) -> str:
    return usual_spelling(framework, name) or name

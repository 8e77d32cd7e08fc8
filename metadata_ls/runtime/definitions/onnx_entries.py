"""Turns operator definitions from onnx and onnxruntime into entries like Netron's own."""

import math
import re
import struct
from io import BytesIO
from typing import Any

from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.rewrite.new_entry import Fields

Schema = dict[str, Any]
"""An operator, attribute, input or output, as `child.py` writes it."""

_LOOKUP = FRAMEWORKS["onnx"].lookup
_ATTRIBUTE_TYPES = (
    *("", "float32", "int64", "string", "tensor", "graph"),
    *("float32[]", "int64[]", "string[]", "tensor[]", "graph[]"),
    *("sparse_tensor", "sparse_tensor[]", "type_proto", "type_proto[]"),
)
"""Netron's names for the values of ONNX's `AttributeProto.AttributeType`, in their order."""
_SLOT_MARKERS: dict[str, Fields] = {"Optional": {"option": "optional"}, "Variadic": {"list": True}}
_UNLIMITED = 2**31 - 1
_LINK_TO_ONNX_MANUAL = re.compile(r"(?<=\]\()(?=[\w./]+\.md[#)])")
_ONNX_MANUAL = "https://github.com/onnx/onnx/blob/master/docs/"


def onnx_entry(schema: Schema) -> Fields:
    module = schema["domain"] or _LOOKUP.home_module
    is_standard = module in _LOOKUP.known_modules
    entry: Fields = {"name": schema["name"], "module": module, "version": schema["since_version"]}
    if schema["support_level"] != "COMMON":
        entry["status"] = schema["support_level"].lower()
    entry |= _description((schema["doc"] or "").lstrip(), is_standard)
    if schema["attributes"]:
        entry["attributes"] = [_attribute(member, is_standard) for member in schema["attributes"]]
    for side in ("input", "output"):
        if slots := schema[f"{side}s"]:
            entry[f"{side}s"] = [_slot(slot, is_standard) for slot in slots]
        least, most = schema[f"min_{side}"], schema[f"max_{side}"]
        entry |= {f"min_{side}": least, f"max_{side}": most}
        if least != most:
            entry[f"{side}s_range"] = f"{least} - {'&#8734;' if most == _UNLIMITED else most}"
    if schema["type_constraints"]:
        entry["type_constraints"] = schema["type_constraints"]
    return entry


def _description(text: str, is_standard: bool) -> Fields:
    """Returns the `description` key, with relative links to ONNX's manual made absolute."""
    if is_standard:
        text = _LINK_TO_ONNX_MANUAL.sub(_ONNX_MANUAL, text)
    return {"description": text} if text.strip() else {}


def _slot(slot: Schema, is_standard: bool) -> Fields:
    fields = {"name": slot["name"], "type": slot["type"], **_SLOT_MARKERS.get(slot["option"], {})}
    return fields | _description(slot["description"], is_standard)


def _attribute(attribute: Schema, is_standard: bool) -> Fields:
    fields: Fields = {"name": attribute["name"]}
    if type_name := _attribute_type(attribute, is_standard):
        fields["type"] = type_name
    fields["required"] = attribute["required"]
    default = _scalar_value(bytes.fromhex(attribute["default"]))
    # A standard ONNX operator gets no default of 0 or "", since the script with which Netron
    # regenerates its ONNX metadata would remove that again.
    if default or (default is not None and not is_standard):
        fields["default"] = default
    return fields | _description(attribute["description"], is_standard)


def _attribute_type(attribute: Schema, is_standard: bool) -> str:
    """Returns Netron's type for an ONNX attribute, and `DataType` for an integer such as `to`."""
    name = dict(enumerate(_ATTRIBUTE_TYPES)).get(attribute["type"], "")
    # `DataType` makes Netron read the number as one of ONNX's data types. A custom operator may
    # number its types differently, so its description must mention ONNX's `TensorProto`.
    has_onnx_numbers = "TensorProto" in attribute["description"] or (
        is_standard and "data type" in attribute["description"]
    )
    is_data_type = name == "int64" and attribute["name"] in ("to", "dtype") and has_onnx_numbers
    return "DataType" if is_data_type else name


def _scalar_value(serialized: bytes) -> float | int | str | None:
    """Decodes an attribute's default from a serialized ONNX `AttributeProto`.

    Only a float, an integer or a string is read, since Netron compares no other default with a
    node's value. The bytes are decoded by hand because onnxruntime gives nothing else, and is often
    installed without onnx. Protobuf field 1 is the name, and fields 2 to 4 are those three kinds of
    value.
    """
    stream = BytesIO(serialized)
    field = _varint(stream) >> 3
    if field == 1:
        stream.read(_varint(stream))
        field = _varint(stream) >> 3
    if field == 2:
        number: float = struct.unpack("<f", stream.read(4))[0]
        return number if math.isfinite(number) else None
    if field == 3:
        return int.from_bytes(_varint(stream).to_bytes(8), signed=True)
    if field == 4:
        return stream.read(_varint(stream)).decode(errors="replace")
    return None


def _varint(stream: BytesIO) -> int:
    """Reads a protobuf integer: seven bits per byte, lowest first. The end of data gives 0."""
    byte = int.from_bytes(stream.read(1))
    return byte if byte < 0x80 else byte - 0x80 + (_varint(stream) << 7)

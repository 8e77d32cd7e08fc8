"""Describes where Netron's generated scripts, such as tflite-schema.js and caffe-proto.js, declare
a model format's enums and operators.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

FLATBUFFERS = "-schema.js"
PROTOBUF = "-proto.js"
LOADER = ".js"


class FieldSpelling(NamedTuple):
    """Describes how a metadata file writes a FlatBuffers or protobuf field's type and default."""

    defaults: Literal["none", "enums by name", "enums by number"] = "none"
    """Tells whether the metadata file writes an enum's default as a name or as a number. ``none``
    means that the file does not copy any defaults from the FlatBuffers or protobuf schema.
    """
    types: Mapping[str, str | None] = {}
    """Maps a FlatBuffers or protobuf type to its name in the metadata file, as ``boolean`` to
    ``bool``. A value of None means that we suggest no `type` for a field of that type.
    """
    enum_storage: tuple[str, ...] = ()
    """The integer types in which this format stores enums. Some of Netron's FlatBuffers scripts
    read an enum as a plain integer, so a field of one of these types may be either.
    """


class OperatorEnum(NamedTuple):
    """Describes a FlatBuffers schema that lists its operators in an enum. Their attributes are in
    tables with similar names, as ``Conv2DOptions`` for ``CONV_2D``.
    """

    enum: str
    """Names the FlatBuffers enum that lists the operators, such as ``BuiltinOperator``."""
    unions: tuple[str, ...]
    """Names the FlatBuffers unions that list the tables of operator attributes."""
    suffix: str
    """The ending, such as ``Options``, that an attribute table adds to its operator's name."""
    shared_tables: Mapping[str, str] = {}
    """Maps a FlatBuffers table of attributes to the operators that use it although their names
    differ from the table's, as ``MaximumMinimumOptions`` to ``"MAXIMUM MINIMUM"``.

    The key "" lists the operators for which we do not know the table.
    """
    version: str | None = None
    """The ``version`` that the metadata entries of this enum's operators have, such as "1.0"."""
    pascal_case: bool = False
    """True if the entry for an enum member such as ``MAX_POOL_2D`` is named ``MaxPool2D``."""


class OperatorUnion(NamedTuple):
    """Describes a FlatBuffers schema in which each table of one union is an operator."""

    union: str
    """Names the FlatBuffers union whose tables are the operators."""
    descriptor: str | None = None
    """If set, an operator's attributes are in the nested table under this field name."""


class OperatorFields(NamedTuple):
    """Describes a protobuf schema whose layer message has one field for each operator."""

    message: str
    """Names the protobuf message that describes a layer."""
    suffix: str
    """The name of each operator's protobuf message ends in this suffix."""
    named_by_field: bool
    """True if an operator is named after its protobuf field, and not after that field's type."""
    shared_tables: Mapping[str, str] = {}
    """Maps a protobuf message to the operators that use it although their names differ from the
    message's, as ``RecurrentParameter`` to ``"LSTM RNN"``.
    """


class SchemaShape(NamedTuple):
    """Tells where a script such as tflite-schema.js declares types and operators. The names here
    leave out a prefix such as ``tflite.``.
    """

    file_suffix: str
    """The end of the script's file name, such as ``-schema.js`` in ``tflite-schema.js``."""
    namespaces: tuple[str, ...] = ("",)
    """The prefixes, such as ``v1.``, that the loader tries in turn to find a `type`'s enum."""
    root_table: str = ""
    """Names the format's top-level FlatBuffers table or protobuf message, such as ``Model``. If the
    script lacks it, we assume that the script is truncated.
    """
    dotted: bool = False
    """True if a type may be nested in another, as in ``PoolingParameter.PoolMethod``."""
    resolves_types: bool = True
    """True if the loader looks up an attribute's ``type`` among the model format's enums."""
    operators: tuple[OperatorEnum | OperatorUnion | OperatorFields, ...] = ()
    """Lists the FlatBuffers or protobuf declarations from which the operators are read."""
    operators_complete: bool = False
    """True if a model can use only operators from the FlatBuffers or protobuf schema."""
    spelling: FieldSpelling = FieldSpelling()
    """How the metadata file writes the types and defaults of FlatBuffers or protobuf fields."""
    flattens_tables: bool = False
    """True if the fields of a nested FlatBuffers table count as attributes of the operator."""
    skipped_fields: Mapping[str, str] = {}
    """Maps a FlatBuffers table to those of its fields that Netron does not show as attributes,
    as ``Convolution2D`` to ``"weight bias"``.
    """
    skipped_types: tuple[str, ...] = ()
    """Netron does not show a field of one of these types, such as weights, as an attribute."""

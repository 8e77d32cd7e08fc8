"""The part of a `Framework` record that says where its JavaScript declares types and operators."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

FLATBUFFERS = "-schema.js"
PROTOBUF = "-proto.js"
LOADER = ".js"


class FieldSpelling(NamedTuple):
    """Describes how a metadata file writes a FlatBuffers or protobuf field's type and default."""

    defaults: Literal["none", "enums by name", "enums by number"] = "none"
    """How an enum's default is written, or ``none`` to ignore the model format's defaults."""
    types: Mapping[str, str | None] = {}
    """Maps a field's type to its name in the metadata file, as ``boolean`` to ``bool``. None means
    that the metadata's type cannot be derived from the field's.
    """
    enum_storage: tuple[str, ...] = ()
    """Integer types whose fields may really be enums. A generated FlatBuffers script without
    ``decodeText`` methods does not show which are.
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
    """Maps a FlatBuffers table to the differently named operators that use it, separated by spaces,
    as ``MaximumMinimumOptions`` to ``MAXIMUM MINIMUM``.

    The empty key lists the operators whose table is not certain.
    """
    version: str | None = None
    """The ``version`` of these operators' entries."""
    pascal_case: bool = False
    """The loader looks ``MAX_POOL_2D`` up as ``MaxPool2D``."""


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
    """Maps a message to the operators that use it under other names, separated by spaces."""


class SchemaShape(NamedTuple):
    """Tells where a script such as tflite-schema.js declares types and operators. The names here
    leave out a prefix such as ``tflite.``.
    """

    file_suffix: str
    """The declarations are in the file whose name is the framework's plus this suffix."""
    namespaces: tuple[str, ...] = ("",)
    """Lists the prefixes that the loader tries, in this order, when it looks up a type."""
    root_table: str = ""
    """Names a table or message that the generated script always has, unless it is truncated."""
    dotted: bool = False
    """A type may be nested in another, as in ``PoolingParameter.PoolMethod``."""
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
    """Maps a table to the fields that are no attributes, such as weights, separated by spaces."""
    skipped_types: tuple[str, ...] = ()
    """A field of one of these types is no attribute, whichever table has it."""

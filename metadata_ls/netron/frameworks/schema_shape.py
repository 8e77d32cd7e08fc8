"""The part of a `Framework` record that says where its JavaScript declares types and operators."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

FLATBUFFERS = "-schema.js"
PROTOBUF = "-proto.js"
LOADER = ".js"


class FieldSpelling(NamedTuple):
    """Describes how a metadata file writes the type and default of a field in the schema."""

    defaults: Literal["none", "enums by name", "enums by number"] = "none"
    """How the default of an enum is written, or ``none`` if the schema's defaults are no use."""
    types: Mapping[str, str | None] = {}
    """Types that the file spells differently; None where the schema's type says too little."""
    enum_storage: tuple[str, ...] = ()
    """Integer types behind which an enum may hide, in a schema without text decoders."""


class OperatorEnum(NamedTuple):
    """Operators are the members of an enum; each has its attributes in a table of a like name."""

    enum: str
    """Names the schema's enum whose members are the operators."""
    unions: tuple[str, ...]
    """Names the schema's unions that list the tables of operator attributes."""
    suffix: str
    """A table of attributes is named after its operator, and may end in this suffix."""
    shared_tables: Mapping[str, str] = {}
    """Maps a table to the operators that use it under other names, separated by spaces.

    The empty key lists the operators whose table is not certain.
    """
    version: str | None = None
    """The ``version`` of these operators' entries."""
    pascal_case: bool = False
    """The loader looks ``MAX_POOL_2D`` up as ``MaxPool2D``."""


class OperatorUnion(NamedTuple):
    """Operators are the tables of a union."""

    union: str
    """Names the schema's union whose tables are the operators."""
    descriptor: str | None = None
    """The field whose table holds the attributes, if the operator's own does not."""


class OperatorFields(NamedTuple):
    """Operators are the fields of a layer message that hold one message each."""

    message: str
    """Names the protobuf message that describes a layer."""
    suffix: str
    """The name of each operator's protobuf message ends in this suffix."""
    named_by_field: bool
    """An operator has its field's name, not its message's."""
    shared_tables: Mapping[str, str] = {}
    """Maps a message to the operators that use it under other names, separated by spaces."""


class SchemaShape(NamedTuple):
    """Where a script declares types and operators. Names leave out a root such as ``tflite.``."""

    file_suffix: str
    """The declarations are in the file whose name is the framework's plus this suffix."""
    namespaces: tuple[str, ...] = ("",)
    """Lists the prefixes that the loader tries, in this order, when it looks up a type."""
    root_table: str = ""
    """A generated file that lacks this table has been cut off."""
    dotted: bool = False
    """A type may be nested in another, as in ``PoolingParameter.PoolMethod``."""
    resolves_types: bool = True
    """The loader looks an attribute's ``type`` up among the declarations."""
    operators: tuple[OperatorEnum | OperatorUnion | OperatorFields, ...] = ()
    """Lists the enums, unions or messages of the schema in which the operators are declared."""
    operators_complete: bool = False
    """True if a model can use no operators but those that the schema declares."""
    spelling: FieldSpelling = FieldSpelling()
    """How the metadata file writes what the schema declares."""
    flattens_tables: bool = False
    """The fields of a nested table count as the operator's own."""
    skipped_fields: Mapping[str, str] = {}
    """Maps a table to the fields that are no attributes, such as weights, separated by spaces."""
    skipped_types: tuple[str, ...] = ()
    """A field of one of these types is no attribute, whichever table has it."""

"""The part of a `Framework` record that says where its JavaScript declares types and operators."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

FLATBUFFERS = "-schema.js"
PROTOBUF = "-proto.js"
LOADER = ".js"


class FieldSpelling(NamedTuple):
    """How a metadata file writes a field's type and default."""

    defaults: Literal["none", "enums by name", "enums by number"] = "none"
    """How the default of an enum is written, or ``none`` if the schema's defaults are no use."""
    types: Mapping[str, str | None] = {}
    """Types that the file spells differently; None where the schema's type says too little."""
    enum_storage: tuple[str, ...] = ()
    """Integer types behind which an enum may hide, in a schema without text decoders."""


class OperatorEnum(NamedTuple):
    """Operators are the members of an enum; each has its attributes in a table of a like name."""

    enum: str
    """The enum's name."""
    unions: tuple[str, ...]
    """The unions that list the tables."""
    suffix: str
    """What a table's name may add to its operator's."""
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
    """The union's name."""
    descriptor: str | None = None
    """The field whose table holds the attributes, if the operator's own does not."""


class OperatorFields(NamedTuple):
    """Operators are the fields of a layer message that hold one message each."""

    message: str
    """The layer message's name."""
    suffix: str
    """What ends the name of each operator's message."""
    named_by_field: bool
    """An operator has its field's name, not its message's."""
    shared_tables: Mapping[str, str] = {}
    """Maps a message to the operators that use it under other names, separated by spaces."""


class SchemaShape(NamedTuple):
    """Where a script declares types and operators. Names leave out a root such as ``tflite.``."""

    file_suffix: str
    """What follows the framework's name in the file that holds the declarations."""
    namespaces: tuple[str, ...] = ("",)
    """What the loader puts before a type, in the order in which it tries them."""
    root_table: str = ""
    """A generated file that lacks this table has been cut off."""
    dotted: bool = False
    """A type may be nested in another, as in ``PoolingParameter.PoolMethod``."""
    resolves_types: bool = True
    """The loader looks an attribute's ``type`` up among the declarations."""
    operators: tuple[OperatorEnum | OperatorUnion | OperatorFields, ...] = ()
    """Where the operators are listed."""
    operators_complete: bool = False
    """A model can have no operator but those."""
    spelling: FieldSpelling = FieldSpelling()
    """How the metadata file writes what the schema declares."""
    flattens_tables: bool = False
    """The fields of a nested table count as the operator's own."""
    skipped_fields: Mapping[str, str] = {}
    """Maps a table to the fields that are no attributes, such as weights, separated by spaces."""
    skipped_types: tuple[str, ...] = ()
    """A field of one of these types is no attribute, whichever table has it."""

"""Defines the enums and small records that the fields of a `Framework` hold."""

from enum import Enum, auto
from typing import Any, NamedTuple


class LanguageName(Enum):
    """Names the special syntax, if any, that a framework's entries contain."""

    PLAIN = auto()
    GGUF = auto()
    """An entry is a model architecture, whose ``graph`` lists its blocks."""
    MLIR = auto()
    """Types are TableGen constraints, and an assembly format and traits name the operands."""
    PYTORCH = auto()
    """An entry's name is a whole signature, such as `aten::relu(Tensor self) -> Tensor`."""


class Identity(Enum):
    """The fields that must be equal for a loader to take two entries as the same operator."""

    NAME = auto()
    NAME_BEFORE_SIGNATURE = auto()
    NAME_AND_VERSION = auto()
    MODULE_AND_NAME = auto()
    MODULE_NAME_AND_VERSION = auto()


class Marker(Enum):
    """A key and value, such as `"list": true`, that make an input or output variadic or
    optional.
    """

    LIST = ("list", True)
    VARIADIC = ("option", "variadic")
    TENSORS = ("type", "Tensor[]")
    OPTION = ("option", "optional")
    OPTIONAL = ("optional", True)

    def __init__(self, key: str, content: Any) -> None:
        self.key = key
        self.content = content

    def is_on(self, slot: dict[str, Any]) -> bool:
        return bool(slot.get(self.key) == self.content)

    def __str__(self) -> str:
        return f'"{self.key}": ' + ("true" if self.content is True else f'"{self.content}"')


VARIADIC_MARKERS = (Marker.LIST, Marker.VARIADIC, Marker.TENSORS)
OPTIONAL_MARKERS = (Marker.OPTION, Marker.OPTIONAL)


class Defaults(Enum):
    """The ways in which a loader treats ``default``. Each value is a sentence shown to users."""

    IGNORED = "This loader does not read `default`."
    EQUAL = "Hidden on the node while it has its default."
    IDENTICAL = "Hidden on the node while it has its default; a list is always drawn."
    EQUAL_AS_TEXT = "Hidden on the node while it reads the same as its default."
    REPEATING = "Hidden on the node while it has its default; a final `null` repeats the last item."
    BROADCAST = "Hidden on the node while it, or each of its items, equals its default."
    ANY = "Hidden on the node whatever its value, because it has a default."
    INVERTED = "Drawn on the node only while it has its default: this loader inverts it."

    @property
    def is_read(self) -> bool:
        return self is not Defaults.IGNORED

    @property
    def on_inputs(self) -> bool:
        return self is Defaults.BROADCAST


class Looseness(Enum):
    """Kinds of default that do not fit their type, but are normal in some frameworks' files."""

    ZERO_FOR_LIST = auto()
    TEXT_FOR_ANYTHING = auto()
    TAGGED_OBJECTS = auto()


class EnumDefault(Enum):
    """Tells whether a loader compares an enum's default by the member's name or by its number."""

    NAME = auto()
    NUMBER = auto()
    EITHER = auto()


class Style(Enum):
    """The ways to format a metadata file, which differ in the objects that take one line."""

    COMPACT = auto()
    EXPANDED = auto()
    NAME_AND_TYPE_INLINE = auto()
    BRACELESS_INLINE = auto()


class Order(Enum):
    """The orders in which Netron's metadata files list their entries."""

    LOCALE = auto()
    CODE_POINT = auto()
    ONNX = auto()
    SIGNATURES_FIRST = auto()


class Generator(NamedTuple):
    """Describes a script of Netron's that generates a metadata file and overwrites hand edits."""

    script: str
    """The script's name in Netron's ``tools/``."""
    overwrites: frozenset[str] | None = None
    """The keys that the script writes, or None if it writes all of them."""
    keeps: frozenset[str] = frozenset()
    """If the script writes all keys, these are the exceptions that it keeps from the old file."""
    keeps_unknown: bool = False
    """True if the script keeps the entries of operators that the upstream framework lacks."""
    modules: tuple[str, ...] = ("",)
    """The script generates only entries whose ``module`` starts with one of these prefixes."""
    stamp: str = "name"
    """A key that the script writes into every entry. An entry without it was written by hand."""
    only_in: str = ""
    """If set, the script writes only inside this list of an entry, such as ``attributes``."""

    def undoes(self, keys: list[str]) -> bool:
        """True if the script overwrites the value at this path, such as attributes, type."""
        if self.overwrites is None:
            return keys[-1] not in self.keeps
        return keys[-1] in self.overwrites and self.only_in in ("", keys[0])

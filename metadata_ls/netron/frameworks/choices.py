"""Defines enums for the ways in which Netron's loaders differ, such as how they use `default`."""

from enum import Enum, auto
from typing import Any, NamedTuple


class LanguageName(Enum):
    """Names the special syntax, if any, that a framework's entries contain."""

    PLAIN = auto()
    GGUF = auto()
    """An entry is a model architecture, whose ``graph`` lists its blocks."""
    MLIR = auto()
    """Entries have type constraints such as `Variadic<AnyTensor>`, and assembly formats."""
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
    """Lists the ways in which Netron's loaders use an attribute's ``default`` to hide it on a node.

    Each value is the sentence that explains the behaviour to users.
    """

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
    """Lists the kinds of `default` that do not match the attribute's `type`, but are so common in
    some frameworks' files that we do not report them there.
    """

    ZERO_FOR_LIST = auto()
    """An attribute of a list type, such as `int32[]`, has the default 0."""
    TEXT_FOR_ANYTHING = auto()
    """An attribute of any type may have a string as its default, such as "1" for an integer."""
    TAGGED_OBJECTS = auto()
    """A default may be an object that names its own type, as `{"type": "type", "value": 1}`."""


class EnumDefault(Enum):
    """Tells whether a loader compares an enum's default by the member's name or by its number."""

    NAME = auto()
    NUMBER = auto()
    EITHER = auto()


class Style(Enum):
    """Lists the layouts of Netron's metadata files. They differ in which JSON objects, such as
    attributes, are written on a single line.
    """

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
    """The script's file name in the ``tools/`` folder of Netron's repository."""
    overwrites: frozenset[str] | None = None
    """The JSON keys whose values the generator script overwrites, or None for all keys."""
    keeps: frozenset[str] = frozenset()
    """The keys, such as `category`, whose hand-written values the generator script preserves even
    though it rewrites the rest of the entry.
    """
    keeps_unknown: bool = False
    """True if the script keeps the entries of operators that the upstream framework lacks."""
    modules: tuple[str, ...] = ("",)
    """The script generates only entries whose ``module`` starts with one of these prefixes."""
    always_writes: str = "name"
    """A key that every generated entry has. An entry without that key was written by hand."""
    only_in: str = ""
    """If set, the script writes only inside this list of an entry, such as ``attributes``."""

    def undoes(self, keys: list[str]) -> bool:
        """True if the generator script overwrites a hand edit of the value to which these keys lead
        in an entry, such as `["attributes", "type"]`.
        """
        if self.overwrites is None:
            return keys[-1] not in self.keeps
        return keys[-1] in self.overwrites and self.only_in in ("", keys[0])

"""The ways in which Netron's loaders differ. `frameworks.py` says which loader has which."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any


class Identity(Enum):
    """What makes two entries the same operator."""

    NAME = auto()
    NAME_BEFORE_SIGNATURE = auto()
    NAME_AND_VERSION = auto()
    MODULE_AND_NAME = auto()
    MODULE_NAME_AND_VERSION = auto()


class Marker(Enum):
    """A key and value that make a slot variadic or optional."""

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


class Defaults(Enum):
    """What a loader does with ``default``, in words for the reader."""

    IGNORED = "This loader does not read `default`."
    EQUAL = "Hidden on the node while its value equals the default."
    IDENTICAL = "Hidden on the node while its value equals the default, if that is no list."
    EQUAL_AS_TEXT = "Hidden on the node while its value, as text, equals the default."
    REPEATING = "Hidden on the node while its value equals the default; a final null repeats."
    BROADCAST = (
        "Hidden on the node while its value, or each item, equals a default that is no list."
    )
    ANY = "Hidden on the node whatever its value, because it has a default."
    INVERTED = "Drawn on the node only while its value equals the default: this loader inverts it."

    @property
    def is_read(self) -> bool:
        return self is not Defaults.IGNORED

    @property
    def on_inputs(self) -> bool:
        return self is Defaults.BROADCAST


class Looseness(Enum):
    """Defaults that do not fit their type and are normal in a file all the same."""

    ZERO_FOR_LIST = auto()
    TEXT_FOR_ANYTHING = auto()
    TAGGED_OBJECTS = auto()


class EnumDefault(Enum):
    NAME = auto()
    NUMBER = auto()
    EITHER = auto()


class Style(Enum):
    """Which objects take one line."""

    COMPACT = auto()
    EXPANDED = auto()
    NAME_AND_TYPE_INLINE = auto()
    BRACELESS_INLINE = auto()


class Order(Enum):
    LOCALE = auto()
    CODE_POINT = auto()
    ONNX = auto()
    SIGNATURES_FIRST = auto()


@dataclass(frozen=True)
class Generator:
    """The script that writes a file, and the hand edits that it undoes."""

    script: str
    overwrites: frozenset[str] | None = None
    """The keys that it writes; None for all."""
    keeps: frozenset[str] = frozenset()

    only_in: str = ""
    """The one list in whose members it writes, if it leaves the others alone."""

    def undoes(self, keys: list[str]) -> bool:
        """Whether it overwrites the value that these keys lead to from the entry."""
        if self.overwrites is None:
            return keys[-1] not in self.keeps
        return keys[-1] in self.overwrites and self.only_in in ("", keys[0])


@dataclass(frozen=True, eq=False)
class Framework:
    """How one framework's loader reads its file. The defaults are the shared loader's."""

    name: str
    own_keys: frozenset[str] = frozenset()
    """Keys that this framework uses and most others do not."""
    absent_keys: frozenset[str] = frozenset()

    identity: Identity = Identity.NAME
    first_twin_wins: bool = False
    looks_up_identifier: bool = False
    throws_without_name: bool = False
    home_module: str | None = None
    only_home_module: bool = False
    versions: tuple[str, ...] = ()
    """Where versions are strings: the only ones that are ever selected."""
    describes_operators: bool = True

    positional_attributes: bool = False
    attribute_names_are_labels: bool = False
    inputs_by_name: bool = False
    variadic_markers: tuple[Marker | None, Marker | None] = (None, None)
    """For inputs and for outputs."""
    optional_markers: tuple[Marker | None, Marker | None] = (None, None)
    omits_absent_inputs: bool = False
    """Inputs are optional without a marker, although the loader knows one."""
    type_variables: bool = False
    numbered_slot_types: bool = False

    hides_attributes: bool = False
    hides_inputs: bool = False
    defaults: Defaults = Defaults.IGNORED
    null_default_throws: bool = False
    loose_defaults: frozenset[Looseness] = frozenset()
    enum_default: EnumDefault = EnumDefault.EITHER

    accepted_types: tuple[str, ...] = ()
    """Where the loader throws on all others."""
    own_types: str | None = None
    """A pattern for further type names that are normal here."""
    constraint_types: bool = False
    """Types are TableGen constraints, with a grammar of their own."""
    integer_type: str = "int32"
    retired_aliases: bool = False
    """The wrapped layout spelt types as ``int``, ``uint``, ``float`` and ``bool``."""
    raw_parameters: bool = False
    """A value is a number or text until its type converts it, and is never a boolean."""
    reader_types: bool = False
    """The loader decodes parameters by a type list of its own."""
    unstyled_categories: frozenset[str] = frozenset()

    generator: Generator | None = None
    style: Style = Style.COMPACT
    order: Order = Order.LOCALE

    def variadic(self, side: str) -> Marker | None:
        return self.variadic_markers[side == "outputs"]

    def optional(self, side: str) -> Marker | None:
        return self.optional_markers[side == "outputs"]

    def is_positional(self, list_name: str) -> bool:
        """Whether the items of the list must keep their places."""
        if list_name == "attributes":
            return self.positional_attributes
        return not (list_name == "inputs" and self.inputs_by_name)

    def lookup_name(self, name: str) -> str:
        """The part of an entry's name by which the loader finds it."""
        return name.partition("(")[0] if self.identity is Identity.NAME_BEFORE_SIGNATURE else name

    @cached_property
    def is_versioned(self) -> bool:
        return self.identity in (Identity.NAME_AND_VERSION, Identity.MODULE_NAME_AND_VERSION)

    @cached_property
    def has_modules(self) -> bool:
        return self.identity in (Identity.MODULE_AND_NAME, Identity.MODULE_NAME_AND_VERSION)

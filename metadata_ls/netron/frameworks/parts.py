"""The parts of a `Framework` record. Each default is what Netron's shared loader does."""

from dataclasses import dataclass

from metadata_ls.netron.frameworks.choices import (
    Defaults,
    EnumDefault,
    Generator,
    Identity,
    Looseness,
    Marker,
    Order,
    Style,
)
from metadata_ls.netron.frameworks.schema_shape import SchemaShape


@dataclass(frozen=True)
class Keys:
    """Describes which keys a framework's entries have, and what some of them stand for."""

    own_keys: frozenset[str] = frozenset()
    """Keys that this framework uses and most others do not."""
    absent_keys: frozenset[str] = frozenset()
    """Keys of an entry that most frameworks use and this one does not."""
    input_list: str = "inputs"
    """The key of the list that names a node's inputs."""
    number_key: str | None = None
    """The key that holds an operator's number in the model format, if entries record it."""
    looks_up_identifier: bool = False
    """The loader finds operators by ``identifier`` as well as by name."""
    shows_identifier: bool = True
    """The sidebar shows an entry's ``identifier`` in place of the operator's name."""
    number_twin_prefix: str = ""
    """An operator shares its number with its namesake that has this prefix, if there is one."""
    describes_operators: bool = True
    """Entries are operators, which may have equivalents in other frameworks."""


@dataclass(frozen=True)
class Lookup:
    """Describes how a framework's loader chooses the entry for a model's node."""

    identity: Identity = Identity.NAME
    """Names the fields that must be equal for two entries to be the same operator."""
    first_twin_wins: bool = False
    """True if the loader uses the first of two duplicate entries, and not the last."""
    throws_without_name: bool = False
    """One nameless entry stops every model from opening."""
    home_module: str | None = None
    """The ``module`` of the framework's standard operators."""
    only_home_module: bool = False
    """True if the loader ignores every entry whose ``module`` is not the standard one."""
    known_modules: tuple[str, ...] = ()
    """Lists the modules that models are known to use, so that a typo in one can be reported."""
    text_versions: tuple[str, ...] = ()
    """If versions are strings rather than integers, these are the only ones ever chosen."""
    class_packages: tuple[str, ...] = ()
    """If entries name Python classes, the operators are the classes in these packages."""
    passes_over_custom_operators: bool = False
    """The node of a custom operator takes no name, colour or inputs from an entry."""
    adopted_dialects: tuple[str, ...] = ()
    """MLIR dialects whose operators the framework has too, `stablehlo.add` as `StablehloAdd`."""


@dataclass(frozen=True)
class Members:
    """Describes how a loader pairs an entry's attributes, inputs and outputs with a node's."""

    positional_attributes: bool = False
    """Attributes are matched by their place in the list, so none may move."""
    attribute_names_are_labels: bool = False
    """An attribute's name is only shown; it need match nothing in the model."""
    inputs_by_name: bool = False
    """True if ``inputs`` lists the fields of a class, which are matched by name, not position."""
    labelled_lists: tuple[str, ...] = ("inputs", "outputs")
    """The lists whose names label a node's connections. The others are only documentation."""
    variadic_markers: tuple[Marker | None, Marker | None] = (None, None)
    """Holds the markers that make an input and an output take all remaining connections."""
    optional_markers: tuple[Marker | None, Marker | None] = (None, None)
    """Holds the markers that hide an input and an output when the model has nothing for it."""
    omits_absent_inputs: bool = False
    """Inputs are optional without a marker, although the loader knows one."""
    type_variables: bool = False
    """The type of an input or output names one of the entry's ``type_constraints``."""
    constraints_are_profiles: bool = False
    """True if ``type_constraints`` lists profiles, and not type variables that members use."""
    numbered_slot_types: bool = False
    """The type of an input or output is the number of a data type."""
    slots_name_attributes: bool = False
    """An input or output takes its type or its count from an attribute that it names."""


@dataclass(frozen=True)
class Faults:
    """The faults on which this loader throws, although other loaders do not."""

    needs_every_attribute: bool = False
    """The loader throws on a parameter that the entry does not declare."""
    needs_every_slot: bool = False
    """The loader throws on a node with more connections than a non-empty list names."""
    nameless_attribute_throws: bool = False
    """True if a nameless attribute makes Netron throw when it sorts a node's attributes."""
    walked_lists: frozenset[str] = frozenset()
    """The lists in whose place a number, ``true`` or an object makes the loader throw."""
    lists_throwing_on_text: frozenset[str] = frozenset()
    """The lists in whose place a string makes the loader throw."""


@dataclass(frozen=True)
class Drawing:
    """Describes which attributes and inputs a loader draws on a node, and which it hides."""

    title_pattern: str = ""
    """If an operator's name matches this pattern, its node's title is taken from the group."""
    needs_attribute_list: bool = False
    """A node has its attributes only if the entry has ``attributes``, even an empty one."""
    hidden_attributes: frozenset[str] = frozenset()
    """The attributes that the loader hides whatever the entry says."""
    draws_weights_and_lists: bool = False
    """Neither ``visible`` nor ``default`` hides a weight, or a list of numbers or strings."""
    hides_attributes: bool = False
    """True if the loader hides an attribute that has ``"visible": false``."""
    hides_inputs: bool = False
    """True if the loader hides an input that has ``"visible": false``."""
    defaults: Defaults = Defaults.IGNORED
    """Tells how the loader compares an attribute's value with its ``default`` to hide it."""
    uncompared_types: tuple[str, ...] = ()
    """Lists the types whose values this loader never finds equal to a default."""
    ignores_zero_default: bool = False
    """A value of 0 or false is not compared with the default."""
    float32_values: bool = False
    """A model's floats have 32 bits, so a default that needs 64 equals none of them."""
    null_default_throws: bool = False
    """The loader turns the default into text, which fails for ``null``."""
    loose_defaults: frozenset[Looseness] = frozenset()
    """Lists the kinds of ill-typed default that are normal in this framework's file."""
    enum_default: EnumDefault = EnumDefault.EITHER
    """The form in which the default of an enum can match."""


@dataclass(frozen=True)
class Types:
    """Describes what a framework's loader does with the ``type`` of an attribute."""

    accepted_types: tuple[str, ...] = ()
    """If set, the loader converts these types and throws on all others."""
    null_type_throws: bool = False
    """The loader throws on the types ``null``, ``false`` and 0, which others take for no type."""
    converting_types: tuple[str, ...] = ()
    """The types, apart from enums, that change how a value is shown. The others are labels."""
    types_throwing_on_lists: tuple[str, ...] = ()
    """The types that the loader converts from a single value, and throws on for a list."""
    list_parameters: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """Patterns for operators, each with the positions of the parameters that really are lists."""
    passes_types: bool = False
    """True if the loader hands ``type`` to the viewer, which acts on ``graph`` and ``object``."""
    passes_only_text: bool = False
    """A type that is no string is dropped before it reaches the viewer."""
    typed_values_are_text: bool = False
    """Any type makes the loader turn the value into text, even a list."""
    structured_types: tuple[str, ...] = ()
    """The types of graphs and objects that a model's attributes really can have."""
    lists_need_size: bool = False
    """A list's ``size`` names the parameter that holds its length; the loader throws without."""
    own_types: str | None = None
    """Matches the further type names that are normal in this framework's file."""
    unfinished_dialects: frozenset[str] = frozenset()
    """The dialects in which Netron's own file has `custom<...>` names that its loader lacks."""
    integer_type: str = "int32"
    """The type that the alias ``int`` stands for."""
    retired_aliases: bool = False
    """The wrapped layout spelt types as ``int``, ``uint``, ``float`` and ``bool``."""
    raw_parameters: bool = False
    """A value is a number or text until its type converts it, and is never a boolean."""


@dataclass(frozen=True)
class Script:
    """Describes what can be read from a framework's JavaScript loader, such as its enums."""

    loader_signs: frozenset[str] = frozenset()
    """Names that no other loader has, by which a copy of this one is known under any name."""
    schema: SchemaShape | None = None
    """Where the scripts declare enums, tables and operators, if they do so as classes."""
    enum_lists: bool = False
    """The loader has a map from each enum's name to the list of its members."""
    reader_types: bool = False
    """The loader registers each operator with the types by which it decodes the parameters."""


@dataclass(frozen=True)
class Writing:
    """Describes how Netron's own file for a framework is generated, laid out and sorted."""

    unstyled_categories: frozenset[str] = frozenset()
    """Categories, in lower case, that the file uses on purpose although they have no colour."""
    generator: Generator | None = None
    """The script that writes the file, unless it is written by hand."""
    style: Style = Style.COMPACT
    """The layout of Netron's own file."""
    order: Order = Order.LOCALE
    """How the entries of Netron's own file are sorted."""

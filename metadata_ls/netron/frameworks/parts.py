"""Defines the groups of fields in a `Framework`. Their defaults describe Netron's view.js."""

from typing import NamedTuple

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


class Keys(NamedTuple):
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
    """With the prefix `Quantized`, `QuantizedAdd` may have the same operator number as `Add`."""
    describes_operators: bool = True
    """True if entries are operators, which may have equivalents in other frameworks."""


class Lookup(NamedTuple):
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
    """If ``version`` is a string in this framework, the loader asks only for these versions."""
    class_packages: tuple[str, ...] = ()
    """If entries name Python classes, only classes with these prefixes count as operators."""
    passes_over_custom_operators: bool = False
    """The node of a custom operator takes no name, colour or inputs from an entry."""
    adopted_dialects: tuple[str, ...] = ()
    """MLIR dialects whose operators the framework has too, `stablehlo.add` as `StablehloAdd`."""


class Members(NamedTuple):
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
    """The key, such as `"list": true`, that makes an input variadic, and the one for an output."""
    optional_markers: tuple[Marker | None, Marker | None] = (None, None)
    """The key, such as `"optional": true`, that hides an unconnected input, and the one for an
    output.
    """
    omits_absent_inputs: bool = False
    """True if the loader omits any unconnected input, so none needs to be marked as optional."""
    type_variables: bool = False
    """The type of an input or output names one of the entry's ``type_constraints``."""
    constraints_are_profiles: bool = False
    """True if ``type_constraints`` lists TOSA profiles, and not type variables such as `T`."""
    numbered_slot_types: bool = False
    """The type of an input or output is the number of a data type."""
    slots_name_attributes: bool = False
    """An input or output takes its type or its count from an attribute that it names."""


class Faults(NamedTuple):
    """The faults on which this loader throws, although other loaders do not."""

    needs_every_attribute: bool = False
    """True if the loader throws on a node with an attribute that its entry does not declare."""
    needs_every_slot: bool = False
    """True if the loader throws on a node with more inputs or outputs than its entry lists, unless
    that list is empty.
    """
    nameless_attribute_throws: bool = False
    """True if a nameless attribute makes Netron throw when it sorts a node's attributes."""
    walked_lists: frozenset[str] = frozenset()
    """Keys such as ``inputs`` on which the loader throws if the value is a number, ``true`` or an
    object instead of a list.
    """
    lists_throwing_on_text: frozenset[str] = frozenset()
    """Keys such as ``inputs`` on which the loader throws if the value is a string, not a list."""


class Drawing(NamedTuple):
    """Describes which attributes and inputs a loader draws on a node, and which it hides."""

    title_pattern: str = ""
    """A regular expression for operator names, whose first group becomes the node's title."""
    needs_attribute_list: bool = False
    """True if a node shows attributes only if its entry has ``attributes``, even an empty list."""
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
    """True if the loader never hides an attribute whose value is 0 or false, even as its
    default.
    """
    float32_values: bool = False
    """A model's floats have 32 bits, so a default that needs 64 equals none of them."""
    null_default_throws: bool = False
    """True if ``"default": null`` makes the loader throw, as it converts the default to text."""
    loose_defaults: frozenset[Looseness] = frozenset()
    """Lists the kinds of ill-typed default that are normal in this framework's file."""
    enum_default: EnumDefault = EnumDefault.EITHER
    """Tells whether an enum's default must be a name or a number for the loader to match it."""


class Types(NamedTuple):
    """Describes what a framework's loader does with the ``type`` of an attribute."""

    accepted_types: tuple[str, ...] = ()
    """If set, the loader accepts only these attribute types, and throws on all others."""
    null_type_throws: bool = False
    """The loader throws on the types ``null``, ``false`` and 0, which others take for no type."""
    converting_types: tuple[str, ...] = ()
    """The types, apart from enums, that change how a value is shown. The others are labels."""
    types_throwing_on_lists: tuple[str, ...] = ()
    """The attribute types for which the loader throws if the model's value is a list."""
    list_parameters: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """Pairs a pattern for operator names with the positions of the attributes that hold lists."""
    passes_types: bool = False
    """True if the loader hands ``type`` to the viewer, which acts on ``graph`` and ``object``."""
    passes_only_text: bool = False
    """True if the loader drops a ``type`` that is no string, so Netron's viewer never gets it."""
    typed_values_are_text: bool = False
    """True if the loader turns the value of any attribute with a ``type`` into text, even a
    list.
    """
    structured_types: tuple[str, ...] = ()
    """Types such as ``graph`` or ``function`` that attributes in this format's models can have."""
    lists_need_size: bool = False
    """True if a list attribute needs ``size``, which names the attribute that holds its length. The
    loader throws without it.
    """
    own_types: str | None = None
    """Matches the further type names that are normal in this framework's file."""
    unfinished_dialects: frozenset[str] = frozenset()
    """The dialects in which Netron's own file has `custom<...>` names that its loader lacks."""
    integer_type: str = "int32"
    """The type that the alias ``int`` stands for."""
    retired_aliases: bool = False
    """True if this framework's old files had the types ``int``, ``uint``, ``float`` and
    ``bool``.
    """
    raw_parameters: bool = False
    """True if models store attributes only as numbers or text, never as booleans, and the loader
    converts them by the entry's ``type``.
    """


class Script(NamedTuple):
    """Describes what can be read from a framework's JavaScript loader, such as its enums."""

    loader_signs: frozenset[str] = frozenset()
    """Words that occur only in this loader's JavaScript, by which a renamed copy is recognised."""
    schema: SchemaShape | None = None
    """Tells where Netron's JavaScript, such as tflite-schema.js, declares enums and operators."""
    enum_lists: bool = False
    """The loader has a map from each enum's name to the list of its members."""
    reader_types: bool = False
    """The loader registers each operator with the types by which it decodes the parameters."""


class Writing(NamedTuple):
    """Describes how Netron's own file for a framework is generated, laid out and sorted."""

    unstyled_categories: frozenset[str] = frozenset()
    """Categories, in lower case, that the file uses on purpose although they have no colour."""
    generator: Generator | None = None
    """The script that generates the metadata file, or None if the file is written by hand."""
    style: Style = Style.COMPACT
    """Tells which objects Netron's own metadata file writes on one line."""
    order: Order = Order.LOCALE
    """How the entries of Netron's own file are sorted."""

"""Defines the fields that describe how one of Netron's loaders, such as onnx.js, uses its metadata.

They are grouped by topic, and a `Framework` holds one of each group. Each default value describes
a loader that does nothing special and leaves the work to Netron's shared view.js.
"""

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
    """The entry's key, such as `identifier`, for the number that stands for the operator in model
    files. It is None if this framework's entries have no such number.
    """
    looks_up_identifier: bool = False
    """True if the loader finds an operator's entry by its ``identifier`` as well as by its name."""
    shows_identifier: bool = True
    """True if Netron's sidebar shows an entry's ``identifier`` in place of the operator's name."""
    shared_number_prefix: str = ""
    """Two entries may share an operator number if their names differ only by this prefix, as
    `QuantizedAdd` and `Add` do in TNN. Otherwise a shared number is reported as a duplicate.
    """
    describes_operators: bool = True
    """False if the entries are not operators, and so cannot be matched with other frameworks'
    operators. GGUF's entries, for example, are whole model architectures.
    """


class Lookup(NamedTuple):
    """Describes how a framework's loader chooses the entry for a model's node."""

    identity: Identity = Identity.NAME
    """Names the fields that must be equal for two entries to be the same operator."""
    first_duplicate_wins: bool = False
    """True if the loader uses the first of two duplicate entries, and not the last."""
    throws_without_name: bool = False
    """True if a single entry without a `name` stops Netron from opening this framework's models."""
    home_module: str | None = None
    """The ``module`` of the framework's standard operators, such as `ai.onnx`."""
    only_home_module: bool = False
    """True if the loader ignores every entry whose ``module`` is not the standard one."""
    known_modules: tuple[str, ...] = ()
    """Lists the modules that models are known to use, so that a typo in one can be reported."""
    text_versions: tuple[str, ...] = ()
    """Lists the only values of ``version`` that the loader looks up, in a framework whose versions
    are strings such as "1.0". It is empty if versions are numbers.
    """
    class_packages: tuple[str, ...] = ()
    """Where a model is a pickle of Python objects, an object counts as an operator only if its
    class name starts with one of these prefixes, such as `torch.nn.`.
    """
    passes_over_custom_operators: bool = False
    """True if the loader ignores the metadata for a user-defined operator, so that an entry cannot
    set the title, colour or input names of that operator's node.
    """
    adopted_dialects: tuple[str, ...] = ()
    """Lists the MLIR dialects whose operators this framework includes under names of its own.

    For example, TFLite has MLIR's `stablehlo.add` as `StablehloAdd`.
    """


class Members(NamedTuple):
    """Describes how a loader pairs an entry's attributes, inputs and outputs with a node's."""

    positional_attributes: bool = False
    """True if the loader pairs a model's values with the entry's attributes by position and not by
    name, so the attributes must not be reordered.
    """
    attribute_names_are_labels: bool = False
    """True if an attribute's name is only displayed, and need not match a name in the model."""
    inputs_by_name: bool = False
    """True if the loader matches ``inputs`` by name and not by position, as it does for the fields
    of a PyTorch module, such as `weight`.
    """
    labelled_lists: tuple[str, ...] = ("inputs", "outputs")
    """Tells which of ``inputs`` and ``outputs`` the loader uses to name a node's connections. A
    list that is left out here appears only in the operator's documentation.
    """
    variadic_markers: tuple[Marker | None, Marker | None] = (None, None)
    """The key and value, such as `"list": true`, that let an input take any number of tensors.

    The first item is for inputs and the second for outputs. None means that the loader has none.
    """
    optional_markers: tuple[Marker | None, Marker | None] = (None, None)
    """The key and value, such as `"optional": true`, that hide an input if nothing is connected.

    The first item is for inputs and the second for outputs. None means that the loader has none.
    """
    omits_absent_inputs: bool = False
    """True if the loader omits any unconnected input, so none needs to be marked as optional."""
    type_variables: bool = False
    """True if the `type` of an input or output is a variable such as `T`, which the entry defines
    in its ``type_constraints``.
    """
    constraints_are_profiles: bool = False
    """True if ``type_constraints`` lists profiles, which are subsets of the TOSA specification, and
    not type variables such as `T`.
    """
    numbered_slot_types: bool = False
    """True if the `type` of an input or output is a number, as 1 is TensorFlow's float32."""
    slots_name_attributes: bool = False
    """True if an input or output can name the attribute that holds its data type or its number of
    tensors, as with TensorFlow's `"typeAttr": "T"` and `"numberAttr": "N"`.
    """


class Faults(NamedTuple):
    """Describes the mistakes in an entry that make this loader throw, while others survive them."""

    needs_every_attribute: bool = False
    """True if the loader throws on a node with an attribute that its entry does not declare."""
    needs_every_slot: bool = False
    """True if the loader throws on a node that has more inputs or outputs than its entry lists. It
    does not throw if the entry lists none at all.
    """
    nameless_attribute_throws: bool = False
    """True if a nameless attribute makes Netron throw when it sorts a node's attributes."""
    walked_lists: frozenset[str] = frozenset()
    """The keys, such as ``inputs``, that the loader loops over. It throws if the value of one is a
    number, ``true`` or an object instead of a list.
    """
    lists_throwing_on_text: frozenset[str] = frozenset()
    """Keys such as ``inputs`` on which the loader throws if the value is a string, not a list."""


class Drawing(NamedTuple):
    """Describes which attributes and inputs a loader draws on a node, and which it hides."""

    title_pattern: str = ""
    """A regular expression whose first group is the part of an operator's name that Netron draws as
    the node's title. With `(.*)Layer`, the operator `PadLayer` is drawn as `Pad`.
    """
    needs_attribute_list: bool = False
    """True if a node shows attributes only if its entry has ``attributes``, even an empty list."""
    hidden_attributes: frozenset[str] = frozenset()
    """The attributes that the loader hides whatever the entry says."""
    draws_weights_and_lists: bool = False
    """True if the loader always draws weights and lists of numbers or strings, even if the entry
    tries to hide them with ``visible`` or ``default``.
    """
    hides_attributes: bool = False
    """True if the loader hides an attribute that has ``"visible": false``."""
    hides_inputs: bool = False
    """True if the loader hides an input that has ``"visible": false``."""
    defaults: Defaults = Defaults.IGNORED
    """Tells how the loader compares an attribute's value with its ``default`` to hide it."""
    uncompared_types: tuple[str, ...] = ()
    """The loader draws an attribute of one of these types even when it has its default value."""
    ignores_zero_default: bool = False
    """True if the loader draws an attribute whose value is 0 or false even if that is its default
    value, which it would otherwise hide.
    """
    float32_values: bool = False
    """True if models store 32-bit floats. A default such as 0.1 then never equals the model's
    value, 0.10000000149, so the attribute is not hidden.
    """
    null_default_throws: bool = False
    """True if ``"default": null`` makes the loader throw, as it converts the default to text."""
    loose_defaults: frozenset[Looseness] = frozenset()
    """Lists the mismatches between `default` and `type`, such as 0 for a list, that are normal in
    this framework's file and so are not reported.
    """
    enum_default: EnumDefault = EnumDefault.EITHER
    """Tells whether an enum's default must be a name or a number for the loader to match it."""


class Types(NamedTuple):
    """Describes what a framework's loader does with the ``type`` of an attribute."""

    accepted_types: tuple[str, ...] = ()
    """If set, the loader accepts only these attribute types, and throws on all others."""
    null_type_throws: bool = False
    """True if the loader throws when an attribute's `type` is ``null``, ``false`` or 0. Other
    loaders treat these values like a missing `type`.
    """
    converting_types: tuple[str, ...] = ()
    """The attribute types for which the loader converts the model's value, as `boolean` turns 1
    into true. Other types, apart from enums, do not change the value that is shown.
    """
    types_throwing_on_lists: tuple[str, ...] = ()
    """The attribute types for which the loader throws if the model's value is a list."""
    list_parameters: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """Tells which attributes hold lists in a model. Each item is a regular expression for operator
    names, with the indexes of those attributes: `("Slice", (0, 2))` means the first and third.
    """
    passes_types: bool = False
    """True if the loader passes an attribute's ``type`` on to Netron's view.js, which displays the
    value in a special way for types such as ``graph`` and ``object``.
    """
    passes_only_text: bool = False
    """True if the loader discards a ``type`` that is not a string, so it cannot crash view.js."""
    typed_values_are_text: bool = False
    """True if the loader converts an attribute's value to a string whenever the entry gives it a
    ``type``, even if the value is a list.
    """
    structured_types: tuple[str, ...] = ()
    """Types such as ``graph`` or ``function`` that attributes in this format's models can have."""
    lists_need_size: bool = False
    """True if a list attribute needs ``size``, which names the attribute that holds its length. The
    loader throws without it.
    """
    own_types: str | None = None
    """A regular expression for the type names that only this framework's file uses, as `ubyte`."""
    unfinished_dialects: frozenset[str] = frozenset()
    """The MLIR dialects for which Netron's own metadata uses `custom<Name>` directives that its
    mlir.js does not implement.
    """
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
    """Words that occur together only in this loader's JavaScript. If a fork copies the loader under
    a new file name, we recognise the copy by these words.
    """
    schema: SchemaShape | None = None
    """Tells where Netron's JavaScript, such as tflite-schema.js, declares enums and operators."""
    enum_lists: bool = False
    """True if the loader declares its enums in a map like `[['PoolingType', ['Max', ...]]]`."""
    reader_types: bool = False
    """True if the loader lists its operators and their parameter types in calls such as
    `register(index, version, 'Relu', ['f'])`, as tengine.js does.
    """


class Writing(NamedTuple):
    """Describes how Netron's own file for a framework is generated, laid out and sorted."""

    unstyled_categories: frozenset[str] = frozenset()
    """The values of `category`, in lower case, that Netron's own file for this framework uses
    although the style sheet gives them no colour. They are not reported as mistakes.
    """
    generator: Generator | None = None
    """The script that generates the metadata file, or None if the file is written by hand."""
    style: Style = Style.COMPACT
    """Tells which JSON objects, such as attributes, Netron's own file writes on a single line."""
    order: Order = Order.LOCALE
    """How the entries of Netron's own file are sorted."""

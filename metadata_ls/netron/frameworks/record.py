"""Defines `Framework`, which describes one of Netron's loaders. `table.py` has the instances."""

from dataclasses import dataclass, field
from functools import cached_property

from metadata_ls.embedded.pytorch.signature_name import before_arguments
from metadata_ls.netron.frameworks.choices import Identity, LanguageName, Marker
from metadata_ls.netron.frameworks.parts import (
    Drawing,
    Faults,
    Keys,
    Lookup,
    Members,
    Script,
    Types,
    Writing,
)


@dataclass(frozen=True, eq=False)
class Framework:
    """Describes how Netron treats one framework's metadata file.

    A group of fields that is not given describes a loader that adds nothing to Netron's view.js.
    """

    name: str
    """The NAME in ``NAME-metadata.json``. It is empty if nothing is known of the framework."""
    is_known: bool = True
    """False for a framework that Netron does not ship. The other fields are then guesses, so no
    error or warning may rely on them.
    """
    language: LanguageName = LanguageName.PLAIN
    """Names the special syntax, such as MLIR's or PyTorch's, that the entries contain."""
    keys: Keys = field(default_factory=Keys)
    lookup: Lookup = field(default_factory=Lookup)
    members: Members = field(default_factory=Members)
    faults: Faults = field(default_factory=Faults)
    drawing: Drawing = field(default_factory=Drawing)
    types: Types = field(default_factory=Types)
    script: Script = field(default_factory=Script)
    writing: Writing = field(default_factory=Writing)

    @cached_property
    def is_versioned(self) -> bool:
        return self.lookup.identity in (Identity.NAME_AND_VERSION, Identity.MODULE_NAME_AND_VERSION)

    @cached_property
    def has_modules(self) -> bool:
        return self.lookup.identity in (Identity.MODULE_AND_NAME, Identity.MODULE_NAME_AND_VERSION)

    @property
    def output_list(self) -> str:
        """The key of the list that names a node's outputs."""
        return "results" if self.keys.input_list == "operands" else "outputs"

    def variadic(self, side: str) -> Marker | None:
        return self.members.variadic_markers[side == "outputs"]

    def optional(self, side: str) -> Marker | None:
        return self.members.optional_markers[side == "outputs"]

    def is_positional(self, list_name: str) -> bool:
        """True if Netron matches this list's items by position, so they must not be reordered."""
        if list_name == "attributes":
            return self.members.positional_attributes
        return not (list_name == "inputs" and self.members.inputs_by_name)

    def has_fixed_members(self, list_name: str) -> bool:
        """True if adding or removing an input, output or attribute changes how Netron reads the
        other items of that list, as it does when they are matched by position.

        This also holds for MLIR's attributes: MLIR bytecode stores their values without names, and
        Netron assigns the values to the entry's attributes in alphabetical order.
        """
        return self.is_positional(list_name) or self.language is LanguageName.MLIR

    def reads_entry_key(self, name: str, key: str) -> bool:
        """False if Netron ignores `key` because the entry's name is a whole PyTorch signature.

        Of such an entry, Netron reads only `name` and `category`.
        """
        has_arguments = self.lookup.identity is Identity.NAME_BEFORE_SIGNATURE and "(" in name
        return key in ("name", "category") or not has_arguments

    def lookup_name(self, name: str) -> str:
        """Returns the name under which Netron looks an entry up. That is its whole name, except in
        PyTorch, where `aten::relu(Tensor self) -> Tensor` gives `aten::relu`.
        """
        if self.lookup.identity is Identity.NAME_BEFORE_SIGNATURE:
            return before_arguments(name)
        return name

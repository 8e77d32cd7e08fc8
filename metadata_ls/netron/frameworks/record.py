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
    """Describes how Netron treats one framework's metadata. The defaults are those of view.js."""

    name: str
    """The NAME in ``NAME-metadata.json``, or empty for a framework of which nothing is known."""
    is_known: bool = True
    """False for an unknown framework: the other fields are guesses, so no finding may use them."""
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
        """True if adding or removing an item of this list changes how Netron reads the others.

        mlir finds attributes by name, but decodes bytecode by walking their sorted list.
        """
        return self.is_positional(list_name) or self.language is LanguageName.MLIR

    def reads_entry_key(self, name: str, key: str) -> bool:
        """True if the loader reads this key of the entry with this name. If the name is a PyTorch
        signature, it reads only `name` and `category`.
        """
        has_arguments = self.lookup.identity is Identity.NAME_BEFORE_SIGNATURE and "(" in name
        return key in ("name", "category") or not has_arguments

    def lookup_name(self, name: str) -> str:
        """Returns the part of an entry's name by which the loader finds it."""
        return (
            before_arguments(name)
            if self.lookup.identity is Identity.NAME_BEFORE_SIGNATURE
            else name
        )

    @cached_property
    def is_versioned(self) -> bool:
        return self.lookup.identity in (Identity.NAME_AND_VERSION, Identity.MODULE_NAME_AND_VERSION)

    @cached_property
    def has_modules(self) -> bool:
        return self.lookup.identity in (Identity.MODULE_AND_NAME, Identity.MODULE_NAME_AND_VERSION)

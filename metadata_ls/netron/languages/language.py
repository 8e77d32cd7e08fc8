"""Defines `Language`, the base class for what differs in MLIR, PyTorch and GGUF entries."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from metadata_ls.embedded.reading import Reading
from metadata_ls.netron.operator import Body
from metadata_ls.syntax.tree import JsonPath


class EntryString(NamedTuple):
    """A string in an entry that has a grammar of its own, such as a PyTorch signature."""

    path: JsonPath
    text: str


class Language:
    """Describes a file without special syntax. Subclasses describe MLIR, PyTorch and GGUF."""

    has_strings = False
    """True if entries have strings to parse, such as PyTorch signatures or MLIR formats."""
    types_are_constraints = False
    """True if a `type` is an expression that Netron parses, such as `Variadic<AnyTensor>`."""
    entries_are_architectures = False
    """True if an entry describes the nodes of a whole model, rather than one operator."""
    linked_lists: tuple[str, ...] = ()
    """The lists, such as `operands`, whose item names an MLIR format or trait can refer to."""

    def strings(self, body: Body) -> Iterator[EntryString]:
        """Yields the entry's strings that need parsing, such as a signature or assembly format."""
        return iter(())

    def holds_string(self, body: Body, path: JsonPath) -> bool:
        """True if this path is for a signature, MLIR format or constraint, even a half-typed
        one.
        """
        return False

    def parse(self, string: EntryString, body: Body) -> Reading:
        """Parses a signature, MLIR format or constraint into its tokens and mistakes."""
        return Reading()

    def is_signature(self, name: str) -> bool:
        """True if this name of an entry also declares the operator's arguments and results."""
        return False

    def usual_type(self, name: str) -> str:
        """Translates a type to the name that most frameworks use, as `SymInt[2]` to `int64[]`."""
        return name

    def inner_categories(self, body: Body) -> Iterator[tuple[JsonPath, str]]:
        """Yields the path and `category` of each node inside an entry, as in a GGUF graph."""
        return iter(())

    def required_fields(self) -> dict[str, Any]:
        """Returns the keys and values that a new entry needs besides its name, module and
        version.
        """
        return {}

    def draws_from(self, key: str) -> bool:
        """True if the loader may use this top-level key of an entry to draw a node."""
        return key != "graph"

    def throws_on(self, path: JsonPath, value: Any) -> bool | None:
        """Tells whether the loader throws on this ill-typed value. None leaves the decision to the
        general rules in `behaviour/throwing.py`.
        """
        return None

    def needs_entry(self, body: Body) -> bool:
        """True if Netron cannot read the operator in a model without this entry."""
        return False

"""Defines the base class through which other code handles the special syntax of some frameworks:
PyTorch's signatures, MLIR's assembly formats and GGUF's graphs.
"""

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
    """The keys of the lists whose items an entry's strings can refer to by name, as `$lhs` in an
    MLIR assembly format refers to an item of `operands`.
    """

    def strings(self, body: Body) -> Iterator[EntryString]:
        """Yields the entry's strings that need parsing, such as a signature or assembly format."""
        return iter(())

    def holds_string(self, body: Body, path: JsonPath) -> bool:
        """True if the value at `path` is meant to be a PyTorch signature, an MLIR assembly format
        or an MLIR type constraint, even if the user has not finished typing it.
        """
        return False

    def parse(self, string: EntryString, body: Body) -> Reading:
        """Parses a string such as a PyTorch signature, and returns its tokens and syntax errors."""
        return Reading()

    def is_signature(self, name: str) -> bool:
        """True if an entry's name is a whole signature, as `aten::relu(Tensor self) -> Tensor`."""
        return False

    def usual_type(self, name: str) -> str:
        """Translates a type to the name that most frameworks use, as `SymInt[2]` to `int64[]`."""
        return name

    def inner_categories(self, body: Body) -> Iterator[tuple[JsonPath, str]]:
        """Yields the path and `category` of each node inside an entry, as in a GGUF graph."""
        return iter(())

    def required_fields(self) -> dict[str, Any]:
        """Returns the JSON that a newly created entry must have besides `name`, `module` and
        `version`, such as an empty `graph` in GGUF.
        """
        return {}

    def draws_from(self, key: str) -> bool:
        """True if the loader may use this top-level key of an entry to draw a node."""
        return key != "graph"

    def throws_on(self, path: JsonPath, value: Any) -> bool | None:
        """Tells whether Netron throws an error if the entry has this value, whose JSON type is
        wrong, at `path`. None means that the general rules in `behaviour/throwing.py` decide.
        """
        return None

    def needs_entry(self, body: Body) -> bool:
        """True if Netron needs this metadata entry to parse a model that uses the operator."""
        return False

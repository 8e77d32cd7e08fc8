"""The questions that depend on a file's language, with the answers for an ordinary file."""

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
    """An ordinary file, whose entries are operators with plain names and lists of members."""

    has_strings = False
    """True if some strings in an entry have a grammar of their own."""
    types_are_constraints = False
    """True if a member's type is an expression that Netron parses, rather than a name."""
    entries_are_architectures = False
    """True if an entry describes the nodes of a whole model, rather than one operator."""
    linked_lists: tuple[str, ...] = ()
    """The lists whose members share one namespace, because strings refer to them by name."""

    def strings(self, body: Body) -> Iterator[EntryString]:
        """Yields the entry's strings that have a grammar."""
        return iter(())

    def holds_string(self, body: Body, path: JsonPath) -> bool:
        """True if a string at this path has a grammar, however little of it is typed so far."""
        return False

    def parse(self, string: EntryString, body: Body) -> Reading:
        """Finds the tokens and the slips in one of the entry's strings."""
        return Reading()

    def is_signature(self, name: str) -> bool:
        """True if this name of an entry also declares the operator's arguments and results."""
        return False

    def usual_type(self, name: str) -> str:
        """Returns the name of a member's type as most frameworks would spell it."""
        return name

    def inner_categories(self, body: Body) -> Iterator[tuple[JsonPath, str]]:
        """Yields the categories that an entry has besides its own, each with its path."""
        return iter(())

    def required_fields(self) -> dict[str, Any]:
        """Returns the keys that a new entry needs besides those by which it is found."""
        return {}

    def draws_from(self, key: str) -> bool:
        """False for a key of the entry from which the loader makes no part of a node."""
        return key != "graph"

    def throws_on(self, path: JsonPath, value: Any) -> bool | None:
        """Tells whether the loader throws on this wrongly typed value, or None for as usual."""
        return None

    def needs_entry(self, body: Body) -> bool:
        """True if Netron cannot read the operator in a model without this entry."""
        return False

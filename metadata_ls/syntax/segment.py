"""Defines the segments of a file: the text before the entries, each entry, and the text after.

An entry's segment runs from just after the previous comma through its own comma.
"""

from enum import Enum, auto
from typing import Any, NamedTuple

from metadata_ls.syntax.tree import Node, Problem


class Role(Enum):
    HEAD = auto()
    ENTRY = auto()
    TAIL = auto()


class Undecoded(NamedTuple):
    """Stands in for the value of an entry that is strict JSON, and is decoded only on request."""

    fields: dict[str, Any]
    """The keys that identify the entry, such as its name, if they were remembered."""
    length: int = 0
    digest: bytes = b""
    """The hash of the entry's text, by which it was recognised."""


class Segment:
    """A stretch of a file's text that is parsed by itself. It is usually one entry."""

    __slots__ = (
        *("role", "length", "start", "end", "value", "plain"),
        *("problems", "broken_tree", "lookahead", "index", "__weakref__"),
    )

    def __init__(
        self,
        role: Role,
        length: int,
        start: int,
        end: int,
        value: Any = None,
        plain: bool = True,
        problems: tuple[Problem, ...] = (),
        broken_tree: Node | None = None,
        lookahead: int = 0,
    ) -> None:
        self.role = role
        self.length = length
        self.start = start
        """Where in the segment the entry's value, or the file's own bracket, starts."""
        self.end = end
        self.value = value
        """The decoded entry, or an `Undecoded`. `Document.value` always gives the decoded one."""
        self.plain = plain
        """True if the entry is strict JSON and repeats no key."""
        self.problems = problems
        self.broken_tree = broken_tree
        """The syntax tree, kept only for an entry with a syntax error: parsing that entry again
        without the text around it could give a different tree.
        """
        self.lookahead = lookahead
        """How many characters past this segment the parser read to recover from a syntax error. An
        edit within them makes this segment be parsed again.
        """
        self.index = 0
        """The segment's place among those of its document, which keeps this up to date."""

    def copy(self) -> "Segment":
        return Segment(
            self.role,
            self.length,
            self.start,
            self.end,
            self.value,
            self.plain,
            self.problems,
            self.broken_tree,
            self.lookahead,
        )

    @property
    def broken(self) -> bool:
        return self.broken_tree is not None

    @property
    def has_comma(self) -> bool:
        """True if a comma follows the entry. After a syntax error this is unknown, so False."""
        return self.length > self.end and not self.broken

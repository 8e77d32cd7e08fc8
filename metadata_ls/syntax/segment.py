"""Defines segments, the pieces into which a file's JSON array is cut to be parsed separately.

There is one for the text up to the `[`, one for each entry, and one for the text from the `]`. An
entry's segment starts just after the previous comma, and includes the entry's own comma.
"""

from enum import Enum, auto
from typing import Any, NamedTuple

from metadata_ls.syntax.tree import Node, Problem


class Role(Enum):
    HEAD = auto()
    ENTRY = auto()
    TAIL = auto()


class Undecoded(NamedTuple):
    """A placeholder for a valid entry that is not held as Python data, to save time or memory.

    The entry is decoded from the file's text when its content is needed.
    """

    fields: dict[str, Any]
    """The entry's name, version and the like, as cached by an earlier run. It may be empty."""
    digest: bytes = b""
    """The hash of the entry's text, by which a later run can tell that the entry is unchanged."""


class Segment:
    """One entry's piece of the file, or the text before the first entry or after the last."""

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
        """The offset, within this piece of text, of the entry's `{` or of the file's `[` or `]`."""
        self.end = end
        self.value = value
        """The entry as Python data, or an `Undecoded` placeholder if it has not been decoded yet.
        `Document.value` returns the real data in both cases.
        """
        self.plain = plain
        """True if the entry is strict JSON and repeats no key."""
        self.problems = problems
        self.broken_tree = broken_tree
        """The syntax tree, kept only for an entry with a syntax error: parsing that entry again
        without the text around it could give a different tree.
        """
        self.lookahead = lookahead
        """How many characters beyond this entry the parser read, as it does to recover from a
        syntax error. If an edit touches those characters, this entry must be parsed again.
        """
        self.index = 0
        """This piece's position in the file's list of pieces. `Document` updates it after edits."""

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
        """True if a comma follows the entry. Always False for an entry with a syntax error."""
        return self.length > self.end and not self.broken

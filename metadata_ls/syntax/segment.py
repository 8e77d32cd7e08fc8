"""Defines the segments of a file: the text before the entries, each entry, and the text after.

An entry's segment runs from just after the previous comma through its own comma.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from metadata_ls.syntax.tree import Node, Problem


class Role(Enum):
    HEAD = auto()
    ENTRY = auto()
    TAIL = auto()


@dataclass(slots=True, eq=False, weakref_slot=True)
class Segment:
    role: Role
    length: int
    start: int
    """Where in the segment the entry's value, or the file's own bracket, starts."""
    end: int
    value: Any = None
    plain: bool = True
    """True if the entry is strict JSON and repeats no key."""
    problems: tuple[Problem, ...] = ()
    broken_tree: Node | None = None
    """The syntax tree, kept only for an entry with a syntax error: parsing that entry again without
    the text around it could give a different tree.
    """
    lookahead: int = 0
    """How many characters past this segment the parser read to recover from a syntax error. An edit
    within them makes this segment be parsed again.
    """
    index: int = 0

    def copy(self) -> "Segment":
        # The fields are listed by hand, because dataclasses.replace takes five times as long.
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
            self.index,
        )

    @property
    def broken(self) -> bool:
        return self.broken_tree is not None

    @property
    def has_comma(self) -> bool:
        """True if a comma follows the entry. After a syntax error this is unknown, so False."""
        return self.length > self.end and not self.broken

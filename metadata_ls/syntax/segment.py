"""The pieces of a file: the head, one segment per entry, and the tail.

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
    """Of the entry's value, or of the head's or tail's bracket, within the segment."""
    end: int
    value: Any = None
    plain: bool = True
    """Strict JSON without repeated keys."""
    problems: tuple[Problem, ...] = ()
    broken_tree: Node | None = None
    """Kept for an entry with a syntax error, whose repair depended on the text after it."""
    lookahead: int = 0
    """How far past its end a repair looked."""
    index: int = 0

    def copy(self) -> "Segment":
        # dataclasses.replace takes five times as long.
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
        """Of a sound entry; what follows a broken one's value may be debris."""
        return self.length > self.end and not self.broken

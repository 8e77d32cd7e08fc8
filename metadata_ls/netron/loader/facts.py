"""What the reader hands out. Locations, members and attributes are worked out on first use."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple


class Evidence(Enum):
    """Whether the Netron beside a file reads something in it."""

    READ = auto()
    UNREAD = auto()
    UNCLEAR = auto()
    """There is a loader, and we cannot tell: say less, and offer no safe fix."""


class Location(NamedTuple):
    """Where a name stands, counted from 0 in code points."""

    path: Path
    line: int
    column: int
    length: int
    line_text: str  # The line up to the end of the name.


@dataclass(eq=False)
class _Named:
    name: str
    locate: Callable[[], Location] = field(repr=False)

    @property
    def location(self) -> Location:
        return self.locate()


@dataclass(eq=False)
class EnumMember(_Named):
    value: int


@dataclass(eq=False)
class DeclaredType(_Named):
    """A type, named as a metadata file writes it."""

    read_members: Callable[[], tuple[EnumMember, ...] | None] | None = field(repr=False)

    @cached_property
    def members(self) -> tuple[EnumMember, ...] | None:
        """None for a class, table or message: a valid type, but no enum."""
        return self.read_members() if self.read_members else None


class DeclaredAttribute(NamedTuple):
    """An attribute, with type and default spelt as the framework's metadata file spells them."""

    name: str
    type: str | None
    default: object = None
    has_default: bool = False


Attributes = tuple[DeclaredAttribute, ...]


@dataclass(eq=False)
class DeclaredOperator(_Named):
    """An operator, by the name that the loader looks up."""

    read_attributes: Callable[[], Attributes | None] | None = field(repr=False)
    version: int | str | None = None
    number: int | None = None

    @cached_property
    def attributes(self) -> Attributes | None:
        """None where they are not known."""
        return self.read_attributes() if self.read_attributes else None


@dataclass(eq=False)
class StyledCategory(_Named):
    fill: str | None  # A plain colour of the light theme.

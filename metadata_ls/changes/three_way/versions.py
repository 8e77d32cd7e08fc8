"""Defines the three versions that every part of a merge has."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

_T = TypeVar("_T")
_U = TypeVar("_U")

BASE, OURS, THEIRS = range(3)
"""These are the places of the versions in a `Three`."""


class Three(NamedTuple, Generic[_T]):
    """Holds one thing, such as a file or a key's value, as the base and each side has it."""

    base: _T
    ours: _T
    theirs: _T

    def each(self, convert: Callable[[_T], _U]) -> "Three[_U]":
        return Three(convert(self.base), convert(self.ours), convert(self.theirs))

    @property
    def changed(self) -> _T:
        """Returns the version of the side that changed it, which is ours if both sides did."""
        return self.theirs if self.ours == self.base else self.ours

    @property
    def changed_if_shown(self) -> _T:
        """Like `changed`, but a side that is None counts as unchanged."""
        return self.each(lambda version: self.base if version is None else version).changed

    @property
    def differ_all(self) -> bool:
        """True if both sides changed the base, and not in the same way."""
        return self.base != self.ours != self.theirs != self.base

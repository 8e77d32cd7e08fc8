"""Defines the triple of versions in a git merge: the common ancestor (base), ours and theirs."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

_T = TypeVar("_T")
_U = TypeVar("_U")

BASE, OURS, THEIRS = range(3)
"""The indexes of the common ancestor's, our and their version in a `Three` tuple."""


class Three(NamedTuple, Generic[_T]):
    """The three versions of something being merged, such as a file, an entry or a value.

    As in git, `ours` and `theirs` come from the two branches, and `base` from their common
    ancestor.
    """

    base: _T
    ours: _T
    theirs: _T

    def each(self, convert: Callable[[_T], _U]) -> "Three[_U]":
        return Three(convert(self.base), convert(self.ours), convert(self.theirs))

    @property
    def changed(self) -> _T:
        """Returns the version that differs from the common ancestor's. If both do, returns ours."""
        return self.theirs if self.ours == self.base else self.ours

    @property
    def changed_if_shown(self) -> _T:
        """Returns the version that differs from the common ancestor's, ignoring None.

        None means that a branch gives no answer, as a one-line file does about its line ends.
        """
        return self.each(lambda version: self.base if version is None else version).changed

    @property
    def differ_all(self) -> bool:
        """True if both branches changed the common ancestor's version, and in different ways."""
        return self.base != self.ours != self.theirs != self.base

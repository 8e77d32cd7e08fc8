"""Defines `Steps`: long work as a generator, which the server can pause or cancel at a yield."""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

_T = TypeVar("_T")
Steps: TypeAlias = Generator[None, None, _T]


def finish(steps: Steps[_T]) -> _T:
    """Runs a generator to its end without pausing, and returns its return value."""
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        result: _T = stop.value
        return result

"""Defines `Steps`, the type of a long computation that is written as a generator.

The generator yields now and then, so that the language server can answer other requests in between
or cancel the work. The result is the generator's return value.
"""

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

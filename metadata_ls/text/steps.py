"""Long work as a generator, so that the server can pause or cancel it between steps."""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

_T = TypeVar("_T")
Steps: TypeAlias = Generator[None, None, _T]


def finish(steps: Steps[_T]) -> _T:
    """Runs a generator of steps to its end without pausing, and returns its result."""
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        result: _T = stop.value
        return result

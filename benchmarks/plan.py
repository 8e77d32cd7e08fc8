"""Sets how often each measurement is repeated, and defines the errors that end a run."""

import os
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple


class Plan(NamedTuple):
    starts: int
    """Counts how often a fresh server or command is started."""
    rounds: int
    """Counts how often a keystroke is typed and undone."""
    slow_rounds: int
    """Replaces `rounds` in measurements where each answer takes seconds."""
    soak_edits: int
    soak_seconds: int
    """Limits the long editing session, which then reports on the edits made so far."""


FULL = Plan(starts=9, rounds=11, slow_rounds=3, soak_edits=10_000, soak_seconds=240)
QUICK = Plan(starts=1, rounds=3, slow_rounds=1, soak_edits=1_000, soak_seconds=30)


def in_turns(trials: Sequence[Callable[[], Sequence[float]]], times: int) -> list[list[float]]:
    """Repeats the trials and returns the median of each figure.

    The trials take turns, so that a slow spell of the machine affects them all alike.
    """
    turns = [[trial() for trial in trials] for _ in range(times)]
    return [
        [median(figure) for figure in zip(*runs, strict=True)] for runs in zip(*turns, strict=True)
    ]


def with_cache(folder: str) -> dict[str, str]:
    """Returns an environment in which a program keeps its cache in the given folder."""
    return {**os.environ, "XDG_CACHE_HOME": folder}


class BenchmarkError(Exception):
    """A measurement went wrong, so the benchmark can give no figure for it."""


class NoAnswerError(BenchmarkError):
    """The server has ended or takes too long."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise BenchmarkError(complaint)

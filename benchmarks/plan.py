"""How much to repeat, and how a run fails."""

import os
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple


class Plan(NamedTuple):
    starts: int
    """Of a fresh server or command."""
    rounds: int
    """Of a keystroke and its undoing."""
    slow_rounds: int
    """The same, where an answer takes seconds."""
    soak_edits: int
    soak_seconds: int
    """After this, the soak reports on the edits that it has made."""


FULL = Plan(starts=9, rounds=11, slow_rounds=3, soak_edits=10_000, soak_seconds=240)
QUICK = Plan(starts=1, rounds=3, slow_rounds=1, soak_edits=1_000, soak_seconds=30)


def in_turns(trials: Sequence[Callable[[], Sequence[float]]], times: int) -> list[list[float]]:
    """The medians of each trial's figures. Taking turns spreads the machine's slow spells."""
    turns = [[trial() for trial in trials] for _ in range(times)]
    return [
        [median(figure) for figure in zip(*runs, strict=True)] for runs in zip(*turns, strict=True)
    ]


def with_cache(folder: str) -> dict[str, str]:
    """Returns an environment in which a program keeps its cache in the given folder."""
    return {**os.environ, "XDG_CACHE_HOME": folder}


class BenchmarkError(Exception):
    """No figure can be given."""


class NoAnswerError(BenchmarkError):
    """The server has ended or takes too long."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise BenchmarkError(complaint)

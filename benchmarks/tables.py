"""Formats the benchmark's figures as Markdown tables."""

import os
import platform
import subprocess
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple


def two_digits(figure: float) -> str:
    """Rounds to two significant digits, since runs differ by more than a third digit tells."""
    return f"{float(f'{figure:.2g}'):,g}"


def duration(seconds: float) -> str:
    return f"{two_digits(seconds * 1000)} ms"


def megabytes(size: float) -> str:
    return f"{two_digits(size / 1e6)} MB"


class Row(NamedTuple):
    label: str
    value: float
    reference: float | str
    """Holds the figure to compare with, or a text that says why there is none."""
    target: float | None = None
    """The target is met if the value divided by the reference is at most this."""
    unit: Callable[[float], str] = duration

    def cells(self) -> list[str]:
        value = self.unit(self.value)
        target = "" if self.target is None else f"{self.target:g}"
        if isinstance(self.reference, str):
            return [self.label, value, self.reference, "", target, "not compared"]
        ratio = self.value / self.reference
        verdict = "" if self.target is None else "met" if ratio <= self.target else "**missed**"
        return [self.label, value, self.unit(self.reference), two_digits(ratio), target, verdict]


def table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(headings) - 1)]
    lines = (f"| {' | '.join(cells)} |" for cells in (headings, rule, *rows))
    return "\n".join([f"### {title}", "", *lines])


def comparison(title: str, rows: Iterable[Row], sides: tuple[str, str] = ("Ours", "Peer")) -> str:
    return table(title, ["", *sides, "Ratio", "Target", "Result"], (row.cells() for row in rows))


def machine() -> str:
    node = subprocess.check_output(["node", "--version"], text=True).strip().removeprefix("v")
    return (
        f"{platform.system()} {platform.machine()}, {len(os.sched_getaffinity(0))} cores,"
        f" Python {platform.python_version()}, Node {node}"
    )

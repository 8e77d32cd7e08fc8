"""Prints messages, tables and progress bars. The rich library is imported only for a terminal."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from metadata_ls.text.display import all_well_formed, printable

# The exit codes: nothing to report, problems or differences found, and the command itself failed.
CLEAN, FOUND, FAILED = 0, 1, 2

Line = list[tuple[str, str]]
"""A line of output is a list of (text, style) pairs, with styles named as in the rich library."""

_T = TypeVar("_T")
_QUIET_SECONDS = 0.3
_WIDEST_PIPED_LIST = 24


class UsageError(Exception):
    """Raised when a command cannot do its job. The message is shown to the user as one line."""


def say(message: str) -> None:
    """Prints a message on standard error, since standard output is for reports and diffs."""
    print(printable(message), file=sys.stderr)


def complain(message: str) -> None:
    say(f"metadata-ls: {message}")


def _uses_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return bool(os.environ.get("FORCE_COLOR")) or sys.stdout.isatty()


def print_lines(lines: Iterable[Line]) -> None:
    if _uses_colour():
        from rich.console import Console
        from rich.text import Text

        console = Console(force_terminal=True, soft_wrap=True)
        for line in lines:
            console.print(Text.assemble(*line))
    else:
        for line in lines:
            print("".join(text for text, _ in line))


def print_json_rows(rows: Iterable[dict[str, object]]) -> None:
    """Prints a JSON array with one element on each line."""
    lines = [json.dumps(all_well_formed(row)) for row in rows]
    print("[\n  " + ",\n  ".join(lines) + "\n]" if lines else "[]")


def print_table(rows: list[list[str]], whole_columns: int) -> None:
    """Prints rows under a heading row. Only the columns after the first `whole_columns` wrap."""
    rows = [[printable(cell) for cell in row] for row in rows]
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=None, pad_edge=False)
        for number, heading in enumerate(rows[0]):
            table.add_column(Text(heading), no_wrap=number < whole_columns, overflow="fold")
        for row in rows[1:]:
            table.add_row(*map(Text, row))
        Console().print(table)
    else:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        widths[whole_columns:] = [
            min(width, _WIDEST_PIPED_LIST) for width in widths[whole_columns:]
        ]
        for row in rows:
            print("  ".join(map(str.ljust, row, widths)).rstrip())


def with_progress(items: Iterable[_T], total: int, verb: str) -> Iterator[_T]:
    """Yields the items, and shows a progress bar on a terminal if the run takes long."""
    started, rest = time.monotonic(), iter(items)
    for done, item in enumerate(rest, 1):
        yield item
        if done < total and sys.stderr.isatty() and time.monotonic() - started > _QUIET_SECONDS:
            yield from _with_bar(rest, done, total, verb)


def _with_bar(rest: Iterator[_T], done: int, total: int, verb: str) -> Iterator[_T]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    with Progress(
        verb,
        BarColumn(),
        MofNCompleteColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as progress:
        task = progress.add_task(verb, total=total, completed=done)
        for item in rest:
            yield item
            progress.advance(task)

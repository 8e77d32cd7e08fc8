"""Messages, colour and progress on the terminal."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from metadata_ls.text.display import printable

CLEAN, FOUND, FAILED = 0, 1, 2

_T = TypeVar("_T")
_QUIET_SECONDS = 0.3
_CLEAR_LINE = "\r\x1b[K"


class UsageError(Exception):
    """The command cannot do its job; the message is the one-line reason."""


def say(message: str) -> None:
    """On standard error, which leaves standard output to reports and diffs."""
    print(_CLEAR_LINE * sys.stderr.isatty() + printable(message), file=sys.stderr)


def complain(message: str) -> None:
    say(f"metadata-ls: {message}")


def uses_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return bool(os.environ.get("FORCE_COLOR")) or sys.stdout.isatty()


def with_progress(items: Iterable[_T], total: int, verb: str) -> Iterator[_T]:
    """Counts the items on a terminal, once the run turns out to be long."""
    started, is_terminal = time.monotonic(), sys.stderr.isatty()
    for done, item in enumerate(items):
        if is_terminal and time.monotonic() - started > _QUIET_SECONDS:
            print(
                f"{_CLEAR_LINE}{verb} {done + 1}/{total} files\r",
                end="",
                file=sys.stderr,
                flush=True,
            )
        yield item
    if is_terminal:
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

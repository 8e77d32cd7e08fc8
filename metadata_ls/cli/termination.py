"""Turns SIGTERM into an exception, so that workers are ended and temporary files removed."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


class Terminated(SystemExit):
    """Raised when the process receives SIGTERM, so that `finally` blocks can clean up.

    It derives from SystemExit, so `except Exception` does not catch it and no traceback is printed.
    """


def _raise(*_: object) -> NoReturn:
    # Further signals are ignored, so that they cannot interrupt the cleanup.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise Terminated


def stop_if_terminated() -> None:
    """Raises Terminated if SIGTERM has arrived but the program is still running.

    The signal handler raises that exception too, but Python discards it if the signal happens to
    arrive inside a `__del__` method or during a fork.
    """
    if signal.getsignal(signal.SIGTERM) is signal.SIG_IGN:
        raise Terminated


@contextmanager
def raising_on_sigterm() -> Iterator[None]:
    def report(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is not Terminated:
            usual_report(dropped)

    usual_report, sys.unraisablehook = sys.unraisablehook, report
    before = signal.signal(signal.SIGTERM, _raise)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
        sys.unraisablehook = usual_report

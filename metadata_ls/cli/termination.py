"""SIGTERM as an exception, so that workers are ended and temporary files removed."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


class Terminated(SystemExit):
    """Passes the guard around each check, and ends a worker without a traceback."""


def _raise(*_: object) -> NoReturn:
    # A second signal must not cut the tidying short.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise Terminated


def stop_if_terminated() -> None:
    """Python drops an exception that is raised in a finalizer or while it forks."""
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

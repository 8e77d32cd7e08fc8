"""Turns SIGTERM into an exception, so that workers are ended and temporary files removed."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


class Terminated(SystemExit):
    """Is raised on SIGTERM.

    As a SystemExit, it escapes `except Exception` and prints no traceback.
    """


def _raise(*_: object) -> NoReturn:
    # Further signals are ignored, so that they cannot interrupt the cleanup.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise Terminated


def stop_if_terminated() -> None:
    """Raises Terminated again if SIGTERM has arrived.

    Python swallows the first exception if it is raised in a finalizer or during a fork.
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

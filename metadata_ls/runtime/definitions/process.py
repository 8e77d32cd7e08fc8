"""Runs a program within a time limit, and then ends its whole process group."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from typing import IO, NamedTuple

_MOST_OUTPUT_BYTES = 10_000_000
"""A program that prints more is stopped, since a loop that prints would fill the disk."""


class Outcome(NamedTuple):
    status: int | None
    """The exit status, or None if the program had to be stopped."""
    is_late: bool
    stdout: str
    stderr: str


def run_limited(command: list[str], seconds: float) -> Outcome:
    """Runs the command for at most `seconds`. Raises OSError if it cannot be started."""
    deadline = time.monotonic() + seconds
    # Output goes to files, since a pipe would stay open as long as any descendant process lives.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, start_new_session=True
        )
        status, is_late = None, False
        try:
            while status is None and not is_late and not _is_flooded(stdout, stderr):
                try:
                    status = process.wait(0.1)
                except subprocess.TimeoutExpired:
                    is_late = time.monotonic() > deadline
        finally:
            _end_group(process)
        return Outcome(status, is_late, _text(stdout), _text(stderr))


def _is_flooded(*streams: IO[bytes]) -> bool:
    return any(os.fstat(stream.fileno()).st_size > _MOST_OUTPUT_BYTES for stream in streams)


def _text(stream: IO[bytes]) -> str:
    stream.seek(0)
    return stream.read(_MOST_OUTPUT_BYTES).decode(errors="replace").strip()


def _end_group(process: subprocess.Popen[bytes]) -> None:
    """Kills the process and all that it started. On Windows, `child.py` arranges the latter."""
    if sys.platform != "win32":
        # macOS raises PermissionError if all processes of the group have already ended.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()

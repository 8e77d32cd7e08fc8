"""Runs git in such a way that a repository's configuration cannot make it run other programs."""

import os
import time
from pathlib import Path

from metadata_ls.text.steps import Steps

_TIME_LIMIT_SECONDS = 60
_STEP_SECONDS = 0.002
# Only these GIT_* variables are passed on, which locate the user's settings and limit git's search.
# A pre-commit hook also sets GIT_DIR and others, which are wrong once git runs in another folder.
_KEPT_VARIABLES = ("GIT_CONFIG", "GIT_CEILING", "GIT_DISCOVERY", "GIT_EXEC_PATH")
# These variables stop a partial clone from fetching missing objects, which would run whatever
# command its configuration names.
_NO_FETCHING = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}


class GitError(Exception):
    """A git command has failed. The message is git's reason, on one line."""

    def __init__(self, reason: str, status: int = 0, output: bytes = b"") -> None:
        """Also keeps git's exit status and output, since for some commands those are the result."""
        super().__init__(reason)
        self.status = status
        self.output = output


def git(folder: Path | str, *arguments: str) -> Steps[bytes]:
    """Runs a git command, and returns its output. Raises GitError.

    The command must only read. It must not apply git's content filters, as `git diff` does, since
    those are programs that the repository's configuration names.
    """
    import subprocess

    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
    }
    deadline = time.monotonic() + _TIME_LIMIT_SECONDS
    try:
        process = subprocess.Popen(
            [_program(), "-C", folder, "-c", "core.fsmonitor=", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment | _NO_FETCHING,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise GitError(f"git cannot be started: {error.strerror}") from None
    try:
        while time.monotonic() < deadline:
            try:
                output, errors = process.communicate(timeout=_STEP_SECONDS)
            except subprocess.TimeoutExpired:
                yield
            else:
                if process.returncode:
                    reason = _reason(errors.decode("utf-8", "replace"))
                    raise GitError(reason, process.returncode, output)
                return output
        raise GitError(f"git did not answer within {_TIME_LIMIT_SECONDS} seconds")
    finally:
        with process:
            process.kill()


def git_paths(folder: Path | str, command: str, *arguments: str) -> Steps[list[str]]:
    """Runs a git command that lists paths, which are relative to the folder. Raises GitError."""
    output = yield from git(folder, command, "-z", *arguments)
    return [os.fsdecode(path) for path in output.split(b"\0")[:-1]]


def _reason(errors: str) -> str:
    """Picks the cause of a failure from git's error output: the first line that is no warning."""
    lines = (line for line in errors.splitlines() if not line.startswith("warning: "))
    return next(lines, "").removeprefix("fatal: ")


def _program() -> str:
    """Finds git on PATH, but never in the current folder, where Windows would look first."""
    name = "git.exe" if os.name == "nt" else "git"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if os.path.isfile(path := os.path.join(folder, name)):
            return path
    raise GitError("git is not installed, or not on PATH")

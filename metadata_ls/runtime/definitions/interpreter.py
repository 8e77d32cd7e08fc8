"""Finds the user's Python, which is not ours if we were installed with pipx or the like."""

import os
import shutil
from pathlib import Path

_IN_ENVIRONMENT = ("Scripts/python.exe", "python.exe") if os.name == "nt" else ("bin/python",)
# On Windows `python3` is often only a shortcut to the app store. Elsewhere `python` may be 2.7.
_ON_PATH = ("python", "py") if os.name == "nt" else ("python3", "python")


class NoInterpreterError(Exception):
    """There is no such Python. The message says where it was looked for."""


def find_interpreter(named: str | None) -> str:
    """Returns the Python that `--python` names, or else the active environment's or PATH's.

    Symbolic links are not resolved, since a virtual environment's `python` is a link to the
    system's, which lacks the environment's packages.
    """
    if named:
        if found := shutil.which(named) or _in_environment(named):
            return found
        raise NoInterpreterError(f"--python {named} is neither a program nor a Python environment")
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if folder := os.environ.get(variable):
            if found := _in_environment(folder):
                return found
            raise NoInterpreterError(
                f"{variable} is {folder}, which has no Python; name one with --python"
            )
    for name in _ON_PATH:
        if found := shutil.which(name):
            return found
    raise NoInterpreterError("there is no Python on PATH; name one with --python")


def _in_environment(folder: str) -> str | None:
    candidates = (Path(folder, name) for name in _IN_ENVIRONMENT)
    return next((str(path) for path in candidates if path.is_file()), None)

"""Reads the TOML tables that ship inside this package."""

import tomllib
from importlib.resources import files
from typing import Any


def packaged_table(path: str) -> dict[str, Any]:
    """Returns the table at ``path``, which is relative to ``metadata_ls/netron``."""
    return tomllib.loads(files("metadata_ls.netron").joinpath(path).read_text(encoding="utf-8"))

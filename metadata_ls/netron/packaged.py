"""Reads the TOML tables that ship inside this package."""

import tomllib
from pathlib import Path
from typing import Any


def packaged_table(path: str) -> dict[str, Any]:
    """Returns the table at ``path``, which is relative to ``metadata_ls/netron``."""
    return tomllib.loads((Path(__file__).parent / path).read_text(encoding="utf-8"))

"""Reads the TOML data files that ship with metadata-ls."""

import tomllib
from pathlib import Path
from typing import Any


def packaged_table(path: str) -> dict[str, Any]:
    """Parses the TOML file at ``path``, which is relative to ``metadata_ls/netron``."""
    return tomllib.loads((Path(__file__).parent / path).read_text(encoding="utf-8"))

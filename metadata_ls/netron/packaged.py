"""Reads the TOML data files that ship with metadata-ls."""

from pathlib import Path
from typing import Any


def packaged_table(path: str) -> dict[str, Any]:
    """Parses the TOML file at ``path``, which is relative to ``metadata_ls/netron``."""
    # Import tomllib here, since it is slow to import and many runs read no table.
    import tomllib

    return tomllib.loads((Path(__file__).parent / path).read_text(encoding="utf-8"))

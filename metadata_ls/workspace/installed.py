"""Finds the netron package that pip or conda has installed."""

import importlib.util
import os
from contextlib import suppress
from pathlib import Path


def installed_netron(roots: list[Path]) -> Path | None:
    """Finds the folder of an installed netron package, without importing the package."""
    with suppress(ImportError, ValueError):
        spec = importlib.util.find_spec("netron")
        if spec and spec.origin and spec.submodule_search_locations:
            return Path(spec.origin).parent
    # An editor may run the server from a private environment, while netron is in the user's.
    environments = [root / name for root in roots for name in (".venv", "venv")]
    environments += [
        Path(os.environ[name]) for name in ("VIRTUAL_ENV", "CONDA_PREFIX") if name in os.environ
    ]
    for environment in environments:
        for pattern in ("lib/python*/site-packages/netron", "Lib/site-packages/netron"):
            with suppress(OSError):
                if found := next(environment.glob(pattern), None):
                    return found
    return None


def is_installed(path: Path) -> bool:
    """True for a file of an installed netron package, which the next upgrade would replace."""
    folder = path.resolve().parent
    return folder.name == "netron" and folder.parent.name in ("site-packages", "dist-packages")

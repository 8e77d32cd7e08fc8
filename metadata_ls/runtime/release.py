"""Which release of Netron a folder holds, and how to tell the user which one was run."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

TESTED_VERSION = "9.3.8"
"""The release on which the tests run. The development dependencies pin it."""
OLDEST_VERSION = "7.8"

_VERSION_IN_PAGE = re.compile(rb'<meta name="version" content="([\d.]+)"')
_UNRELEASED = b"0.0.0"
_EXPORT = re.compile(rb"^export ", re.MULTILINE)


def version_of(folder: Path) -> str | None:
    """A published package has its version in its page, and a checkout in its package.json."""
    with suppress(OSError):
        stated = _VERSION_IN_PAGE.search((folder / "index.html").read_bytes())
        if stated and stated[1] != _UNRELEASED:
            return stated[1].decode()
    with suppress(OSError, ValueError, LookupError, TypeError):
        package = json.loads((folder.parent / "package.json").read_bytes())
        if package["name"] == "netron" and re.fullmatch(r"\d+(\.\d+)+", package["version"]):
            return str(package["version"])
    return None


def described(folder: Path) -> str:
    """Names a Netron so that a sentence can begin with it."""
    version = version_of(folder)
    return f"Netron {version} in {folder}" if version else f"The Netron in {folder}"


def is_too_old(folder: Path) -> bool:
    """True if it predates the interface through which models are opened here."""
    if version := version_of(folder):
        return _numbers(version) < _numbers(OLDEST_VERSION)
    # Without a version, the sign of age is that its scripts are not yet ES modules.
    with suppress(OSError):
        return not _EXPORT.search((folder / "view.js").read_bytes())
    return False


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def which_netron_ran(
    running: Path, metadata_paths: Iterable[Path], how_to_run: Callable[[Path], str]
) -> list[str]:
    """Notes for the user, unless every metadata file lies beside the Netron that ran.

    ``how_to_run`` gives the sentence that tells how to choose the Netron in another folder.
    """
    folders = dict.fromkeys(path.parent for path in metadata_paths)
    elsewhere = [folder for folder in folders if folder.resolve() != running.resolve()]
    notes = []
    for folder in elsewhere:
        if not (folder / "view.js").is_file():
            continue
        version = version_of(folder)
        neighbour = f"the Netron {version}" if version else "the Netron"
        note = (
            f"{described(running)} was run, and not {neighbour} beside the metadata,"
            " whose colours and problems may differ."
        )
        if is_too_old(folder):
            notes.append(f"{note} That one is too old to run: it takes {OLDEST_VERSION} or newer.")
        else:
            notes.append(f"{note} {how_to_run(folder)}")
    if elsewhere and not notes:
        return [f"{described(running)} was run."]
    return notes

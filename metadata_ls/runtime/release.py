"""Finds which release of Netron a folder holds, and tells the user which one was run."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

TESTED_VERSION = "9.3.8"
"""The tests run on this release of Netron, which the development dependencies pin."""
OLDEST_VERSION = "7.8"

_VERSION_IN_PAGE = re.compile(rb'<meta name="version" content="([\d.]+)"')
_UNRELEASED = b"0.0.0"
_EXPORT = re.compile(rb"^export ", re.MULTILINE)


def released_version(folder: Path) -> str | None:
    """Reads the version from a released Netron's index.html. Returns None for a source checkout."""
    with suppress(OSError):
        stated = _VERSION_IN_PAGE.search((folder / "index.html").read_bytes())
        if stated and stated[1] != _UNRELEASED:
            return stated[1].decode()
    return None


def version_of(folder: Path) -> str | None:
    """Reads Netron's version from a package's index.html, or from a checkout's package.json."""
    if version := released_version(folder):
        return version
    with suppress(OSError, ValueError, LookupError, TypeError):
        package = json.loads((folder.parent / "package.json").read_bytes())
        if package["name"] == "netron" and re.fullmatch(r"\d+(\.\d+)+", package["version"]):
            return str(package["version"])
    return None


def described(folder: Path) -> str:
    """Returns a phrase such as "Netron 9.3.8 in /some/folder", with which a message can begin."""
    version = version_of(folder)
    return f"Netron {version} in {folder}" if version else f"The Netron in {folder}"


def is_too_old(folder: Path) -> bool:
    """True if this Netron is older than the oldest release that our scripts can run."""
    if version := version_of(folder):
        return _numbers(version) < _numbers(OLDEST_VERSION)
    # Without a version number, we go by `view.js`: only releases that are too old lack `export`
    # statements.
    with suppress(OSError):
        return not _EXPORT.search((folder / "view.js").read_bytes())
    return False


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def which_netron_ran(
    running: Path, metadata_paths: Iterable[Path], how_to_run: Callable[[Path], str]
) -> list[str]:
    """Returns notes that tell the user which Netron ran, unless it is the one being edited.

    ``how_to_run`` gives the sentence that explains how to choose the Netron in another folder.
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

"""Reads the Netron that is to be bundled, which is an installed package or a checkout."""

import os
import tomllib
from collections.abc import Iterator
from email.message import Message
from email.parser import Parser
from pathlib import Path

from metadata_ls.netron.overlay import base_name
from metadata_ls.text import files

Contents = dict[str, bytes]
"""The files of a copy of Netron: each relative path, with forward slashes, and its bytes."""

LICENCE = "LICENSE"
# Netron's package names the MIT licence but lacks its text, which must go with every copy.
_MIT_LICENCE = Path(__file__).with_name("netron-licence.txt")


class BundleError(Exception):
    """No bundle can be made. The message names the cause and the remedy."""


def read_netron(netron: Path) -> Contents:
    """Reads Netron's files and its licence. Raises OSError."""
    contents = {path.relative_to(netron).as_posix(): path.read_bytes() for path in _files(netron)}
    if LICENCE not in contents:
        in_checkout = netron.parent / LICENCE
        is_there = _is_checkout(netron) and in_checkout.is_file()
        contents[LICENCE] = (in_checkout if is_there else _MIT_LICENCE).read_bytes()
    return contents


def _files(netron: Path) -> Iterator[Path]:
    """Yields Netron's own files, skipping caches, hidden files and the user's overlay files."""
    for folder, subfolders, names in os.walk(netron):
        subfolders[:] = sorted(filter(_belongs, subfolders))
        paths = (Path(folder, name) for name in sorted(filter(_belongs, names)))
        yield from filter(Path.is_file, paths)


def _belongs(name: str) -> bool:
    is_added = name.startswith(".") or name in ("__pycache__", "node_modules")
    return not is_added and not base_name(name)


def _is_checkout(netron: Path) -> bool:
    return (netron.parent / "package.json").is_file()


def package_fields(netron: Path) -> Message:
    """Returns the summary, licence, links and dependencies of Netron's Python package.

    They come as the header fields of a wheel's METADATA file, which has the format of an email.
    """
    for installed in netron.parent.glob(f"{netron.name}-*.dist-info/METADATA"):
        return Parser().parsestr(files.read(installed))
    project = {}
    if (path := netron.parent / "pyproject.toml").is_file() and _is_checkout(netron):
        try:
            project = tomllib.loads(files.read(path)).get("project", {})
        except tomllib.TOMLDecodeError as error:
            raise BundleError(f"{path}: {error}") from None
    fields = Message()
    fields["License"] = "MIT"
    for field, key in (("Summary", "description"), ("Requires-Python", "requires-python")):
        if key in project:
            fields[field] = project[key]
    for label, address in project.get("urls", {}).items():
        fields["Project-URL"] = f"{label}, {address}"
    for requirement in project.get("dependencies", ()):
        fields["Requires-Dist"] = requirement
    return fields

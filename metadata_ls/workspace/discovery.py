"""Finding metadata files on disk."""

import importlib.util
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from metadata_ls.netron.frameworks import is_metadata_name
from metadata_ls.text import files
from metadata_ls.text.steps import Steps

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SKIPPED = frozenset({"node_modules", "site-packages", "__pycache__", ".git", ".hg", ".svn"})
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_CLOCK_TICK_NS = 20_000_000


class _Ignore(NamedTuple):
    folder: str
    version: files.Signature


@dataclass
class _Listing:
    version: files.Signature = None
    ignores: tuple[_Ignore, ...] = ()
    has_own_ignore: bool = False
    is_environment: bool = False
    files: list[Path] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)


class Finder:
    """Walks folders. Walking again costs one stat for each folder that has not changed."""

    def __init__(self) -> None:
        self._listings: dict[tuple[str, bool], _Listing] = {}
        self.unreadable: dict[str, OSError] = {}

    def beside(self, path: Path) -> list[Path]:
        """The files in a file's folder, also where git ignores them."""
        return self._list(str(path.parent), None).files

    def below(self, root: Path) -> Steps[list[Path]]:
        """Skips dependencies, environments and what git ignores, unless the root is one."""
        if not os.path.isdir(root):
            return [root] if os.path.isfile(root) else []
        found: list[Path] = []
        # A link up and out of the root is a loop too, and would bring in all its neighbours.
        seen = {_identity(str(folder)) for folder in Path(os.path.realpath(root)).parents}
        waiting = [(str(root), _ignores_above(root))]
        links: list[tuple[str, tuple[_Ignore, ...]]] = []
        while waiting or links:
            # Links come last, so that a folder is found under its own name.
            folder, ignores = (waiting or links).pop()
            identity = _identity(folder)
            if identity in seen:
                continue
            seen.add(identity)
            listing = self._list(folder, ignores)
            if folder == str(root) or not listing.is_environment:
                found += listing.files
                for child in listing.folders:
                    (links if os.path.islink(child) else waiting).append((child, listing.ignores))
            yield
        return sorted(found)

    def _list(self, folder: str, inherited: tuple[_Ignore, ...] | None) -> _Listing:
        key, version = (folder, inherited is None), files.signature(folder)
        old = self._listings.get(key)
        if (
            old
            and old.version
            and old.version == version
            and old.ignores == _with_own(folder, inherited, old.has_own_ignore)
        ):
            return old
        listing = self._listings[key] = _Listing(settled_signature(folder))
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            self.unreadable[folder] = error
            return listing
        names = {entry.name for entry in entries}
        listing.is_environment = not names.isdisjoint(_ENVIRONMENT_MARKS)
        listing.has_own_ignore = ".gitignore" in names
        listing.ignores = _with_own(folder, inherited, listing.has_own_ignore)
        for entry in entries:
            if _is_folder(entry):
                if entry.name not in _SKIPPED and not _is_ignored(
                    entry.path + "/", listing.ignores
                ):
                    listing.folders.append(entry.path)
            elif is_metadata_name(entry.name) and not _is_ignored(entry.path, listing.ignores):
                listing.files.append(Path(entry.path))
        listing.files.sort()
        return listing


def settled_signature(path: Path | str) -> files.Signature:
    """None just after a change, when another could fall in the same tick and go unnoticed."""
    version = files.signature(path)
    return version if version and abs(time.time_ns() - version[1]) > _CLOCK_TICK_NS else None


def _identity(folder: str) -> str:
    try:
        status = os.stat(folder)
    except OSError:
        return folder
    return f"{status.st_dev}:{status.st_ino}" if status.st_ino else os.path.realpath(folder)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return entry.is_dir()
    return False


def _with_own(
    folder: str, inherited: tuple[_Ignore, ...] | None, has_own: bool
) -> tuple[_Ignore, ...]:
    if inherited is None or not has_own:
        return inherited or ()
    return (*inherited, _Ignore(folder, files.signature(os.path.join(folder, ".gitignore"))))


def _ignores_above(root: Path) -> tuple[_Ignore, ...]:
    """The ignore files between the repository's top and the root, unless they ignore the root."""
    folders = [root, *root.parents]
    top = next((i for i, one in enumerate(folders) if os.path.exists(one / ".git")), 0)
    ignores: tuple[_Ignore, ...] = ()
    for folder in reversed(folders[1 : top + 1]):
        ignores = _with_own(str(folder), ignores, os.path.exists(folder / ".gitignore"))
    return () if _is_ignored(f"{root}/", ignores) else ignores


def _is_ignored(path: str, ignores: tuple[_Ignore, ...]) -> bool:
    for ignore in reversed(ignores):
        relative = path[len(ignore.folder) :].lstrip("/\\")
        if (verdict := _patterns(ignore).check_file(relative).include) is not None:
            return verdict
    return False


@lru_cache(maxsize=1024)
def _patterns(ignore: _Ignore) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    patterns = GitIgnoreSpec.from_lines([])
    with suppress(OSError):
        text = files.read(Path(ignore.folder, ".gitignore")).text.removeprefix(files.BOM)
        for line in text.splitlines():
            # Git passes over a malformed pattern, and pathspec raises.
            with suppress(ValueError):
                patterns += GitIgnoreSpec.from_lines([line])
    return patterns


def installed_netron(roots: list[Path]) -> Path | None:
    """The folder of a netron package, which is located and never imported."""
    with suppress(ImportError, ValueError):
        spec = importlib.util.find_spec("netron")
        if spec and spec.origin and spec.submodule_search_locations:
            return Path(spec.origin).parent
    # An editor may run the server from a private environment, while netron is in the user's.
    environments = [root / name for root in roots for name in (".venv", "venv")]
    environments += [
        Path(os.environ[v]) for v in ("VIRTUAL_ENV", "CONDA_PREFIX") if v in os.environ
    ]
    for environment in environments:
        for pattern in ("lib/python*/site-packages/netron", "Lib/site-packages/netron"):
            with suppress(OSError):
                if found := next(environment.glob(pattern), None):
                    return found
    return None

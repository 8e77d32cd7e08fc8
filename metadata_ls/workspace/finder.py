"""Searches folders for metadata files."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from metadata_ls.netron.frameworks.table import is_metadata_name
from metadata_ls.text.steps import Steps
from metadata_ls.workspace import skips
from metadata_ls.workspace.cache import Watch
from metadata_ls.workspace.ignores import GitListing, Ignores, Patterns, ask_git

_DEPENDENCIES = frozenset({"node_modules", "site-packages"})
# These folders are skipped without telling the user, since they hold none of the user's files.
_INTERNAL = frozenset({"__pycache__", ".git", ".hg", ".svn"})
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
BUNDLE_MARK = ".metadata-ls-bundle"
"""`metadata-ls bundle` puts this file in its output, whose copied metadata searches then skip."""


class _Listing(NamedTuple):
    """The metadata files and subfolders in one folder, and what kind of folder it is."""

    files: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    has_gitignore: bool = False
    is_repository: bool = False
    is_environment: bool = False
    is_bundle: bool = False


class _Walk:
    """The result of searching one folder tree, with what is needed to tell if it is outdated."""

    def __init__(self) -> None:
        self.found: list[Path] = []
        self.skipped: skips.Skips = {}
        self.listings: dict[str, _Listing] = {}
        self.ignore_files = Watch()


class Finder:
    """Finds metadata files. A repeated search reads only the folders that have changed since."""

    def __init__(self) -> None:
        self._listings: dict[str, tuple[Watch, _Listing]] = {}
        self._walks: dict[Path, _Walk] = {}
        self.unreadable: dict[str, OSError] = {}

    @property
    def skipped(self) -> skips.Skips:
        """The paths that a search has skipped and no other search has covered, with the reasons."""
        walks = self._walks.values()
        reached = {*self._walks, *(path for walk in walks for path in walk.found)}
        return {
            path: reason
            for walk in walks
            for path, reason in walk.skipped.items()
            if path not in reached
        }

    def beside(self, path: Path) -> list[Path]:
        """Lists the metadata files in a file's folder, even those that git ignores."""
        return [Path(file) for file in self._list(str(path.parent)).files]

    def below(self, root: Path) -> Steps[list[Path]]:
        """Lists the metadata files below a root, except installed ones and those git ignores."""
        if not os.path.isdir(root):
            return [root] if os.path.isfile(root) else []
        if root not in self._walks or (yield from self._is_outdated(self._walks[root])):
            self._walks[root] = yield from self._walk(root)
        return sorted(self._walks[root].found)

    def _is_outdated(self, walk: _Walk) -> Steps[bool]:
        for folder, listing in walk.listings.items():
            if self._list(folder) != listing:
                return True
            yield
        return walk.ignore_files.has_changed()

    def _walk(self, root: Path) -> Steps[_Walk]:
        walk = _Walk()
        # Symbolic links to the root's ancestors are not followed, as they would loop and bring in
        # folders outside the root.
        above = {_identity(str(folder)) for folder in Path(os.path.realpath(root)).parents}
        seen: set[str] = set()
        waiting = [(str(root), (yield from _ignores_from_above(root, walk.ignore_files)))]
        links: list[tuple[str, Ignores]] = []
        while waiting or links:
            # Symbolic links are followed last, so that a folder which is also the target of a link
            # is found under its real name.
            folder, ignores = (waiting or links).pop()
            if (identity := _identity(folder)) in above:
                walk.skipped[Path(folder)] = skips.LINK_UPWARDS
                continue
            if identity in seen:
                continue
            seen.add(identity)
            listing = walk.listings[folder] = self._list(folder)
            if (listing.is_environment or listing.is_bundle) and folder != str(root):
                walk.skipped[Path(folder)] = (
                    skips.BUNDLE if listing.is_bundle else skips.DEPENDENCIES
                )
                continue
            if listing.has_gitignore:
                walk.ignore_files.add(os.path.join(folder, ".gitignore"))
            if listing.is_repository:
                ignores = (yield from ask_git(folder, walk.ignore_files)) or Patterns()
            if listing.has_gitignore and isinstance(ignores, Patterns):
                ignores = ignores.with_those_in(folder)
            for file in listing.files:
                if ignores.hides(file, False):
                    walk.skipped[Path(file)] = skips.IGNORED
                else:
                    walk.found.append(Path(file))
            for child in listing.folders:
                if not (reason := _reason_to_skip(child, ignores)):
                    (links if os.path.islink(child) else waiting).append((child, ignores))
                elif not _is_cache(child):
                    walk.skipped[Path(child)] = reason
            yield
        return walk

    def _list(self, folder: str) -> _Listing:
        if folder not in self._listings or self._listings[folder][0].has_changed():
            watch = Watch()
            watch.add(folder)
            try:
                self._listings[folder] = watch, _read_listing(folder)
            except OSError as error:
                self._listings[folder] = watch, _Listing()
                self.unreadable[folder] = error
        return self._listings[folder][1]


def _reason_to_skip(folder: str, ignores: Ignores) -> str | None:
    if os.path.basename(folder) in _DEPENDENCIES:
        return skips.DEPENDENCIES
    if isinstance(ignores, GitListing) and os.path.islink(folder):
        return skips.LINK
    return skips.IGNORED if ignores.hides(folder, True) else None


def _is_cache(folder: str) -> bool:
    """True for a tool's cache folder, which mypy, pytest and ruff mark with CACHEDIR.TAG."""
    return os.path.isfile(os.path.join(folder, "CACHEDIR.TAG"))


def _read_listing(folder: str) -> _Listing:
    files, folders, names = [], [], set()
    for entry in os.scandir(folder):
        names.add(entry.name)
        if _is_folder(entry):
            if entry.name not in _INTERNAL:
                folders.append(entry.path)
        elif is_metadata_name(entry.name):
            files.append(entry.path)
    return _Listing(
        tuple(sorted(files)),
        tuple(sorted(folders)),
        has_gitignore=".gitignore" in names,
        is_repository=".git" in names,
        is_environment=not names.isdisjoint(_ENVIRONMENT_MARKS),
        is_bundle=BUNDLE_MARK in names,
    )


def _ignores_from_above(root: Path, watch: Watch) -> Steps[Ignores]:
    """Returns the git ignore rules that apply to a folder from the repository around it.

    If they ignore the folder itself, no rules apply, since the user has asked to search it.
    """
    real = Path(os.path.realpath(root))
    folders = [real, *real.parents]
    top = next((n for n, folder in enumerate(folders) if os.path.exists(folder / ".git")), 0)
    above = folders[top:0:-1]
    for folder in above:
        watch.add(folder / ".gitignore")
    if above and (listing := (yield from ask_git(str(root), watch))):
        return listing
    patterns = Patterns()
    for folder in above if real == root else ():
        patterns = patterns.with_those_in(str(folder))
    is_ignored = any(patterns.hides(str(folder), True) for folder in folders[:top])
    return Patterns() if is_ignored else patterns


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

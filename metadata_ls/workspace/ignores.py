"""Tells which files git ignores, by asking git or, without it, by reading `.gitignore` files."""

import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from metadata_ls.text import files
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.cache import Watch
from metadata_ls.workspace.git import GitError, git, git_paths

if TYPE_CHECKING:
    from pathspec import Pattern

# pathspec does not know the POSIX character classes, so they are spelt out for it.
_CHARACTER_CLASSES = {
    "[:alnum:]": "a-zA-Z0-9",
    "[:alpha:]": "a-zA-Z",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9a-fA-F",
}


class GitListing(NamedTuple):
    """What git itself says is ignored below a folder. Nested repositories are not covered."""

    folder: str
    metadata_files: frozenset[str]
    ignored_folders: frozenset[str]

    def hides(self, path: str, is_folder: bool) -> bool:
        relative = _relative(path, self.folder)
        if is_folder:
            return f"{relative}/" in self.ignored_folders
        return _folded(relative) not in self.metadata_files


class _Pattern(NamedTuple):
    folder: str
    compiled: "Pattern"
    is_anchored: bool
    slashes: int | None
    """The number of slashes in the paths that the pattern matches, or None for any number."""


class Patterns(NamedTuple):
    """The patterns of the `.gitignore` files on the way to a folder, for use without git.

    The pathspec library matches each pattern, but this class chooses the path to match it against.
    Used alone, pathspec's `GitIgnoreSpec` disagrees with git on 5 of 12 files in test_finder.py: it
    applies a folder's pattern to the files below too, and misreads classes such as `[[:digit:]]`.
    """

    patterns: tuple[_Pattern, ...] = ()

    def with_those_in(self, folder: str) -> "Patterns":
        from pathspec import GitIgnoreSpec

        try:
            lines = files.read(Path(folder, ".gitignore")).removeprefix(files.BOM).splitlines()
        except OSError:
            return self
        added = []
        for line in lines:
            is_anchored = "/" in line.rstrip("/ ")
            slashes = None if "**" in line else line.strip("!/ ").count("/")
            # In git, `build/**` matches only what is inside `build`. pathspec would match the
            # folder too, so the pattern is rewritten.
            line = re.sub(r"/\*\*$", "/**/?*", line)
            line = re.sub(r"\[:\w+:\]", lambda name: _CHARACTER_CLASSES.get(name[0], ""), line)
            # A malformed pattern is skipped, as git does.
            with suppress(ValueError, re.error):
                for compiled in GitIgnoreSpec.from_lines([line]).patterns:
                    added.append(_Pattern(folder, compiled, is_anchored, slashes))
        return Patterns((*self.patterns, *added))

    def hides(self, path: str, is_folder: bool) -> bool:
        """True if the last `.gitignore` pattern that matches the path itself ignores it."""
        for folder, compiled, is_anchored, slashes in reversed(self.patterns):
            name = _relative(path, folder) if is_anchored else os.path.basename(path)
            is_as_deep = slashes in (None, name.count("/"))
            if is_as_deep and compiled.match_file(f"{name}/" if is_folder else name):
                return bool(compiled.include)
        return False


Ignores = GitListing | Patterns


def ask_git(folder: str, watch: Watch) -> Steps[GitListing | None]:
    """Asks git what it ignores. Returns None if git fails, or ignores the folder itself."""
    try:
        state = ("--git-path", "index", "--git-path", "info/exclude", "--git-path", "config")
        for path in (yield from git(folder, "rev-parse", *state)).splitlines():
            watch.add(os.path.join(folder, os.fsdecode(path)))
        untracked = ("ls-files", "--others", "--exclude-standard")
        ignored = yield from git_paths(folder, *untracked, "--ignored", "--directory")
        if ignored == ["./"]:
            return None
        seen = yield from git_paths(folder, *untracked, "--cached", ":(icase)*-metadata.json*")
    except GitError:
        return None
    # Git also lists a folder that merely holds only ignored files. It is still searched, since a
    # metadata file may be added to it.
    parents = {path.rstrip("/").rpartition("/")[0] + "/" for path in ignored}
    folders = {path for path in ignored if path.endswith("/")} - parents
    return GitListing(folder, frozenset(map(_folded, seen)), frozenset(folders))


def _relative(path: str, folder: str) -> str:
    return path[len(folder) :].replace(os.sep, "/").lstrip("/")


def _folded(path: str) -> str:
    """Normalises case and accents, in which git and the disk can differ on macOS and Windows."""
    return unicodedata.normalize("NFC", path).lower()

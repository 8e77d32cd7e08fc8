"""Asks git for its own line merge, and for the versions of a file that it could not merge."""

from pathlib import Path
from typing import NamedTuple

from metadata_ls.text.steps import Steps
from metadata_ls.workspace.git import GitError, git, git_paths

# `git merge-file` exits with the number of conflicts, capped at this. A higher status is an error.
_MOST_COUNTED_CONFLICTS = 127


class LineMerge(NamedTuple):
    content: bytes
    conflicts: int


def line_merge(
    folder: Path, base: Path, ours: Path, theirs: Path, *options: str
) -> Steps[LineMerge]:
    """Merges three files with the settings of the folder's repository. Raises GitError."""
    labels = "-L", "ours", "-L", "base", "-L", "theirs"
    paths = map(str, (ours, base, theirs))
    try:
        content = yield from git(folder, "merge-file", "--stdout", *labels, *options, "--", *paths)
    except GitError as error:
        if not 0 < error.status <= _MOST_COUNTED_CONFLICTS:
            raise
        return LineMerge(error.output, error.status)
    return LineMerge(content, 0)


def conflicts_show_base(folder: Path) -> Steps[bool]:
    """True if git is set to show the common ancestor's lines in a conflict, as `diff3` does."""
    try:
        style = yield from git(folder, "config", "merge.conflictStyle")
    except GitError:
        return False
    return b"diff3" in style


class Stages(NamedTuple):
    """Holds the ids of the versions that git's index keeps of a file until it is merged."""

    base: str | None
    """This is None if both sides have added the file."""
    ours: str
    theirs: str


def unmerged_stages(path: Path) -> Steps[Stages | None]:
    """Returns the ids of a conflicted file's three versions, or None if it is not in conflict."""
    try:
        rows = yield from git_paths(path.parent, "ls-files", "-u", "--", f":(literal){path.name}")
    except GitError:
        return None
    ids = {stage: object_id for _, object_id, stage, *_ in map(str.split, rows)}
    return Stages(ids.get("1"), ids["2"], ids["3"]) if {"2", "3"} <= ids.keys() else None


def stored(path: Path, name: str) -> Steps[bytes]:
    """Reads an object from the repository that holds the path. Raises GitError."""
    return git(path.parent, "cat-file", "blob", name)


def as_merge_left_it(path: Path) -> Steps[bytes | None]:
    """Returns the file as the last merge or rebase wrote it, with its `<<<<<<<` conflicts.

    Returns None if git has not kept that version.
    """
    try:
        return (yield from stored(path, f"AUTO_MERGE:./{path.name}"))
    except GitError:
        return None

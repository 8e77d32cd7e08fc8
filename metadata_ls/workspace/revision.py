"""Reads the files of a git revision, including those of the submodules that it points to."""

import os
import shlex
from pathlib import Path
from typing import NamedTuple

from metadata_ls.netron.frameworks.table import is_metadata_name
from metadata_ls.text import files
from metadata_ls.text.steps import finish
from metadata_ls.workspace import skips
from metadata_ls.workspace.git import GitError, git, git_paths

_REGULAR_FILE_MODES = ("100644", "100755")
_SUBMODULE_MODE = "160000"
# Without this option, git refuses to read the repository of a submodule whose folder was removed.
_ANY_WORK_TREE = "--work-tree=."


class StoredFile(NamedTuple):
    folder: Path
    """A folder of the repository that holds the file."""
    revision: str
    object_id: str

    def read(self) -> str:
        """Returns the text that the file had in the revision. Raises OSError or GitError."""
        return files.decode(self.read_bytes())

    def read_bytes(self) -> bytes:
        try:
            size = int(self._cat_file("-s"))
        except GitError as error:
            raise _with_remedy(error, self.folder, self.revision) from None
        if size > files.MAX_FILE_SIZE:
            raise files.FileTooLargeError(size)
        return self._cat_file("blob")

    def _cat_file(self, what: str) -> bytes:
        return finish(git(self.folder, _ANY_WORK_TREE, "cat-file", what, self.object_id))


class Revision:
    """The files that a Git revision holds at and below one path."""

    def __init__(self) -> None:
        self.files: dict[Path, StoredFile] = {}
        self.submodules: set[Path] = set()
        """The submodules whose files on disk can be compared with `files`."""
        self.failures: dict[Path, str] = {}
        """For each submodule that has changed but cannot be compared, this says why not."""
        self.skipped: skips.Skips = {}


def read_revision(name: str, path: Path) -> Revision:
    """Lists a revision's metadata files at or below a path that need not exist any more.

    The path must hold no symbolic link. Raises GitError.
    """
    folder = next(above for above in (path, *path.parents) if above.is_dir())
    finish(git(folder, "rev-parse", "--git-dir"))
    revision = Revision()
    _collect(revision, _resolve(name, folder), folder, path)
    return revision


class Tree(NamedTuple):
    """All the regular files that one repository had in a revision, without its submodules."""

    repository: Path
    files: dict[Path, StoredFile]

    def deleted(self) -> list[Path]:
        """Lists the files that are gone from the disk. Raises GitError."""
        left_out = _left_out(self.repository, self.repository)
        return [path for path in self.files if path not in left_out and not os.path.lexists(path)]

    def cannot_hold(self, path: Path) -> bool:
        """True if git does not keep a file's text: it is elsewhere, ignored, or a symlink."""
        if not path.is_relative_to(self.repository) or path.is_symlink():
            return True
        ignored = ("--others", "--ignored", "--exclude-standard", _only(self.repository, path))
        return bool(finish(git_paths(self.repository, "ls-files", *ignored)))


def repository_of(path: Path) -> Path:
    """Returns the top folder of the innermost repository around a file. Raises GitError."""
    for folder in path.parents:
        if _is_repository(folder):
            return folder
    raise GitError(f"{path} is in no git repository")


def read_tree(name: str, repository: Path) -> Tree:
    """Lists what a repository had in a revision. Raises GitError."""
    finish(git(repository, "rev-parse", "--git-dir"))
    commit = _resolve(name, repository)
    stored = {
        row.path: StoredFile(repository, commit, row.object_id)
        for row in _tree_rows(commit, repository, repository)
        # Paths with `..` are skipped, as they point outside the repository and git never checks
        # them out.
        if commit and row.mode in _REGULAR_FILE_MODES and ".." not in row.path.parts
    }
    return Tree(repository, stored)


def _resolve(name: str, folder: Path) -> str | None:
    """Finds the object that a revision's name stands for in the folder's repository.

    If the folder is in a submodule and the user stands outside it, the name is a revision of the
    outer repository. The result is then the submodule's commit in that revision, or None if the
    submodule was added later. The result is also None for HEAD before the first commit.
    """
    tops = [above for above in (folder, *folder.parents) if _is_repository(above)]
    is_outside = len(tops) > 1 and not Path.cwd().is_relative_to(tops[0])
    if is_outside and tops[0] in _indexed_submodules(tops[1], tops[0]):
        rows = _tree_rows(_resolve(name, tops[1]), tops[1], tops[0])
        if not (commit := _submodules_among(rows).get(tops[0])):
            return None
        if not _has_commit(tops[0], commit):
            raise GitError(_lacks_commit(tops[0], commit))
        return commit
    try:
        # A name that starts with a dash is dropped, since git would take it for an option.
        argument = name if not name.startswith("-") else ""
        return finish(git(folder, "rev-parse", "--verify", argument + "^{object}")).decode().strip()
    except GitError:
        if name == "HEAD":
            return None
        raise GitError(f"git knows no revision {name}; a shallow clone may lack it") from None


class _Row(NamedTuple):
    path: Path
    mode: str
    object_id: str


def _collect(revision: Revision, commit: str | None, folder: Path, path: Path) -> None:
    rows = _tree_rows(commit, folder, path)
    left_out = _left_out(folder, path)
    for row in rows:
        is_wanted = is_metadata_name(row.path.name) or row.path == path
        if is_wanted and row.path in left_out:
            revision.skipped[row.path] = skips.NOT_CHECKED_OUT
        elif is_wanted and commit and row.mode in _REGULAR_FILE_MODES:
            revision.files[row.path] = StoredFile(folder, commit, row.object_id)
    before, after = _submodules_among(rows), _indexed_submodules(folder, path)
    for submodule in before | after:
        _collect_submodule(revision, submodule, before.get(submodule), after.get(submodule))


def _left_out(folder: Path, path: Path) -> set[Path]:
    """Returns the files that a sparse checkout leaves out, which have not been deleted."""
    tagged = finish(git_paths(folder, "ls-files", "-t", _only(folder, path)))
    return {folder / row[2:] for row in tagged if row.startswith("S ")}


def _collect_submodule(revision: Revision, path: Path, old: str | None, new: str | None) -> None:
    """Adds a submodule's files. `old` and `new` are its commits in the revision and the index."""
    if _is_repository(path):
        if old and not _has_commit(path, old):
            revision.failures[path] = _lacks_commit(path, old)
        else:
            revision.submodules.add(path)
            _collect(revision, old, path, path)
    elif old == new:
        revision.skipped[path] = skips.NOT_CHECKED_OUT
    elif new:
        command = _command(path.parent, "submodule", "update", "--init", "--", path.name)
        revision.failures[path] = f"the submodule has moved and is not checked out; run `{command}`"
    elif old:
        _collect_removed(revision, path, old)


def _collect_removed(revision: Revision, submodule: Path, commit: str) -> None:
    """Adds the files of a removed submodule, from the copy that git keeps in `.git/modules`."""
    top = next(above for above in submodule.parents if _is_repository(above))
    name = f"modules/{submodule.relative_to(top).as_posix()}"
    kept = top / os.fsdecode(finish(git(top, "rev-parse", "--git-path", name)).rstrip(b"\n"))
    try:
        listing = finish(git(kept, _ANY_WORK_TREE, "ls-tree", "-rz", "--full-tree", commit))
    except GitError:
        revision.failures[submodule] = (
            "the submodule was removed, and this clone lacks its files; name the paths to compare"
        )
        return
    for row in _rows(submodule, os.fsdecode(listing).split("\0")[:-1]):
        if row.mode == _SUBMODULE_MODE:
            revision.skipped[row.path] = skips.NOT_CHECKED_OUT
        elif is_metadata_name(row.path.name) and row.mode in _REGULAR_FILE_MODES:
            revision.files[row.path] = StoredFile(kept, commit, row.object_id)


def _tree_rows(commit: str | None, folder: Path, path: Path) -> list[_Row]:
    if commit is None:
        return []
    try:
        # File sizes are not requested, since git would need every file's content, which a partial
        # clone lacks.
        lines = finish(git_paths(folder, "ls-tree", "-r", commit, _only(folder, path)))
    except GitError as error:
        raise _with_remedy(error, folder, commit) from None
    return _rows(folder, lines)


def _rows(folder: Path, lines: list[str]) -> list[_Row]:
    rows = []
    for line in lines:
        facts, _, relative = line.partition("\t")
        mode, _, object_id = facts.split()
        rows.append(_Row(folder / relative, mode, object_id))
    return rows


def _indexed_submodules(folder: Path, path: Path) -> dict[Path, str]:
    """Returns the commit of each submodule that git's index has at or below the path."""
    submodules = {}
    for line in finish(git_paths(folder, "ls-files", "--stage", _only(folder, path))):
        facts, _, relative = line.partition("\t")
        mode, commit, _ = facts.split()
        if mode == _SUBMODULE_MODE:
            submodules[folder / relative] = commit
    return submodules


def _submodules_among(rows: list[_Row]) -> dict[Path, str]:
    return {row.path: row.object_id for row in rows if row.mode == _SUBMODULE_MODE}


def _only(folder: Path, path: Path) -> str:
    return f":(literal){path.relative_to(folder).as_posix()}"


def _is_repository(folder: Path) -> bool:
    return os.path.exists(folder / ".git")


def _has_commit(folder: Path, commit: str) -> bool:
    try:
        finish(git(folder, "cat-file", "-e", commit))
    except GitError:
        return False
    return True


def _lacks_commit(submodule: Path, commit: str) -> str:
    command = _command(submodule, "fetch", "origin", commit)
    return f"the submodule's clone lacks the commit that it has moved from; run `{command}`"


def _with_remedy(error: GitError, folder: Path, commit: str) -> GitError:
    """In a partial clone, tells the user how to fetch what is missing, since we never fetch."""
    try:
        finish(git(folder, "config", "--get-regexp", r"^remote\..*\.promisor$"))
    except GitError:
        return error
    command = _command(folder, "diff", "--stat", commit, "--", ".")
    return GitError(f"this partial clone has not fetched it; run `{command}`, which does")


def _command(folder: Path, *arguments: str) -> str:
    return shlex.join(["git", "-C", folder.as_posix(), *arguments])

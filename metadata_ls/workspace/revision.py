"""The files of a git revision."""

import os
from pathlib import Path
from typing import NamedTuple

from metadata_ls.netron.frameworks.table import is_metadata_name
from metadata_ls.text import files
from metadata_ls.text.steps import finish
from metadata_ls.workspace.git import GitError, git, git_paths

_REGULAR_FILE_MODES = ("100644", "100755")


class StoredFile(NamedTuple):
    repository: Path
    object_id: str
    size: int

    def read(self) -> str:
        """Raises OSError or GitError."""
        if self.size > files.MAX_FILE_SIZE:
            raise files.FileTooLargeError(self.size)
        return files.decode(finish(git(self.repository, "cat-file", "blob", self.object_id)))


def stored_files(revision: str, path: Path) -> dict[Path, StoredFile]:
    """The file at a real path, or the metadata files below it; it may be gone. Raises GitError."""
    folder = next(one for one in (path, *path.parents) if one.is_dir())
    finish(git(folder, "rev-parse", "--git-dir"))
    try:
        # A leading dash would make an option of it.
        name = revision if not revision.startswith("-") else ""
        tree = finish(git(folder, "rev-parse", "--verify", f"{name}^{{tree}}")).decode().strip()
    except GitError:
        raise GitError(f"git knows no revision {revision}; a shallow clone may lack it") from None
    only = f":(literal){path.relative_to(folder).as_posix()}"
    # A sparse checkout leaves files out without deleting them.
    left_out = set(finish(git_paths(folder, "ls-files", "-t", only)))
    stored = {}
    for row in finish(git_paths(folder, "ls-tree", "-r", "--long", tree, only)):
        facts, _, relative = row.partition("\t")
        mode, _, object_id, size = facts.split()
        is_wanted = is_metadata_name(os.path.basename(relative)) or folder / relative == path
        if is_wanted and mode in _REGULAR_FILE_MODES and f"S {relative}" not in left_out:
            stored[folder / relative] = StoredFile(
                folder, object_id, int(size) if size.isdigit() else 0
            )
    return stored

"""Restores metadata files as a git revision had them, with all that their findings depend on.

The copies go into a scratch folder, where they can be checked like any other files. A finding may
come from a change to a loader or to the configuration alone, so those are restored too.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from metadata_ls.netron.frameworks.table import is_metadata_name
from metadata_ls.netron.overlay import base_name
from metadata_ls.text import files
from metadata_ls.text.files import read_regular_file
from metadata_ls.workspace.config import CONFIG_NAMES
from metadata_ls.workspace.revision import Tree, read_tree, repository_of
from metadata_ls.workspace.workspace import Workspace

# A line of text above the JSON may name a file's framework. It is looked for in this many bytes.
_START_LENGTH = 4096
# As for git, a file counts as renamed if at least this share of it has stayed the same.
_LEAST_LIKENESS = 0.5


def restore(
    revision: str, paths: list[Path], workspace: Workspace, scratch: Path
) -> dict[Path, Path]:
    """Writes each file's old version into the scratch folder, and maps the file to that copy.

    Renames are followed, and a file that is new since the revision is left out. Raises GitError
    and OSError.
    """
    # A file's configuration is searched for in the folders above it. This empty one ends the search
    # at the scratch folder, so that a stray file in /tmp does not apply.
    (scratch / CONFIG_NAMES[0]).touch()
    by_repository: dict[Path, dict[Path, Path]] = {}
    for path in paths:
        real_path = Path(os.path.realpath(path))
        by_repository.setdefault(repository_of(real_path), {})[real_path] = path
    copies = {}
    for repository, as_named in by_repository.items():
        tree = read_tree(revision, repository)
        for real_path, old_path in _old_paths(tree, list(as_named)).items():
            copy = _copy(tree, old_path, scratch)
            for needed in _needed_by(old_path, copy, workspace):
                _copy(tree, needed, scratch)
            copies[as_named[real_path]] = copy
    return copies


def _old_paths(tree: Tree, paths: list[Path]) -> dict[Path, Path]:
    """Finds where the revision had each file. A new file is left out.

    Git is not asked for renames. To see unstaged ones, it would have to read the work tree through
    the repository's content filters, which can be any program.
    """
    old_paths = {path: path for path in paths if path in tree.files}
    gone = [path for path in tree.deleted() if is_metadata_name(path.name)]
    for path in paths:
        if path not in old_paths and (old_path := _renamed_from(tree, path, gone)):
            old_paths[path] = old_path
            gone.remove(old_path)
    return old_paths


def _renamed_from(tree: Tree, path: Path, gone: list[Path]) -> Path | None:
    """Picks the deleted file that is most like a new one, preferring those of the same name."""
    namesakes = [old_path for old_path in gone if old_path.name == path.name]
    if len(namesakes) == 1:
        return namesakes[0]
    likeness: dict[Path, float] = {}
    for old_path in namesakes or gone:
        with suppress(OSError):
            likeness[old_path] = _likeness(tree.files[old_path].read(), files.read(path))
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best and (namesakes or likeness[best] >= _LEAST_LIKENESS) else None


def _likeness(old_text: str, new_text: str) -> float:
    """Returns the share of words that two texts have in common, from 0 to 1, ignoring layout."""
    old_words, new_words = (set(re.findall(r"\w+", text)) for text in (old_text, new_text))
    return len(old_words & new_words) / max(len(old_words), len(new_words), 1)


def _needed_by(path: Path, copy: Path, workspace: Workspace) -> list[Path]:
    """Lists what a file's findings depend on: configuration, loader, and any file it extends."""
    loaders = workspace.loaders(path)
    framework_name = loaders.framework_name(path.name, files.read_start(copy, _START_LENGTH))
    beside = loaders.paths_that_matter(framework_name)
    if base := base_name(path.name):
        beside = [*beside, base]
    configurations = [folder / name for folder in path.parents for name in CONFIG_NAMES]
    return configurations + [Path(os.path.normpath(path.parent / name)) for name in beside]


def _copy(tree: Tree, path: Path, scratch: Path) -> Path:
    """Writes the revision's version of a file into the scratch folder, and returns its path there.

    A file that git does not keep, such as an ignored one, is copied from the disk instead.
    """
    copy = scratch / "root" / path.relative_to(path.anchor)
    if os.path.exists(copy):
        return copy
    content = None
    if path in tree.files:
        content = tree.files[path].read_bytes()
    elif os.path.isfile(path) and tree.cannot_hold(path):
        with suppress(OSError):
            content = read_regular_file(path, files.MAX_FILE_SIZE)
    if content is not None:
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
    return copy

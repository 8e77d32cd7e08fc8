"""Writes a bundle (a copy of Netron with the user's metadata) into a folder, whole or not at all.

A hidden file in the folder lists what was written. The next bundle replaces or removes only those
files, so models that the user has put beside them stay, and a web server can go on running in the
folder.
"""

import os
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from metadata_ls.bundling.original import BundleError, Contents
from metadata_ls.netron.frameworks.table import is_metadata_name
from metadata_ls.text import files
from metadata_ls.workspace.finder import BUNDLE_MARK

_SECONDS_IN_A_YEAR = 365 * 24 * 60 * 60


def require_ours(folder: Path) -> None:
    """Raises BundleError unless the output folder is new, is empty, or was written by `bundle`."""
    if not os.path.lexists(folder) or (folder / BUNDLE_MARK).is_file():
        return
    if not folder.is_dir() or any(folder.iterdir()):
        raise BundleError(
            f"{folder} exists and is no bundle, so it is left alone; name a new folder"
        )


def write_bundle(folder: Path, contents: Contents) -> None:
    """Writes the files into the folder, in place of those that the previous `bundle` run wrote.

    On failure it raises BundleError or OSError, and leaves the folder as it was.
    """
    require_ours(folder)
    old_names = _written_before(folder)
    for name in contents:
        if name not in old_names and os.path.lexists(folder / name):
            raise BundleError(f"{folder / name} is not from the last bundle; move it away")
    mark = "".join(f"{name}\n" for name in contents).encode("utf-8")
    contents = {BUNDLE_MARK: mark, **contents}
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(prefix=".metadata-ls-", dir=folder) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            for name, content in contents.items():
                _write(new / name, content)
            moves = [(folder / name, old / name) for name in old_names]
            _move_all(moves + [(new / name, folder / name) for name in contents])
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise


def _written_before(folder: Path) -> list[str]:
    """Lists the files that the previous `bundle` run wrote into the folder, which may be deleted.

    The names come from a file that anyone can edit, so those that lead out of the folder, such as
    `../x`, are ignored.
    """
    if not (folder / BUNDLE_MARK).exists():
        return []
    names = [*files.read(folder / BUNDLE_MARK).splitlines(), BUNDLE_MARK]
    inside = folder.resolve()
    return [
        name
        for name in dict.fromkeys(names)
        if os.path.isfile(folder / name) and (folder / name).resolve().is_relative_to(inside)
    ]


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    if is_metadata_name(path.name):
        # A browser could keep showing the previous bundle's metadata, since the URL stays the same.
        # Without cache headers, it reuses a file for a tenth of the time since the file was last
        # modified. A modification time in the future makes it ask the server every time.
        ahead = time.time() + _SECONDS_IN_A_YEAR
        os.utime(path, (ahead, ahead))


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Moves each file to its target. If one fails, or we are stopped, all are moved back."""
    with ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(_move_back, source, target)
            source.replace(target)
        undo.pop_all()


def _move_back(source: Path, target: Path) -> None:
    if not os.path.lexists(source):
        target.replace(source)

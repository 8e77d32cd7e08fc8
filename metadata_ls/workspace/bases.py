"""Finds and reads each overlay's base: the Netron metadata file that the overlay extends."""

import os
from pathlib import Path

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.overlay import base_name
from metadata_ls.text import files
from metadata_ls.workspace.cache import Cache, Watch
from metadata_ls.workspace.index import Index
from metadata_ls.workspace.installed import installed_netron


class Bases:
    """Finds the Netron file (the base) that each of the user's overlay files extends.

    The bases stay in memory until `look_again`, so that handling a keystroke opens no file.
    """

    def __init__(self, index: Index, use_installed: bool) -> None:
        self.netron: Path | None = None
        """The folder of a Netron that was chosen to take the place of the installed one."""
        self._index = index
        self._use_installed = use_installed
        self._paths: dict[Path, Path | None] = {}
        self._on_disk = Cache(_read)

    def path_under(self, path: Path) -> Path | None:
        """Returns the path of the file that an overlay extends, or None if there is no such file.

        For overlay-onnx-metadata.json, that is the onnx-metadata.json in the same folder, or else
        the one in the installed Netron.
        """
        if not (name := base_name(path.name)):
            return None
        if path not in self._paths:
            self._paths[path] = self._find(path.parent, name)
        return self._paths[path]

    def _find(self, folder: Path, name: str) -> Path | None:
        if self._open_document(folder / name) or os.path.lexists(folder / name):
            return folder / name
        netron = self.netron
        if not netron and self._use_installed:
            netron = installed_netron([*self._index.roots, folder])
        return netron / name if netron and os.path.isfile(netron / name) else None

    def _open_document(self, path: Path) -> MetadataFile | None:
        return next((file for file in self._index.open_documents if file.path == path), None)

    def under(self, overlay: MetadataFile) -> MetadataFile | None:
        """Returns the file that an overlay extends, with its unsaved edits if it is open."""
        if not overlay.path or not (path := self.path_under(overlay.path)):
            return None
        base = self._open_document(path)
        if not base and (base := self._on_disk[path]):
            base.use_loaders(overlay.loaders)
        return base if base and not base.is_unrelated else None

    def look_again(self) -> None:
        """Forgets the bases that have changed on disk, and those that no open overlay needs."""
        self._paths.clear()
        opened = [file.path for file in self._index.open_documents if file.path]
        needed = set(map(self.path_under, opened)).difference(opened)
        self._on_disk.keep_only(lambda path: path in needed)
        self._on_disk.drop_changed()


def _read(path: Path, watch: Watch) -> MetadataFile | None:
    watch.add(path)
    try:
        return MetadataFile.parse(files.read(path), path.name, path)
    except OSError:
        return None

"""Keeps all frameworks' metadata files in memory, for the features that compare operators.

The files come from the workspace, from the folders of open documents, or from an installed Netron.
An open document, with its unsaved edits, takes the place of its file on disk.
"""

import logging
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from metadata_ls.netron.equivalence.synonyms import synonyms
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.table import is_metadata_name
from metadata_ls.text import files
from metadata_ls.text.steps import Steps
from metadata_ls.workspace import skips
from metadata_ls.workspace.cache import Cache, Watch
from metadata_ls.workspace.finder import Finder
from metadata_ls.workspace.installed import installed_netron

Load = Callable[[Path], Steps[MetadataFile | None]]
Progress = Callable[[int, int, str], None]
"""A function that is told the number of files read so far, their total, and the next one's name."""

_DIALECTS = "mlir"
"""MLIR's file also describes other frameworks' operators, in dialects such as `onnx` and `tfl`."""

_log = logging.getLogger(__name__)


def _identity(path: Path) -> str:
    """Returns the same key for a file, whatever links or letter case its path uses."""
    return os.path.normcase(os.path.realpath(path))


def _watched_identity(path: Path, watch: Watch) -> str:
    watch.add(path)
    return _identity(path)


class Index:
    def __init__(self, load: Load, roots: Iterable[Path], use_installed: bool) -> None:
        self.roots = list(roots)
        """The folders that are searched: the editor's, and the configured reference paths."""
        self.files_read = 0
        self.open_documents: list[MetadataFile] = []
        self.finder = Finder()
        self._load_file = load
        self._use_installed = use_installed
        self._unrelated: set[Path] = set()
        self._open: dict[str, MetadataFile] = {}
        self._on_disk: dict[str, tuple[Watch, MetadataFile | None]] = {}
        self._identities: Cache[Path, str] = Cache(_watched_identity)
        self._below_roots: list[str] = []
        self._beside: dict[Path, list[str]] = {}
        self._installed: list[str] = []
        self._installed_dialects: list[str] = []
        self._last_others: tuple[object, list[MetadataFile]] | None = None

    def open(self, file: MetadataFile) -> None:
        """Adds an open document. One without a path, such as an old revision, replaces no file."""
        self.open_documents.append(file)
        self._stand_in(file)

    def _stand_in(self, file: MetadataFile) -> None:
        if file.path and is_metadata_name(file.name):
            key = _identity(file.path)
            self._open[key] = file
            self._on_disk.pop(key, None)

    def close(self, file: MetadataFile) -> None:
        self.open_documents.remove(file)
        self._last_others = None
        # All open documents are registered anew, since the same file may be open a second time
        # through a symbolic link.
        self._open.clear()
        for other in self.open_documents:
            self._stand_in(other)

    def refresh(self, progress: Progress | None = None, for_search: bool = True) -> Steps[None]:
        """Reads the metadata files that are new or have changed on disk.

        If an open document has no other framework's file to be compared with, the files of an
        installed Netron are read too. `for_search` reads them for an empty workspace as well.

        The installed mlir-metadata.json alone is read if the workspace lacks it and it describes an
        open document's framework, since `fill` copies from it.
        """
        opened = (file.path for file in self._open.values() if file.path)
        unsaved = [path for path in opened if not os.path.lexists(path)]
        below: list[Path] = []
        for root in list(self.roots):
            below += yield from self.finder.below(root)
            below += [path for path in unsaved if path.is_relative_to(root)]
        documents = [file for file in self.open_documents if not file.is_unrelated]
        homes = {file.path.parent: file.path for file in documents if file.path}
        beside = {
            folder: self.finder.beside(path) + [new for new in unsaved if new.parent == folder]
            for folder, path in homes.items()
        }
        wanted = [*below, *(path for paths in beside.values() for path in paths)]
        self._identities.drop_changed()
        keys = yield from self._load(wanted, progress)
        self._below_roots = [keys[path] for path in below]
        self._beside = {folder: [keys[p] for p in paths] for folder, paths in beside.items()}
        # If the workspace has no metadata files, those of the installed Netron stay loaded even
        # when no document is open. Opening the next document then need not read them again.
        has_framework = bool(self._frameworks(keys.values()))
        workspace_is_empty = (for_search or self._installed) and not has_framework
        needs_installed = workspace_is_empty or any(map(self._is_alone, documents))
        is_needed = needs_installed or any(map(self._lacks_dialect, documents))
        package = installed_netron(self.roots) if self._use_installed and is_needed else None
        paths = self.finder.beside(package / "__init__.py") if package else []
        dialects = [path for path in paths if path.name == f"{_DIALECTS}-metadata.json"]
        installed = yield from self._load(paths if needs_installed else dialects, progress)
        self._installed = list(installed.values()) if needs_installed else []
        self._installed_dialects = [installed[path] for path in dialects]
        for key in self._on_disk.keys() - {*keys.values(), *installed.values()}:
            del self._on_disk[key]
        self._last_others = None

    def _load(self, paths: list[Path], progress: Progress | None) -> Steps[dict[Path, str]]:
        """Reads the new and changed files, and returns each path's key in the index."""
        keys = {}
        outdated: dict[str, Path] = {}
        for path in dict.fromkeys(paths):
            key = keys[path] = self._identities[path]
            if key not in self._on_disk or self._on_disk[key][0].has_changed():
                outdated.setdefault(key, path)
            yield
        outdated = {key: path for key, path in outdated.items() if key not in self._open}
        for done, (key, path) in enumerate(outdated.items()):
            if key not in self._open:
                if progress:
                    progress(done, len(outdated), path.name)
                self.files_read += 1
                watch = Watch()
                watch.add(path)
                file = yield from self._read_unless_opened(key, path)
                if key not in self._open:
                    self._on_disk[key] = watch, file
        return keys

    def _read_unless_opened(self, key: str, path: Path) -> Steps[MetadataFile | None]:
        """Reads a file, but stops if the editor opens that very file meanwhile."""
        steps = _read(self._load_if_related, path)
        try:
            while key not in self._open:
                yield next(steps)
        except StopIteration as stop:
            file: MetadataFile | None = stop.value
            return file
        return None

    def _load_if_related(self, path: Path) -> Steps[MetadataFile | None]:
        if file := (yield from self._load_file(path)):
            self._unrelated.discard(path)
        else:
            self._unrelated.add(path)
        return file

    @property
    def skipped(self) -> skips.Skips:
        """The paths that were passed over on purpose. Unreadable files are logged instead."""
        return self.finder.skipped | dict.fromkeys(self._unrelated, skips.ANOTHER_TOOLS)

    @property
    def uses_installed(self) -> bool:
        """True if the installed Netron's metadata files are used, as the workspace has too few."""
        return bool(self._installed)

    def _files(self, keys: Iterable[str]) -> list[MetadataFile]:
        found = (self._open.get(key) or self._on_disk.get(key, (None, None))[1] for key in keys)
        return [file for file in dict.fromkeys(found) if file and not file.is_unrelated]

    def _frameworks(self, keys: Iterable[str]) -> list[MetadataFile]:
        """Returns the indexed files with these keys that describe a whole framework.

        Overlays are left out, since they only add a few entries to another file.
        """
        return [file for file in self._files(keys) if not file.is_overlay]

    def _near(self, file: MetadataFile) -> tuple[list[MetadataFile], list[MetadataFile]]:
        beside = self._beside.get(file.path.parent, []) if file.path else []
        return self._frameworks(beside), self._frameworks(self._below_roots)

    def _is_alone(self, file: MetadataFile) -> bool:
        titles = {other.title for tier in self._near(file) for other in tier}
        return not titles - {file.title}

    def _lacks_dialect(self, file: MetadataFile) -> bool:
        return synonyms().has_dialect(file.framework_name) and not any(
            other.framework_name == _DIALECTS for tier in self._near(file) for other in tier
        )

    def others(self, file: MetadataFile) -> list[MetadataFile]:
        """Lists the other frameworks' files, taking each from the nearest place that has it."""
        # The result is cached, since hover and completion ask for it on every keystroke.
        state = (
            file,
            [(document, document.title, document.is_unrelated) for document in self.open_documents],
        )
        if self._last_others is None or self._last_others[0] != state:
            installed = self._files(self._installed) if self._is_alone(file) else []
            opened = [key for keys in self._beside.values() for key in keys] + list(self._open)
            tiers = [*self._near(file), installed, self._frameworks(opened)]
            self._last_others = state, _nearest_first(tiers, {file.title})
        return self._last_others[1]

    def others_for_filling(self, file: MetadataFile) -> list[MetadataFile]:
        """Lists the other frameworks' files from which `fill` may copy into this file.

        They include the installed mlir-metadata.json if that describes this file's framework, as
        its `onnx` dialect does ONNX, and the workspace has no MLIR file of its own.
        """
        others = self.others(file)
        has_dialects = any(other.framework_name == _DIALECTS for other in others)
        if has_dialects or not self._lacks_dialect(file):
            return others
        return others + self._files(self._installed_dialects)

    def everything(self) -> list[MetadataFile]:
        """Lists every framework's file, and then the user's overlay files that extend them."""
        beside = [key for keys in self._beside.values() for key in keys]
        near = [*self._below_roots, *self._open, *beside]
        frameworks = _nearest_first([self._frameworks(near), self._files(self._installed)], set())
        return frameworks + [file for file in self._files(near) if file.is_overlay]


def _read(load: Load, path: Path) -> Steps[MetadataFile | None]:
    """Loads a file for the index. A failure is logged and gives None, so other files still load."""
    try:
        if file := (yield from load(path)):
            file.document.forget_values()
            yield from file.build("concept")
    except OSError as error:
        _log.warning("Cannot index %s: %s", path, error.strerror)
    except MemoryError:
        _log.warning("Cannot index %s: it is %s", path, files.OUT_OF_MEMORY)
    except Exception:
        _log.exception("Cannot index %s", path)
    else:
        return file
    return None


def _nearest_first(tiers: list[list[MetadataFile]], taken: set[str]) -> list[MetadataFile]:
    chosen: list[MetadataFile] = []
    for tier in tiers:
        chosen += [file for file in tier if file.title not in taken]
        taken = taken | {file.title for file in tier}
    return chosen

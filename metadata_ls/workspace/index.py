"""Keeps the metadata files of all frameworks that are in reach, for features that compare them.

An open document takes the place of its file on disk.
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
"""It is called with the number of files done, the total, and the name of the next."""

_DIALECTS = "mlir"
"""Names the framework whose file holds the dialects, which describe other frameworks too."""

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
        # The table is rebuilt, since the closed file may still be open under a symbolic link.
        self._open.clear()
        for other in self.open_documents:
            self._stand_in(other)

    def refresh(self, progress: Progress | None = None, for_search: bool = True) -> Steps[None]:
        """Catches up with the disk. If nothing has changed, that costs one stat for each path.

        An installed Netron's files are added where the workspace has no other framework's. With
        `for_search` that is done even if no document is open. Its mlir file is also read, for
        `fill`, where a document's framework has a dialect and the workspace has no mlir file.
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
        # With no metadata file in reach, the installed Netron's files stay loaded if they already
        # were, so that closing one file and opening the next does not read them again.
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
        """Reads the files that are new or have changed, and maps each path to its key
        in the index.
        """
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
        """True if the installed netron package stands in for files that the roots lack."""
        return bool(self._installed)

    def _files(self, keys: Iterable[str]) -> list[MetadataFile]:
        found = (self._open.get(key) or self._on_disk.get(key, (None, None))[1] for key in keys)
        return [file for file in dict.fromkeys(found) if file and not file.is_unrelated]

    def _frameworks(self, keys: Iterable[str]) -> list[MetadataFile]:
        """Returns the indexed files with these keys, without overlays, which hold only a few
        entries.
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
        """Adds the installed Netron's mlir file to `others`, if only that has the dialect."""
        others = self.others(file)
        has_dialects = any(other.framework_name == _DIALECTS for other in others)
        if has_dialects or not self._lacks_dialect(file):
            return others
        return others + self._files(self._installed_dialects)

    def everything(self) -> list[MetadataFile]:
        """Lists every framework's file, and then the overlays."""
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

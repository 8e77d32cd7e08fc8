"""Holds all that is read from disk: configuration, baselines, loaders and the other files."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import LoaderFolder
from metadata_ls.netron.loader.fact_table import FactTable, LoaderAddress
from metadata_ls.netron.overlay import EMPTY_OVERLAY, base_name
from metadata_ls.text.steps import Steps
from metadata_ls.workspace import loading
from metadata_ls.workspace.baseline import Baseline, read_baseline
from metadata_ls.workspace.bases import Bases
from metadata_ls.workspace.cache import Cache, Watch
from metadata_ls.workspace.config import DEFAULT_CONFIG, Config, read_config
from metadata_ls.workspace.fact_finder import FactFinder
from metadata_ls.workspace.index import Index
from metadata_ls.workspace.store import Store


class Workspace:
    """Keeps what was read from disk in memory, so that handling a keystroke opens no file.

    Changes on disk are only noticed when `look_again` is called.
    """

    def __init__(
        self,
        rule_names: frozenset[str],
        roots: Iterable[Path] = (),
        use_installed: bool = True,
        defers_facts: bool = False,
    ) -> None:
        """With `defers_facts`, no loader's JavaScript is analysed in this process.

        Asking what a loader does then raises MissingFact, until the server has fetched the answer
        from its child process.
        """
        self._defers_facts = defers_facts
        self.store: Store | None = None
        """The user's disk cache. If it is set before a file is loaded, the analyses of loaders and
        the hashes of entries are kept there.
        """
        self.remembers_entries = True
        """False if the files are temporary copies, whose entries no later run would look up."""
        self.index = Index(self._load_for_index, roots, use_installed)
        self.bases = Bases(self.index, use_installed)
        self._configs = Cache(partial(read_config, rule_names))
        self._nearest_configs: dict[Path | None, Config] = {}
        self._baselines = Cache(read_baseline)
        self._folders = Cache(self._open_folder)
        self.forced_frameworks: dict[Path, str] = {}
        """The files that are to be read as a known framework's, whatever their names."""

    def config(self, path: Path | None) -> Config:
        """Returns the nearest configuration at or above a file."""
        if path not in self._nearest_configs:
            above = (self._configs[folder] for folder in (path.parents if path else ()))
            self._nearest_configs[path] = next(filter(None, above), DEFAULT_CONFIG)
        return self._nearest_configs[path]

    def baseline(self, path: Path) -> Baseline:
        """Returns the baseline that is stored at the path. Raises BaselineError."""
        return self._baselines[path]

    def loaders(self, path: Path | None) -> LoaderFolder:
        """Returns Netron's loaders, such as onnx.js, that lie beside a metadata file.

        For an overlay, which extends one of Netron's files, they are those beside that file.
        """
        return self._folder_of(path).loaders if path else LoaderFolder()

    def fact_finder(self, path: Path) -> FactFinder:
        """Returns the object that analyses the JavaScript of the loaders beside a metadata file."""
        return self._folder_of(path).finder

    def forget_loaders(self, path: Path) -> None:
        """Makes the loaders beside a file forget what they were asked about other files.

        A loader remembers that it could not answer a question, and that is reported as a finding.
        Without this, an overlay's question would cause that finding in its base file too.
        """
        folder = self._folder_of(path)
        folder.loaders = folder.new_loaders()

    def _folder_of(self, path: Path) -> "_OpenFolder":
        reads_like = tuple(self.config(path).frameworks.items())
        folder = self._loader_home(path)
        return self._folders[_FolderKey(folder, reads_like, self.forced_frameworks.get(path))]

    def _loader_home(self, path: Path) -> Path:
        return (self.bases.path_under(path) or path).parent

    def _open_folder(self, key: "_FolderKey", watch: Watch) -> "_OpenFolder":
        finder, defers_facts = FactFinder(key.folder, self.store), self._defers_facts

        def has_file(name: str) -> bool:
            return watch.add(key.folder / name) and os.path.isfile(key.folder / name)

        def new_table(address: LoaderAddress) -> FactTable:
            return FactTable(address, None if defers_facts else partial(finder.answer, address))

        def new_loaders() -> LoaderFolder:
            return LoaderFolder(key.folder, has_file, new_table, dict(key.reads_like), key.forced)

        return _OpenFolder(new_loaders, finder)

    def parse(self, text: str, name: str, path: Path | None) -> MetadataFile:
        """Parses a file whose text is at hand, as when it comes from an editor."""
        return self._laid_on_base(MetadataFile.parse(text, name, path, self.loaders(path)))

    def load(self, path: Path) -> Steps[MetadataFile]:
        """Reads and parses a metadata file. Raises OSError."""
        file = yield from loading.load(path, self.loaders(path), self._entry_store)
        return self._laid_on_base(file)

    @property
    def _entry_store(self) -> Store | None:
        return self.store if self.remembers_entries else None

    def load_or_start(self, path: Path) -> Steps[MetadataFile]:
        """Loads a file, or makes an empty one for a missing `overlay-*` file. Raises OSError."""
        if base_name(path.name) and not os.path.lexists(path):
            return self.parse(EMPTY_OVERLAY, path.name, path)
        return (yield from self.load(path))

    def load_if_related(self, path: Path) -> Steps[MetadataFile | None]:
        """Loads a metadata file, or returns None if it belongs to another tool."""
        file = yield from loading.load_if_related(path, self.loaders(path), self._entry_store)
        return file and self._laid_on_base(file)

    def _load_for_index(self, path: Path) -> Steps[MetadataFile | None]:
        """Loads a file for the index of all frameworks' operators.

        An overlay is not merged with the Netron file that it extends, as that is indexed by itself.
        """
        return loading.load_if_related(path, self.loaders(path))

    def _laid_on_base(self, file: MetadataFile) -> MetadataFile:
        file.lie_on(self.bases.under(file))
        return file

    def look_again(self) -> None:
        """Forgets what has changed on disk, and what no open document needs."""
        opened = self.index.open_documents
        self.bases.look_again()
        homes = {file.path.parent for file in opened if file.path}
        loader_homes = {self._loader_home(file.path) for file in opened if file.path}
        self._folders.keep_only(lambda key: key.folder in loader_homes)
        self._configs.keep_only(lambda folder: any(home.is_relative_to(folder) for home in homes))
        self._nearest_configs.clear()
        for cache in (self._configs, self._baselines, self._folders):
            cache.drop_changed()
        self.update_open_documents()

    def update_open_documents(self) -> None:
        """Gives each open document its current loaders, and the current file that it extends."""
        for file in self.index.open_documents:
            file.use_loaders(self.loaders(file.path))
        for file in self.index.open_documents:
            self._laid_on_base(file)


class _FolderKey(NamedTuple):
    """A folder, and the settings that say as which frameworks its files are read."""

    folder: Path
    reads_like: tuple[tuple[str, str], ...]
    forced: str | None


class _OpenFolder:
    """The loaders in one folder, and the object that analyses their JavaScript."""

    def __init__(self, new_loaders: Callable[[], LoaderFolder], finder: FactFinder) -> None:
        self.new_loaders = new_loaders
        self.loaders = new_loaders()
        self.finder = finder

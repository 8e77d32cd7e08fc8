"""The one owner of the disk: configuration, baselines, loaders and the index."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import LoaderFolder
from metadata_ls.text.steps import Steps
from metadata_ls.workspace import loading
from metadata_ls.workspace.baseline import Baseline, read_baseline
from metadata_ls.workspace.cache import Cache, Watch
from metadata_ls.workspace.config import DEFAULT_CONFIG, Config, read_config
from metadata_ls.workspace.index import Index


class Workspace:
    """Answers from memory, as of the last `look_again`, so a keystroke touches no file."""

    def __init__(
        self, rule_names: frozenset[str], roots: Iterable[Path] = (), use_installed: bool = True
    ) -> None:
        self.index = Index(self.load_if_related, roots, use_installed)
        self._configs = Cache(partial(read_config, rule_names))
        self._nearest_configs: dict[Path | None, Config] = {}
        self._baselines = Cache(read_baseline)
        self._loaders = Cache(_open_loaders)
        self.forced_frameworks: dict[Path, str] = {}
        """The files that are to be read as a known framework's, whatever their names."""

    def config(self, path: Path | None) -> Config:
        """The nearest configuration at or above a file."""
        if path not in self._nearest_configs:
            above = (self._configs[folder] for folder in (path.parents if path else ()))
            self._nearest_configs[path] = next(filter(None, above), DEFAULT_CONFIG)
        return self._nearest_configs[path]

    def baseline(self, path: Path) -> Baseline:
        """Raises BaselineError."""
        return self._baselines[path]

    def loaders(self, path: Path | None) -> LoaderFolder:
        """Those beside a file."""
        if not path:
            return LoaderFolder()
        reads_like = tuple(self.config(path).frameworks.items())
        return self._loaders[
            _Surroundings(path.parent, reads_like, self.forced_frameworks.get(path))
        ]

    def parse(self, text: str, name: str, path: Path | None) -> MetadataFile:
        """A file whose text comes from an editor."""
        return MetadataFile.parse(text, name, path, self.loaders(path))

    def load(self, path: Path) -> Steps[MetadataFile]:
        """Raises OSError."""
        return loading.load(path, self.loaders(path))

    def load_if_related(self, path: Path) -> Steps[MetadataFile | None]:
        """None for another tool's file. Raises OSError."""
        return loading.load_if_related(path, self.loaders(path))

    def look_again(self) -> None:
        """Forget what has changed on disk, and what no open document needs."""
        opened = self.index.open_documents
        homes = {file.path.parent for file in opened if file.path}
        self._loaders.keep_only(lambda surroundings: surroundings.folder in homes)
        self._configs.keep_only(lambda folder: any(home.is_relative_to(folder) for home in homes))
        self._nearest_configs.clear()
        for cache in (self._configs, self._baselines, self._loaders):
            cache.drop_changed()
        for file in opened:
            file.use_loaders(self.loaders(file.path))


class _Surroundings(NamedTuple):
    folder: Path
    reads_like: tuple[tuple[str, str], ...]
    forced: str | None


def _open_loaders(surroundings: _Surroundings, watch: Watch) -> LoaderFolder:
    folder, reads_like, forced = surroundings

    def read(name: str) -> bytes | None:
        return loading.read_loader_file(folder / name) if watch.add(folder / name) else None

    return LoaderFolder(folder, read, dict(reads_like), forced)

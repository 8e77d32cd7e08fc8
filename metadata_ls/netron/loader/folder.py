"""The loaders that lie in one folder, beside its metadata files."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.frameworks.table import FRAMEWORKS, framework_name_in
from metadata_ls.netron.loader.fact_table import FactTable, LoaderAddress, MissingFact
from metadata_ls.netron.loader.facts import Inference
from metadata_ls.netron.loader.inferred_record import inferred_record, known_record
from metadata_ls.netron.loader.loader import Loader
from metadata_ls.netron.loader.reading import questions
from metadata_ls.netron.loader.reading.sources import STYLESHEET, file_names
from metadata_ls.netron.overlay import base_name


class LoaderFolder:
    def __init__(
        self,
        path: Path = Path(),
        has_file: Callable[[str], bool] = lambda _: False,
        new_table: Callable[[LoaderAddress], FactTable] = FactTable.without_files,
        reads_like: Mapping[str, str] | None = None,
        forced: str | None = None,
    ) -> None:
        """Without arguments this is an empty folder, in which today's Netron is assumed.

        `has_file` takes a path relative to the folder. `reads_like` maps a framework's name to the
        known framework whose rules apply to it, and `forced` names one for all frameworks.
        """
        self._path = path
        self._has_file = cache(has_file)
        self._new_table = new_table
        self._reads_like = reads_like or {}
        self._forced = forced
        self._loaders: dict[str, Loader] = {}
        self.may_be_old = not self._has_file(STYLESHEET)
        """False beside a grapher.css, since loaders had dropped the ``schema`` wrapper and the
        retired keys by the time that the style sheet got this name."""

    def framework_name(self, file_name: str, title: str = "") -> str:
        """Returns a metadata file's framework, from its name or title line, or an empty string."""
        name = framework_name_in(base_name(file_name) or file_name, title, self._reads_like)
        is_overruled = not name or name in FRAMEWORKS
        return self._forced if self._forced and is_overruled else name

    def loader(self, name: str) -> Loader:
        """Returns a framework's loader, and never raises `MissingFact`. Until an unknown
        framework's scripts have been parsed, the result is a generic loader marked provisional.
        """
        loader = self._loaders.get(name)
        if not loader:
            loader = self._loaders[name] = self._new_loader(self._table(name))
        elif loader.is_provisional and not (newer := self._new_loader(loader.facts)).is_provisional:
            loader = self._loaders[name] = newer
        return loader

    def has_generator(self, framework: Framework) -> bool:
        """True if the script that writes the framework's metadata file is in this tree."""
        return any(map(self._has_file, _generator_paths(framework)))

    def paths_that_matter(self, name: str) -> list[str]:
        """Lists the relative paths of all files that can affect the findings for a framework."""
        paths = file_names(name)
        if name in FRAMEWORKS:
            paths += _generator_paths(FRAMEWORKS[name])
        return paths

    def _table(self, name: str) -> FactTable:
        record_name = self._forced or self._reads_like.get(name, name)
        address = LoaderAddress(self._path, name, record_name if record_name in FRAMEWORKS else "")
        # Check now which files exist, so that the answers are cached and no rule waits for the
        # disk.
        present = list(filter(self._has_file, self.paths_that_matter(name)))
        return self._new_table(address) if present else FactTable.without_files(address)

    def _new_loader(self, facts: FactTable) -> Loader:
        _, name, record_name = facts.address
        if record_name:
            return Loader(facts, known_record(name, record_name), self.may_be_old)
        try:
            inference = facts.look_up(questions.inference)
        except MissingFact:
            generic = inferred_record(name, Inference())
            return Loader(facts, generic, self.may_be_old, is_provisional=True)
        return Loader(facts, inferred_record(name, inference), self.may_be_old)


def _generator_paths(framework: Framework) -> list[str]:
    return [f"../tools/{framework.writing.generator.script}"] if framework.writing.generator else []

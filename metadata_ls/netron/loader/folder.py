"""Finds the loader, such as onnx.js, that belongs to each metadata file of one folder."""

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
        """Without arguments, the folder has no JavaScript, and Netron 9.3.8's behaviour is assumed.

        `has_file` takes a path relative to the folder. `reads_like` maps the name of a user's own
        framework to the built-in framework that it behaves like, as "acme" to "tflite". `forced`
        names a built-in framework as which every file in the folder is treated.
        """
        self._path = path
        self._has_file = cache(has_file)
        self._new_table = new_table
        self._reads_like = reads_like or {}
        self._forced = forced
        self._loaders: dict[str, Loader] = {}
        self.may_be_old = not self._has_file(STYLESHEET)
        """True if the folder may hold an old Netron, which expects entries in the layout
        `{"name": ..., "schema": {...}}`. No release that has a grapher.css expects that layout.
        """

    def framework_name(self, file_name: str, title: str = "") -> str:
        """Returns the framework that a metadata file is for, as "onnx" for `onnx-metadata.json`.

        `title` is any text above the file's JSON, which is searched if the name has no framework.
        """
        name = framework_name_in(base_name(file_name) or file_name, title, self._reads_like)
        is_overruled = not name or name in FRAMEWORKS
        return self._forced if self._forced and is_overruled else name

    def loader(self, name: str) -> Loader:
        """Returns the object that answers questions about a framework's JavaScript, without waiting
        for it to be parsed. For a framework that Netron does not ship, the result is a generic
        placeholder, with `is_provisional` set, until the parsing is done.
        """
        loader = self._loaders.get(name)
        if not loader:
            loader = self._loaders[name] = self._new_loader(self._table(name))
        elif loader.is_provisional and not (newer := self._new_loader(loader.facts)).is_provisional:
            loader = self._loaders[name] = newer
        return loader

    def has_generator(self, framework: Framework) -> bool:
        """True if `../tools/` has the script that generates this framework's metadata file."""
        return any(map(self._has_file, _generator_paths(framework)))

    def paths_that_matter(self, name: str) -> list[str]:
        """Lists the files, relative to this folder, that can change which errors and warnings a
        framework's metadata file gets, such as onnx.js and grapher.css.
        """
        paths = file_names(name)
        if name in FRAMEWORKS:
            paths += _generator_paths(FRAMEWORKS[name])
        return paths

    def _table(self, name: str) -> FactTable:
        record_name = self._forced or self._reads_like.get(name, name)
        address = LoaderAddress(self._path, name, record_name if record_name in FRAMEWORKS else "")
        # Test every file here, without stopping at the first that exists. `_has_file` caches its
        # results, so checking the metadata later does not have to wait for the disk.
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

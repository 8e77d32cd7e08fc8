"""The files beside a metadata file: read on demand."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from .facts import Category, DeclaredOperator, DeclaredType
from .frameworks import FRAMEWORKS, SCRIPT
from .operators import schema_operators
from .schema import Schema, read_schema
from .scripts import ncnn_types, tengine_operators, words
from .source import Source
from .stylesheet import read_categories

_STYLESHEET = "grapher.css"
# Frameworks whose facts stand in their loader in a shape of its own.
_TYPE_READERS = {"ncnn": ncnn_types}
_OPERATOR_READERS = {"tengine": tengine_operators}


class Loader:
    """Facts for one framework in one folder. None means that the files do not tell."""

    def __init__(self, folder: "LoaderFolder", framework: str) -> None:
        self._folder = folder
        self._name = framework
        self._framework = FRAMEWORKS.get(framework)

    @cached_property
    def types(self) -> Mapping[str, DeclaredType] | None:
        """By the spelling that the loader resolves from an attribute's "type"."""
        if self._name in _TYPE_READERS:
            return _TYPE_READERS[self._name](self._script) if self._script else None
        if self._framework and self._framework.resolves_types and self._schema:
            return self._schema.types or None
        return None

    @cached_property
    def operators(self) -> Mapping[str, tuple[DeclaredOperator, ...]] | None:
        """By the name that the loader looks up; one for each version."""
        found = None
        if self._name in _OPERATOR_READERS:
            found = _OPERATOR_READERS[self._name](self._script) if self._script else None
        elif self._framework and self._framework.operators and self._schema:
            found = schema_operators(self._schema, self._script)
        by_name: dict[str, dict[object, DeclaredOperator]] = {}
        for operator in found or ():
            by_name.setdefault(operator.name, {})[operator.version] = operator
        return {name: tuple(versions.values()) for name, versions in by_name.items()} or None

    @property
    def operators_complete(self) -> bool:
        """Whether an entry that `operators` lacks is one that the loader never draws."""
        complete = self._framework is None or self._framework.operators_complete
        return complete and self.operators is not None

    @cached_property
    def categories(self) -> Mapping[str, Category] | None:
        """By lower-case name."""
        return self._folder.categories

    def mentions(self, word: str) -> bool:
        """Whether the loader has the word as a whole identifier or string literal."""
        return word in self._words

    @cached_property
    def _words(self) -> frozenset[str]:
        return words(self._script) if self._script else frozenset()

    @cached_property
    def _script(self) -> Source | None:
        return self._read(SCRIPT)

    @cached_property
    def _schema(self) -> Schema | None:
        if self._framework is None:
            return None
        suffix = self._framework.file_suffix
        source = self._script if suffix == SCRIPT else self._read(suffix)
        return read_schema(self._framework, source, self._script) if source else None

    def _read(self, suffix: str) -> Source | None:
        return self._folder.source(self._name + suffix)


class LoaderFolder:
    """The loaders beside a file. `read` gives the bytes of one of the folder's files."""

    def __init__(
        self, path: Path = Path(), read: Callable[[str], bytes | None] = lambda _: None
    ) -> None:
        self._path = path
        self._read = read
        self._loaders: dict[str, Loader] = {}

    def loader(self, framework: str) -> Loader:
        if framework not in self._loaders:
            self._loaders[framework] = Loader(self, framework)
        return self._loaders[framework]

    def source(self, name: str) -> Source | None:
        data = self._read(name)
        return None if data is None else Source(self._path / name, data)

    @cached_property
    def categories(self) -> Mapping[str, Category] | None:
        """All frameworks of a folder share one style sheet."""
        source = self.source(_STYLESHEET)
        return read_categories(source) if source else None

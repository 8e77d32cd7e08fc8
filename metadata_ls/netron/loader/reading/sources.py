"""Holds the JavaScript and CSS files of a loader, and parses each when it is first needed."""

from collections.abc import Callable
from functools import cached_property

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.frameworks.schema_shape import FLATBUFFERS, LOADER, PROTOBUF
from metadata_ls.netron.loader.facts import DeclaredOperator, Inference, StyledCategory
from metadata_ls.netron.loader.inferred_record import inferred_record, known_record
from metadata_ls.netron.loader.reading.declarations import Declarations
from metadata_ls.netron.loader.reading.inference import infer
from metadata_ls.netron.loader.reading.mlir import MlirScript
from metadata_ls.netron.loader.reading.script import Script, kind
from metadata_ls.netron.loader.reading.stylesheet import read_categories
from metadata_ls.netron.loader.reading.tables import registered_operators
from metadata_ls.netron.loader.reading.usage import Usage

STYLESHEET = "grapher.css"
OLD_STYLESHEET = "view-grapher.css"
"""The style sheet's name before Netron 6."""
PYTHON_RUNTIME = "python.js"
"""This script holds the parser of PyTorch's signatures."""
_VIEWER = ("view.js", "view-sidebar.js")


def file_names(framework_name: str) -> list[str]:
    """Lists the names of all files that may be read to analyse a framework's loader."""
    suffixes = (LOADER, FLATBUFFERS, PROTOBUF) if framework_name else ()
    own = [framework_name + suffix for suffix in suffixes]
    return [*own, *_VIEWER, STYLESHEET, OLD_STYLESHEET, PYTHON_RUNTIME]


class FolderSources:
    """Reads and parses the JavaScript and CSS files of one folder. All frameworks in the folder
    share this object, so that common files such as view.js are parsed only once.
    """

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        """`read` gives a file's bytes, or None if there is no such file. It may raise OSError."""
        self._read = read
        self._contents: dict[str, bytes | None] = {}
        self._scripts: dict[str, Script] = {}
        self.read_errors: dict[str, str] = {}
        """Maps each file that exists but could not be read to the reason."""

    def content(self, file_name: str) -> bytes | None:
        if file_name not in self._contents:
            try:
                self._contents[file_name] = self._read(file_name)
            except OSError as error:
                self._contents[file_name] = None
                self.read_errors[file_name] = str(error.strerror)
        return self._contents[file_name]

    def script(self, file_name: str) -> Script | None:
        if file_name not in self._scripts and (data := self.content(file_name)) is not None:
            self._scripts[file_name] = Script(file_name, data)
        return self._scripts.get(file_name)

    @cached_property
    def viewer(self) -> list[Usage]:
        """Analyses which metadata keys Netron's view.js and view-sidebar.js read."""
        scripts = filter(None, map(self.script, _VIEWER))
        return [Usage(script, is_viewer=True) for script in scripts if b"etadata" in script.data]

    @cached_property
    def categories(self) -> dict[str, StyledCategory] | None:
        for file_name in (STYLESHEET, OLD_STYLESHEET):
            if (data := self.content(file_name)) is not None:
                return read_categories(file_name, data)
        return None


class Sources:
    """Holds one framework's scripts, and caches the analyses that several queries share."""

    def __init__(self, folder: FolderSources, name: str, record_name: str) -> None:
        self.folder = folder
        self.name = name
        self._record_name = record_name

    @classmethod
    def without_files(cls, name: str, record_name: str) -> "Sources":
        return cls(FolderSources(lambda _: None), name, record_name)

    def script(self, suffix: str = LOADER) -> Script | None:
        """Finds one of the framework's own scripts, even if it has a syntax error."""
        return self.folder.script(self.name + suffix) if self.name else None

    def valid_script(self, suffix: str = LOADER) -> Script | None:
        script = self.script(suffix)
        return script if script and script.is_valid else None

    @cached_property
    def inference(self) -> Inference:
        return infer(self.script)

    @cached_property
    def framework(self) -> Framework:
        if self._record_name:
            return known_record(self.name, self._record_name)
        return inferred_record(self.name, self.inference)

    @cached_property
    def usage(self) -> Usage | None:
        script = self.valid_script()
        return Usage(script) if script else None

    @cached_property
    def mlir(self) -> MlirScript:
        return MlirScript(self.valid_script())

    @cached_property
    def registered_operators(self) -> list[DeclaredOperator] | None:
        script = self.valid_script()
        return registered_operators(script) if script else None

    @cached_property
    def schema(self) -> Declarations | None:
        """The classes and enums of a script such as tflite-schema.js, or None if it is unusable."""
        shape = self.framework.script.schema
        if not shape or not (script := self.valid_script(shape.file_suffix)):
            return None
        schema = Declarations(shape, script)
        # If a script such as tflite-schema.js lacks the format's top-level table, such as `Model`,
        # it is truncated and its lists are incomplete. We conclude this only if the folder has a
        # real loader (one with a `ModelFactory`), which could not work without that table.
        has_root = kind(schema.value(schema.root + shape.root_table)) != ""
        loader = self.script()
        if shape.root_table and not has_root and loader and loader.mentions("ModelFactory"):
            return None
        return schema if schema.types else None

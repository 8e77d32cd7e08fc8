"""Holds one parsed metadata file, and keeps what we know about it up to date as it is edited."""

import copy
from collections.abc import Callable
from pathlib import Path
from typing import Self

from metadata_ls.embedded.source_map import SourceMap
from metadata_ls.netron.languages.table import language_of
from metadata_ls.netron.loader import Loader, LoaderFolder
from metadata_ls.netron.operator import Operator
from metadata_ls.netron.operator_index import OperatorIndex
from metadata_ls.netron.overlay import base_name
from metadata_ls.netron.recognition import describes_something_else, has_object_root
from metadata_ls.syntax.document import Change, Document
from metadata_ls.syntax.segment import Role, Segment
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.buffer import TextBuffer
from metadata_ls.text.edits import Edit
from metadata_ls.text.files import WrongEncoding
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import Steps, finish


class MetadataFile(OperatorIndex):
    """A parsed metadata file, whose entries can be looked up as operators while it is edited."""

    def __init__(
        self, document: Document, name: str, path: Path | None, loaders: LoaderFolder
    ) -> None:
        """Creates a file whose entries are not indexed yet. Use `parse` to get a complete one."""
        self.document = document
        self.name = name
        self.path = path
        self.loaders = loaders
        self.base = None
        self.base_revision = 0
        self.wrong_encoding: WrongEncoding | None = None
        self.saved_with_bom = False
        """True if the file on disk starts with a byte order mark. Editors strip that mark from the
        text that they send, so the text alone cannot tell.
        """
        self._looks_unrelated = True
        self._looked_at_revision: int | None = None
        self.revision = 0
        self.observers: list[Callable[[Change], None]] = []
        self._start_over()

    @classmethod
    def parse(
        cls, text: str, name: str, path: Path | None = None, loaders: LoaderFolder | None = None
    ) -> "MetadataFile":
        return finish(cls.parse_in_steps(text, name, path, loaders or LoaderFolder()))

    @classmethod
    def parse_in_steps(
        cls, text: str, name: str, path: Path | None, loaders: LoaderFolder
    ) -> Steps["MetadataFile"]:
        document = yield from Document.parse_in_steps(TextBuffer(text))
        return (yield from cls.holding(document, name, path, loaders))

    @classmethod
    def holding(
        cls, document: Document, name: str, path: Path | None, loaders: LoaderFolder
    ) -> Steps["MetadataFile"]:
        """Makes a file of a document that has been parsed already, and indexes its operators."""
        file = cls(document, name, path, loaders)
        for entry in file.document.entries:
            file._add(entry)
            yield
        return file

    def copy_with(self, document: Document) -> Steps["MetadataFile"]:
        """Returns a file with the same name and framework as this one, but with `document` as its
        content. Edits can be tried out on it without touching this file.
        """
        file = copy.copy(self)
        file.document, file.observers = document, []
        file._start_over()
        for entry in document.entries:
            file._add(entry)
            yield
        return file

    def _start_over(self) -> None:
        self.framework_name = self._framework_name()
        self.framework = self.loader.framework
        self.language = language_of(self.framework)
        self._empty_tables()

    def _framework_name(self) -> str:
        head = self.document.head
        title = self.document.text(head)[:4096] if head.start else ""
        return self.loaders.framework_name(self.name, title)

    def use_loaders(self, loaders: LoaderFolder) -> None:
        """Sets the folder of Netron's JavaScript sources, such as onnx.js, that this file is read
        by.

        Those sources may change how entries are looked up, and the entries are then indexed again.
        So do not call this after `Document.forget_values`.
        """
        self.loaders = loaders
        if self.loaders.loader(self._framework_name()).framework is not self.framework:
            self.revision += 1
            self._read_entries_again()

    def lie_on(self, base: Self | None) -> None:
        """Sets the metadata file that this one extends, as `overlay-onnx-metadata.json` extends
        `onnx-metadata.json`. Call this again whenever the extended file has been edited.
        """
        revision = base.revision if base else 0
        if (base, revision) == (self.base, self.base_revision):
            return
        self.base, self.base_revision = base, revision
        self.revision += 1
        self._read_entries_again()
        entries = self.document.entries
        for observer in self.observers:
            observer(Change(entries, entries))

    def _read_entries_again(self) -> None:
        self._start_over()
        for entry in self.document.entries:
            self._add(entry)

    @property
    def title(self) -> str:
        """Returns the name to show for the file: its framework's, or else the file name."""
        return self.framework_name or self.name

    @property
    def is_overlay(self) -> bool:
        return base_name(self.name) is not None

    @property
    def is_json5(self) -> bool:
        return self.name.lower().endswith(".json5")

    @property
    def is_unrelated(self) -> bool:
        """True if the file belongs to another tool, as ``dataset-metadata.json`` does."""
        has_object = has_object_root(self.document)
        if self.framework.is_known and not has_object:
            self._looks_unrelated, self._looked_at_revision = False, None
        elif self._looked_at_revision != self.revision:
            # While a file is half typed, its content may not show whether it is Netron's or another
            # tool's. The previous answer is then kept, so that diagnostics do not flicker.
            in_doubt = self._looks_unrelated and not self.framework.is_known
            self._looks_unrelated = describes_something_else(self.document, in_doubt)
            self._looked_at_revision = self.revision
        return self._looks_unrelated and (has_object or not self.loader.opens_models)

    @property
    def loader(self) -> Loader:
        return self.loaders.loader(self.framework_name)

    def name_span(self, operator: Operator) -> Span:
        return self.home_of(operator.entry).document.locate(operator.entry, ("name",))

    def source_map(self, entry: Segment, path: JsonPath, origin: int = 0) -> SourceMap:
        """Returns a converter from offsets in the decoded string at `path` to offsets in the
        entry's JSON text, to which `origin` is added.

        If the entry inherits the string from the file that this one extends, the offsets refer to
        that file's entry.
        """
        file, entry, path = self.where_written(entry, path)
        node = file.document.tree(entry).find(path)
        if node is None:
            raise KeyError(path)
        return SourceMap(file.document.text(entry), node, origin)

    def line(self, offset: int) -> int:
        """Returns the number of the line at this offset, counted from 1 as people do."""
        return self.document.buffer.position(offset).line + 1

    def apply(self, edit: Edit) -> None:
        """Edits the text, indexes the changed entries again, and tells the observers about them.

        Do not call this after `Document.forget_values`, since it needs the old entries' values.
        """
        self.revision += 1
        changes = self.document.apply(edit)
        head_changed = any(change.added[0].role is Role.HEAD for change in changes)
        if head_changed and self._framework_name() != self.framework_name:
            self._read_entries_again()
        else:
            for change in changes:
                for segment in change.removed:
                    self._remove(segment)
                for segment in change.added:
                    self._add(segment)
        for observer in self.observers:
            for change in changes:
                observer(change)

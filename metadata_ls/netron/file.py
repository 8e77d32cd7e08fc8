"""A metadata file: its document, its framework, and tables that follow every edit."""

import copy
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import Path
from typing import Generic, TypeVar

from metadata_ls.netron.equivalence.families import family_of
from metadata_ls.netron.equivalence.matching import concepts
from metadata_ls.netron.languages.gguf import graph_words
from metadata_ls.netron.loader import Loader, LoaderFolder
from metadata_ls.netron.operator import MEMBER_LISTS, Body, Operator
from metadata_ls.netron.recognition import describes_something_else, has_object_root
from metadata_ls.syntax.document import Change, Document
from metadata_ls.syntax.segment import Role, Segment
from metadata_ls.text.edits import Edit
from metadata_ls.text.files import WrongEncoding
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import Steps, finish

_K = TypeVar("_K", bound=Hashable)


class Groups(Generic[_K]):
    """Operators by the keys that a function gives them."""

    def __init__(
        self, keys: Callable[[Operator], Iterable[_K | None]], waiting: Iterable[Operator]
    ) -> None:
        self._keys = keys
        self.waiting = dict.fromkeys(reversed(list(waiting)))
        """Not yet added, so that a keystroke pays only for the tables that are asked for."""
        self._groups: dict[_K, dict[Operator, None]] = {}
        self._shared: set[_K] = set()

    def __contains__(self, key: _K) -> bool:
        return key in self._groups

    def __iter__(self) -> Iterator[_K]:
        return iter(self._groups)

    def __getitem__(self, key: _K) -> list[Operator]:
        """In file order."""
        group = self._groups.get(key, ())
        return sorted(group, key=lambda one: one.entry.index) if len(group) > 1 else list(group)

    def count(self, key: _K) -> int:
        return len(self._groups.get(key, ()))

    def clashes(self) -> Iterator[list[Operator]]:
        return (self[key] for key in self._shared)

    def add(self, operator: Operator) -> None:
        for key in self._keys(operator):
            if key is None:
                continue
            if key in self._groups:
                self._groups[key][operator] = None
                self._shared.add(key)
            else:
                self._groups[key] = {operator: None}

    def remove(self, operator: Operator) -> None:
        if operator in self.waiting:
            del self.waiting[operator]
            return
        for key in self._keys(operator):
            if key is not None and (group := self._groups.get(key)):
                group.pop(operator, None)
                if len(group) < 2:
                    self._shared.discard(key)
                if not group:
                    del self._groups[key]


class MetadataFile:
    def __init__(
        self, document: Document, name: str, path: Path | None, loaders: LoaderFolder
    ) -> None:
        """Use `parse` or `parse_in_steps`, which also fill the tables."""
        self.document = document
        self.name = name
        self.path = path
        self.loaders = loaders
        self.wrong_encoding: WrongEncoding | None = None
        self.saved_with_bom = False
        """Editors keep the mark out of the text that they send."""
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
        file = cls((yield from Document.parse_in_steps(text)), name, path, loaders)
        for entry in file.document.entries:
            file._add(entry)
            yield
        return file

    def copy_with(self, document: Document) -> Steps["MetadataFile"]:
        """The same file with a document of its own, to try edits on."""
        file = copy.copy(self)
        file.document, file.observers = document, []
        file._start_over()
        for entry in document.entries:
            file._add(entry)
            yield
        return file

    def _start_over(self) -> None:
        self.framework_name = framework_name = self._framework_name()
        self.framework = framework = self.loader.framework
        self._operators: dict[Segment, Operator] = {}
        self.wrapped: set[Operator] = set()
        self.flat_count = 0
        self._type_counts: Counter[tuple[str, str]] | None = None
        self._groups: dict[str, Groups[Hashable]] = {}
        self._group_keys: dict[str, Callable[[Operator], Iterable[Hashable | None]]] = {
            "key": lambda operator: (operator.key(framework),),
            "identifier": lambda operator: (operator.identifier,),
            "name": lambda operator: (operator.lookup_name(framework) or None,),
            "graph word": lambda operator: graph_words(Body(framework, operator.entry.value)),
            "family without category": lambda operator: (
                None if operator.category else family_of(framework, operator),
            ),
            "family with category": lambda operator: (
                family_of(framework, operator) if operator.category else None,
            ),
            "concept": lambda operator: concepts(framework_name, operator.name),
        }

    def _framework_name(self) -> str:
        head = self.document.head
        title = self.document.text(head)[:4096] if head.start else ""
        return self.loaders.framework_name(self.name, title)

    def use_loaders(self, loaders: LoaderFolder) -> None:
        """For a file whose values are in memory. The loaders may give it another framework."""
        self.loaders = loaders
        if self.loaders.loader(self._framework_name()).framework is not self.framework:
            self.revision += 1
            self._start_over()
            for entry in self.document.entries:
                self._add(entry)

    @property
    def title(self) -> str:
        """The framework, or failing that the file's name."""
        return self.framework_name or self.name

    @property
    def is_json5(self) -> bool:
        return self.name.lower().endswith(".json5")

    @property
    def is_unrelated(self) -> bool:
        """Whether it is another tool's file, such as ``dataset-metadata.json``."""
        has_object = has_object_root(self.document)
        if self.framework.is_known and not has_object:
            self._looks_unrelated, self._looked_at_revision = False, None
        elif self._looked_at_revision != self.revision:
            # In doubt, a file that is being typed stays what it was.
            in_doubt = self._looks_unrelated and not self.framework.is_known
            self._looks_unrelated = describes_something_else(self.document, in_doubt)
            self._looked_at_revision = self.revision
        return self._looks_unrelated and (has_object or not self.loader.opens_models)

    @property
    def loader(self) -> Loader:
        return self.loaders.loader(self.framework_name)

    @property
    def operators(self) -> list[Operator]:
        return [self._operators[entry] for entry in self.document.entries]

    def operator(self, segment: Segment) -> Operator | None:
        return self._operators.get(segment)

    def body(self, operator: Operator) -> Body:
        return Body(self.framework, self.document.value(operator.entry))

    def name_span(self, operator: Operator) -> Span:
        return self.document.locate(operator.entry, ("name",))

    def line(self, offset: int) -> int:
        """From 1, as people count."""
        return self.document.buffer.position(offset).line + 1

    def by(self, table: str) -> Groups[Hashable]:
        """Operators by ``key``, ``identifier``, ``name``, ``concept`` or ``graph word``."""
        groups = self._groups.get(table)
        return groups if groups and not groups.waiting else finish(self.build(table))

    def build(self, table: str) -> Steps[Groups[Hashable]]:
        """`by`, in steps between which the file may change."""
        if table not in self._groups:
            self._groups[table] = Groups(self._group_keys[table], self._operators.values())
        groups = self._groups[table]
        while groups.waiting:
            groups.add(groups.waiting.popitem()[0])
            yield
        return groups

    def used_types(self, list_names: tuple[str, ...]) -> Counter[str]:
        if self._type_counts is None:
            self._type_counts = Counter()
            for operator in self._operators.values():
                self._type_counts.update(self._types_in(operator))
        used: Counter[str] = Counter()
        for (list_name, name), count in self._type_counts.items():
            if count > 0 and list_name in list_names:
                used[name] += count
        return used

    def _types_in(self, operator: Operator) -> list[tuple[str, str]]:
        fields = self.body(operator).fields
        return [
            (list_name, name)
            for list_name in MEMBER_LISTS
            if isinstance(members := fields.get(list_name), list)
            for member in members
            if isinstance(member, dict) and isinstance(name := member.get("type"), str) and name
        ]

    def apply(self, edit: Edit) -> None:
        """Edit a file whose values are in memory."""
        self.revision += 1
        changes = self.document.apply(edit)
        head_changed = any(change.added[0].role is Role.HEAD for change in changes)
        if head_changed and self._framework_name() != self.framework_name:
            self._start_over()
            for entry in self.document.entries:
                self._add(entry)
        else:
            for change in changes:
                for segment in change.removed:
                    self._remove(segment)
                for segment in change.added:
                    self._add(segment)
        for observer in self.observers:
            for change in changes:
                observer(change)

    def _add(self, segment: Segment) -> None:
        if segment.role is not Role.ENTRY:
            return
        operator = self._operators[segment] = Operator(segment, Body(self.framework, segment.value))
        self.flat_count += operator.flat
        if operator.wrapped:
            self.wrapped.add(operator)
        for groups in self._groups.values():
            groups.waiting[operator] = None
        if self._type_counts is not None:
            self._type_counts.update(self._types_in(operator))

    def _remove(self, segment: Segment) -> None:
        if not (operator := self._operators.pop(segment, None)):
            return
        self.flat_count -= operator.flat
        self.wrapped.discard(operator)
        for groups in self._groups.values():
            groups.remove(operator)
        if self._type_counts is not None and segment.value is not None:
            for used in self._types_in(operator):
                self._type_counts[used] -= 1
                if self._type_counts[used] <= 0:
                    del self._type_counts[used]

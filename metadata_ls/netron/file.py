"""Holds one metadata file: its text, its framework, and lookup tables that follow every edit."""

import copy
from collections import Counter
from collections.abc import Callable, Hashable
from pathlib import Path

from metadata_ls.embedded.source_map import SourceMap
from metadata_ls.netron.groups import Groups, table_keys
from metadata_ls.netron.languages.table import language_of
from metadata_ls.netron.loader import Loader, LoaderFolder
from metadata_ls.netron.operator import Body, Operator, entry_key, winner
from metadata_ls.netron.overlay import base_name, keys_set
from metadata_ls.netron.recognition import describes_something_else, has_object_root
from metadata_ls.netron.type_counts import TypeCounts
from metadata_ls.syntax.document import Change, Document
from metadata_ls.syntax.segment import Role, Segment
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.edits import Edit
from metadata_ls.text.files import WrongEncoding
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import Steps, finish


class MetadataFile:
    """A parsed metadata file, whose entries can be looked up as operators while it is edited.

    For an overlay (a file that extends one of Netron's, its base), lookups give the merged result:
    the tables hold the base's operators too, and an overriding entry has the keys that it inherits.
    So rules and features need not know about overlays, as long as they edit only what the file
    `owns`.
    """

    def __init__(
        self, document: Document, name: str, path: Path | None, loaders: LoaderFolder
    ) -> None:
        """Leaves the lookup tables empty. Call `parse` or `parse_in_steps`, which fill them."""
        self.document = document
        self.name = name
        self.path = path
        self.loaders = loaders
        self.base: MetadataFile | None = None
        """The metadata file that this overlay extends. None if this is no overlay or has no
        base.
        """
        self.base_revision = 0
        self.wrong_encoding: WrongEncoding | None = None
        self.saved_with_bom = False
        """True if the file on disk has a byte order mark, which editors do not send us."""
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
        """Returns a copy of this object that holds `document`, so that edits can be tried out."""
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
        self.language = language_of(framework)
        self._operators: dict[Segment, Operator] = {}
        self._overridden: dict[Operator, Operator] = {}
        self._overridden_keys: Counter[Hashable] = Counter()
        self.wrapped: set[Operator] = set()
        self.flat_count = 0
        self._type_counts: TypeCounts | None = None
        self._uncounted: dict[Operator, None] = {}
        self._groups: dict[str, Groups[Hashable]] = {}
        self._group_keys = table_keys(framework, framework_name)

    def _framework_name(self) -> str:
        head = self.document.head
        title = self.document.text(head)[:4096] if head.start else ""
        return self.loaders.framework_name(self.name, title)

    def use_loaders(self, loaders: LoaderFolder) -> None:
        """Switches to another folder of Netron loaders, which may change the file's framework. The
        entries' parsed values must still be in memory.
        """
        self.loaders = loaders
        if self.loaders.loader(self._framework_name()).framework is not self.framework:
            self.revision += 1
            self._read_entries_again()

    def lie_on(self, base: "MetadataFile | None") -> None:
        """Sets the file that this overlay extends. Call this again whenever that file is edited."""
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
            # If a half-typed file could be either Netron's or another tool's, keep the last answer.
            in_doubt = self._looks_unrelated and not self.framework.is_known
            self._looks_unrelated = describes_something_else(self.document, in_doubt)
            self._looked_at_revision = self.revision
        return self._looks_unrelated and (has_object or not self.loader.opens_models)

    @property
    def loader(self) -> Loader:
        return self.loaders.loader(self.framework_name)

    @property
    def operators(self) -> list[Operator]:
        """Lists the operators that stand in this file's own text."""
        return [self._operators[entry] for entry in self.document.entries]

    @property
    def all_operators(self) -> list[Operator]:
        """Lists the operators that Netron will have: for an overlay, the base's as well."""
        if not self.base:
            return self.operators
        table = self.base.by("key")
        hidden = {operator for key in self._overridden_keys for operator in table[key]}
        kept = [operator for operator in self.base.operators if operator not in hidden]
        return kept + self.operators

    def owns(self, entry: Segment) -> bool:
        """False for an entry in an overlay's base file, whose offsets do not apply to this text."""
        return not self.base or self.base.operator(entry) is None

    def home_of(self, entry: Segment) -> "MetadataFile":
        """Returns the file that contains an entry: this one, or the base file of this overlay."""
        return self.base if self.base and not self.owns(entry) else self

    def overridden(self, operator: Operator) -> Operator | None:
        """Returns the entry of the base that this entry of an overlay overrides."""
        return self._overridden.get(operator)

    def used_entry(self, key: Hashable | None) -> Operator | None:
        """Returns the entry that Netron uses for a key, as `Operator.key` gives it."""
        twins = self.by("key")[key]
        return winner(self.framework, twins) if twins else None

    def operator(self, segment: Segment) -> Operator | None:
        return self._operators.get(segment)

    def body(self, operator: Operator) -> Body:
        """Returns the entry's content as Netron will see it, with any keys that it inherits."""
        body = self.written_body(operator)
        if self.base and (overridden := self._overridden.get(operator)):
            body.inherit(self.base.body(overridden), keys_set(self.framework, body.fields))
        return body

    def written_body(self, operator: Operator) -> Body:
        return Body(self.framework, self.home_of(operator.entry).document.value(operator.entry))

    def where_written(
        self, entry: Segment, path: JsonPath
    ) -> tuple["MetadataFile", Segment, JsonPath]:
        """Returns the file, entry and path at which an entry's value is written. For a key that an
        overlay inherits, that is in the base file.
        """
        operator = self._operators.get(entry)
        overridden = self._overridden.get(operator) if operator else None
        if not (self.base and operator and overridden and self.body(operator).inherits(path)):
            return self.home_of(entry), entry, path
        key = entry_key(path)
        inside = path[path.index(key) + 1 :]
        return self.base, overridden.entry, (*self.base.body(overridden).path(str(key)), *inside)

    def name_span(self, operator: Operator) -> Span:
        return self.home_of(operator.entry).document.locate(operator.entry, ("name",))

    def source_map(self, entry: Segment, path: JsonPath, origin: int = 0) -> SourceMap:
        """Maps offsets in the string at this path to offsets in the entry's text, plus `origin`.

        For a string that an overlay inherits, the offsets are in the base file's entry.
        """
        file, entry, path = self.where_written(entry, path)
        node = file.document.tree(entry).find(path)
        if node is None:
            raise KeyError(path)
        return SourceMap(file.document.text(entry), node, origin)

    def line(self, offset: int) -> int:
        """Returns the number of the line at this offset, counted from 1 as people do."""
        return self.document.buffer.position(offset).line + 1

    def by(self, table: str) -> Groups[Hashable]:
        """Returns the operators grouped by one of the tables that `table_keys` names."""
        groups = self._groups.get(table)
        return groups if groups and not groups.waiting else finish(self.build(table))

    def build(self, table: str) -> Steps[Groups[Hashable]]:
        """Brings a lookup table up to date, yielding after each operator so that edits can run."""
        if table not in self._groups:
            self._groups[table] = self._new_table(table)
        groups = self._groups[table]
        while groups.waiting:
            groups.add(groups.waiting.popitem()[0])
            yield
        return groups

    def _new_table(self, table: str) -> Groups[Hashable]:
        if not self.base:
            return Groups(self._group_keys[table], self._operators.values())
        return Groups(self._group_keys[table], self.all_operators, self._combined_position)

    def _combined_position(self, operator: Operator) -> tuple[bool, int, int]:
        """Returns the sort key for an overlay merged with its base: an overriding entry takes the
        place of the one that it overrides, and new entries come last.
        """
        placed = self._overridden.get(operator, operator).entry
        return self.owns(placed), placed.index, operator.entry.index

    def clashes(self, table: str) -> list[list[Operator]]:
        """Lists the groups of operators that share a lookup key, such as a name. For an overlay,
        groups that lie wholly in its base file are left out.
        """
        groups = self.by(table).clashes()
        return [twins for twins in groups if any(self.owns(twin.entry) for twin in twins)]

    def used_types(self, list_names: tuple[str, ...]) -> Counter[str]:
        """Counts how often each `type` occurs in these lists, such as `inputs`, in all entries."""
        used = finish(self.count_types()).in_lists(list_names)
        return used + self.base.used_types(list_names) if self.base else used

    def count_types(self) -> Steps[TypeCounts]:
        """Counts the `type`s of attributes, inputs and outputs, yielding after each entry."""
        if self.base:
            yield from self.base.count_types()
        if self._type_counts is None:
            self._type_counts, self._uncounted = (
                TypeCounts(),
                dict.fromkeys(reversed(self.operators)),
            )
        counts = self._type_counts
        while self._uncounted:
            counts.add(self.written_body(self._uncounted.popitem()[0]))
            yield
        return counts

    def apply(self, edit: Edit) -> None:
        """Edits the text and updates the lookup tables. The parsed entries must be in memory."""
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

    def _add(self, segment: Segment) -> None:
        if segment.role is not Role.ENTRY:
            return
        operator = Operator(segment, Body(self.framework, segment.value))
        if self.base:
            operator = self._laid_on(self.base, operator)
        self._operators[segment] = operator
        self.flat_count += operator.flat
        if operator.wrapped:
            self.wrapped.add(operator)
        for groups in self._groups.values():
            groups.waiting[operator] = None
        if self._type_counts is not None:
            self._type_counts.add(self.written_body(operator))

    def _laid_on(self, base: "MetadataFile", written: Operator) -> Operator:
        """If an overlay's entry overrides one of the base file, merges the two, and removes the
        base's entry from the lookup tables.
        """
        key = written.key(self.framework)
        if not (overridden := base.used_entry(key)):
            return written
        body = self.written_body(written)
        body.inherit(base.body(overridden), keys_set(self.framework, body.fields))
        operator = Operator(written.entry, body)
        self._overridden[operator] = overridden
        self._overridden_keys[key] += 1
        for groups in self._groups.values():
            for hidden in base.by("key")[key]:
                groups.remove(hidden)
        return operator

    def _uncover(self, base: "MetadataFile", overridden: Operator) -> None:
        """Puts an entry of the base back into the tables, once its last override is gone."""
        key = overridden.key(self.framework)
        self._overridden_keys[key] -= 1
        if not self._overridden_keys[key]:
            del self._overridden_keys[key]
            for groups in self._groups.values():
                groups.waiting.update(dict.fromkeys(base.by("key")[key]))

    def _remove(self, segment: Segment) -> None:
        if not (operator := self._operators.pop(segment, None)):
            return
        if self.base and (overridden := self._overridden.pop(operator, None)):
            self._uncover(self.base, overridden)
        self.flat_count -= operator.flat
        self.wrapped.discard(operator)
        for groups in self._groups.values():
            groups.remove(operator)
        if operator in self._uncounted:
            del self._uncounted[operator]
        elif self._type_counts is not None and segment.value is not None:
            self._type_counts.remove(self.written_body(operator))

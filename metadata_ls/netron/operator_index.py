"""Looks up the operators of a metadata file by name, identifier and other keys."""

from collections import Counter
from collections.abc import Hashable
from typing import Self

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.groups import Groups, table_keys
from metadata_ls.netron.operator import Body, Operator, entry_key, winner
from metadata_ls.netron.overlay import keys_set
from metadata_ls.netron.type_counts import TypeCounts
from metadata_ls.syntax.document import Document
from metadata_ls.syntax.segment import Role, Segment, Undecoded
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.steps import Steps, finish

_OPERATORS_IN_STEP = 50


class OperatorIndex:
    """The lookup tables of a metadata file. Its subclass `MetadataFile` updates them on each edit.

    An overlay is a file that adds to, or overrides entries of, another file, which is called its
    base. For an overlay, lookups give the merged result: they find the base's operators too, and an
    overriding entry has the keys that it inherits. So callers need not know about overlays, as long
    as they edit only entries for which `owns` is True.
    """

    document: Document
    framework: Framework
    framework_name: str
    base: Self | None
    """The file that this one extends, as `overlay-onnx-metadata.json` extends `onnx-metadata.json`.
    It is None for an ordinary file, or if the extended file was not found.
    """

    def _empty_tables(self) -> None:
        self._operators: dict[Segment, Operator] = {}
        self._overridden: dict[Operator, Operator] = {}
        self._overridden_keys: Counter[Hashable] = Counter()
        self.wrapped: set[Operator] = set()
        self.flat_count = 0
        self._type_counts: TypeCounts | None = None
        self._uncounted: dict[Operator, None] = {}
        self._groups: dict[str, Groups[Hashable]] = {}
        self._group_keys = table_keys(self.framework, self.framework_name, self.document)

    @property
    def operators(self) -> list[Operator]:
        """Lists the operators that stand in this file's own text."""
        return [self._operators[entry] for entry in self.document.entries]

    @property
    def all_operators(self) -> list[Operator]:
        """Lists this file's operators, and those of the file that it extends, unless overridden."""
        if not self.base:
            return self.operators
        table = self.base.by("key")
        hidden = {operator for key in self._overridden_keys for operator in table[key]}
        kept = [operator for operator in self.base.operators if operator not in hidden]
        return kept + self.operators

    def owns(self, entry: Segment) -> bool:
        """True if the entry is written in this file, and False if it is in the file that this one
        extends. Only in the first case do the entry's offsets refer to this file's text.
        """
        return not self.base or self.base.operator(entry) is None

    def home_of(self, entry: Segment) -> Self:
        """Returns the file in which an entry is written: this one, or the file that it extends."""
        return self.base if self.base and not self.owns(entry) else self

    def overridden(self, operator: Operator) -> Operator | None:
        """Returns the entry that `operator` overrides in the file that this one extends, if any."""
        return self._overridden.get(operator)

    def used_entry(self, key: Hashable | None) -> Operator | None:
        """Returns the one entry that Netron uses among all with this lookup key, such as a name."""
        duplicates = self.by("key")[key]
        return winner(self.framework, duplicates) if duplicates else None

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

    def where_written(self, entry: Segment, path: JsonPath) -> tuple[Self, Segment, JsonPath]:
        """Returns the file, entry and path at which the value at `path` of an entry is written.

        For a value inherited from the file that this one extends, the result is in that file.
        """
        operator = self._operators.get(entry)
        overridden = self._overridden.get(operator) if operator else None
        if not (self.base and operator and overridden and self.body(operator).inherits(path)):
            return self.home_of(entry), entry, path
        key = entry_key(path)
        inside = path[path.index(key) + 1 :]
        return self.base, overridden.entry, (*self.base.body(overridden).path(str(key)), *inside)

    def by(self, table: str) -> Groups[Hashable]:
        """Returns a lookup table of the operators, so that `by("name")["Conv"]` lists all `Conv`s.

        The function `table_keys` defines which tables there are.
        """
        groups = self._groups.get(table)
        return groups if groups and not groups.waiting else finish(self.build(table))

    def build(self, table: str) -> Steps[Groups[Hashable]]:
        """Adds the operators that a lookup table still lacks, and returns the table.

        It yields now and then, so that the server can handle the user's typing in between.
        """
        if table not in self._groups:
            self._groups[table] = self._new_table(table)
        groups = self._groups[table]
        while groups.waiting:
            groups.add_waiting(_OPERATORS_IN_STEP)
            yield
        return groups

    def _new_table(self, table: str) -> Groups[Hashable]:
        if not self.base:
            return Groups(self._group_keys[table], self._operators.values())
        return Groups(self._group_keys[table], self.all_operators, self._combined_position)

    def _combined_position(self, operator: Operator) -> tuple[bool, int, int]:
        """Returns a sort key for the entries of this file merged with the file that it extends.

        An overriding entry takes the overridden entry's place, and new entries come last.
        """
        placed = self._overridden.get(operator, operator).entry
        return self.owns(placed), placed.index, operator.entry.index

    def clashes(self, table: str) -> list[list[Operator]]:
        """Lists the groups of operators that share a lookup key, such as a name.

        If this file extends another, groups that have no entry in this file are left out.
        """
        groups = self.by(table).clashes()
        return [
            duplicates
            for duplicates in groups
            if any(self.owns(operator.entry) for operator in duplicates)
        ]

    def used_types(self, list_names: tuple[str, ...]) -> Counter[str]:
        """Counts how often each `type` occurs in these lists, such as `inputs`, in all entries."""
        used = finish(self.count_types()).in_lists(list_names)
        return used + self.base.used_types(list_names) if self.base else used

    def count_types(self) -> Steps[TypeCounts]:
        """Counts the `type`s of attributes, inputs and outputs, yielding after each entry."""
        if self.base:
            yield from self.base.count_types()
        if self._type_counts is None:
            self._type_counts = TypeCounts()
            self._uncounted = dict.fromkeys(reversed(self.operators))
        counts = self._type_counts
        while self._uncounted:
            counts.add(self.written_body(self._uncounted.popitem()[0]))
            yield
        return counts

    def _add(self, segment: Segment) -> None:
        if segment.role is not Role.ENTRY:
            return
        value = segment.value.fields if isinstance(segment.value, Undecoded) else segment.value
        operator = Operator(segment, Body(self.framework, value))
        if self.base:
            operator = self._merged_with_base(self.base, operator)
        self._operators[segment] = operator
        self.flat_count += operator.flat
        if operator.wrapped:
            self.wrapped.add(operator)
        for groups in self._groups.values():
            groups.waiting[operator] = None
        if self._type_counts is not None:
            self._type_counts.add(self.written_body(operator))

    def _merged_with_base(self, base: Self, written: Operator) -> Operator:
        """Returns the operator with the keys that it inherits from `base`, the file that this one
        extends. The entry that it overrides there, if any, is removed from the lookup tables.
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

    def _restore_overridden(self, base: Self, overridden: Operator) -> None:
        """Notes that an entry which overrode one in the extended file has been deleted.

        If no other entry overrides that one, it goes back into the lookup tables.
        """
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
            self._restore_overridden(self.base, overridden)
        self.flat_count -= operator.flat
        self.wrapped.discard(operator)
        for groups in self._groups.values():
            groups.remove(operator)
        if operator in self._uncounted:
            del self._uncounted[operator]
        elif self._type_counts is not None:
            self._type_counts.remove(self.written_body(operator))

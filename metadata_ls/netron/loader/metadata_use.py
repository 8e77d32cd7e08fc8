"""Tells which keys and attribute types of a metadata file its loader reads.

The answer comes from the loader's JavaScript, such as onnx.js, in the metadata file's folder. If
that is absent or unclear, the answer comes from our built-in description of Netron 9.3.8.
"""

from functools import cached_property

from metadata_ls.netron.frameworks.choices import OPTIONAL_MARKERS, VARIADIC_MARKERS, Marker
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.frameworks.schema_shape import LOADER
from metadata_ls.netron.keys import WRAPPER, has_effect, key_at, list_name, renamed_keys, successor
from metadata_ls.netron.loader.fact_table import FactTable
from metadata_ls.netron.loader.facts import Evidence, Keys, Overview
from metadata_ls.netron.loader.reading import questions
from metadata_ls.netron.operator import SLOT_LISTS
from metadata_ls.syntax.tree import JsonPath


class MetadataUse:
    def __init__(self, facts: FactTable, framework: Framework, may_be_old: bool) -> None:
        self.facts = facts
        self.name = facts.address.name
        self.framework = framework
        self._may_be_old = may_be_old
        self._key_evidence: dict[Keys, Evidence] = {}
        self._marker_evidence: dict[tuple[str, Marker], Evidence] = {}
        self.has_lost_trail = False
        """True if we were asked whether the loader reads some key and could not tell, because we
        did not find the JavaScript that loads the metadata file. The user is then told so.
        """

    @cached_property
    def _overview(self) -> Overview:
        return self.facts.look_up(questions.overview)

    @property
    def is_present(self) -> bool:
        """True if the metadata file's folder has the loader, such as onnx.js, or view.js."""
        return self._overview.is_present

    @cached_property
    def is_recent(self) -> bool:
        """True if we may assume that the loader behaves like Netron 9.3.8's, because its JavaScript
        is from Netron 7.4 or later, or is not in the metadata file's folder at all.
        """
        return not self.is_present or (self._overview.is_module and not self.needs_wrapper)

    @property
    def not_understood(self) -> dict[str, str]:
        """Maps each of the loader's files that could not be understood to the reason."""
        problems = dict(self._overview.problems)
        if self.has_lost_trail:
            problems[self.name + LOADER] = "we do not see where it gets its metadata"
        return problems

    def _is_wholly_understood(self) -> bool:
        """True if we found where the loader's JavaScript gets its metadata. Only then can we
        conclude that Netron ignores a key from finding no code that reads it.
        """
        if self._overview.is_parsed and not self._overview.shows_metadata_source:
            self.has_lost_trail = True
        return self._overview.shows_metadata_source

    # These methods tell which keys of an entry Netron reads.

    def reads(self, path: JsonPath) -> Evidence:
        """Tells whether the Netron source in the metadata file's folder reads the key at this path
        of an entry. The answer is UNREAD if the folder has no Netron source.
        """
        if not self.is_present:
            return Evidence.UNREAD
        outer = (step for step in path[:-1] if isinstance(step, str) and step != WRAPPER)
        keys = (*outer, str(path[-1]))
        if keys not in self._key_evidence:
            self._key_evidence[keys] = self._weigh_key(keys)
        return self._key_evidence[keys]

    def _weigh_key(self, keys: Keys) -> Evidence:
        new_key = successor(self.framework, keys[0]) if len(keys) == 1 else None
        # Netron has renamed some keys, such as `domain` to `module`. In a loader that reads the new
        # key, a `.domain` is usually a field of the model and not of the metadata. So the old key
        # counts as read only in code like `entry.module || entry.domain`, or while entries load.
        if new_key and self._script_reads((new_key,)) is Evidence.READ:
            is_read = self.facts.look_up(questions.falls_back_on, keys[0], new_key)
            return Evidence.READ if is_read else Evidence.UNREAD
        found = {self._script_reads(keys)}
        if Evidence.READ not in found:
            found |= self.facts.look_up(questions.viewer_reads, keys)
        if Evidence.READ in found:
            return Evidence.READ
        if found == {Evidence.UNREAD} and self._is_wholly_understood():
            return Evidence.UNREAD
        return Evidence.UNCLEAR

    def _script_reads(self, keys: Keys) -> Evidence:
        if not self._overview.is_parsed:
            return Evidence.UNCLEAR
        return self.facts.look_up(questions.script_reads, keys)

    def has_effect(self, path: JsonPath) -> bool:
        """True if the loader, or the shared viewer, may do anything with the key at the path."""
        side = list_name(path)
        for marker in (Marker.LIST, Marker.OPTIONAL):
            if self.is_present and side in SLOT_LISTS and path[-1] == marker.key:
                return self.reads_marker(side, marker) is not Evidence.UNREAD
        if has_effect(self.framework, path):
            return True
        # Our built-in description of the framework says that the key has no effect. Trust that for
        # a recent Netron, whose JavaScript may read a key and still ignore it because of a bug.
        key = key_at(path)
        if key and not key.retired and self.is_recent:
            return False
        return self.reads(path) is not Evidence.UNREAD

    def spelling(self, key: str) -> str:
        """Returns the name that this release of Netron expects for a key. For `module`, an old ONNX
        loader expects `domain`.
        """
        for old, new in self._renamed_keys.items():
            reads_old = new == key and self.reads((old,)) is Evidence.READ
            if reads_old and self._script_reads((new,)) is not Evidence.READ:
                return old
        return key

    @cached_property
    def _renamed_keys(self) -> dict[str, str]:
        return renamed_keys(self.framework)

    # These properties concern the old layout of an entry, `{"name": "Add", "schema": {...}}`, in
    # which a "schema" object wraps all keys but the name.

    @property
    def reads_wrapper(self) -> Evidence:
        return self.reads((WRAPPER,))

    @property
    def needs_wrapper(self) -> bool:
        """True if the loader ignores an entry's keys unless they are inside `"schema": {...}`."""
        return self._may_be_old and self.facts.look_up(questions.needs_wrapper)

    @property
    def keys_read_outside_wrapper(self) -> set[str] | None:
        """The keys that the loader reads at the top level of an old-style entry, which looks like
        `{"name": ..., "schema": {...}}`. None means that it may read any key there.
        """
        return self.facts.look_up(questions.keys_read_outside_wrapper)

    @property
    def throws_without_wrapper(self) -> bool:
        """True if a single entry without `"schema": {...}` makes the loader throw."""
        return self.facts.look_up(questions.throws_without_wrapper)

    # These methods concern keys such as `"list": true` and `"option": "optional"`, which make an
    # input or output variadic or optional. Each loader reads different ones.

    def reads_marker(self, side: str, marker: Marker) -> Evidence:
        """Tells whether the loader reads a key such as `"list": true` on `inputs` or `outputs`."""
        if (side, marker) not in self._marker_evidence:
            self._marker_evidence[side, marker] = self._weigh_marker(side, marker)
        return self._marker_evidence[side, marker]

    def _weigh_marker(self, side: str, marker: Marker) -> Evidence:
        is_in_record = marker in (self.framework.variadic(side), self.framework.optional(side))
        if not self.is_present:
            return Evidence.READ if is_in_record else Evidence.UNREAD
        found = self.facts.look_up(questions.reads_marker, side, marker)
        if found is Evidence.READ or (found is Evidence.UNREAD and self._is_wholly_understood()):
            return found
        return Evidence.READ if is_in_record else Evidence.UNCLEAR

    def gives_variadic_the_rest(self, side: str, marker: Marker) -> bool:
        """True if we know that a variadic input or output takes all of a node's remaining tensors,
        so that the inputs or outputs listed after it get none.

        A loader that a fork has added may instead leave one tensor for each of the later ones.
        """
        if not self.is_present:
            return True
        if not self.framework.is_known:
            return False
        return self.facts.look_up(questions.gives_variadic_the_rest, side, marker)

    def variadic(self, side: str) -> Marker | None:
        """Returns the key and value, such as `"list": true`, by which this loader recognises a
        variadic input or output. Returns None if it supports none.
        """
        return self._first_read(side, (self.framework.variadic(side), *VARIADIC_MARKERS))

    def optional(self, side: str) -> Marker | None:
        """Returns the key and value, such as `"optional": true`, by which this loader recognises an
        optional input or output. Returns None if it supports none.
        """
        return self._first_read(side, (self.framework.optional(side), *OPTIONAL_MARKERS))

    def _first_read(self, side: str, markers: tuple[Marker | None, ...]) -> Marker | None:
        for marker in markers:
            if marker and self.reads_marker(side, marker) is Evidence.READ:
                return marker
        return None

    # These methods tell what the loader does with an attribute's `type` and `default`.

    @property
    def names_enum_values(self) -> bool:
        """True if the loader is known to show an enum's member by name rather than by number."""
        return self.is_recent or self.facts.look_up(questions.looks_up_types)

    @cached_property
    def default_comparison(self) -> str | None:
        """The operator, ``==`` or ``===``, by which the loader compares a value with a default."""
        found = self.facts.look_up(questions.operations_on, "default")
        return next((operator for operator in ("==", "===") if operator in found), None)

    def indexes_by(self, key: str) -> bool:
        """True if the loader uses this key's value as in `x[value]`, where 1 and "1" act alike."""
        return "[]" in self.facts.look_up(questions.operations_on, key)

    def converts(self, type_name: str) -> bool:
        """True if the loader has special code for this attribute type, as in `case 'int32':`."""
        return self.facts.look_up(questions.converts, type_name)

    @cached_property
    def accepted_types(self) -> tuple[str, ...] | None:
        """The attribute types that the loader accepts, if it throws on all others.

        It is empty if the loader accepts any type, and None if we cannot tell.
        """
        expected = self.framework.types.accepted_types
        if not self.is_present:
            return expected
        found = self.facts.look_up(questions.accepted_types)
        if found is None and not expected:
            return ()
        return expected if found and set(found) == set(expected) else found

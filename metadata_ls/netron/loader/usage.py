"""What one script does with the metadata: the keys and markers it reads, the types it accepts."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from metadata_ls.netron.frameworks.record import Marker
from metadata_ls.netron.keys import WRAPPER, all_keys
from metadata_ls.netron.loader.facts import Evidence
from metadata_ls.netron.loader.flow import Flow, Keys, is_tested
from metadata_ls.netron.loader.script import (
    CLASSES,
    FUNCTIONS,
    Script,
    ancestors,
    enclosing,
    field,
    find,
    kind,
    last_name,
    literal,
    name_of,
    parent,
    parts,
    text,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_STATEMENTS = ("_statement", "_declaration")


class Usage:
    def __init__(self, script: Script, is_viewer: bool = False) -> None:
        self._script = script
        self._is_viewer = is_viewer
        self._flow = Flow(script, is_viewer)
        self.reads = cache(self._find_reads)
        self.converts = cache(self._find_converts)

    def _find_reads(self, keys: Keys) -> Evidence:
        """Whether it reads the last key of the object to which the others lead."""
        evidence = self._evidence_of(keys)
        self._flow.forget()
        return evidence

    def _evidence_of(self, keys: Keys) -> Evidence:
        home, key, evidence = keys[:-1], keys[-1], Evidence.UNREAD
        if not self._script.may_read(key):
            return Evidence.UNREAD
        if self._script.mentions(key) and not self._script.is_sound:
            return Evidence.UNCLEAR
        for use, holder in self._flow.holders(key):
            # Most of the viewer handles a model's own attributes, which have many of our keys.
            is_elsewhere = self._is_viewer and not _handles_entries(use)
            if is_elsewhere and (home or not self._may_be_metadata(holder, key)):
                continue
            if self._is_viewer and _is_only_copied(use, key):
                continue
            origins = self._flow.origins(holder)
            if any(_is_same_object(origin, home) for origin in origins):
                return Evidence.READ
            if not origins and not is_elsewhere and self._may_be_metadata(holder, key):
                evidence = Evidence.UNCLEAR
        return evidence

    def falls_back_on(self, old: str, new: str) -> bool:
        """Whether it reads a retired key of an entry as it loads it, or beside its successor."""
        statements = {_statement(use) for use in self._uses_on_entry(new)}
        uses = self._uses_on_entry(old)
        return any(_handles_entries(use) or _statement(use) in statements for use in uses)

    def _uses_on_entry(self, key: str) -> list[Node]:
        flow = self._flow
        return [use for use, holder in flow.holders(key) if () in flow.origins(holder)]

    def _may_be_metadata(self, holder: Node, key: str) -> bool:
        """Of a value whose trail is lost: whether it is used as only a part of an entry can be."""
        if holder.type == "identifier":
            others = self._flow.keys_read_of(holder) - {key, "hasOwnProperty"}
            if key == WRAPPER and "name" not in others:
                return False
            return len(others - all_keys()) * 2 <= len(others & all_keys())
        if holder.type == "member_expression":
            return last_name(holder).strip("_") in {*all_keys(), "metadata"}
        return holder.type in ("call_expression", "subscript_expression")

    def reads_marker(self, side: str, marker: Marker) -> Evidence:
        if marker.content is True:
            return self.reads((side, marker.key))
        for value in self._compared_with(marker.content):
            origins = self._flow.origins(value)
            if (side, marker.key) in origins:
                return Evidence.READ
            # Nothing but a slot is compared with these words, though we may not see which.
            if last_name(value) == marker.key and not any(marker.key in one for one in origins):
                return Evidence.READ if marker.key == "option" else Evidence.UNCLEAR
        return Evidence.UNREAD

    def _compared_with(self, word: str) -> Iterator[Node]:
        for content in self._script.occurrences(word):
            string = parent(content)
            if kind(test := parent(string)) == "binary_expression":
                yield from (side for side in parts(test) if side != string)
            elif kind(test) == "switch_case" and (value := field(parent(parent(test)), "value")):
                yield value

    @cached_property
    def needs_wrapper(self) -> bool:
        """Whether it reads the wrapper, and does not fall back on the entry itself."""
        uses = self._uses_on_entry(WRAPPER)
        return bool(uses) and not any(map(_has_alternative, uses))

    @cached_property
    def keys_read_outside_wrapper(self) -> set[str] | None:
        """The keys that it reads of an entry itself. None if it hands the whole entry on."""
        keys = {"name", WRAPPER}
        for use in self._uses_on_entry(WRAPPER):
            entry = field(use, "object")
            if not entry or entry.type != "identifier" or self._flow.is_passed_on(entry):
                return None
            keys |= self._flow.keys_read_of(entry)
        return keys

    @cached_property
    def throws_without_wrapper(self) -> bool:
        """Whether it reaches into each entry's wrapper, and never asks if there is one."""
        uses = self._uses_on_entry(WRAPPER)
        # Where it keeps whole entries, it may only look at those that a model uses.
        if self.keys_read_outside_wrapper is None:
            return False
        wrappers = [value for use in uses for value in (use, *self._flow.copies(use))]
        is_guarded = any(map(is_tested, wrappers)) or any(map(_is_caught_for_each, uses))
        return not is_guarded and any(map(_is_reached_into, wrappers))

    def gives_variadic_the_rest(self, side: str, marker: Marker) -> bool:
        """Whether we see it give a slot with this marker all the remaining connections."""
        if marker.content is True:
            values = [use for use, _ in self._flow.holders(marker.key)]
        else:
            values = list(self._compared_with(marker.content))
        counts: list[Node | None] = []
        for value in values:
            origins = self._flow.origins(value)
            if (side, marker.key) in origins or (not origins and last_name(value) == marker.key):
                counts += _counts_chosen_by(value)
        return bool(counts) and all(map(_is_all_remaining, counts))

    @cached_property
    def accepted_types(self) -> tuple[str, ...] | None:
        """The cases of its switch on an attribute's type, if it throws on all others.

        Empty if it does not throw, and None if we cannot tell.
        """
        found = None
        for value in self._compared_with("int32"):
            if not self._is_attribute_type(value):
                continue
            statement = _statement(value)
            if statement.type != "switch_statement" and find(statement, "(throw_statement)"):
                return None
            cases = parts(field(statement, "body"))
            if any(case.type == "switch_default" and _throws(case) for case in cases):
                labels = (literal(field(case, "value")) for case in cases)
                return tuple(label for label in labels if label and isinstance(label, str))
            found = ()
        return found

    def _find_converts(self, type_name: str) -> bool:
        """Whether it singles out attributes of this type."""
        return any(map(self._is_attribute_type, self._compared_with(type_name)))

    def _is_attribute_type(self, value: Node) -> bool:
        origins = self._flow.origins(value)
        if origins or last_name(value) != "type" or not (holder := field(value, "object")):
            return ("attributes", "type") in origins
        return self._may_be_metadata(holder, "type")

    def operations_on(self, key: str) -> set[str]:
        """The operators that it applies to a key of an attribute; ``[]`` where it is an index."""
        found = set()
        for use, holder in self._flow.holders(key):
            if ("attributes",) not in self._flow.origins(holder):
                continue
            for value in (use, *self._flow.copies(use)):
                owner = parent(value)
                found.add(
                    "[]" if field(owner, "index") == value else text(field(owner, "operator"))
                )
        return found

    def looks_up_types(self) -> bool:
        """Whether it takes an attribute's type for the name of an enum, as in ``schema[type]``."""
        indexes = (field(one, "index") for one in find(self._script.root, "(subscript_expression)"))
        return any(("attributes", "type") in self._flow.origins(index) for index in indexes)

    def indexes_attributes(self) -> bool:
        """Whether it picks an attribute by its position, and never asks for one by name."""
        if any(self._flow.holders("attribute")):
            return False
        return any(
            ("attributes",) in self._flow.origins(field(subscript, "object"))
            for subscript in find(self._script.root, "(subscript_expression)")
        )


def _is_same_object(origin: Keys, home: Keys) -> bool:
    """Below the entry, a step by a computed key, as in ``graph[part]``, leaves no trace."""
    return origin == home or (bool(origin) and origin[0] in home[:1] and set(origin) <= set(home))


def _statement(node: Node) -> Node:
    return next((one for one in ancestors(node) if one.type.endswith(_STATEMENTS)), node)


def _handles_entries(use: Node) -> bool:
    owner = name_of(enclosing(use, CLASSES))
    return "Metadata" in owner or "Documentation" in owner


def _is_only_copied(use: Node, key: str) -> bool:
    """As in ``if (source.key) { target.key = source.key; }``."""
    statement = _statement(use)
    while kind(statement) in ("if_statement", "statement_block", "expression_statement"):
        inner = [field(statement, "consequence")] if statement.type == "if_statement" else []
        inner = inner or [*parts(statement)]
        if len(inner) != 1 or not inner[0]:
            return False
        statement = inner[0]
    return {last_name(side) for side in parts(statement)} == {key}


def _has_alternative(use: Node) -> bool:
    """As in ``entry.schema || entry``."""
    owner = parent(use)
    if text(field(owner, "operator")) in ("||", "??"):
        return True
    return kind(owner) == "spread_element" or bool(field(owner, "alternative"))


def _is_reached_into(value: Node) -> bool:
    """As in ``value.name``, but not ``value?.name``."""
    owner = parent(value)
    return field(owner, "object") == value and not field(owner, "optional_chain")


def _is_caught_for_each(use: Node) -> bool:
    """Whether a ``try`` inside the loop over the entries keeps a throw from ending that loop."""
    nearest = enclosing(use, {"try_statement", "for_in_statement", "for_statement", *FUNCTIONS})
    return kind(nearest) == "try_statement"


def _counts_chosen_by(test: Node) -> list[Node | None]:
    """The ``n`` of ``test ? n : 1`` and of ``if (test) count = n``, where it is a number."""
    choice = enclosing(test, {"ternary_expression", "if_statement"})
    if not choice or field(choice, "condition") not in (test, *ancestors(test)):
        return []
    chosen = field(choice, "consequence")
    values = [chosen]
    if chosen and choice.type == "if_statement":
        assignments = find(chosen, "(assignment_expression left: (identifier))")
        values = [field(assignment, "right") for assignment in assignments]
    return [value for value in values if kind(value) not in ("true", "false", "string")]


def _is_all_remaining(count: Node | None) -> bool:
    """As in ``inputs.length - index`` and ``inputs.length``."""
    if text(field(count, "operator")) == "-" and kind(field(count, "right")) == "identifier":
        count = field(count, "left")
    return last_name(count) == "length"


def _throws(case: Node) -> bool:
    statements = parts(case)
    while statements and statements[0].type == "statement_block":
        statements = parts(statements[0])
    return any(statement.type == "throw_statement" for statement in statements)

"""Finds which metadata keys a JavaScript file reads, and which attribute types it accepts."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from metadata_ls.netron.frameworks.choices import Marker
from metadata_ls.netron.keys import WRAPPER, all_keys
from metadata_ls.netron.loader.facts import Evidence, Keys
from metadata_ls.netron.loader.reading.flow import Flow, is_tested
from metadata_ls.netron.loader.reading.script import (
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

    def _find_reads(self, keys: Keys) -> Evidence:
        """Tells whether the script reads the key at a path, such as `("inputs", "list")`."""
        evidence = self._evidence_of(keys)
        self._flow.forget()
        return evidence

    def _evidence_of(self, keys: Keys) -> Evidence:
        parent_keys, key = keys[:-1], keys[-1]
        evidence = Evidence.UNREAD
        if not self._script.may_read(key):
            return Evidence.UNREAD
        if self._script.mentions(key) and not self._script.is_valid:
            return Evidence.UNCLEAR
        for use, holder in self._flow.holders(key):
            # Outside its Metadata and Documentation classes, Netron's view.js handles the model's
            # attributes, which have keys like a metadata entry's. So in the other classes, count
            # only a top-level key that is read from an object that looks like an entry.
            is_elsewhere = self._is_viewer and not _handles_entries(use)
            if is_elsewhere and (parent_keys or not self._may_be_metadata(holder, key)):
                continue
            if self._is_viewer and _is_only_copied(use, key):
                continue
            origins = self._flow.origins(holder)
            if any(_is_same_object(origin, parent_keys) for origin in origins):
                return Evidence.READ
            if not origins and not is_elsewhere and self._may_be_metadata(holder, key):
                evidence = Evidence.UNCLEAR
        return evidence

    def falls_back_on(self, old: str, new: str) -> bool:
        """True if the script still accepts a key's old name, as in `entry.module || entry.domain`.

        Reading the old name also counts inside a Metadata or Documentation class.
        """
        statements = {_statement(use) for use in self._uses_on_entry(new)}
        uses = self._uses_on_entry(old)
        return any(_handles_entries(use) or _statement(use) in statements for use in uses)

    def _uses_on_entry(self, key: str) -> list[Node]:
        flow = self._flow
        return [use for use, holder in flow.holders(key) if () in flow.origins(holder)]

    def _may_be_metadata(self, holder: Node, key: str) -> bool:
        """Guesses whether a JavaScript value that we could not trace is part of a metadata entry.

        A variable counts if most properties that are read from it are metadata keys, as `inputs`.
        """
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
            # Count `x.option === 'optional'` even if `x` cannot be traced, since only inputs and
            # outputs are compared with such words.
            if last_name(value) == marker.key and not any(marker.key in keys for keys in origins):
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
        """True if the script requires the old layout of entries, `{"name": ..., "schema": {...}}`:
        it reads `entry.schema` without a fallback such as `entry.schema || entry`.
        """
        uses = self._uses_on_entry(WRAPPER)
        return bool(uses) and not any(map(_has_alternative, uses))

    @cached_property
    def keys_read_outside_wrapper(self) -> set[str] | None:
        """The keys that the script reads at the top level of an old-style entry, which looks like
        `{"name": ..., "schema": {...}}`. It is None if the script passes whole entries on to other
        code, which may read any key.
        """
        keys = {"name", WRAPPER}
        for use in self._uses_on_entry(WRAPPER):
            entry = field(use, "object")
            if not entry or entry.type != "identifier" or self._flow.is_passed_on(entry):
                return None
            keys |= self._flow.keys_read_of(entry)
        return keys

    @cached_property
    def throws_without_wrapper(self) -> bool:
        """True if one entry without a `schema` object makes the script throw, because it reads
        `entry.schema.x` from every entry without first testing that `schema` exists.
        """
        uses = self._uses_on_entry(WRAPPER)
        # A script that stores whole entries may read `schema` later, and only for the operators in
        # a model. We then cannot be sure that an entry without `schema` makes it throw.
        if self.keys_read_outside_wrapper is None:
            return False
        wrappers = [value for use in uses for value in (use, *self._flow.copies(use))]
        is_guarded = any(map(is_tested, wrappers)) or any(map(_is_caught_for_each, uses))
        return not is_guarded and any(map(_is_reached_into, wrappers))

    def gives_variadic_the_rest(self, side: str, marker: Marker) -> bool:
        """True if the script gives all of a node's remaining tensors to a variadic input or output,
        as in `count = input.list ? inputs.length - index : 1`.
        """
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
        """The attribute types that the script accepts, read from a `switch (attribute.type)` whose
        `default` case throws. It is empty if no type makes the script throw, and None if we cannot
        tell.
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

    def converts(self, type_name: str) -> bool:
        """True if the script compares an attribute's type with this name."""
        return any(map(self._is_attribute_type, self._compared_with(type_name)))

    def _is_attribute_type(self, value: Node) -> bool:
        origins = self._flow.origins(value)
        if origins or last_name(value) != "type" or not (holder := field(value, "object")):
            return ("attributes", "type") in origins
        return self._may_be_metadata(holder, "type")

    def operations_on(self, key: str) -> set[str]:
        """Lists the JavaScript operators that the script applies to one key of an attribute, such
        as `===` in `value === attribute.default`. ``[]`` stands for `x[attribute.default]`.
        """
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
        """True if the script looks an attribute's type up as an enum, as in ``schema[type]``."""
        indexes = (
            field(node, "index") for node in find(self._script.root, "(subscript_expression)")
        )
        return any(("attributes", "type") in self._flow.origins(index) for index in indexes)

    def indexes_attributes(self) -> bool:
        """True if the script picks an attribute by its position, and never by its name."""
        if any(self._flow.holders("attribute")):
            return False
        return any(
            ("attributes",) in self._flow.origins(field(subscript, "object"))
            for subscript in find(self._script.root, "(subscript_expression)")
        )


def _is_same_object(origin: Keys, wanted: Keys) -> bool:
    """True if the path traced from the JavaScript, `origin`, leads to the wanted part of an entry.

    Tracing misses a key that is in a variable, so ``graph[part].blocks`` gives (graph, blocks).
    That still matches the wanted path (graph, encoder, blocks).
    """
    if not origin:
        return not wanted
    return origin[:1] == wanted[:1] and set(origin) <= set(wanted)


def _statement(node: Node) -> Node:
    return next((outer for outer in ancestors(node) if outer.type.endswith(_STATEMENTS)), node)


def _handles_entries(use: Node) -> bool:
    owner = name_of(enclosing(use, CLASSES))
    return "Metadata" in owner or "Documentation" in owner


def _is_only_copied(use: Node, key: str) -> bool:
    """True if the JavaScript only copies the property, as in ``if (a.key) { b.key = a.key; }``."""
    statement = _statement(use)
    while kind(statement) in ("if_statement", "statement_block", "expression_statement"):
        inner = [field(statement, "consequence")] if statement.type == "if_statement" else []
        inner = inner or [*parts(statement)]
        if len(inner) != 1 or not inner[0]:
            return False
        statement = inner[0]
    return {last_name(side) for side in parts(statement)} == {key}


def _has_alternative(use: Node) -> bool:
    """True if the JavaScript has a fallback for this value's absence, as in ``a.schema || a``."""
    owner = parent(use)
    if text(field(owner, "operator")) in ("||", "??"):
        return True
    return kind(owner) == "spread_element" or bool(field(owner, "alternative"))


def _is_reached_into(value: Node) -> bool:
    """True if the JavaScript throws here when the value is undefined, as ``value.name`` does and
    ``value?.name`` does not.
    """
    owner = parent(value)
    return field(owner, "object") == value and not field(owner, "optional_chain")


def _is_caught_for_each(use: Node) -> bool:
    """True if this JavaScript is in a ``try`` inside its loop, so that an error in one metadata
    entry does not stop the other entries from loading.
    """
    nearest = enclosing(use, {"try_statement", "for_in_statement", "for_statement", *FUNCTIONS})
    return kind(nearest) == "try_statement"


def _counts_chosen_by(test: Node) -> list[Node | None]:
    """Finds the JavaScript expression for how many tensors a variadic input takes. It is the ``n``
    in ``input.list ? n : 1`` or ``if (input.list) count = n``, where `test` is ``input.list``.
    """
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
    """True if a JavaScript expression counts all remaining items, as ``inputs.length - i`` does."""
    if text(field(count, "operator")) == "-" and kind(field(count, "right")) == "identifier":
        count = field(count, "left")
    return last_name(count) == "length"


def _throws(case: Node) -> bool:
    statements = parts(case)
    while statements and statements[0].type == "statement_block":
        statements = parts(statements[0])
    return any(statement.type == "throw_statement" for statement in statements)

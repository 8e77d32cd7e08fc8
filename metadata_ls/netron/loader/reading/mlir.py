"""Finds the MLIR dialects and assembly format directives that Netron's mlir.js supports."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from metadata_ls.netron.loader.facts import SourceRange
from metadata_ls.netron.loader.reading.script import (
    Script,
    arguments,
    dotted,
    field,
    kind,
    literal,
    outermost,
    parent,
    parts,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_REGISTER = "registerCustomDirective"
_DOTTED_STRING = rb"""['"`](\w++\.[^\s'"`]++)['"`]"""


class MlirScript:
    """Reads mlir.js, which has a class for each dialect and a table that maps names to them."""

    def __init__(self, script: Script | None) -> None:
        self._script = script or Script("mlir.js", b"")
        self._classes = _top_level_classes(script) if script else {}
        # All dialect classes in mlir.js extend one base class. With this cache, that class is
        # searched for `custom<Name>` directives only once.
        self._registered_in = cache(self._find_registered_in)
        self._dotted_strings_in = cache(self._find_dotted_strings_in)

    def directives(self) -> frozenset[str] | None:
        """Lists the keywords that mlir.js supports in an assembly format, by finding the calls such
        as ``accept('attr-dict')`` in its parser.
        """
        parser = self._class_named("AssemblyFormatParser")
        given = map(literal, self._first_arguments("accept", parser)) if parser else ()
        words = (word for word in given if isinstance(word, str) and word[:1].isalpha())
        return frozenset(words) or None

    @cached_property
    def dialect_classes(self) -> dict[str, str]:
        """Maps each MLIR dialect to the name of the class that implements it in mlir.js.

        mlir.js lists them in rows like ``['arith', _.ArithDialect]``, or in older releases in calls
        like ``set('arith', new _.ArithDialect())``.
        """
        table = self._class_named("DialectContext")
        found: dict[str, str] = {}
        for string in outermost(table, "string") if table else ():
            pair = parts(parent(string))
            if len(pair) != 2 or pair[0] != string:
                continue
            dialect = literal(string)
            class_name = dotted(field(pair[1], "constructor") or pair[1])
            if isinstance(dialect, str) and class_name:
                found.setdefault(dialect, class_name)
        return found

    def renamed_operators(self) -> frozenset[str]:
        """Lists the operator names that mlir.js may replace by others. It takes the first string of
        every pair such as ``['amx.tile_load', 'x86.amx.tile_load']``.
        """
        gap = rb"(?:\s|/\*(?s:.*?)\*/|//.*)*+"  # Matches JavaScript white space and comments.
        pair = rb"""\[(?=%b['"`]([^'"`]*+)['"`]%b,%b['"`])""" % (gap, gap, gap)
        names = re.findall(pair, self._script.data)
        return frozenset(name.decode(errors="replace") for name in names)

    def dialect_mentions(self, dialect: str, word: str) -> bool:
        """Tells whether the word occurs in the dialect's class, or in a class that it extends."""
        return any(any(self._script.occurrences(word, node)) for node in self._lineage(dialect))

    def operators_named_by(self, dialect: str) -> set[str]:
        """Lists the dialect's operators, such as `arith.constant`, whose names stand in its class
        or in a class that it extends.
        """
        return {
            name
            for holder in self._lineage(dialect)
            for name in self._dotted_strings_in(holder)
            if name.partition(".")[0] == dialect
        }

    def _find_dotted_strings_in(self, holder: Node) -> list[str]:
        found = []
        for match in re.compile(_DOTTED_STRING).finditer(self._script.data, *holder.byte_range):
            # The syntax tree tells a whole string from a quotation in a comment or a message.
            node = holder.descendant_for_byte_range(*match.span(1))
            if node and node.type == "string_fragment" and node.byte_range == match.span(1):
                found.append(match[1].decode(errors="replace"))
        return found

    def custom_directives(self, dialect: str) -> dict[str, SourceRange] | None:
        """Finds where mlir.js registers each of a dialect's ``custom<Name>`` directives. Returns
        None if there are none, or if a name is not a plain string.
        """
        holders = list(self._lineage(dialect))
        if "builtin" not in self.dialect_classes and self._script.mentions(_REGISTER):
            # We could not read which class belongs to which dialect. To avoid false warnings,
            # accept every directive that is registered anywhere in mlir.js.
            holders = [self._script.root]
        found: dict[str, SourceRange] = {}
        for holder in reversed(holders):
            if (registered := self._registered_in(holder)) is None:
                return None
            found |= registered
        return found or None

    def _find_registered_in(self, holder: Node) -> dict[str, SourceRange] | None:
        found = {}
        for argument in self._first_arguments(_REGISTER, holder):
            if not argument or not isinstance(name := literal(argument), str):
                return None
            found[name] = self._script.source_of(argument)
        return found

    def _lineage(self, dialect: str) -> Iterator[Node]:
        """Yields the JavaScript class that implements an MLIR dialect, then its base classes."""
        name, seen = self.dialect_classes.get(dialect, ""), set()
        while name in self._classes and name not in seen:
            yield self._classes[name]
            seen.add(name)
            heritage = [
                part for part in parts(self._classes[name]) if kind(part) == "class_heritage"
            ]
            name = dotted(parts(heritage[0])[0]) if heritage else ""

    def _class_named(self, short_name: str) -> Node | None:
        """Finds a class of mlir.js by its name without the prefix, such as ``_.``, because the
        prefix differs between Netron's releases.
        """
        for name, node in self._classes.items():
            if name.rpartition(".")[2] == short_name:
                return node
        return None

    def _first_arguments(self, method: str, within: Node) -> Iterator[Node | None]:
        for name in self._script.occurrences(method, within):
            if kind(call := parent(parent(name))) == "call_expression":
                yield next(iter(arguments(call)), None)


def _top_level_classes(script: Script) -> dict[str, Node]:
    found, waiting = {}, parts(script.root)[::-1]
    while waiting:
        node = waiting.pop()
        value = field(node, "right")
        if kind(node) in ("expression_statement", "sequence_expression"):
            waiting += parts(node)[::-1]
        elif kind(node) == "class_declaration":
            found[dotted(field(node, "name"))] = node
        elif value and kind(value) == "class":
            found[dotted(field(node, "left"))] = value
    found.pop("", None)
    return found

"""Parses a JavaScript file with tree-sitter, and has helpers that read the tree's nodes."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING

from metadata_ls.netron.loader.facts import SourceRange

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Query

Literal = bool | int | float | str | None

FUNCTIONS = {"arrow_function", "function_declaration", "function_expression", "method_definition"}
CLASSES = {"class", "class_declaration"}


class Script:
    """A JavaScript file, which is parsed when it is first needed. Searches use the syntax tree, so
    their results do not depend on comments, quote style or layout.
    """

    def __init__(self, file_name: str, data: bytes) -> None:
        self.file_name = file_name
        self.data = data

    @cached_property
    def root(self) -> Node:
        from tree_sitter import Parser

        return Parser(_javascript()).parse(self.data).root_node

    @property
    def is_valid(self) -> bool:
        return not self.root.has_error

    def occurrences(self, word: str, within: Node | None = None) -> Iterator[Node]:
        """Yields the JavaScript identifiers and string contents that are exactly this word.

        It searches the bytes first, so a file that lacks the word is not even parsed.
        """
        wanted = word.encode(errors="replace")
        start, end = within.byte_range if within else (0, len(self.data))
        while wanted and (found := self.data.find(wanted, start, end)) >= 0:
            start = found + len(wanted)
            node = self.root.descendant_for_byte_range(found, start)
            if node and node.is_named and not node.is_extra and node.byte_range == (found, start):
                yield node

    def mentions(self, word: str) -> bool:
        return any(self.occurrences(word))

    def may_read(self, key: str) -> bool:
        """Tests quickly, without parsing, whether the script might read a property called `key`.

        It is False if the key occurs only inside longer words, or as a string as in `x = 'key';`.
        """
        word = re.escape(key.encode(errors="replace"))
        return re.search(rb"%s(?<!\w%s)(?!\w|['\"];)" % (word, word), self.data) is not None

    def source_of(self, node: Node) -> SourceRange:
        """Returns the byte range that an editor should highlight for a JavaScript name or string.

        Of ``a.b`` that is only the ``b``, and of a string it is the text between the quotes.
        """
        node = field(node, "property") or node
        start, end = node.byte_range
        if node.type == "string":
            start, end = start + 1, end - 1
        return SourceRange(self.file_name, start, end)


@cache
def _javascript() -> Language:
    import tree_sitter_javascript
    from tree_sitter import Language

    return Language(tree_sitter_javascript.language())


@cache
def _query(pattern: str) -> Query:
    from tree_sitter import Query

    return Query(_javascript(), f"{pattern} @found")


def find(within: Node, pattern: str) -> list[Node]:
    """Lists the nodes that match a tree-sitter pattern such as ``(switch_case)``, in order."""
    from tree_sitter import QueryCursor

    found = QueryCursor(_query(pattern)).captures(within).get("found", [])
    return sorted(found, key=lambda node: node.start_byte)


def outermost(within: Node, wanted: str) -> Iterator[Node]:
    """Yields the syntax nodes of the wanted type, but none that is nested in another of that type.

    On a small tree this walk is faster than the tree-sitter query that `find` runs.
    """
    waiting = [within]
    while waiting:
        node = waiting.pop()
        if node.type == wanted:
            yield node
        else:
            waiting += node.named_children[::-1]


def kind(node: Node | None) -> str:
    return node.type if node else ""


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    """Lists a node's children, such as a block's statements, without comments or parentheses."""
    if not node:
        return []
    return [_without_parentheses(child) for child in node.named_children if not child.is_extra]


def field(node: Node | None, name: str) -> Node | None:
    child = node.child_by_field_name(name) if node else None
    return _without_parentheses(child) if child else None


def _without_parentheses(node: Node) -> Node:
    while node.type == "parenthesized_expression" and not node.has_error:
        node = next(child for child in node.named_children if not child.is_extra)
    return node


def parent(node: Node | None) -> Node | None:
    return next(ancestors(node), None)


def ancestors(node: Node | None) -> Iterator[Node]:
    while node := node.parent if node else None:
        if node.type != "parenthesized_expression":
            yield node


def enclosing(node: Node, kinds: set[str]) -> Node | None:
    return next((outer for outer in ancestors(node) if outer.type in kinds), None)


def name_of(definition: Node | None) -> str:
    """Returns a function's or class's own name, or else the name to which it is assigned."""
    owner = parent(definition)
    name = field(definition, "name") or field(owner, "name")
    return text(name) or last_name(field(owner, "left"))


def arguments(call: Node | None) -> list[Node]:
    return parts(field(call, "arguments"))


def dotted(node: Node | None) -> str:
    """Returns the text of a JavaScript name such as ``a.b.c``, or "" for any other expression."""
    if kind(node) == "member_expression" and (name := text(node)).replace(".", "").isidentifier():
        return name  # The name has no spaces or comments between its parts, so use it as it is.
    names = []
    while kind(node) == "member_expression":
        names.append(text(field(node, "property")))
        node = field(node, "object")
    return ".".join([text(node), *reversed(names)]) if kind(node) in ("identifier", "this") else ""


def last_name(node: Node | None) -> str:
    """Returns the name in which an expression ends: ``c`` for both ``f().c`` and ``c``."""
    return text(node if kind(node) == "identifier" else field(node, "property"))


def literal(node: Node | None) -> Literal:
    """Returns the value of a JavaScript string, number or boolean literal.

    Returns None for any other expression, for an infinite number, and for a string with escapes.
    """
    node_kind = kind(node)
    if node_kind == "number":
        return _number(text(node))
    if node_kind in ("true", "false"):
        return node_kind == "true"
    if node_kind in ("string", "template_string"):
        content = text(node)[1:-1]
        is_computed = node_kind == "template_string" and "${" in content
        return None if is_computed or "\\" in content else content
    operator = text(field(node, "operator"))
    if operator in ("-", "!") and kind(operand := field(node, "argument")) == "number":
        number = _number(text(operand))
        if number is not None:
            return -number if operator == "-" else not number
    return None


def _number(source: str) -> int | float | None:
    with suppress(ValueError):
        return int(source.removesuffix("n"), 0)
    with suppress(ValueError):
        return number if math.isfinite(number := float(source)) else None
    return None


def strings(array: Node | None) -> list[str] | None:
    """Returns the items of an array of strings, or None if the node is anything else."""
    values = [literal(item) for item in parts(array)]
    texts = [value for value in values if isinstance(value, str)]
    return texts if kind(array) == "array" and texts == values else None

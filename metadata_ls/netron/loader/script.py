"""A JavaScript file as a syntax tree, and the few ways in which we read its nodes."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from metadata_ls.netron.frameworks.schema_shape import FLATBUFFERS, PROTOBUF
from metadata_ls.netron.loader.facts import Location

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Query

Literal = bool | int | float | str | None

FUNCTIONS = {"arrow_function", "function_declaration", "function_expression", "method_definition"}
CLASSES = {"class", "class_declaration"}

# Nearly all of a generated script, and few of its classes are asked about.
_CLASS_BODY = re.compile(rb" = class(?: \w++)? \{((?:\r?\n(?: {4}.*+)?(?=\r?\n))++)\r?\n\};")
# Half of a generated protobuf script, and never asked about: the text decoders say all and more.
_BINARY_DECODER = re.compile(rb"\n    static decode\(reader, length\) \{(?:\n {8}.*+)++\n    \}")


class Script:
    """Parsed when first needed. Comments, quotes and layout never show in what it hands out."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.data = data

    @cached_property
    def root(self) -> Node:
        """In a generated script the classes may be empty until they are `unfolded`."""
        return self._parse(0, self._folded, len(self.data))

    @cached_property
    def _folded(self) -> list[tuple[int, int]]:
        if not self.path.name.endswith((FLATBUFFERS, PROTOBUF)):
            return []
        return [one.span(1) for one in _CLASS_BODY.finditer(self.data)]

    def unfolded(self, assignment: Node) -> Node | None:
        """What it assigns, with all that is inside. None if that has a syntax error."""
        value, (start, end) = field(assignment, "right"), assignment.byte_range
        if not self._folded or kind(value) != "class" or parts(field(value, "body")):
            return value
        decoders = [one.span() for one in _BINARY_DECODER.finditer(self.data, start, end)]
        whole = self._parse(start, decoders, end)
        return None if whole.has_error else next(outermost(whole, "class"), None)

    def _parse(self, start: int, left_out: list[tuple[int, int]], end: int) -> Node:
        from tree_sitter import Parser, Range

        ends = [start, *(offset for span in left_out for offset in span), end]
        # Rows and columns are left at 0, since `locate` counts them from the bytes.
        ranges = [Range((0, 0), (0, 0), *span) for span in zip(ends[::2], ends[1::2], strict=True)]
        return Parser(_javascript(), included_ranges=ranges).parse(self.data).root_node

    @property
    def is_sound(self) -> bool:
        return not self.root.has_error

    def occurrences(self, word: str, within: Node | None = None) -> Iterator[Node]:
        """The names, and the contents of strings, that are exactly this word.

        The bytes serve as the tree's index, so a file that lacks the word is not even parsed.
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
        """Without parsing: False if the word is only part of others, or an assigned string."""
        word = re.escape(key.encode(errors="replace"))
        return re.search(rb"%s(?<!\w%s)(?!\w|['\"];)" % (word, word), self.data) is not None

    def locate(self, node: Node) -> Location:
        """Of a name, of the last part of a dotted one, or of what stands between quotes."""
        node = field(node, "property") or node
        start, end = node.byte_range
        if node.type == "string":
            start, end = start + 1, end - 1
        lines = self.data[:end].splitlines()
        line = lines[-1].decode("utf-8-sig", "replace")
        length = len(self.data[start:end].decode(errors="replace"))
        return Location(self.path, len(lines) - 1, len(line) - length, length, line)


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
    """What matches a tree-sitter pattern such as ``(switch_case)``, in the order of the text."""
    from tree_sitter import QueryCursor

    found = QueryCursor(_query(pattern)).captures(within).get("found", [])
    return sorted(found, key=lambda node: node.start_byte)


def outermost(within: Node, wanted: str) -> Iterator[Node]:
    """The nodes of a kind, without those inside them. In a small tree it is faster than `find`."""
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
    """The items of a list, the statements of a block, and so on."""
    return [_bare(child) for child in node.named_children if not child.is_extra] if node else []


def field(node: Node | None, name: str) -> Node | None:
    child = node.child_by_field_name(name) if node else None
    return _bare(child) if child else None


def _bare(node: Node) -> Node:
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
    return next((one for one in ancestors(node) if one.type in kinds), None)


def name_of(definition: Node | None) -> str:
    """A function's or class's own name, or the one to which it is assigned."""
    owner = parent(definition)
    name = field(definition, "name") or field(owner, "name")
    return text(name) or last_name(field(owner, "left"))


def arguments(call: Node | None) -> list[Node]:
    return parts(field(call, "arguments"))


def dotted(node: Node | None) -> str:
    """``a.b.c``; empty for anything but names and dots."""
    if kind(node) == "member_expression" and (name := text(node)).replace(".", "").isidentifier():
        return name  # Most have no blank or comment inside, and there are thousands.
    names = []
    while kind(node) == "member_expression":
        names.append(text(field(node, "property")))
        node = field(node, "object")
    return ".".join([text(node), *reversed(names)]) if kind(node) in ("identifier", "this") else ""


def last_name(node: Node | None) -> str:
    """``c`` for ``f().c`` and for ``c``."""
    return text(node if kind(node) == "identifier" else field(node, "property"))


def literal(node: Node | None) -> Literal:
    """The value of a string, number or boolean; None if JSON has none for it."""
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
    """None unless it is a list of nothing but strings."""
    values = [literal(item) for item in parts(array)]
    texts = [value for value in values if isinstance(value, str)]
    return texts if kind(array) == "array" and texts == values else None

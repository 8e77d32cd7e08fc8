"""The classes of a large script, parsed one by one: all of mlir.js takes a fifth of a second."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from metadata_ls.netron.loader.facts import Location
from metadata_ls.netron.loader.script import Script, dotted, field, kind, parts

if TYPE_CHECKING:
    from tree_sitter import Node

# Only hints where to cut. The parser judges each piece, and reads the whole file if need be.
_LIKELY_START = re.compile(rb"\n([\w.]++) = class\b")
_LIKELY_COMMENT = re.compile(rb"/\*.*?(?:\*/|\Z)", re.DOTALL)


@dataclass(eq=False)
class Class:
    script: Script
    node: Node
    text_before: bytes | memoryview = b""
    """Of the whole file, where the script is a piece of it."""

    @property
    def parent_name(self) -> str:
        heritage = [part for part in parts(self.node) if kind(part) == "class_heritage"]
        return dotted(parts(heritage[0])[0]) if heritage else ""

    def occurrences(self, word: str) -> Iterator[Node]:
        return self.script.occurrences(word, self.node)

    def locate(self, node: Node) -> Location:
        location = self.script.locate(node)
        return location._replace(line=location.line + bytes(self.text_before).count(b"\n"))


class Classes:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._comments = [one.span() for one in _LIKELY_COMMENT.finditer(script.data)]
        starts = list(_LIKELY_START.finditer(script.data))
        ends = [start.start() for start in starts[1:]] + [len(script.data)]
        self._pieces = {
            start[1].decode(): (start.start() + 1, end)
            for start, end in zip(starts, ends, strict=False)
        }

    def named(self, name: str, as_far_as: str | None = None) -> Class | None:
        """With ``as_far_as``, the class may end after the last line that holds that word."""
        data = self._script.data
        start, end = self._pieces.get(name, (0, 0))
        if start and not any(opener < start < closer for opener, closer in self._comments):
            for text in _shortest_first(data[start:end], as_far_as):
                piece = Script(self._script.path, text)
                if piece.is_sound and (node := _classes_in(piece).get(name)):
                    return Class(piece, node, memoryview(data)[:start])
        node = self._all.get(name)
        return Class(self._script, node) if node else None

    def called(self, short_name: str) -> str:
        """The whole name of a class, whatever its namespace is called."""
        ending = f".{short_name}"
        name = next((name for name in self._pieces if name.endswith(ending)), None)
        return name or next((name for name in self._all if name.endswith(ending)), short_name)

    @cached_property
    def _all(self) -> dict[str, Node]:
        return _classes_in(self._script) if self._script.is_sound else {}


def _shortest_first(text: bytes, word: str | None) -> Iterator[bytes]:
    if word is not None:
        last = text.rfind(word.encode(errors="replace"))
        head = text[: text.find(b"\n", max(last, 0))]
        yield head + (b"\n}" if last < 0 else b"\n}}")
    yield text


def _classes_in(script: Script) -> dict[str, Node]:
    found, waiting = {}, parts(script.root)
    while waiting:
        node = waiting.pop()
        value = field(node, "right")
        if kind(node) in ("expression_statement", "sequence_expression"):
            waiting += parts(node)
        elif kind(node) == "class_declaration":
            found[dotted(field(node, "name"))] = node
        elif value and kind(value) == "class":
            found[dotted(field(node, "left"))] = value
    return found

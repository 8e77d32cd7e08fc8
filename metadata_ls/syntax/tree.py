"""Defines the syntax tree of one entry of a metadata file.

Offsets in a tree count from just after the comma or `[` before the entry, and not from the start of
the file. So an edit to an earlier entry leaves the tree valid.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from metadata_ls.text.positions import Span

MAX_NESTING = 200

JsonPath = tuple[str | int, ...]


class Kind(Enum):
    OBJECT = auto()
    ARRAY = auto()
    STRING = auto()
    LITERAL = auto()
    """A number, true, false or null."""
    WORD = auto()
    """Text without quotes, such as the JSON5 key in `{name: 1}` or a half-typed `tru`."""


class Node:
    """A JSON value or key, with the offsets at which its text starts and ends."""

    __slots__ = (
        *("kind", "start", "end", "value"),
        *("items", "pairs", "commas", "open_until", "_by_key"),
    )

    def __init__(self, kind: Kind, start: int, end: int, value: Any = None) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.value = value
        self.items: list[Node] = []
        self.pairs: list[Pair] = []
        self.commas: list[int] = []
        self.open_until: int | None = None
        """For a list or object that lacks its closing bracket, the offset of the first token that
        does not belong to it. For any other node, None.
        """
        self._by_key: dict[str | int, list[Pair]] | None = None

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def is_container(self) -> bool:
        return self.kind is Kind.OBJECT or self.kind is Kind.ARRAY

    def child_spans(self) -> list[Span]:
        return [child.span for child in self.pairs or self.items]

    def pair(self, key: str | int) -> "Pair | None":
        """Returns the last pair with this key, which is the one that JSON.parse keeps."""
        return next(reversed(self.pairs_named(key)), None)

    def pairs_named(self, key: str | int) -> list["Pair"]:
        if self._by_key is None:
            self._by_key = {}
            for pair in self.pairs:
                self._by_key.setdefault(pair.key.value, []).append(pair)
        return self._by_key.get(key, [])

    def child(self, step: str | int) -> "Node | None":
        if isinstance(step, int):
            return self.items[step] if step < len(self.items) else None
        pair = self.pair(step)
        return pair.value if pair else None

    def second_object(self) -> int | None:
        """Detects two objects that were joined by a lost `}, {`, so that this one has two names.

        Returns the index of the pair with which the second object starts, or None.
        """
        if len(self.pairs_named("name")) < 2:
            return None
        seen: set[str] = set()
        repeats = []
        for index, pair in enumerate(self.pairs):
            if pair.key.value in seen:
                repeats.append(index)
            seen.add(pair.key.value)
        if self.pairs[0].key.value == "name":
            return self.pairs.index(self.pairs_named("name")[1])
        return repeats[0]

    def find(self, path: JsonPath) -> "Node | None":
        node: Node | None = self
        for step in path:
            node = node.child(step) if node else None
        return node

    def find_pair(self, path: JsonPath) -> "Pair | None":
        parent = self.find(path[:-1]) if path else None
        return parent.pair(path[-1]) if parent else None

    def walk(self, path: JsonPath = ()) -> Iterator[tuple[JsonPath, "Node"]]:
        yield path, self
        for index, item in enumerate(self.items):
            yield from item.walk((*path, index))
        for pair in self.pairs:
            if pair.value:
                yield from pair.value.walk((*path, pair.key.value))


class Pair:
    """A key of a JSON object with its colon and value, which half-typed text may still lack."""

    __slots__ = ("colon", "key", "value")

    def __init__(self, key: Node) -> None:
        self.key = key
        self.colon: int | None = None
        self.value: Node | None = None

    @property
    def span(self) -> Span:
        if self.value:
            return Span(self.key.start, self.value.end)
        return Span(self.key.start, self.key.end if self.colon is None else self.colon + 1)


class ProblemKind(Enum):
    SYNTAX = auto()
    JSON5 = auto()
    BACKSLASH = auto()
    r"""A string has an invalid escape, as in `"\d+"`. For this kind, `Problem.strict` holds the
    string as JSON5 would read it, which is without that backslash.
    """
    COMMENT = auto()
    TITLE = auto()
    BYTE_ORDER_MARK = auto()
    CONFLICT = auto()
    LFS_POINTER = auto()
    EMPTY = auto()
    NESTING = auto()


class Problem(NamedTuple):
    """A place where the text is not strict JSON."""

    kind: ProblemKind
    span: Span
    detail: str = ""
    strict: str | None = None
    """The strict JSON that could replace the span, or None if that is not known."""

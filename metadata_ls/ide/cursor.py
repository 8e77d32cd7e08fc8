"""Works out which key, value or gap of a metadata file the cursor is in."""

from enum import Enum, auto
from typing import NamedTuple

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import shape_at
from metadata_ls.netron.operator import Body, Member, Operator
from metadata_ls.syntax.segment import Role, Segment
from metadata_ls.syntax.tree import JsonPath, Kind, Node, Pair, ProblemKind
from metadata_ls.text.positions import Span


class Spot(Enum):
    """Tells whether the cursor is at a key, a value, a list item, or between entries."""

    KEY = auto()
    VALUE = auto()
    ITEM = auto()
    """The cursor is at an item of a list inside an entry, such as `inputs`."""
    ENTRY = auto()
    """The cursor is in the file's top-level list, where an entry can be written."""


class Cursor(NamedTuple):
    """A position in a metadata file, with the entry, key and token that surround it."""

    file: MetadataFile
    offset: int
    spot: Spot
    segment: Segment
    parent_path: JsonPath = ()
    """The JSON path from the entry to the innermost object or list around the cursor."""
    parent: Node | None = None
    pair: Pair | None = None
    token: Node | None = None
    """The key, string, number or other single value that the cursor touches, or None."""

    @property
    def origin(self) -> int:
        """The file offset at which the entry's stretch of text starts.

        Offsets in an entry's syntax tree count from there, so adding this makes them file offsets.
        """
        return self.file.document.origin(self.segment)

    @property
    def operator(self) -> Operator | None:
        return None if self.spot is Spot.ENTRY else self.file.operator(self.segment)

    @property
    def body(self) -> Body:
        operator = self.operator
        return self.file.body(operator) if operator else Body(self.file.framework, None)

    @property
    def key(self) -> str:
        return str(self.pair.key.value) if self.pair else ""

    @property
    def path(self) -> JsonPath:
        return (*self.parent_path, self.key)

    @property
    def shape(self) -> str | None:
        """Names the kind of object that the cursor is in, such as "operator" or "attribute"."""
        return shape_at(self.parent_path)

    @property
    def member(self) -> Member | None:
        """Returns the attribute, input or output that the cursor is in, or None."""
        return self.body.member_at(self.parent_path)

    @property
    def span(self) -> Span:
        """Returns the span of the token under the cursor, or an empty span if there is no token."""
        return (
            self.token.span.shifted(self.origin) if self.token else Span(self.offset, self.offset)
        )

    @property
    def text(self) -> str:
        return self.token.value if self.token and isinstance(self.token.value, str) else ""

    def is_value_of(self, key: str, *shapes: str) -> bool:
        """True if the cursor is at the value of `key`, in one of the given kinds of object."""
        return self.spot is Spot.VALUE and self.key == key and self.shape in shapes

    @property
    def on_operator_name(self) -> bool:
        if not self.is_value_of("name", "operator"):
            return False
        return self.path in (("name",), self.body.path("name"))

    @property
    def on_member_name(self) -> bool:
        return self.is_value_of("name", "attribute", "slot", "typed", "constant")


def cursor_at(file: MetadataFile, offset: int) -> Cursor | None:
    """Works out which entry, key or value a cursor at this offset of the file is in.

    Returns None where nothing can be written: in a comment, outside the list of entries, and
    between a key and its colon.
    """
    document = file.document
    segment = document.segment_at(offset)
    local = offset - document.origin(segment)
    if segment.role is Role.HEAD or _in_comment(file, segment, local):
        return None
    previous = document.segments[segment.index - 1]
    if local <= segment.start and previous.role is Role.ENTRY:
        # The cursor seems to be between entries. But if the previous entry is half typed and lacks
        # its closing brace, the cursor may still be inside that entry.
        after = local + previous.length
        if (previous.broken or after == previous.end) and _holds(document.tree(previous), after):
            segment, local = previous, after
    if segment.role is Role.TAIL:
        is_inside = local <= segment.start and document.is_array
        return Cursor(file, offset, Spot.ENTRY, segment) if is_inside else None
    tree = document.tree(segment) if local >= segment.start else None
    if tree is None or not _holds(tree, local):
        return Cursor(file, offset, Spot.ENTRY, segment)
    if not tree.is_container:
        return Cursor(file, offset, Spot.ENTRY, segment, token=tree)
    return _descend(Cursor(file, offset, Spot.ITEM, segment), tree, local)


def _in_comment(file: MetadataFile, segment: Segment, local: int) -> bool:
    for fault, (start, end), _, _ in segment.problems:
        if fault is ProblemKind.COMMENT and start < local <= end:
            return local < end or file.document.text(segment).startswith("//", start)
    return False


def _holds(node: Node, local: int) -> bool:
    if not node.is_container:
        return node.start <= local <= node.end
    if node.open_until is None:
        return node.start < local < node.end
    return node.start < local <= node.open_until


def _descend(cursor: Cursor, node: Node, local: int) -> Cursor | None:
    if node.kind is Kind.ARRAY:
        cursor = cursor._replace(spot=Spot.ITEM, parent=node, pair=None)
        for index, item in enumerate(node.items):
            if _holds(item, local):
                return _enter(cursor, index, item, local)
        return cursor
    cursor = cursor._replace(spot=Spot.KEY, parent=node, pair=None)
    begun = [pair for pair in node.pairs if pair.key.start <= local]
    # In `"a": "b": 1`, a cursor directly before `"b"` is where the missing value of `"a"` goes, so
    # it counts as part of the earlier key's pair.
    if len(begun) > 1 and begun[-1].key.start == local:
        earlier = begun[-2]
        if earlier.span.end == local or _awaits_value(node, earlier, local):
            begun.pop()
    if not begun:
        return cursor
    pair, value = begun[-1], begun[-1].value
    if local <= pair.key.end:
        return cursor._replace(pair=pair, token=pair.key)
    if pair.colon is not None and local <= pair.colon:
        return None
    if value and _holds(value, local):
        return _enter(cursor._replace(spot=Spot.VALUE, pair=pair), pair.key.value, value, local)
    if (value and local <= value.start) or _awaits_value(node, pair, local):
        return cursor._replace(spot=Spot.VALUE, pair=pair)
    return cursor


def _awaits_value(parent: Node, pair: Pair, local: int) -> bool:
    return not pair.value and not any(pair.key.end <= comma < local for comma in parent.commas)


def _enter(cursor: Cursor, step: str | int, child: Node, local: int) -> Cursor | None:
    if not child.is_container:
        return cursor._replace(token=child)
    return _descend(cursor._replace(parent_path=(*cursor.parent_path, step)), child, local)

"""Merges the three versions of one entry, key by key and list item by list item.

The result is made of the versions' own text, so `1.0` never becomes `1`.
"""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from metadata_ls.changes.pairing import (
    Matching,
    canonical,
    is_read_by_position,
    matched_members,
    member_name,
    without_name,
)
from metadata_ls.changes.three_way import positions
from metadata_ls.changes.three_way.alignment import Pairing, Row, aligned, merged_order
from metadata_ls.changes.three_way.containers import Child, Spacing, inside_brackets
from metadata_ls.changes.three_way.markers import Pieces, is_in_conflict
from metadata_ls.changes.three_way.renames import may_be_replaced
from metadata_ls.changes.three_way.versions import Three
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import WRAPPER
from metadata_ls.netron.operator import SLOT_LISTS
from metadata_ls.netron.overlay import base_name
from metadata_ls.syntax.parser import parse
from metadata_ls.syntax.tree import Kind, Node
from metadata_ls.syntax.values import same_value

# These lists of strings are sets, so each side's additions and removals can be taken. Any other
# list of plain values, such as a shape, is one value.
_SETS = ("allowed_type_strs", "tensors")


class _Part(NamedTuple):
    """A part is a value in one version of an entry, with its key if it is in an object."""

    source: str
    node: Node
    key: Node | None = None

    @property
    def lead(self) -> str:
        """Returns the key and the colon before the value."""
        return self.source[self.key.start : self.node.start] if self.key else ""

    @property
    def text(self) -> str:
        return self.source[(self.key or self.node).start : self.node.end]

    def children(self) -> list["_Part"]:
        items = [_Part(self.source, item) for item in self.node.items]
        pairs = self.node.pairs
        return items + [_Part(self.source, pair.value, pair.key) for pair in pairs if pair.value]

    def spacing(self) -> Spacing | None:
        spans = self.node.child_spans()
        if not spans:
            return None
        first = self.source[self.node.start + 1 : spans[0].start]
        separator = self.source[spans[0].end : spans[1].start] if spans[1:] else f",{first or ' '}"
        return Spacing(first, separator, self.source[spans[-1].end : self.node.end - 1])


_Parts = Three[_Part | None]
_Path = tuple[str, ...]
"""The keys from an entry down to a value, without list indexes and without `schema`."""


def merge_entry(file: MetadataFile, texts: Three[str]) -> Pieces:
    """Merges an entry whose versions have one layout. A version that lacks it has an empty text."""
    return _merged(file, (), texts.each(lambda text: _Part(text, parse(text, 0)) if text else None))


def _merged(file: MetadataFile, path: _Path, parts: _Parts) -> Pieces:
    """Returns the merged text of a value and its key, or no pieces if it is removed."""
    base, ours, theirs = parts
    texts = parts.each(lambda part: part.text if part else "")
    if not texts.differ_all:
        return [texts.changed] if texts.changed else []
    is_divisible = ours and theirs and _are_divisible(path, ours.node, theirs.node)
    if ours and theirs and is_divisible and not _may_be_replaced(file, path, parts):
        return _merged_container(file, path, base, ours, theirs)
    for side, other in ((ours, theirs), (theirs, ours)):
        if _says_the_same(other, base) or _says_the_same(other, side):
            return [side.text] if side else []
    return [texts]


def _may_be_replaced(file: MetadataFile, path: _Path, parts: _Parts) -> bool:
    """Judges entries and members, but for those that Netron knows by position and not by name."""
    if not parts.base or parts.base.key or is_read_by_position(file.framework, ".".join(path)):
        return False
    return may_be_replaced(file.framework, parts.each(lambda part: part and part.node.value))


def _says_the_same(left: _Part | None, right: _Part | None) -> bool:
    if not left or not right:
        return left is right
    return same_value(_all_values(left.node), _all_values(right.node))


def _all_values(node: Node) -> list[Any]:
    """Returns a node's value, and those within it that a repeated key hides."""
    hidden = (
        pair.value.value
        for _, inner in node.walk()
        for pair in inner.pairs
        if pair.value and pair is not inner.pair(pair.key.value)
    )
    return [node.value, *hidden]


def _are_divisible(path: _Path, ours: Node, theirs: Node) -> bool:
    # A default is one value, since a mixture of two would be wrong for both sides.
    if ours.kind is not theirs.kind or not ours.is_container or path[-1:] == ("default",):
        return False
    if ours.kind is Kind.OBJECT or _is_set(path):
        return True
    return all(item.kind is Kind.OBJECT for item in ours.items + theirs.items)


def _is_set(path: _Path) -> bool:
    return bool(path) and path[-1] in _SETS


def _merged_container(
    file: MetadataFile, path: _Path, base: _Part | None, ours: _Part, theirs: _Part
) -> Pieces:
    if base and base.node.kind is not ours.node.kind:
        base = None
    versions = Three(base, ours, theirs)
    lists = versions.each(lambda part: part.children() if part else [])
    spacings = versions.each(lambda part: part.spacing() if part else None)
    spacing = spacings.changed_if_shown or Spacing("", ", ", "")
    if ours.node.kind is Kind.OBJECT:
        opener, closer, children = "{", "}", _merged_pairs(file, path, lists)
    else:
        opener, closer, children = "[", "]", _merged_members(file, path, lists, spacing)
    return [ours.lead + opener, *inside_brackets(children, spacing), closer]


def _parts_in(lists: Three[list[_Part]], row: Row) -> _Parts:
    return Three(*(None if n is None else own[n] for own, n in zip(lists, row, strict=True)))


def _matched_by(*keys: Callable[[Any], Hashable]) -> Callable[[list[Any], list[Any]], Matching]:
    def matched(old: list[Any], new: list[Any]) -> Matching:
        matching = Matching(old, new)
        for key in keys:
            matching.pair_by(lambda _, item: key(item))  # noqa: B023
        return matching

    return matched


def _merged_pairs(file: MetadataFile, path: _Path, lists: Three[list[_Part]]) -> list[Child]:
    by_key = _matched_by(lambda part: part.text, lambda part: part.key.value)
    rows = aligned(lists, Pairing(by_key, by_key))
    children = []
    for row in merged_order(rows.ours, rows.theirs):
        parts = _parts_in(lists, row)
        key = next(part.key.value for part in parts if part and part.key)
        inner = path if key == WRAPPER and not path else (*path, key)
        pieces = _merged(file, inner, parts)
        if is_in_conflict(pieces) and not (parts.ours and parts.theirs):
            pieces = _merged_as_emptied(file, inner, parts) or pieces
        if pieces:
            children.append(Child(pieces))
    return children


def _merged_as_emptied(file: MetadataFile, path: _Path, parts: _Parts) -> Pieces | None:
    """Merges a list or wrapper that one side has removed, as if that side had only emptied it.

    People drop such a key along with its last member, which says nothing against new members.
    In an overlay, though, they drop it to get the whole list of the file underneath back.
    """
    if path and base_name(file.name):
        return None
    kept = parts.ours or parts.theirs
    if not kept or kept.node.kind is not (Kind.ARRAY if path else Kind.OBJECT):
        return None
    source = "{" + kept.lead + ("[]" if path else "{}") + "}"
    [emptied] = _Part(source, parse(source, 0)).children()
    pieces = _merged(file, path, Three(parts.base, parts.ours or emptied, parts.theirs or emptied))
    return None if path and is_in_conflict(pieces) else pieces


def _merged_members(
    file: MetadataFile, path: _Path, lists: Three[list[_Part]], spacing: Spacing
) -> list[Child]:
    framework, list_name = file.framework, ".".join(path)
    # An unknown loader may read any list by position.
    is_unknown = not framework.is_known and not _is_set(path)
    is_positional = is_unknown or is_read_by_position(framework, list_name)
    members = lists.each(lambda parts: [part.node.value for part in parts])
    if _is_set(path):
        pairing = Pairing(_matched_by(canonical), _matched_by(canonical))
    else:
        pairing = Pairing(
            lambda old, new: matched_members(old, new, is_positional),
            _matched_by(canonical, lambda member: member_name(member) or None),
            [_in_place_but_for_the_name],
        )
    rows = aligned(members, pairing)
    children = {
        row: Child(pieces)
        for row in merged_order(rows.ours, rows.theirs)
        if (pieces := _merged(file, path, _parts_in(lists, row)))
    }
    variadic = framework.variadic(list_name) if list_name in SLOT_LISTS else None
    if is_positional:
        is_doubtful = positions.has_doubtful_position(members, rows, list(children), variadic)
    else:
        # The blocks of a gguf graph are wired in sequence.
        is_wired = file.language.entries_are_architectures and path[-1:] != ("attributes",)
        is_wired = is_wired and not _is_set(path)
        is_doubtful = is_wired and positions.has_doubtful_sequence(rows, list(children))
    if not is_doubtful:
        return list(children.values())
    # The list from the first disputed item on becomes one conflict, since mixing the sides could
    # mislabel values.
    settled = [children[row] for row in positions.settled_start(members, rows, variadic)]
    rest = lists.each(
        lambda parts: spacing.separator.join(part.text for part in parts[len(settled) :])
    )
    return [*settled, Child([rest])]


def _in_place_but_for_the_name(anchor: int | None, member: Any) -> Hashable | None:
    """Returns a key under which a renamed list item matches: its position and its other keys."""
    if not isinstance(member, dict):
        return None
    if not member_name(member):
        return anchor, ""
    rest = without_name(member)
    return (anchor, canonical(rest)) if rest else None

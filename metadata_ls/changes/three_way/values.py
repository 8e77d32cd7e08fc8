"""Merges the three versions of one entry, key by key and list item by list item.

The result is put together from the source text of the versions and not from parsed values, so `1.0`
never becomes `1`.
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

# The lists of strings under these keys have no meaningful order, so the additions and removals of
# both branches are combined. Any other list of plain values, such as the shape `[1, 3]`, is merged
# as a single value.
_SETS = ("allowed_type_strs", "tensors")


class _Part(NamedTuple):
    """A JSON value within one version of an entry, with the source text and the value's key."""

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
"""The keys that lead from an entry to a value, such as `("attributes", "default")`.

List indexes are left out, and so is the `schema` object in which old entries nest their keys.
"""


def merge_entry(file: MetadataFile, texts: Three[str]) -> Pieces:
    """Merges the ancestor's, our and their text of an entry, which must be formatted alike.

    The text is empty for a version of the file that lacks the entry.
    """
    return _merged(file, (), texts.each(lambda text: _Part(text, parse(text, 0)) if text else None))


def _merged(file: MetadataFile, path: _Path, parts: _Parts) -> Pieces:
    """Returns the merged text of a value and its key, or an empty list if the merge deletes it."""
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
    """True if a branch's new name for an entry or list item may stand for something different.

    The other branch's edits must then not be carried over. Items that Netron reads by position,
    such as inputs, are exempt, since the position identifies them whatever their name.
    """
    if not parts.base or parts.base.key or is_read_by_position(file.framework, ".".join(path)):
        return False
    return may_be_replaced(file.framework, parts.each(lambda part: part and part.node.value))


def _says_the_same(left: _Part | None, right: _Part | None) -> bool:
    if not left or not right:
        return left is right
    return same_value(_all_values(left.node), _all_values(right.node))


def _all_values(node: Node) -> list[Any]:
    """Returns a JSON value, and the values that parsing discards where a key is repeated."""
    hidden = (
        pair.value.value
        for _, inner in node.walk()
        for pair in inner.pairs
        if pair.value and pair is not inner.pair(pair.key.value)
    )
    return [node.value, *hidden]


def _are_divisible(path: _Path, ours: Node, theirs: Node) -> bool:
    # An attribute's `default` may be an object or a list, but is never merged piece by piece: a
    # mixture of two defaults would be a value that neither branch meant.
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
    """Merges a list or `schema` object that one branch deleted, as if it had only emptied it.

    People delete `"attributes"` along with the last attribute, and that should not conflict with an
    attribute that the other branch adds. Returns None if the conflict must stand. It does for a
    list in an overlay (a file of changes to another metadata file), where deleting the key means
    "use the other file's list".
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
    # For a framework that we do not know, assume that Netron matches every list to a node's values
    # by position, which is the cautious choice.
    is_unknown = not framework.is_known and not _is_set(path)
    is_positional = is_unknown or is_read_by_position(framework, list_name)
    members = lists.each(lambda parts: [part.node.value for part in parts])
    if _is_set(path):
        pairing = Pairing(_matched_by(canonical), _matched_by(canonical))
    else:
        pairing = Pairing(
            lambda old, new: matched_members(old, new, is_positional),
            _matched_by(canonical, lambda member: member_name(member) or None),
            [_renamed_in_place],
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
        # Netron connects the layers of a GGUF architecture in the order in which they are listed,
        # so that order must not be guessed.
        is_wired = file.language.entries_are_architectures and path[-1:] != ("attributes",)
        is_wired = is_wired and not _is_set(path)
        is_doubtful = is_wired and positions.has_doubtful_sequence(rows, list(children))
    if not is_doubtful:
        return list(children.values())
    # Mixing the items of both branches could put a name on the wrong value of a node. So from the
    # first item on which they disagree, the rest of the list becomes one conflict.
    settled = [children[row] for row in positions.settled_start(members, rows, variadic)]
    rest = lists.each(
        lambda parts: spacing.separator.join(part.text for part in parts[len(settled) :])
    )
    return [*settled, Child([rest])]


def _renamed_in_place(anchor: int | None, member: Any) -> Hashable | None:
    """Returns a value by which to recognise a renamed list item: its place and its other keys.

    `anchor` gives the place, as the original position of the nearest matched item above.
    """
    if not isinstance(member, dict):
        return None
    if not member_name(member):
        return anchor, ""
    rest = without_name(member)
    return (anchor, canonical(rest)) if rest else None

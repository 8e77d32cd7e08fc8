"""Proposals for attributes, inputs and outputs: the loader's, or else the equivalents'."""

from collections import Counter
from typing import NamedTuple

from metadata_ls.ide.completion.insertion import own_indent
from metadata_ls.ide.completion.rendering import CARET, ItemKind, Proposal
from metadata_ls.ide.cursor import Cursor
from metadata_ls.netron.behaviour.types import SCALARS, item_type, unaliased
from metadata_ls.netron.declared import declared_attributes
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import WRAPPER, list_name
from metadata_ls.netron.loader import DeclaredAttribute
from metadata_ls.netron.operator import MEMBER_LISTS, SLOT_LISTS, Member, Operator
from metadata_ls.rewrite.layout import Layout, detect_layout
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.rewrite.spacing import lay_out
from metadata_ls.syntax.values import to_token
from metadata_ls.workspace.matches import Match, best_of_each, equivalents


class _Candidate(NamedTuple):
    fields: Fields
    source: str


def is_in_member_list(cursor: Cursor) -> bool:
    path = cursor.parent_path
    steps = path[1:] if path[:1] == (WRAPPER,) else path
    return len(steps) == 1 and steps[0] in MEMBER_LISTS


def whole_members(
    cursor: Cursor, others: list[MetadataFile], layout: Layout, level: int
) -> list[Proposal]:
    def text(fields: Fields) -> str:
        return lay_out(to_token(fields), layout, level, in_list=True)

    side = str(cursor.parent_path[-1])
    items = [
        Proposal(one.fields["name"], ItemKind.MEMBER, text(one.fields), one.source)
        for one in _candidates(cursor, side, others)
    ]
    empty = text({"name": ""}).replace('""', f'"{CARET}"')
    return [*items, Proposal(f"new {side[:-1]}", ItemKind.SKELETON, empty, "empty")]


def names(cursor: Cursor, others: list[MetadataFile]) -> list[Proposal]:
    """Each name is followed by the type and default, where the object lacks them."""
    assert cursor.parent and cursor.pair
    present = {pair.key.value: pair.value and pair.value.value for pair in cursor.parent.pairs}
    indent = own_indent(cursor, cursor.pair.key.start)
    gap = " " if indent is None else detect_layout(cursor.file).newline + indent
    items = []
    for fields, source in _candidates(cursor, list_name(cursor.path), others):
        parts = [to_token(fields["name"])]
        if present.get("type", fields.get("type")) == fields.get("type"):
            parts += [
                f"{to_token(k)}: {to_token(v)}" for k, v in fields.items() if k not in present
            ]
        detail = " ".join(filter(None, (fields.get("type"), source)))
        items.append(Proposal(fields["name"], ItemKind.MEMBER, f",{gap}".join(parts), detail))
    return items


def _candidates(cursor: Cursor, side: str, others: list[MetadataFile]) -> list[_Candidate]:
    file, operator, own = cursor.file, cursor.operator, cursor.member
    if operator is None:
        return []
    position = own.position if own else _items_before(cursor)
    is_positional = file.framework.is_positional(side)
    if side == "attributes" and (declared := declared_attributes(file.loader, operator)):
        # The loader reads no others, and a positional one fits only its own place.
        fitting = declared[position : position + 1] if is_positional else declared
        source = f"declared by the {file.framework_name} loader"
        candidates = [_Candidate(declared_fields(one), source) for one in fitting]
    elif side == "attributes" and file.framework.has_fixed_members(side):
        # Another framework's order says nothing of this one's, so a name would be a wrong label.
        candidates = []
    else:
        candidates = _borrowed(file, operator, side, position, others)
    members = cursor.body.members(side)
    taken = {"", *(one.name for one in members if not own or one.path() != own.path())}
    free = [one for one in candidates if one.fields["name"] not in taken]
    return sorted(free, key=lambda one: one.fields["name"] != cursor.text)


def _items_before(cursor: Cursor) -> int:
    items = cursor.parent.items if cursor.parent else []
    return sum(item.end <= cursor.span.start - cursor.origin for item in items)


def _borrowed(
    file: MetadataFile, operator: Operator, side: str, position: int, others: list[MetadataFile]
) -> list[_Candidate]:
    """The equivalents' members: those that most have at this place first, then the commonest."""
    found: dict[str, _Candidate] = {}
    votes: Counter[str] = Counter()
    votes_here: Counter[str] = Counter()
    for match in best_of_each(equivalents(file, operator, others)):
        for member in match.members(side):
            if member.name.isidentifier():
                source = f"from {match.file.title} {match.name}"
                fields = borrowed_fields(file, match, member)
                found.setdefault(member.name, _Candidate(fields, source))
                votes[member.name] += 1
                if side != "attributes" and member.position == position:
                    votes_here[member.name] += 1
    return [found[name] for name in sorted(found, key=lambda one: (-votes_here[one], -votes[one]))]


def declared_fields(declared: DeclaredAttribute) -> Fields:
    fields: Fields = {"name": declared.name}
    if declared.type:
        fields["type"] = declared.type
    if declared.has_default and declared.default is not None:
        fields["default"] = declared.default
    return fields


def borrowed_fields(file: MetadataFile, source: Match, member: Member) -> Fields:
    """Another framework's defaults and enums mean nothing here."""
    framework, side = file.framework, member.list_name
    fields: Fields = {"name": member.name}
    if side in SLOT_LISTS:
        # Without its marker, some loaders drop all connections of a list but the first.
        theirs = source.file.framework.variadic(side)
        if theirs and theirs.is_on(member.fields) and (ours := file.loader.variadic(side)):
            fields[ours.key] = ours.content
    elif side == "attributes" and not framework.constraint_types:
        name = unaliased(framework, member.type)
        is_accepted = name in (file.loader.accepted_types or (name,))
        needs_size = framework.lists_need_size and name.endswith("[]")
        if item_type(name) in SCALARS and is_accepted and not needs_size:
            fields["type"] = name
    return fields

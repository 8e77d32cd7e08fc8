"""Completes the attributes, inputs and outputs of an entry.

It offers those that a newly generated entry would get, and those that the same operator has in
other frameworks.
"""

from collections import Counter
from typing import NamedTuple

from metadata_ls.drafting.drafter import draft_entry
from metadata_ls.drafting.peers import Peers, is_variadic
from metadata_ls.drafting.question import Question
from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.proposals.insertion import own_indent
from metadata_ls.ide.proposals.rendering import CARET, ItemKind, Proposal
from metadata_ls.netron.behaviour.types import SCALARS, item_type, unaliased
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import WRAPPER, list_name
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
    """Proposes complete `{"name": ...}` objects for a list such as `attributes` or `inputs`."""

    def text(fields: Fields) -> str:
        return lay_out(to_token(fields), layout, level, in_list=True)

    side = str(cursor.parent_path[-1])
    items = [
        Proposal(fields["name"], ItemKind.MEMBER, text(fields), source)
        for fields, source in _candidates(cursor, side, others)
    ]
    empty = text({"name": ""}).replace('""', f'"{CARET}"')
    return [*items, Proposal(f"new {side[:-1]}", ItemKind.SKELETON, empty, "empty")]


def names(cursor: Cursor, others: list[MetadataFile]) -> list[Proposal]:
    """Proposes values for the `name` of an attribute, input or output.

    Each item also inserts the keys that go with the name, such as `type`, if the object lacks them.
    """
    assert cursor.parent and cursor.pair
    present = {pair.key.value: pair.value and pair.value.value for pair in cursor.parent.pairs}
    indent = own_indent(cursor, cursor.pair.key.start)
    gap = " " if indent is None else detect_layout(cursor.file).newline + indent
    items = []
    for fields, source in _candidates(cursor, list_name(cursor.path), others):
        parts = [to_token(fields["name"])]
        if present.get("type", fields.get("type")) == fields.get("type"):
            parts += [
                f"{to_token(key)}: {to_token(value)}"
                for key, value in fields.items()
                if key not in present
            ]
        detail = " ".join(filter(None, (fields.get("type"), source)))
        items.append(Proposal(fields["name"], ItemKind.MEMBER, f",{gap}".join(parts), detail))
    return items


def _candidates(cursor: Cursor, side: str, others: list[MetadataFile]) -> list[_Candidate]:
    file, operator, own = cursor.file, cursor.operator, cursor.member
    if operator is None:
        return []
    position = own.position if own else _items_before(cursor)
    candidates = _drafted(file, operator, side, others)
    # Other frameworks' attributes are not offered if this operator's are known already, or if
    # attributes are matched by position, where foreign names would label the wrong values.
    is_closed = side == "attributes" and (candidates or file.framework.has_fixed_members(side))
    if file.framework.is_positional(side):
        candidates = candidates[position : position + 1]
    if not is_closed:
        candidates += _borrowed(file, operator, side, position, others)
    members = cursor.body.members(side)
    taken = {member.name for member in members if not own or member.path() != own.path()}
    free: dict[str, _Candidate] = {}
    for candidate in candidates:
        if (name := candidate.fields["name"]) and name not in taken:
            free.setdefault(name, candidate)
    return sorted(free.values(), key=lambda candidate: candidate.fields["name"] != cursor.text)


def _drafted(
    file: MetadataFile, operator: Operator, side: str, others: list[MetadataFile]
) -> list[_Candidate]:
    """Returns the items that a newly generated entry for this operator would have in one list.

    `side` is the key of that list: "attributes", "inputs" or "outputs".
    """
    draft = draft_entry(Question.about(file, operator, Peers(others), only=[side]))
    return [
        _Candidate(member, f"from {draft.origin_of((side, position, 'name')).source}")
        for position, member in enumerate(draft.fields.get(side, ()))
    ]


def _items_before(cursor: Cursor) -> int:
    items = cursor.parent.items if cursor.parent else []
    return sum(item.end <= cursor.span.start - cursor.origin for item in items)


def _borrowed(
    file: MetadataFile, operator: Operator, side: str, position: int, others: list[MetadataFile]
) -> list[_Candidate]:
    """Lists the attributes, inputs or outputs that this operator has in other frameworks.

    The name that is commonest at `position` comes first.
    """
    found: dict[str, _Candidate] = {}
    uses: Counter[str] = Counter()
    uses_here: Counter[str] = Counter()
    for match in best_of_each(equivalents(file, operator, others)):
        for member in match.members(side):
            if member.name.isidentifier():
                source = f"from {match.file.title} {match.name}"
                fields = _borrowed_fields(file, match, member)
                found.setdefault(member.name, _Candidate(fields, source))
                uses[member.name] += 1
                if side != "attributes" and member.position == position:
                    uses_here[member.name] += 1
    return [found[name] for name in sorted(found, key=lambda name: (-uses_here[name], -uses[name]))]


def _borrowed_fields(file: MetadataFile, source: Match, member: Member) -> Fields:
    """Converts another framework's attribute, input or output into keys that suit this file.

    Its default is left out, and so is its type unless that is a plain one such as `int32`.
    """
    framework, side = file.framework, member.list_name
    fields: Fields = {"name": member.name}
    if side in SLOT_LISTS:
        # An input or output that takes any number of tensors must say so with the key that this
        # framework's loader reads, such as `"list": true`. Otherwise some loaders show only its
        # first tensor.
        if is_variadic(source, member) and (ours := file.loader.variadic(side)):
            fields[ours.key] = ours.content
    elif side == "attributes" and not file.language.types_are_constraints:
        name = unaliased(framework, member.type)
        is_accepted = name in (file.loader.accepted_types or (name,))
        needs_size = framework.types.lists_need_size and name.endswith("[]")
        if item_type(name) in SCALARS and is_accepted and not needs_size:
            fields["type"] = name
    return fields

"""Proposals for whole operators and members, from the loader and from other frameworks."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from metadata_ls.ide.completion.catalogue import Catalogue, Known
from metadata_ls.ide.cursor import Cursor
from metadata_ls.netron.declared import declared_attributes
from metadata_ls.netron.equivalence import concepts
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.framework import Framework
from metadata_ls.netron.loader import DeclaredAttribute, DeclaredOperator
from metadata_ls.netron.operator import SLOT_LISTS, Member
from metadata_ls.netron.types import SCALARS, item_type, unaliased
from metadata_ls.rules.defaults import fits
from metadata_ls.syntax.values import is_finite
from metadata_ls.text.display import counted, listed
from metadata_ls.text.spelling import letters
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.matches import Match, best_of_each, equivalents

MOST_BORROWED = 200
_SENTINEL = re.compile("unknown$|reserved$|placeholderfor", re.IGNORECASE)
_UNDECLARED = "; not declared by this loader"
Fields = dict[str, Any]


class Draft(NamedTuple):
    fields: Fields
    source: str


def skeleton(framework: Framework, name: str) -> Fields:
    """The least that the loader needs to find an entry."""
    fields: Fields = {"name": name}
    if framework.has_modules:
        fields |= {"module": framework.home_module, "version": 1}
    if framework.text_versions:
        fields["version"] = framework.text_versions[-1]
    if framework.has_graphs:
        fields["graph"] = {"input": [], "blocks": [], "output": []}
    return fields


def missing_operators(
    file: MetadataFile, others: list[MetadataFile], catalogue: Catalogue, typed: str
) -> Steps[list[Draft]]:
    """First what the loader declares; then, matching what is typed, what others have."""
    if not file.framework.describes_operators:
        return []
    known = yield from catalogue.known(others)
    drafts = []
    covered: set[str] = set()
    loader, names = file.loader, file.by("name")
    # An entry in the wrong case is to be renamed, not doubled.
    miscased = {str(one).lower() for one in names} if loader.operators else set()
    for name, versions in (loader.operators or {}).items():
        if _SENTINEL.match(name) or (name not in names and name.lower() in miscased):
            continue
        present = {one.version or 0 for one in names[name]}
        for declared in versions:
            if present and (declared.version is None or declared.version in present):
                continue
            own = concepts(file.framework_name, name)
            covered.update(own)
            drafts.append(_declared_entry(file, declared, known.get(own[0]) if own else None))
            yield
    have, wanted = (yield from file.build("concept")), letters(typed)
    room, labels = MOST_BORROWED, {draft.fields["name"] for draft in drafts}
    for concept, operator in known.items():
        if not room:
            break
        if concept in have or concept in covered or next(iter(operator.spellings)) in names:
            continue
        # A spelling may mean another operator here, as PyTorch's `gather` does.
        spellings = (one for one, key in operator.spellings.items() if wanted in key)
        name = next((one for one in spellings if concept in concepts(file.framework_name, one)), "")
        if name and name not in labels and name not in names:
            labels.add(name)
            draft = _borrowed_entry(file.framework, name, operator)
            drafts.append(
                draft._replace(source=draft.source + _UNDECLARED * loader.operators_complete)
            )
            room -= 1
        yield
    return sorted(drafts, key=lambda draft: not letters(draft.fields["name"]).startswith(wanted))


def _prefilled(framework: Framework, name: str, known: Known | None) -> Fields:
    fields = skeleton(framework, name)
    if known and known.category:
        fields["category"] = known.category
    return fields


def _declared_entry(file: MetadataFile, declared: DeclaredOperator, known: Known | None) -> Draft:
    framework = file.framework
    fields = _prefilled(framework, declared.name, known)
    if declared.version:
        fields["version"] = declared.version
    if declared.number is not None and framework.number_key:
        fields = {"name": declared.name, framework.number_key: declared.number} | fields
    if declared.attributes:
        fields["attributes"] = [_declared_attribute(one) for one in declared.attributes]
    return Draft(fields, f"declared by the {file.framework_name} loader")


def _borrowed_entry(framework: Framework, name: str, known: Known) -> Draft:
    fields = _prefilled(framework, name, known)
    if known.inputs and "inputs" not in framework.absent_keys:
        fields["inputs"] = [_carried_over(framework, *one) for one in known.inputs]
    titles = [match.file.title for match in known.matches]
    if len(titles) > 3:
        titles[2:] = [counted(len(titles) - 2, "other")]
    return Draft(fields, f"in {listed(titles)}")


def _declared_attribute(declared: DeclaredAttribute) -> Fields:
    fields: Fields = {"name": declared.name}
    if declared.type:
        fields["type"] = declared.type
    if declared.has_default and declared.default is not None:
        fields["default"] = declared.default
    return fields


def missing_members(cursor: Cursor, list_name: str, others: list[MetadataFile]) -> list[Draft]:
    """The loader's attributes, then the members of the operator's equivalents."""
    file, operator = cursor.file, cursor.operator
    if operator is None:
        return []
    own = cursor.member
    drafts: dict[str, Draft] = {}
    if list_name == "attributes":
        for declared in declared_attributes(file.loader, operator):
            source = f"declared by the {file.framework_name} loader"
            drafts[declared.name] = Draft(_declared_attribute(declared), source)
    position = own.position if own else _items_before(cursor)
    remark = _UNDECLARED if drafts else ""
    borrowed: dict[str, Draft] = {}
    votes: Counter[str] = Counter()
    votes_here: Counter[str] = Counter()
    for match in best_of_each(equivalents(file, operator, others)):
        for member in match.members(list_name):
            if member.name.isidentifier() and member.name not in drafts:
                source = f"from {match.file.title} {match.name}{remark}"
                fields = _carried_over(file.framework, match, member)
                borrowed.setdefault(member.name, Draft(fields, source))
                votes[member.name] += 1
                votes_here[member.name] += list_name != "attributes" and member.position == position
    for name in sorted(borrowed, key=lambda name: (-votes_here[name], -votes[name])):
        drafts[name] = borrowed[name]
    members = cursor.body.members(list_name)
    taken = {one.name for one in members if not own or one.path() != own.path()}
    return [draft for name, draft in drafts.items() if name and name not in taken]


def _items_before(cursor: Cursor) -> int:
    items = cursor.parent.items if cursor.parent else []
    return sum(item.end <= cursor.span.start - cursor.origin for item in items)


def _carried_over(framework: Framework, source: Match, member: Member) -> Fields:
    """Another framework's enums mean nothing here, and some loaders throw on some types."""
    fields: Fields = {"name": member.name}
    if (side := member.list_name) in SLOT_LISTS:
        # Without its marker, some loaders drop all connections of a list but the first.
        theirs, ours = source.file.framework.variadic(side), framework.variadic(side)
        if theirs and ours and theirs.is_on(member.fields):
            fields[ours.key] = ours.content
    if side != "attributes" or framework.constraint_types:
        return fields
    name = unaliased(framework, member.type)
    default = member.fields.get("default")
    has_default = default is not None and is_finite(default)
    needs_size = framework.lists_need_size and name.endswith("[]")
    if not name:
        return fields | (
            {"default": default} if has_default and not isinstance(default, dict) else {}
        )
    if (
        item_type(name) in SCALARS
        and name in (framework.accepted_types or (name,))
        and not needs_size
    ):
        fields["type"] = name
        if has_default and fits(framework, name, default):
            fields["default"] = default
    return fields


def member_fields(draft: Draft, present: Fields) -> Iterator[tuple[str, Any]]:
    """The draft's keys besides the name that an object still lacks."""
    same_type = present.get("type", draft.fields.get("type")) == draft.fields.get("type")
    for key, value in draft.fields.items():
        if key != "name" and key not in present and same_type:
            yield key, value

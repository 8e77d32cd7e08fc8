"""Finds the definition of what the cursor is on, and its references."""

from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.ide.languages.table import features_of
from metadata_ls.ide.navigation.equivalents import named_member, ranked
from metadata_ls.ide.navigation.referents import declared_type, named_attribute, type_variable
from metadata_ls.ide.sites import Site, Target, member_site, operator_site
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import (
    ALL_MEMBER_LISTS,
    ATTRIBUTE_REFERENCES,
    SLOT_LISTS,
    Operator,
)
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import is_number
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.matches import Match, referred, relatives

MOST_REFERENCES = 5000


def needs_other_files(cursor: Cursor) -> bool:
    return cursor.spot is Spot.VALUE and cursor.key == "name"


def definitions(cursor: Cursor, others: list[MetadataFile]) -> list[Target]:
    file, operator = cursor.file, cursor.operator
    if operator is None or cursor.token is None or cursor.spot is not Spot.VALUE:
        return []
    if target := features_of(file).definition(cursor):
        return [target]
    member = named_member(cursor)
    if cursor.on_operator_name and not member and (overridden := file.overridden(operator)):
        return [operator_site(file, overridden)]
    if member or cursor.on_operator_name:
        return [equivalent.site for equivalent in ranked(Match(file, operator), member, others)]
    if cursor.key == "category":
        styled = (file.loader.categories or {}).get(cursor.text.lower())
        return [file.loader.locate(styled.source)] if styled else []
    if attribute := named_attribute(cursor):
        return [operator_site(file, operator, attribute.path("name"))]
    if variable := type_variable(cursor):
        return [operator_site(file, operator, variable.path("type_param_str"))]
    declared = declared_type(cursor)
    if declared and cursor.key == "type":
        return [file.loader.locate(declared.source)]
    if declared and cursor.key == "default":
        value = cursor.token.value
        members = declared.members or ()
        return [
            file.loader.locate(member.source)
            for member in members
            if value == (member.value if is_number(value) else member.name)
        ]
    return []


def versions(file: MetadataFile, operator: Operator) -> list[Operator]:
    """Lists the entries for all versions of an operator, including the given one."""
    named = file.by("name")[operator.lookup_name(file.framework)]
    return [
        other
        for other in named
        if not file.framework.has_modules or other.module == operator.module
    ]


def local_uses(cursor: Cursor) -> list[JsonPath]:
    """Returns the JSON paths at which an entry names the attribute or type variable at the cursor.

    The declaration comes first, followed by the inputs and outputs that refer to it.
    """
    body, name = cursor.body, cursor.text
    # An empty name is not searched for, as it would match every input or output that lacks the key.
    slots = body.members(*SLOT_LISTS) if name else []
    declared = cursor.member if cursor.is_value_of("name", "attribute") else named_attribute(cursor)
    if declared:
        uses = [
            slot.path(key)
            for slot in slots
            for key in ATTRIBUTE_REFERENCES
            if slot.text(key) == name
        ]
        return [declared.path("name"), *uses]
    if variable := type_variable(cursor):
        uses = [slot.path("type") for slot in slots if slot.type == name]
        own = cursor.path if cursor.key == "type_param_str" else variable.path("type_param_str")
        return [own, *uses]
    return []


def references(
    cursor: Cursor, others: list[MetadataFile], with_declaration: bool
) -> Steps[list[Site]]:
    file, operator, name = cursor.file, cursor.operator, cursor.text
    if (sites := features_of(file).references(cursor, with_declaration)) is not None:
        return sites[:MOST_REFERENCES]
    if operator is None or not name or cursor.spot is not Spot.VALUE:
        return []
    member = named_member(cursor)
    if cursor.on_operator_name and not member:
        named = file.by("name")[operator.lookup_name(file.framework)]
        sites = [
            operator_site(file, other)
            for other in named
            if with_declaration or other is not operator
        ]
        for match in referred(file, operator, others):
            sites += [operator_site(match.file, version) for version in versions(*match)]
        return sites[:MOST_REFERENCES]
    if member:
        own = Match(file, operator)
        sites = [member_site(own, member)] if with_declaration else []
        sites += [operator_site(file, operator, path) for path in local_uses(cursor)[1:]]
        sites += features_of(file).mentions(cursor)
        same = relatives(file, operator, others).member_everywhere(own, member)
        return sites + [member_site(*equivalent) for equivalent in same[:MOST_REFERENCES]]
    if paths := local_uses(cursor):
        if not with_declaration:
            paths = paths[1:]
        return [operator_site(file, operator, path) for path in paths]
    if cursor.key not in ("type", "category"):
        return []
    sites = []
    for user in file.all_operators:
        sites += [operator_site(file, user, path) for path in _uses(file, user, cursor.key, name)]
        if len(sites) >= MOST_REFERENCES:
            break
        yield
    return sites


def _uses(file: MetadataFile, operator: Operator, key: str, name: str) -> list[JsonPath]:
    """Returns the JSON paths in an entry at which `key` ("type" or "category") has this value."""
    if (paths := features_of(file).uses_in_entry(file, operator, key, name)) is not None:
        return paths
    body = file.body(operator)
    if key == "category":
        return [body.path(key)] if operator.category.lower() == name.lower() else []
    members = body.members(*ALL_MEMBER_LISTS)
    return [member.path(key) for member in members if member.text(key) == name]

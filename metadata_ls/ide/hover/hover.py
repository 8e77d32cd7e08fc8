"""Builds the hover, which tells what is under the cursor and what Netron does with it."""

from typing import NamedTuple

from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.ide.hover.descriptions import excerpt
from metadata_ls.ide.hover.effects import SIGNATURE_ONLY, effects, type_effect
from metadata_ls.ide.hover.operators import operator_hover
from metadata_ls.ide.hover.other_frameworks import OtherFrameworks
from metadata_ls.ide.hover.overrides import override_line
from metadata_ls.ide.hover.picture import node_colour
from metadata_ls.ide.languages.table import features_of
from metadata_ls.ide.markup import MOST_VISIBLE, Markup, paragraphs, visible_length
from metadata_ls.ide.navigation.referents import declared_type, named_attribute, type_variable
from metadata_ls.netron.behaviour.categories import CATEGORIES
from metadata_ls.netron.behaviour.types import describe_type, unaliased
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import key_at, list_name, successor
from metadata_ls.netron.loader import DeclaredType, Evidence
from metadata_ls.netron.operator import ALL_MEMBER_LISTS, Member
from metadata_ls.rewrite.migrate import MIGRATE_ACTION
from metadata_ls.text.display import listed, shortened, shown
from metadata_ls.text.positions import Span
from metadata_ls.workspace.matches import Match

_DESCRIPTION_ROOM = 450
_LIST_ROOM = 450
_UNKNOWN_KEY = {
    Evidence.UNREAD: "Netron does not know this key and ignores it.",
    Evidence.READ: "The loader beside this file reads this key.",
    Evidence.UNCLEAR: "Not a key of today's Netron; the loader beside this file may read it.",
}


class Hover(NamedTuple):
    text: str
    span: Span


def hover(
    cursor: Cursor,
    others: list[MetadataFile],
    markup: Markup,
    other_frameworks: OtherFrameworks | None = None,
) -> Hover | None:
    other_frameworks = other_frameworks or OtherFrameworks()
    own = Match(cursor.file, cursor.operator) if cursor.operator else None
    if cursor.token is None or cursor.spot is Spot.ENTRY:
        return None
    overrides = override_line(cursor, markup)
    if of_language := features_of(cursor.file).hover(cursor, markup):
        text, span = of_language
        return Hover(_within_limit(paragraphs([text, overrides])), span)
    if cursor.spot is Spot.KEY:
        text = _key(cursor, markup)
    elif cursor.on_operator_name:
        if not own or not own.name:
            return None
        elsewhere = other_frameworks.of_operator(own, others, markup)
        return Hover(_within_limit(operator_hover(own, elsewhere, overrides, markup)), cursor.span)
    elif cursor.is_value_of("category", "operator", "block"):
        text = _category(cursor, markup)
    elif variable := type_variable(cursor):
        text = _type_variable(variable, markup)
    elif cursor.is_value_of("type", "attribute", "slot", "typed"):
        text = _type(cursor, markup)
    elif target := named_attribute(cursor):
        text = _member(cursor, target, markup)
    elif (member := cursor.member) and member.list_name in ALL_MEMBER_LISTS:
        text = _member(cursor, member, markup)
        if own and cursor.on_member_name:
            text = paragraphs([text, other_frameworks.of_member(own, member, others, markup)])
    else:
        text = _key(cursor, markup) if key_at(cursor.path) else ""
    text = paragraphs([text, overrides])
    return Hover(_within_limit(text), cursor.span) if text else None


def is_on_unknown_key(cursor: Cursor) -> bool:
    """True on a key that today's Netron does not have in this place."""
    is_on_key = cursor.spot is Spot.KEY and bool(cursor.token and cursor.shape and cursor.key)
    return is_on_key and key_at(cursor.path) is None


def undecided_key_hover(cursor: Cursor, markup: Markup) -> Hover:
    """Returns the hover of an unknown key while it is not yet known whether the loader reads it."""
    return Hover(_unknown_key(cursor, Evidence.UNCLEAR, markup), cursor.span)


def _unknown_key(cursor: Cursor, evidence: Evidence, markup: Markup) -> str:
    return paragraphs([markup.strong(markup.code(cursor.key or "")), _UNKNOWN_KEY[evidence]])


def _within_limit(text: str) -> str:
    """Drops paragraphs from the end until the hover is within its overall length limit."""
    while visible_length(text) > MOST_VISIBLE and "\n\n" in text:
        text = text.rpartition("\n\n")[0]
    return text


def _signature(member: Member, markup: Markup) -> str:
    text = markup.strong(markup.code(shortened(member.name, 80) or "(no name)"))
    if type_name := member.type or member.text("typeAttr"):
        text += f": {markup.code(shortened(type_name, 120))}"
    if "default" in member.fields:
        text += f" = {markup.code(shown(member.fields['default']))}"
    option = shortened(member.text("option"), 20)
    return f"{text} ({markup.text(option)})" if option else text


def _member(cursor: Cursor, member: Member, markup: Markup) -> str:
    name = cursor.operator.lookup_name(cursor.file.framework) if cursor.operator else ""
    owner = markup.code(shortened(name, 80))
    declared = declared_type(cursor)
    return paragraphs(
        [
            f"{_signature(member, markup)} · {member.list_name[:-1]} of {owner}",
            excerpt(member.text("description"), _DESCRIPTION_ROOM, markup),
            markup.sentence(" ".join(effects(cursor.file.loader, cursor.body, member))),
            _enum(declared, markup) if declared and cursor.key == "default" else "",
        ]
    )


def _key(cursor: Cursor, markup: Markup) -> str:
    key, framework = key_at(cursor.path), cursor.file.framework
    if not cursor.shape or not cursor.key:
        return ""
    if key is None:
        return _unknown_key(cursor, cursor.file.loader.reads(cursor.path), markup)
    title = markup.strong(markup.code(cursor.key))
    remark = ""
    is_retired = key.retired or (cursor.shape == "operator" and successor(framework, key.name))
    if is_retired and cursor.file.loader.reads(cursor.path) is Evidence.READ:
        remark = "Retired in today's Netron, but the loader beside this file reads it."
    elif is_retired:
        remark = (
            f'Retired: today\'s Netron ignores this key. The action "{MIGRATE_ACTION}" converts it.'
        )
    elif not framework.reads_entry_key(cursor.body.text("name"), str(cursor.path[0])):
        remark = SIGNATURE_ONLY
    elif not cursor.file.loader.has_effect(cursor.path):
        remark = f"The {framework.name or 'shared'} loader ignores this key."
    elif (
        key.name == "default" and cursor.shape == "attribute" and framework.drawing.defaults.is_read
    ):
        remark = framework.drawing.defaults.value
    return paragraphs([title, markup.sentence(key.description), markup.sentence(remark)])


def _category(cursor: Cursor, markup: Markup) -> str:
    key = cursor.text.lower()
    category = CATEGORIES.get(key)
    title = f"{markup.strong(markup.code(shortened(cursor.text, 80) or ' '))} · category"
    colour = node_colour(cursor.file, cursor.text)
    named = f"{markup.swatch(colour)} " if markup.shows_pictures else ""
    named += markup.code(colour)
    if key in (cursor.file.loader.categories or CATEGORIES):
        effect = f"Netron colours the node {named}."
    else:
        effect = f"Netron has no colour for it, so the node keeps the default, {named}."
    return paragraphs([title, markup.sentence(category.purpose) if category else "", effect])


def _type_variable(variable: Member, markup: Markup) -> str:
    allowed = variable.fields.get("allowed_type_strs")
    choices = [markup.code(str(choice)) for choice in allowed] if isinstance(allowed, list) else []
    return paragraphs(
        [
            f"{markup.strong(markup.code(variable.text('type_param_str')))} · type variable",
            excerpt(variable.text("description"), _DESCRIPTION_ROOM, markup),
            markup.listing(choices, _LIST_ROOM),
        ]
    )


def _type(cursor: Cursor, markup: Markup) -> str:
    name, framework = cursor.text, cursor.file.framework
    if not name:
        return _key(cursor, markup)
    title = f"{markup.strong(markup.code(name))} · type"
    if cursor.file.language.types_are_constraints:
        return paragraphs(
            [title, "A TableGen constraint, by which the text parser reads the value."]
        )
    if declared := declared_type(cursor):
        return paragraphs([title, _enum(declared, markup)])
    meaning = describe_type(unaliased(framework, name))
    remark = ""
    accepted = cursor.file.loader.accepted_types if cursor.shape == "attribute" else None
    if accepted and name not in accepted:
        remark = f"The {framework.name} loader throws on it; it accepts {listed(list(accepted))}."
    elif cursor.shape == "slot":
        member = cursor.member
        remark = " ".join(effects(cursor.file.loader, cursor.body, member)) if member else ""
        marker = cursor.file.loader.variadic(list_name(cursor.path))
        if not (meaning or (marker and marker.is_on({"type": name}))):
            meaning = "On an input or output, the type is text for the documentation panel."
    elif effect := type_effect(framework, name):
        remark = effect
    elif not meaning:
        meaning = _undeclared_type(cursor.file)
    return paragraphs([title, markup.sentence(meaning or ""), markup.sentence(remark)])


def _undeclared_type(file: MetadataFile) -> str:
    framework = file.framework
    loader = f"the {framework.name or 'shared'} loader"
    if not (framework.script.schema or framework.script.enum_lists or file.loader.types):
        return f"Only a label: {loader} converts no value by it."
    if file.loader.types:
        return f"Only a label: {loader} declares no enum of this name."
    return f"The name of an enum, by which {loader} shows a number as a word."


def _enum(declared: DeclaredType, markup: Markup) -> str:
    source = markup.code(declared.source.file_name)
    if declared.members is None:
        return f"A class of {source}, not an enum."
    items = [markup.code(f"{member.name} = {member.value}") for member in declared.members]
    lead = f"An enum of {source}; Netron shows its values by name."
    return paragraphs([lead, markup.listing(items, _LIST_ROOM)])

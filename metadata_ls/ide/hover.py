"""What is under the cursor, and what Netron does with it."""

from typing import NamedTuple

from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.ide.effects import effects
from metadata_ls.ide.markup import Markup, paragraphs
from metadata_ls.ide.picture import node_picture
from metadata_ls.ide.referents import declared_type, named_attribute, type_variable
from metadata_ls.netron.categories import CATEGORIES
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import has_effect, key_at, list_name, successor
from metadata_ls.netron.loader import DeclaredType
from metadata_ls.netron.operator import ALL_MEMBER_LISTS, Body, Member
from metadata_ls.netron.types import describe_type, unaliased
from metadata_ls.text.display import listed, shown
from metadata_ls.text.positions import Span
from metadata_ls.workspace.matches import Match, best_of_each, equivalents

_LISTS_IN_ORDER = ("inputs", "operands", "constants", "outputs", "results", "attributes", "regions")
_MOST_MEMBERS = 40


class Hover(NamedTuple):
    text: str
    span: Span


def hover(cursor: Cursor, others: list[MetadataFile], markup: Markup) -> Hover | None:
    if cursor.token is None or cursor.spot is Spot.ENTRY:
        return None
    if cursor.spot is Spot.KEY:
        text = _key(cursor, markup)
    elif cursor.on_operator_name:
        text = _operator(cursor, others, markup)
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
    else:
        text = _key(cursor, markup) if key_at(cursor.path) else ""
    return Hover(text, cursor.span) if text else None


def _operator(cursor: Cursor, others: list[MetadataFile], markup: Markup) -> str:
    file, body, operator = cursor.file, cursor.body, cursor.operator
    if not operator or not operator.name:
        return ""
    name = operator.lookup_name(file.framework)
    matches = equivalents(file, operator, others)
    version = f"version {operator.version}" if operator.version is not None else ""
    facts = (operator.category, file.framework_name, operator.module, version)
    heading = [markup.strong(markup.code(name)), *(markup.text(fact) for fact in facts if fact)]
    also = [
        f"{markup.text(match.file.title)} {markup.code(match.name)}"
        for match in best_of_each(matches)
    ]
    return paragraphs(
        [
            " · ".join(heading),
            f"![node]({node_picture(file, operator)})"
            if markup.pictures and markup.markdown
            else "",
            markup.block(operator.name) if name != operator.name else "",
            _description(body, markup) or _borrowed_description(matches, markup),
            *(_members(body, list_name, markup) for list_name in _LISTS_IN_ORDER),
            f"{markup.strong('Also in')} {', '.join(also)}" if also else "",
        ]
    )


def _description(body: Body, markup: Markup) -> str:
    return paragraphs(markup.prose(body.text(key)) for key in ("summary", "description"))


def _borrowed_description(matches: list[Match], markup: Markup) -> str:
    for match in matches:
        body = match.body()
        if text := body.text("description") or body.text("summary"):
            source = f"From {markup.text(match.file.title)} {markup.code(match.name)}:"
            return paragraphs([source, markup.prose(text, 500)])
    return ""


def _members(body: Body, list_name: str, markup: Markup) -> str:
    members = [member for member in body.members(list_name) if member.name]
    lines = [f"- {_signature(member, markup)}" for member in members[:_MOST_MEMBERS]]
    if len(members) > _MOST_MEMBERS:
        lines.append(f"- and {len(members) - _MOST_MEMBERS} more")
    return "\n".join([markup.strong(list_name.capitalize()), *lines]) if lines else ""


def _signature(member: Member, markup: Markup) -> str:
    text = markup.code(member.name or "(no name)")
    if type_name := member.type or member.text("typeAttr"):
        text += f": {markup.code(type_name)}"
    if "default" in member.fields:
        text += f" = {markup.code(shown(member.fields['default']))}"
    return text + (f" ({markup.text(option)})" if (option := member.text("option")) else "")


def _member(cursor: Cursor, member: Member, markup: Markup) -> str:
    owner = cursor.operator.lookup_name(cursor.file.framework) if cursor.operator else ""
    declared = declared_type(cursor)
    return paragraphs(
        [
            f"{_signature(member, markup)} · {member.list_name[:-1]} of {markup.code(owner)}",
            markup.prose(member.text("description")),
            markup.sentence(" ".join(effects(cursor.file.framework, cursor.body, member))),
            _enum(declared, markup) if declared and cursor.key == "default" else "",
        ]
    )


def _key(cursor: Cursor, markup: Markup) -> str:
    key, framework = key_at(cursor.path), cursor.file.framework
    if not cursor.shape or not cursor.key:
        return ""
    title = markup.strong(markup.code(cursor.key))
    if key is None:
        return paragraphs([title, "Netron does not know this key and ignores it."])
    remark = ""
    if key.retired or (cursor.shape == "operator" and successor(framework, key.name)):
        remark = "Retired: today's Netron ignores this key. `metadata-ls migrate` converts it."
    elif not has_effect(framework, cursor.path):
        remark = f"The {framework.name or 'shared'} loader ignores this key."
    elif key.name == "default" and cursor.shape == "attribute" and framework.defaults.is_read:
        remark = framework.defaults.value
    return paragraphs([title, markup.sentence(key.description), markup.sentence(remark)])


def _category(cursor: Cursor, markup: Markup) -> str:
    key = cursor.text.lower()
    known = CATEGORIES.get(key)
    coloured = key in (cursor.file.loader.categories or CATEGORIES)
    return paragraphs(
        [
            f"{markup.strong(markup.code(cursor.text or ' '))} · category",
            markup.sentence(known.purpose) if known else "",
            "It sets the colour of the node." if coloured else "Netron has no colour for it.",
        ]
    )


def _type_variable(variable: Member, markup: Markup) -> str:
    allowed = variable.fields.get("allowed_type_strs")
    choices = [markup.code(str(one)) for one in allowed] if isinstance(allowed, list) else []
    return paragraphs(
        [
            f"{markup.strong(markup.code(variable.text('type_param_str')))} · type variable",
            markup.prose(variable.text("description")),
            ", ".join(choices[:_MOST_MEMBERS]),
        ]
    )


def _type(cursor: Cursor, markup: Markup) -> str:
    name, framework = cursor.text, cursor.file.framework
    if not name:
        return _key(cursor, markup)
    title = f"{markup.strong(markup.code(name))} · type"
    if framework.constraint_types:
        return paragraphs(
            [title, "A TableGen constraint, by which the text parser reads the value."]
        )
    if declared := declared_type(cursor):
        return paragraphs([title, _enum(declared, markup)])
    meaning = describe_type(unaliased(framework, name))
    remark = ""
    if (
        cursor.shape == "attribute"
        and framework.accepted_types
        and name not in framework.accepted_types
    ):
        accepted = listed(list(framework.accepted_types))
        remark = f"The {framework.name} loader throws on it; it accepts {accepted}."
    elif cursor.shape == "slot":
        member = cursor.member
        remark = " ".join(effects(framework, cursor.body, member)) if member else ""
        marker = framework.variadic(list_name(cursor.path))
        if not (meaning or (marker and marker.is_on({"type": name}))):
            meaning = "On an input or output, the type is text for the documentation panel."
    elif not meaning:
        meaning = "If the loader has an enum of this name, values are shown by name; else a label."
    return paragraphs([title, markup.sentence(meaning or ""), markup.sentence(remark)])


def _enum(declared: DeclaredType, markup: Markup) -> str:
    source = markup.code(declared.location.path.name)
    if declared.members is None:
        return f"A class of {source}, not an enum."
    lines = [f"- {markup.code(one.name or ' ')} = {one.value}" for one in declared.members[:100]]
    return "\n".join([f"An enum of {source}; Netron shows its values by name.", *lines])

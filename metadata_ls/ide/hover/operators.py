"""The hover on an operator's name."""

from metadata_ls.ide.embedded.hover import signature_table
from metadata_ls.ide.hover.borrowing import is_filler
from metadata_ls.ide.hover.descriptions import excerpt
from metadata_ls.ide.hover.other_frameworks import Lines
from metadata_ls.ide.hover.picture import node_colour, node_picture
from metadata_ls.ide.markup import MOST_VISIBLE, Markup, paragraphs, visible_length
from metadata_ls.netron.operator import Member
from metadata_ls.text.display import shortened, shown
from metadata_ls.workspace.matches import Match

# About what VS Code shows without scrolling: ten lines.
_IN_SIGHT = 680
_SHORTEST_DESCRIPTION = 260
_SIGNATURE_ROOM = 600
_LONGEST_TYPE = 12
_LONGEST_DEFAULT = 16
# The lists of a line, each with the characters that it may take.
_LINES = (
    {"inputs": 70, "operands": 70, "constants": 40, "outputs": 40, "results": 40},
    {"attributes": 160, "regions": 40},
)


def operator_hover(own: Match, elsewhere: Lines, markup: Markup) -> str:
    file, operator = own
    heading = _heading(own, markup)
    facts = [_signature(own, markup), markup.lines([*_members(own, markup), elsewhere.also_in])]
    used = visible_length(paragraphs([heading, *facts]))
    room = min(max(_IN_SIGHT - used, _SHORTEST_DESCRIPTION), MOST_VISIBLE - 50 - used)
    description = _description(own, room, markup) or elsewhere.borrowed_sentence
    # Last, so that it pushes no text out of sight.
    # An architecture is drawn as many nodes, none of which has its name.
    has_picture = markup.shows_pictures and not file.framework.has_graphs
    picture = f"![]({node_picture(file, operator)})" if has_picture else ""
    return paragraphs([heading, description, *facts, picture])


def _heading(own: Match, markup: Markup) -> str:
    file, operator = own
    category = markup.text(shortened(operator.category, 30))
    if category and markup.shows_pictures:
        category = f"{markup.swatch(node_colour(file, operator.category))} {category}"
    version = f"version {operator.version}" if operator.version is not None else ""
    facts = (shortened(fact, 30) for fact in (file.framework_name, operator.module, version))
    name = markup.strong(markup.code(shortened(own.name, 80)))
    return " · ".join(filter(None, [name, category, *map(markup.text, facts)]))


def _signature(own: Match, markup: Markup) -> str:
    name = own.operator.name
    return signature_table(name, _SIGNATURE_ROOM, markup) if name != own.name else ""


def _description(own: Match, room: int, markup: Markup) -> str:
    body = own.body()
    texts = (body.text(key) for key in ("summary", "description"))
    said = [text for text in texts if not is_filler(text, own.operator.name)]
    if len(said) < 2:
        return excerpt("".join(said), room, markup)
    summary = excerpt(said[0], room, markup)
    room -= visible_length(summary)
    return paragraphs([summary, excerpt(said[1], room, markup, may_be_empty=True)])


def _members(own: Match, markup: Markup) -> list[str]:
    body, lines = own.body(), []
    for rooms in _LINES:
        parts = []
        for list_name, room in rooms.items():
            if items := [_member(one, markup) for one in body.members(list_name) if one.name]:
                parts.append(f"{markup.label(list_name)} {markup.listing(items, room)}")
        lines.append(" · ".join(parts))
    return lines


def _member(member: Member, markup: Markup) -> str:
    text = shortened(member.name, 32)
    default = shown(member.fields["default"]) if "default" in member.fields else ""
    if 0 < len(default) <= _LONGEST_DEFAULT:
        text += f"={default}"
    elif member.list_name == "attributes" and 0 < len(member.type) <= _LONGEST_TYPE:
        text += f": {member.type}"
    return markup.code(text)

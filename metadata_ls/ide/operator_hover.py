"""The hover on an operator's name, and the parts of it that other hovers share."""

from metadata_ls.ide.borrowing import borrowed, is_filler
from metadata_ls.ide.descriptions import excerpt, written
from metadata_ls.ide.embedded.hover import signature_table
from metadata_ls.ide.markup import MOST_VISIBLE, Markup, paragraphs, visible_length
from metadata_ls.ide.picture import node_colour, node_picture
from metadata_ls.ide.sites import link_to, operator_site
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Member
from metadata_ls.netron.synonyms import synonyms
from metadata_ls.text.display import shortened, shown
from metadata_ls.workspace.matches import Match, Relatives, best_of_each, relatives

MOST_LINKS = 4
# About what VS Code shows without scrolling: ten lines.
_IN_SIGHT = 680
_SHORTEST_DESCRIPTION = 260
_SIGNATURE_ROOM = 600
_LONGEST_TYPE = 12
# The lists of a line, each with the characters that it may take.
_LINES = (
    {"inputs": 70, "operands": 70, "constants": 40, "outputs": 40, "results": 40},
    {"attributes": 160, "regions": 40},
)


def operator_hover(own: Match, others: list[MetadataFile], markup: Markup) -> str:
    file, operator = own
    found = relatives(file, operator, others)
    heading = _heading(own, markup)
    facts = [_signature(own, markup), markup.lines([*_members(own, markup), _also(found, markup)])]
    used = visible_length(paragraphs([heading, *facts]))
    room = min(max(_IN_SIGHT - used, _SHORTEST_DESCRIPTION), MOST_VISIBLE - 50 - used)
    description = _description(own, room, markup) or _borrowed(own, found, markup)
    # Last, so that it pushes no text out of sight.
    picture = f"![]({node_picture(file, operator)})" if markup.shows_pictures else ""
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


def _borrowed(own: Match, found: Relatives, markup: Markup) -> str:
    if not (loan := borrowed(own, found)):
        return ""
    return f"From {_link(loan.source, markup)}: {written([loan.sentence], markup)}"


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
    if "default" in member.fields:
        text += "=" + shortened(shown(member.fields["default"]), 14)
    elif member.list_name == "attributes" and 0 < len(member.type) <= _LONGEST_TYPE:
        text += f": {member.type}"
    return markup.code(text)


def _also(found: Relatives, markup: Markup) -> str:
    matches = best_known_first(best_of_each(found.best()), found)
    links = [_link(match, markup) for match in matches[:MOST_LINKS]]
    return f"{markup.label('also in')} {markup.listing(links, 110, len(matches))}" if links else ""


def best_known_first(matches: list[Match], found: Relatives) -> list[Match]:
    ranks = {title: rank for rank, title in enumerate(synonyms().best_known)}
    wide = set(found.catch_alls)
    return sorted(matches, key=lambda one: (one in wide, ranks.get(one.file.title, len(ranks))))


def _link(match: Match, markup: Markup) -> str:
    text = f"{shortened(match.file.title, 20)} {shortened(match.name, 40)}"
    return markup.link(markup.text(text), link_to(operator_site(*match)))

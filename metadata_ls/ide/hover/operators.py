"""Builds the hover on an operator's name.

It has a heading, the description, the inputs, outputs and attributes, and a picture of the node.
"""

from metadata_ls.embedded.pytorch.signature import Argument, parse_signature
from metadata_ls.embedded.pytorch.torch_types import CLASS_PREFIX
from metadata_ls.ide.hover.borrowing import is_filler
from metadata_ls.ide.hover.box import BOX_HEIGHT, LINE_HEIGHT, PARAGRAPH_GAP, height_of
from metadata_ls.ide.hover.descriptions import excerpt
from metadata_ls.ide.hover.other_frameworks import OtherFrameworkLines
from metadata_ls.ide.hover.picture import FEWEST_ROWS, node_colour, node_picture, picture_height
from metadata_ls.ide.markup import Markup, paragraphs, visible_length
from metadata_ls.netron.operator import Member
from metadata_ls.text.display import shortened, shown
from metadata_ls.workspace.matches import Match

# A description is cut to each of these lengths in turn, until it fits in the hover's box.
_DESCRIPTION_ROOMS = (600, 450, 360, 270, 180, 90)
_ARGUMENTS_ROOM = 170
_RESULTS_ROOM = 40
_LONGEST_TYPE = 12
_LONGEST_DEFAULT = 16
# Each dict makes one line of the hover. It names the entry's lists that are shown on that line, and
# the number of characters that each list may fill.
_LINES = (
    {"inputs": 70, "operands": 70, "constants": 40, "outputs": 40, "results": 40},
    {"attributes": 130, "regions": 40},
)


def operator_hover(
    own: Match, other_frameworks: OtherFrameworkLines, overrides: str, markup: Markup
) -> str:
    """Builds an operator's hover so that it fits the editor's popup without scrolling.

    The heading and the lists are always shown. The description and the picture share the rest.
    """
    file, operator = own
    heading = markup.lines([_heading(own, markup), overrides])
    facts = markup.lines(
        [_signature(own, markup), *_members(own, markup), other_frameworks.also_in]
    )
    free = BOX_HEIGHT - height_of(paragraphs([heading, facts]))
    # A GGUF architecture has no picture, because Netron draws it as many nodes and not one.
    has_picture = markup.shows_pictures and not file.language.entries_are_architectures
    smallest_picture = picture_height(FEWEST_ROWS) if has_picture else 0
    # The description always gets at least two lines, even if that leaves no room for the picture.
    most_height = max(free - smallest_picture, 2 * LINE_HEIGHT + PARAGRAPH_GAP)
    description = (
        _fitting_description(own, most_height, markup) or other_frameworks.borrowed_sentence
    )
    free -= height_of(description)
    picture = ""
    if has_picture and free >= smallest_picture:
        picture = f"![]({node_picture(file, operator, free)})"
    return paragraphs([heading, description, facts, picture])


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
    """Lists a TorchScript signature's arguments on one line, as a table would fill the hover."""
    if own.operator.name == own.name:
        return ""
    signature = parse_signature(own.operator.name)
    parts = []
    for label, arguments, room in (
        ("arguments", signature.arguments, _ARGUMENTS_ROOM),
        ("results", signature.results, _RESULTS_ROOM),
    ):
        if items := [_argument(argument, markup) for argument in arguments[:room]]:
            parts.append(f"{markup.label(label)} {markup.listing(items, room, len(arguments))}")
    return " · ".join(parts)


def _argument(argument: Argument, markup: Markup) -> str:
    type_text = shortened(argument.type_text.replace(CLASS_PREFIX, ""), 32)
    text = f"{type_text} {shortened(argument.name, 32)}".strip()
    if 0 < len(argument.default) <= _LONGEST_DEFAULT:
        text += f"={argument.default}"
    return markup.code(text)


def _fitting_description(own: Match, most_height: int, markup: Markup) -> str:
    for room in _DESCRIPTION_ROOMS:
        description = _description(own, room, markup)
        if height_of(description) <= most_height:
            break
    return description


def _description(own: Match, room: int, markup: Markup) -> str:
    body = own.body()
    texts = (body.text(key) for key in ("summary", "description"))
    said = [text for text in texts if not is_filler(text, own.operator.name)]
    if len(said) < 2:
        return excerpt("".join(said), room, markup)
    summary = excerpt(said[0], room, markup)
    if summary.endswith("…"):
        return summary
    rest = excerpt(said[1], room - visible_length(summary), markup, may_be_empty=True)
    return paragraphs([summary, rest]) if rest else f"{summary} …"


def _members(own: Match, markup: Markup) -> list[str]:
    body, lines = own.body(), []
    for rooms in _LINES:
        parts = []
        for list_name, room in rooms.items():
            members = body.members(list_name)
            if items := [_member(member, markup) for member in members if member.name]:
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

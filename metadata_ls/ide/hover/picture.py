"""Draws an SVG picture of an operator's node as Netron would show it.

No model is at hand, so the picture assumes that the node has all its weights, that every attribute
has its default value, and that Netron's "Show Attributes" is on. Inputs that are not weights get no
row, since Netron draws them as arrows.
"""

import re
from base64 import b64encode
from typing import NamedTuple

from metadata_ls.embedded.pytorch.signature import parse_signature
from metadata_ls.netron.behaviour.categories import CATEGORIES, DEFAULT_COLOUR
from metadata_ls.netron.behaviour.hiding import is_drawn_at_default
from metadata_ls.netron.behaviour.values import is_weight_field, weights_among
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.choices import Defaults
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import Body, Member, Operator
from metadata_ls.rewrite.sort import locale_key
from metadata_ls.syntax.values import is_integer
from metadata_ls.text.display import printable, shortened

FEWEST_ROWS = 2
"""Even the smallest picture has room for one row of the node and a line that counts the rest."""
_MOST_ROWS = 6
_TITLE_HEIGHT = 24
_ROW_HEIGHT = 13
_LONGEST_TITLE = 21
_LONGEST_VALUE = 12
_LIGHT_CATEGORIES = ("constant", "control")
# Netron shows a weight's shape between CJK angle brackets. The mathematical angle brackets used
# here look the same, and more fonts have them.
_SHAPE = "\u27e8…\u27e9"
_VALUE = " = …"


class PictureRow(NamedTuple):
    name: str
    text: str


def picture_height(row_count: int) -> int:
    return _TITLE_HEIGHT + (row_count * _ROW_HEIGHT + 8 if row_count else 0)


def node_picture(file: MetadataFile, operator: Operator, most_height: int) -> str:
    """Returns the node's picture as a data URI, with as many rows as fit in the height."""
    fitting = (count for count in range(_MOST_ROWS + 1) if picture_height(count) <= most_height)
    svg = node_svg(file, operator, max([FEWEST_ROWS, *fitting]))
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()


def node_svg(file: MetadataFile, operator: Operator, most_rows: int = _MOST_ROWS) -> str:
    from html import escape

    title = node_title(file.framework, operator.name)
    rows = node_rows(file.framework, file.body(operator))
    if len(rows) > most_rows:
        rows[most_rows - 1 :] = [PictureRow("", f"and {len(rows) - most_rows + 1} more")]
    rows = [PictureRow(printable(shortened(name, 30)), text) for name, text in rows]
    widths = [len(name) * 6.6 + len(text) * 7 for name, text in rows]
    width = round(max(len(title) * 7.6, 40, *widths)) + 18
    height = picture_height(len(rows))
    colour = node_colour(file, operator.category)
    ink = "#000" if operator.category.lower() in _LIGHT_CATEGORIES else "#fff"
    frame = f'x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="5"'
    lines = [
        f'<text x="8" y="{_TITLE_HEIGHT + (index + 1) * _ROW_HEIGHT}" font-size="10">'
        f'<tspan font-weight="bold">{escape(name)}</tspan>{escape(text)}</text>'
        for index, (name, text) in enumerate(rows)
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif">'
        f'<clipPath id="node"><rect {frame}/></clipPath><rect {frame} fill="#fff"/>'
        f'<rect width="{width}" height="{_TITLE_HEIGHT}" fill="{escape(colour)}"'
        ' clip-path="url(#node)"/>'
        f'<rect {frame} fill="none" stroke="#333"/>'
        f'<text x="8" y="16" font-size="12" fill="{ink}">{escape(title)}</text>'
        f"{''.join(lines)}</svg>"
    )


def node_colour(file: MetadataFile, category: str) -> str:
    # Netron uses the category as a CSS class name, so only its first word counts.
    key = category.lower().partition(" ")[0]
    if styled := file.loader.categories:
        return (styled[key].fill if key in styled else None) or DEFAULT_COLOUR
    return CATEGORIES[key].colour if key in CATEGORIES else DEFAULT_COLOUR


def node_title(framework: Framework, name: str) -> str:
    match = (
        re.fullmatch(framework.drawing.title_pattern, name)
        if framework.drawing.title_pattern
        else None
    )
    title = (match[1] if match else name).rpartition(".")[2]
    return printable(title if len(title) <= _LONGEST_TITLE else f"{title[:10]}…{title[-10:]}")


def node_rows(framework: Framework, body: Body) -> list[PictureRow]:
    if not framework.reads_entry_key(body.text("name"), "attributes"):
        return _signature_rows(body.text("name"))
    if framework.members.inputs_by_name:
        return [
            PictureRow(field.name, _SHAPE if is_weight_field(field) else _VALUE)
            for field in body.members("inputs", "attributes")
            # `input` gets no row: it is the PyTorch module's call argument, not a stored field.
            if field.name not in ("", "input") and is_drawn_at_default(framework, body, field)
        ]
    attributes = {member.name: member for member in body.members("attributes") if member.name}
    drawn = [name for name in attributes if is_drawn_at_default(framework, body, attributes[name])]
    drawn.sort(key=locale_key)
    values = [PictureRow(name, _value(framework, attributes[name])) for name in drawn]
    return _weight_rows(framework, body, values)


def _value(framework: Framework, attribute: Member) -> str:
    """Returns the text after an attribute's name in the picture, usually ` = …`.

    Some loaders invert the usual rule, and draw an attribute only when it equals its default. The
    value is then known, so it is shown.
    """
    if (
        framework.drawing.defaults is not Defaults.INVERTED
        or attribute.fields.get("visible") is False
    ):
        return _VALUE
    default = attribute.fields["default"]
    text = str(int(default)) if is_integer(default) else str(default)
    return " = " + printable(text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…")


def _weight_rows(framework: Framework, body: Body, values: list[PictureRow]) -> list[PictureRow]:
    """Returns a node's rows in Netron's order: weights first, then attributes.

    If any weight is hidden, a last row without a name stands for all hidden weights.
    """
    inputs = body.members("inputs") if "inputs" in framework.members.labelled_lists else []
    names = weights_among([slot.name for slot in inputs])
    weights = [slot for slot in inputs if slot.name in names] + body.members("constants")
    shown = [
        PictureRow(weight.name, _SHAPE)
        for weight in weights
        if not (framework.drawing.hides_inputs and weight.fields.get("visible") is False)
    ]
    return shown + values + ([PictureRow(_SHAPE, "")] if len(shown) < len(weights) else [])


def _signature_rows(signature: str) -> list[PictureRow]:
    arguments = parse_signature(signature).arguments
    weights = weights_among([argument.name for argument in arguments])
    return [
        PictureRow(argument.name, _SHAPE if argument.type_text.startswith("Tensor") else _VALUE)
        for argument in arguments
        if argument.name in weights or not argument.type_text.startswith("Tensor")
    ]

"""An operator's node as Netron would draw it, as SVG.

It is the node of a model that has every weight, and every attribute at its default if it has one,
with Netron's attributes switched on. Connections are edges there, and have no row.
"""

import re
from base64 import b64encode
from html import escape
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
"""A picture that is cut short still has one row of the node, and the count of the others."""
_MOST_ROWS = 6
_TITLE_HEIGHT = 24
_ROW_HEIGHT = 13
_LONGEST_TITLE = 21
_LONGEST_VALUE = 12
_LIGHT_CATEGORIES = ("constant", "control")
# Netron's own brackets are CJK characters, which many systems have no font for.
_SHAPE = "\u27e8…\u27e9"
_VALUE = " = …"


class PictureRow(NamedTuple):
    name: str
    text: str


def picture_height(row_count: int) -> int:
    return _TITLE_HEIGHT + (row_count * _ROW_HEIGHT + 8 if row_count else 0)


def node_picture(file: MetadataFile, operator: Operator, most_height: int) -> str:
    """A data URI of the node with as many of its rows as fit."""
    fitting = (count for count in range(_MOST_ROWS + 1) if picture_height(count) <= most_height)
    svg = node_svg(file, operator, max([FEWEST_ROWS, *fitting]))
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()


def node_svg(file: MetadataFile, operator: Operator, most_rows: int = _MOST_ROWS) -> str:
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
    # The category becomes a CSS class, which ends at the first space.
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
            # Netron's file names a module's argument too, which is no field.
            if field.name not in ("", "input") and is_drawn_at_default(framework, body, field)
        ]
    attributes = {one.name: one for one in body.members("attributes") if one.name}
    drawn = [name for name, one in attributes.items() if is_drawn_at_default(framework, body, one)]
    drawn.sort(key=locale_key)
    values = [PictureRow(name, _value(framework, attributes[name])) for name in drawn]
    return _weight_rows(framework, body, values)


def _value(framework: Framework, attribute: Member) -> str:
    """Known only where a row is drawn because the value is the default."""
    if (
        framework.drawing.defaults is not Defaults.INVERTED
        or attribute.fields.get("visible") is False
    ):
        return _VALUE
    default = attribute.fields["default"]
    text = str(int(default)) if is_integer(default) else str(default)
    return " = " + printable(text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…")


def _weight_rows(framework: Framework, body: Body, values: list[PictureRow]) -> list[PictureRow]:
    """Netron puts the weights above the values, and one mark for all hidden weights below."""
    inputs = body.members("inputs") if "inputs" in framework.members.labelled_lists else []
    names = weights_among([one.name for one in inputs])
    weights = [one for one in inputs if one.name in names] + body.members("constants")
    shown = [
        PictureRow(one.name, _SHAPE)
        for one in weights
        if not (framework.drawing.hides_inputs and one.fields.get("visible") is False)
    ]
    return shown + values + ([PictureRow(_SHAPE, "")] if len(shown) < len(weights) else [])


def _signature_rows(signature: str) -> list[PictureRow]:
    arguments = parse_signature(signature).arguments
    weights = weights_among([one.name for one in arguments])
    return [
        PictureRow(one.name, _SHAPE if one.type_text.startswith("Tensor") else _VALUE)
        for one in arguments
        if one.name in weights or not one.type_text.startswith("Tensor")
    ]

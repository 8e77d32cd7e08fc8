"""An operator's node as Netron would draw it, as SVG."""

from base64 import b64encode
from html import escape

from metadata_ls.netron.categories import CATEGORIES, DEFAULT_COLOUR
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Member, Operator
from metadata_ls.text.display import printable, shortened, shown

_MOST_ROWS = 10
_TITLE_HEIGHT = 24
_ROW_HEIGHT = 13
_LONGEST_TITLE = 21
_LIGHT_CATEGORIES = ("constant", "control")


def node_picture(file: MetadataFile, operator: Operator) -> str:
    """A data URI."""
    return "data:image/svg+xml;base64," + b64encode(node_svg(file, operator).encode()).decode()


def node_svg(file: MetadataFile, operator: Operator) -> str:
    title, rows = _title(operator.lookup_name(file.framework)), _rows(file, operator)
    widths = [len(name) * 6.6 + len(value) * 6 for name, value in rows]
    width = round(max(len(title) * 7.6, 40, *widths)) + 18
    height = _TITLE_HEIGHT + (len(rows) * _ROW_HEIGHT + 8 if rows else 0)
    ink = "#000" if operator.category.lower() in _LIGHT_CATEGORIES else "#fff"
    frame = f'x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="5"'
    lines = [
        f'<text x="8" y="{_TITLE_HEIGHT + (index + 1) * _ROW_HEIGHT}" font-size="10">'
        f'<tspan font-weight="bold">{escape(name)}</tspan>{escape(value)}</text>'
        for index, (name, value) in enumerate(rows)
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif">'
        f'<clipPath id="node"><rect {frame}/></clipPath><rect {frame} fill="#fff"/>'
        f'<rect width="{width}" height="{_TITLE_HEIGHT}" fill="{escape(_colour(file, operator))}"'
        ' clip-path="url(#node)"/>'
        f'<rect {frame} fill="none" stroke="#333"/>'
        f'<text x="8" y="16" font-size="12" fill="{ink}">{escape(title)}</text>'
        f"{''.join(lines)}</svg>"
    )


def _title(name: str) -> str:
    title = name.partition("::")[2].partition(".")[0] if "::" in name else name.rpartition(".")[2]
    return printable(title if len(title) <= _LONGEST_TITLE else f"{title[:10]}…{title[-10:]}")


def _colour(file: MetadataFile, operator: Operator) -> str:
    key = operator.category.lower()
    if styled := file.loader.categories:
        return (styled[key].fill if key in styled else None) or DEFAULT_COLOUR
    return CATEGORIES[key].colour if key in CATEGORIES else DEFAULT_COLOUR


def _rows(file: MetadataFile, operator: Operator) -> list[tuple[str, str]]:
    body, framework = file.body(operator), file.framework

    def visible(members: list[Member], can_hide: bool) -> list[Member]:
        return [
            m for m in members if m.name and not (can_hide and m.fields.get("visible") is False)
        ]

    inputs = visible(body.members("inputs", "operands", "constants"), framework.hides_inputs)
    rows = [(member.name, "") for member in inputs]
    for member in visible(body.members("attributes"), framework.hides_attributes):
        value = shown(member.fields["default"], 12) if "default" in member.fields else "…"
        rows.append((member.name, " = " + value))
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS - 1 :] = [("", f"and {len(rows) - _MOST_ROWS + 1} more")]
    return [(printable(shortened(name, 30)), value) for name, value in rows]

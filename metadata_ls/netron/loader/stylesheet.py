"""The categories that `grapher.css` styles."""

import re

from .facts import Category
from .source import Source, Span

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_BLOCK_EDGE = re.compile(r"([^{}]*+)([{}]|\Z)")
# Netron lower-cases the category, so a selector with capitals never applies.
_SELECTOR = re.compile(r"\.node-item-type-([a-z0-9_-]++)(?!\w)(\s++path\s*+(?:,|\Z))?")
_DARK = re.compile(r"prefers-color-scheme\s*+:\s*+dark")
_FILL = re.compile(r"(?<![\w-])fill\s*+:([^;]*+)")
_COLOUR = re.compile(
    r"#(?:[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})"
    r"|rgb\( *+[0-9]{1,3} *+, *+[0-9]{1,3} *+, *+[0-9]{1,3} *+\)"
)


def read_categories(source: Source) -> dict[str, Category] | None:
    """Categories by lower-case name; None if there are none or the braces do not balance."""
    text = _COMMENT.sub(lambda comment: " " * len(comment[0]), source.text)
    light: dict[str, Span] = {}
    dark: dict[str, Span] = {}
    fills: dict[str, str | None] = {}
    open_blocks: list[tuple[bool, list[re.Match[str]]]] = []
    for edge in _BLOCK_EDGE.finditer(text):
        content, brace = edge.groups()
        if brace == "{":
            in_dark = bool(open_blocks and open_blocks[-1][0]) or bool(_DARK.search(content))
            open_blocks.append((in_dark, list(_SELECTOR.finditer(text, *edge.span(1)))))
        elif brace == "}":
            if not open_blocks:
                return None
            in_dark, selectors = open_blocks.pop()
            values = _FILL.findall(content) if selectors and not in_dark else []
            colour = _COLOUR.fullmatch(values[-1].strip()) if values else None
            for selector in selectors:
                name, span = selector[1], Span(source, *selector.span(1))
                (dark if in_dark else light).setdefault(name, span)
                if values and selector[2]:
                    light[name] = span
                    fills[name] = colour[0] if colour else None
        elif open_blocks or content.strip():
            return None
    spans = dark | light
    return {
        name: Category(name, span, fills.get(name), name not in light)
        for name, span in sorted(spans.items())
    } or None

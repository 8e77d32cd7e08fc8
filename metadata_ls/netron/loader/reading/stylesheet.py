"""Reads the operator categories, such as `activation`, and their colours from Netron's CSS.

tinycss2 is imported inside the functions, so that the language server starts without it. Only the
server's child process parses CSS.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Any

from metadata_ls.netron.loader.facts import SourceRange, StyledCategory

_MOST_BYTES_PER_CHARACTER = 4
# A category's CSS class is `node-item-type-NAME`, or `node-item-operator-NAME` before Netron 4.
_PREFIXES = ("node-item-type-", "node-item-operator-")


def read_categories(file_name: str, data: bytes) -> dict[str, StyledCategory] | None:
    """Returns the categories by their names in lower case, or None if there are none."""
    text = data.decode("utf-8-sig", "surrogateescape")
    first_line = len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0
    line_starts = [first_line, *(end.end() for end in re.finditer(rb"\r\n|[\r\n\f]", data))]
    categories: dict[str, StyledCategory] = {}
    # Read the light theme's rules first, so that a category's location and colour come from them.
    for is_dark, rule in sorted(_rules(text), key=lambda found: found[0]):
        for name, token, is_on_shape in _classes(rule.prelude):
            fills = _fills(rule) if is_on_shape and not is_dark else []
            if fills or name not in categories:
                end = _end_of(token, data, line_starts[token.source_line - 1])
                source = SourceRange(file_name, end - len(name.encode(errors="replace")), end)
                fill = fills[-1] if fills else None
                categories[name] = StyledCategory(name, source, fill)
    return dict(sorted(categories.items())) or None


def _rules(text: str) -> Iterator[tuple[bool, Any]]:
    """Yields `(is_dark, rule)` for each CSS rule. `is_dark` marks the rules of the dark theme."""
    import tinycss2

    waiting = [(False, tinycss2.parse_stylesheet(text))]
    for is_dark, rules in waiting:
        for rule in rules:
            if rule.type == "qualified-rule":
                yield is_dark, rule
            elif rule.type == "at-rule" and rule.content:
                terms = (term for part in rule.prelude for term in getattr(part, "content", ()))
                asks_for_dark = any(term.type == "ident" and term.value == "dark" for term in terms)
                waiting.append((is_dark or asks_for_dark, tinycss2.parse_rule_list(rule.content)))


def _classes(prelude: list[Any]) -> Iterator[tuple[str, Any, bool]]:
    """Finds the categories in a CSS rule's selectors, as `pool` in `.node-item-type-pool path`.

    With each it yields the CSS token, and whether the selector is for the node's box (`path`).
    """
    tokens = [token for token in prelude if token.type not in ("whitespace", "comment")]
    words = [token.value if token.type in ("ident", "literal") else "" for token in tokens]
    for index, word in enumerate(words):
        for prefix in _PREFIXES:
            # Netron lower-cases the category, so a selector with capitals never applies.
            if word.startswith(prefix) and word.islower() and words[index - 1] == ".":
                is_on_shape = words[index + 1 : index + 3] in (["path"], ["path", ","])
                yield word.removeprefix(prefix), tokens[index], is_on_shape


def _fills(rule: Any) -> list[str | None]:
    """Lists a CSS rule's `fill` values as `#rrggbb`, with None for a value such as `url(...)`."""
    import tinycss2
    from tinycss2.color3 import RGBA, parse_color

    fills: list[str | None] = []
    for item in tinycss2.parse_blocks_contents(rule.content):
        if item.type == "declaration" and item.lower_name == "fill":
            colour = parse_color(tinycss2.serialize(item.value))
            fills.append(_hexadecimal(colour[:3]) if isinstance(colour, RGBA) else None)
    return fills


def _hexadecimal(red_green_blue: tuple[float, ...]) -> str:
    return "#" + "".join(f"{round(min(max(part, 0), 1) * 255):02x}" for part in red_green_blue)


def _end_of(token: Any, data: bytes, line_start: int) -> int:
    """Returns the byte offset at which a CSS token ends. tinycss2 counts only characters."""
    characters = token.source_column - 1 + len(token.value)
    line = data[line_start : line_start + _MOST_BYTES_PER_CHARACTER * characters]
    before_end = line.decode(errors="surrogateescape")[:characters]
    return line_start + len(before_end.encode(errors="surrogateescape"))

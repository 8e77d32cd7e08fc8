"""The categories that Netron's style sheet colours."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import tinycss2
from tinycss2.color3 import RGBA, parse_color

from metadata_ls.netron.loader.facts import Location, StyledCategory

# The second is from before Netron 4.
_PREFIXES = ("node-item-type-", "node-item-operator-")


def read_categories(path: Path, data: bytes) -> dict[str, StyledCategory] | None:
    """By lower-case name; None if there are none."""
    text = data.decode("utf-8-sig", "replace")
    categories: dict[str, StyledCategory] = {}
    # The light theme comes first, so that its rules give the place and the colour.
    for is_dark, rule in sorted(_rules(text), key=lambda found: found[0]):
        for name, token, is_on_shape in _classes(rule.prelude):
            fills = _fills(rule) if is_on_shape and not is_dark else []
            if fills or name not in categories:
                locate = partial(_locate, path, text, token, name)
                fill = fills[-1] if fills else None
                categories[name] = StyledCategory(name, locate, fill)
    return dict(sorted(categories.items())) or None


def _rules(text: str) -> Iterator[tuple[bool, Any]]:
    """Each rule, and whether it is for the dark theme."""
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
    """Each category in the selectors, its token, and whether the node's shape is what is styled."""
    tokens = [token for token in prelude if token.type not in ("whitespace", "comment")]
    words = [token.value if token.type in ("ident", "literal") else "" for token in tokens]
    for index, word in enumerate(words):
        for prefix in _PREFIXES:
            # Netron lower-cases the category, so a selector with capitals never applies.
            if word.startswith(prefix) and word.islower() and words[index - 1] == ".":
                is_on_shape = words[index + 1 : index + 3] in (["path"], ["path", ","])
                yield word.removeprefix(prefix), tokens[index], is_on_shape


def _fills(rule: Any) -> list[str | None]:
    """None stands for a fill that is no plain colour."""
    fills: list[str | None] = []
    for one in tinycss2.parse_blocks_contents(rule.content):
        if one.type == "declaration" and one.lower_name == "fill":
            colour = parse_color(tinycss2.serialize(one.value))
            fills.append(_hexadecimal(colour) if isinstance(colour, RGBA) else None)
    return fills


def _hexadecimal(colour: RGBA) -> str:
    return "#" + "".join(f"{round(min(max(part, 0), 1) * 255):02x}" for part in colour[:3])


def _locate(path: Path, text: str, token: Any, name: str) -> Location:
    line = re.split("\r\n|[\r\n\f]", text)[token.source_line - 1]
    end = token.source_column - 1 + len(token.value)
    return Location(path, token.source_line - 1, end - len(name), len(name), line[:end])

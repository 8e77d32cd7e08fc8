"""Finds each use of an operator in an MLIR model's text, and splits it into tokens."""

import re
from typing import NamedTuple

_TOKEN = re.compile(r'//.*|"(?:[^"\\]|\\.)*"|->|[%@#!^]?-?[\w$.]+(?:[#+-]\d+)?|\S|\n')
_OPENING, _CLOSING = ("(", "[", "{", "<"), (")", "]", "}", ">")
_NEXT_STATEMENT = re.compile(r'\s*(?:%[^=\n(]*=|\}|\^|//|"?[a-z_]\w*\.\w|return\b|call\b|\Z)')
_CONTINUES_LIST = re.compile(r"\[|->|[a-z]+")
_MOST_STATEMENTS = 200

Part = list[str]
"""Holds the tokens of one word, value, type or bracketed group."""


class Statement(NamedTuple):
    """One use of an operator in an MLIR model, split into words, values and bracketed groups."""

    results: int
    parts: list[Part]
    """The words, values and bracketed groups between the operator's name and its types."""
    types: list[Part]
    """The statement's types with their separators, from its last `:` or else its last `->` on."""
    ending: list[Part]
    """The regions and attributes that follow the statement's types."""

    @property
    def operands(self) -> int:
        return sum(token.startswith("%") for part in self.parts if part[0] != "{" for token in part)

    @property
    def words(self) -> set[str]:
        return {token for part in self.parts + self.types + self.ending for token in part}


def statements(text: str, spelling: str) -> list[Statement]:
    start = rf"(?m)(?:(%[^=\n(){{}}]*)=|^|\{{)[ \t]*{re.escape(spelling)}(?![\w.$])"
    found = []
    for match in re.finditer(start, text):
        counts = re.findall(r"%[^\s,:]+(?:\s*:\s*(\d+))?", match[1] or "")
        results = sum(int(count or 1) for count in counts)
        found.append(Statement(results, *_around_types(_parts(text, match.end()))))
        if len(found) == _MOST_STATEMENTS:
            break
    return found


def _around_types(parts: list[Part]) -> tuple[list[Part], list[Part], list[Part]]:
    """Splits a statement's parts into those before its types, the types, and those after them."""
    colons = [position for position, part in enumerate(parts) if part == [":"]]
    arrows = [position for position, part in enumerate(parts) if part == ["->"]]
    start = (colons or arrows or [len(parts)])[-1]
    end = start
    # Types alternate with separators, such as `,` and `to`.
    while end + 1 < len(parts) and "{" not in (parts[end][0], parts[end + 1][0]):
        if parts[end + 1][0][0] in "(%" and parts[end][0] not in (":", "->"):
            break
        end += 2
    return parts[:start], parts[start:end], parts[end:]


def _parts(text: str, start: int) -> list[Part]:
    parts: list[Part] = []
    depth = 0
    for match in _TOKEN.finditer(text, start):
        token = match[0]
        is_end = token == "\n" and _NEXT_STATEMENT.match(text, match.end())
        if depth == 0 and (is_end or token in _CLOSING or token == "loc"):
            break
        if token == "\n" or token.startswith("//"):
            continue
        # Angle brackets belong to the word before them, as in `tensor<4xf32>`.
        is_attached = parts and not text[match.start() - 1].isspace()
        is_attached = is_attached and (token == "<" or _continues_list(parts[-1], token))
        if depth == 0 and not is_attached:
            parts.append([])
        parts[-1].append(token)
        depth += (token in _OPENING) - (token in _CLOSING)
    return parts


def _continues_list(part: Part, token: str) -> bool:
    """True inside a value that is made of several lists, such as `[b, f]x[i, o]->[b, f]`."""
    return part[0] == "[" and not has_values(part) and bool(_CONTINUES_LIST.fullmatch(token))


def has_values(part: Part) -> bool:
    return any(token.startswith("%") for token in part)

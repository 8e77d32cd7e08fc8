"""Reads how a model's text writes an MLIR operator, and makes an assembly format that reads it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from metadata_ls.netron.languages.mlir import FORMAT_KEY
from metadata_ls.rewrite.new_entry import Fields

_TOKEN = re.compile(r'//.*|"(?:[^"\\]|\\.)*"|->|[%@#!^]?-?[\w$.]+(?:[#+-]\d+)?|\S|\n')
_OPENING, _CLOSING = ("(", "[", "{", "<"), (")", "]", "}", ">")
_NEXT_STATEMENT = re.compile(r'\s*(?:%[^=\n(]*=|\}|\^|//|"?[a-z_]\w*\.\w|return\b|call\b|\Z)')
_WORD = re.compile(r"[A-Za-z_]\w*")
_LITERAL = re.compile(r"[A-Za-z_]\w*|[,=:*]|->")
_MOST_STATEMENTS = 200
_MOST_SHAPES = 4


class Statement(NamedTuple):
    """One use of an MLIR operator in a model's text, split into parts. A bracketed group is one."""

    results: int
    parts: list[list[str]]
    """These are the tokens of each part between the operator's name and its types."""
    types: list[list[str]]
    """These are the parts after the last colon."""

    @property
    def operands(self) -> int:
        return sum(token.startswith("%") for part in self.parts if part[0] != "{" for token in part)

    @property
    def words(self) -> set[str]:
        return {token for part in self.parts + self.types for token in part}


def statements(text: str, spelling: str) -> list[Statement]:
    start = rf"(?m)(?:(%[^=\n(){{}}]*)=|^|\{{)[ \t]*{re.escape(spelling)}(?![\w.$])"
    found = []
    for match in re.finditer(start, text):
        counts = re.findall(r"%[^\s,:]+(?:\s*:\s*(\d+))?", match[1] or "")
        parts = _parts(text, match.end())
        colons = [position for position, part in enumerate(parts) if part == [":"]]
        end = colons[-1] if colons else len(parts)
        found.append(Statement(sum(int(n or 1) for n in counts), parts[:end], parts[end + 1 :]))
        if len(found) == _MOST_STATEMENTS:
            break
    return found


def _parts(text: str, start: int) -> list[list[str]]:
    parts: list[list[str]] = []
    depth = 0
    for match in _TOKEN.finditer(text, start):
        token = match[0]
        is_end = token == "\n" and _NEXT_STATEMENT.match(text, match.end())
        if depth == 0 and (is_end or token in _CLOSING or token == "loc"):
            break
        if token == "\n" or token.startswith("//"):
            continue
        # Angle brackets belong to the word before them, as in `tensor<4xf32>`.
        is_attached = token == "<" and parts and not text[match.start() - 1].isspace()
        if depth == 0 and not is_attached:
            parts.append([])
        parts[-1].append(token)
        depth += (token in _OPENING) - (token in _CLOSING)
    return parts


def numbered(stem: str, count: int) -> list[Fields]:
    """Makes operands or results with placeholder names, such as `operand0` and `operand1`."""
    if (stem, count) == ("result", 1):
        return [{"name": stem, "type": "AnyType"}]
    return [{"name": f"{stem}{number}", "type": "AnyType"} for number in range(count)]


def entries_for(uses: list[Statement]) -> Iterator[Fields]:
    """Yields entries whose assembly format is derived from the operator's uses, the
    longest first.
    """
    if uses and all(map(_is_constant, uses)):
        yield {
            "results": numbered("result", 1),
            "attributes": [{"name": "value", "type": "TypedAttrInterface"}],
            "traits": [{"type": "AllTypesMatch<['value', 'result']>"}],
            FORMAT_KEY: "attr-dict $value",
        }
    ordered = sorted(uses, key=lambda use: -len(use.parts))
    shapes = [list(alike) for _, alike in groupby(ordered, key=lambda use: len(use.parts))]
    for alike in shapes[:_MOST_SHAPES]:
        yield _FormatWriter(alike, joins_operands=False).entry()
    if len(shapes) > 1:
        yield _FormatWriter(shapes[0], joins_operands=True).entry()


def _is_constant(use: Statement) -> bool:
    """True for a statement such as `%0 = arith.constant 1.0 : f32`, whose value has its type."""
    parts = [part for part in use.parts if part[0] != "{"]
    return (use.results, use.operands, len(parts)) == (1, 0, 1) and parts[0][0] != "("


def _constraint(alternatives: Iterable[list[str]]) -> str:
    """Picks an attribute's type, such as `I64Attr`, from its values in the model's text.

    With `AnyAttr`, Netron would read the `: type` after a number as the number's own.
    """
    texts = ["".join(part).strip("()") for part in alternatives]
    if all(re.fullmatch(r"-?\d+", text) for text in texts):
        return "I64Attr"
    if all(re.fullmatch(r"-?\d+\.[\de+-]*", text, re.IGNORECASE) for text in texts):
        return "F64Attr"
    return "BoolAttr" if set(texts) <= {"true", "false"} else "AnyAttr"


class _FormatWriter:
    """Writes the format for statements that have the same number of parts."""

    def __init__(self, uses: list[Statement], joins_operands: bool) -> None:
        self._uses, self._joins_operands = uses, joins_operands
        self._members: dict[str, list[Fields]] = {
            "operands": [],
            "attributes": [],
            "successors": [],
        }
        self._words: list[str] = []

    def entry(self) -> Fields:
        for alternatives in zip(*(use.parts for use in self._uses), strict=True):
            self._write(alternatives)
        results = numbered("result", self._uses[0].results)
        assembly = " ".join([*self._words, "attr-dict", *self._types(results)])
        lists = {"operands": self._members["operands"], "results": results} | self._members
        return {key: members for key, members in lists.items() if members} | {FORMAT_KEY: assembly}

    def _write(self, alternatives: tuple[list[str], ...]) -> None:
        """Appends the assembly format for one part of a statement, given that part in each use."""
        first, *inner = alternatives[0]
        has_operands = any(token.startswith("%") for part in alternatives for token in part)
        # Nothing is written for `{...}` or a successor's arguments, which `attr-dict` and the
        # successor parse.
        if first == "{" or (first == "(" and "".join(self._words[-1:]).startswith("$successor")):
            return
        if first.startswith("%"):
            if self._joins_operands and self._words[-2:] == ["$operand0", "`,`"]:
                self._words.pop()
                self._members["operands"][0]["type"] = "Variadic<AnyType>"
            else:
                self._add("operands", "AnyType")
        elif first.startswith("^"):
            self._add("successors", "AnySuccessor")
        elif first == "(" and has_operands and ":" in inner:
            # Values that come with their types, as in `into(%0 : f32)`, may all be left out.
            self._words.append("(`(`")
            self._add("operands", "Variadic<AnyType>")
            variable = self._words.pop()
            self._words.append(f"{variable}^ `:` type({variable}) `)`)?")
        elif first in ("(", "[") and (has_operands or inner == [")"]):
            self._words.append(f"`{first}`")
            self._add("operands", "Variadic<AnyType>")
            self._words.append(f"`{inner[-1]}`")
        elif first == "(":
            self._words.append("`(`")
            self._add("attributes", _constraint(alternatives))
            self._words.append("`)`")
        elif inner or first in ("true", "false") or not _LITERAL.fullmatch(first):
            self._add("attributes", _constraint(alternatives))
        elif _WORD.fullmatch(first) and self._is_choice(alternatives):
            choices = "|".join(dict.fromkeys(part[0] for part in alternatives))
            self._add("attributes", f"KeywordAttr{{{choices}}}")
        else:
            self._words.append(f"`{first}`")

    def _is_choice(self, alternatives: tuple[list[str], ...]) -> bool:
        """True if a word is a value, such as the `LT` of a comparison, and not a fixed keyword."""
        word = alternatives[0][0]
        is_first_of_list = not self._words and self._uses[0].parts[1:2] == [[","]]
        is_assigned = self._words[-1:] == ["`=`"]
        varies = any(part != [word] for part in alternatives)
        return varies or word.isupper() or is_first_of_list or is_assigned

    def _add(self, list_name: str, constraint: str) -> None:
        """Declares an operand, attribute or successor, and appends its `$name` to the format."""
        members = self._members[list_name]
        name = f"{list_name.removesuffix('s')}{len(members)}"
        keyword = re.search(r"`(\w+)` `[=(]`$", " ".join(self._words))
        if keyword and list_name == "attributes" and f"${keyword[1]}" not in self._words:
            name = keyword[1]
        members.append({"name": name, "type": constraint})
        self._words.append(f"${name}")

    def _types(self, results: list[Fields]) -> list[str]:
        """Returns the format for the types after `:`, giving the last to results, the rest to
        operands.
        """
        parts = self._uses[0].types
        if not parts:
            return []
        if parts[0][0] == "(" and ["->"] in parts:
            return ["`:`", "functional-type(operands, results)"]
        types = parts[::2]
        operands = self._members["operands"][: max(0, len(types) - len(results))]
        words = ["`:`"]
        for position, member in enumerate((operands + results)[: len(types)]):
            if position:
                words.append(f"`{parts[2 * position - 1][0]}`")
            words.append(f"type(${member['name']})")
        return words

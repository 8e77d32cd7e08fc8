"""Guesses an MLIR operator's `assemblyFormat` from the way that a model's text writes it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise

from metadata_ls.netron.languages.mlir import FORMAT_KEY
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.languages.mlir_names import numbered
from metadata_ls.runtime.languages.mlir_statements import Part, Statement, has_values

_WORD = re.compile(r"[A-Za-z_]\w*")
_LITERAL = re.compile(r"[A-Za-z_]\w*|[,=:*]|->")
_BRACKETS = ("(", ")", "[", "]")
_DICTIONARY = re.compile(r'\{ (?:\}|(?:"[^"]*"|[\w.$]+) [=,]|\w+ \})')
_NOT_AN_ATTRIBUTE = re.compile(r" [A-Za-z]+(?<!true)(?<!false) [],[]|\d : -?\d|\] \[")
"""Matches what an MLIR array attribute cannot contain: a bare word, `0:4`, or a second array."""
_VARIADIC = "Variadic<AnyType>"
_MOST_SHAPES = 4


def entries_for(uses: list[Statement], directives: Callable[[], list[str]]) -> Iterator[Fields]:
    """Yields entries with an `assemblyFormat` guessed from the operator's uses, longest use first.

    ``directives`` lists parsers in mlir.js that a format can call as `custom<Name>`, for values
    with a syntax of their own.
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
        if any(before == ["="] and _is_odd(part) for before, part in pairwise(alike[0].parts)):
            for directive in directives():
                yield _FormatWriter(alike, directive=directive).entry()
        yield _FormatWriter(alike).entry()
    if len(shapes) > 1:
        yield _FormatWriter(shapes[0], joins_operands=True).entry()


def _is_constant(use: Statement) -> bool:
    """True for a statement such as `%0 = arith.constant 1.0 : f32`, whose value has its type."""
    parts = [part for part in use.parts if part[0] != "{"]
    return (use.results, use.operands, len(parts)) == (1, 0, 1) and parts[0][0] != "("


def _is_odd(part: Part) -> bool:
    """True for bracketed text that Netron cannot parse as one attribute, such as `[0:4, 1:2]`."""
    if part[0] == "(":
        return "<" not in part and part[1] not in ("[", "{") and len(part) > 3
    return part[0] == "[" and "<" not in part and bool(_NOT_AN_ATTRIBUTE.search(" ".join(part)))


def _has_numbers(part: Part) -> bool:
    return any(token.lstrip("-").isdecimal() for token in part)


def _is_dictionary(part: Part) -> bool:
    return bool(_DICTIONARY.match(" ".join(part[:3]))) and not has_values(part)


def _constraint(alternatives: Iterable[Part]) -> str:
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
    """Builds one `assemblyFormat` for uses of an operator that have the same number of parts.

    A part is a word, a value or a bracketed group.
    """

    def __init__(
        self, uses: list[Statement], joins_operands: bool = False, directive: str | None = None
    ) -> None:
        self._uses, self._joins_operands, self._directive = uses, joins_operands, directive
        self._members: dict[str, list[Fields]] = {
            "operands": [],
            "attributes": [],
            "successors": [],
            "regions": [],
        }
        self._words: list[str] = []

    def entry(self) -> Fields:
        for alternatives in zip(*(use.parts for use in self._uses), strict=True):
            self._write(alternatives)
        results = numbered("result", self._uses[0].results)
        ending = max((use.ending for use in self._uses), key=len)
        if not any(map(_is_dictionary, ending)):
            self._write_dictionary()
        self._write_types(results)
        for part in ending:
            self._write((part,))
        self._write_dictionary()
        operands = self._members["operands"]
        lists = {"operands": operands, "results": results} | self._members
        if len(operands) > 1 and any("Variadic" in operand["type"] for operand in operands[:-1]):
            # Without this trait, Netron would give all remaining values to the first variadic
            # operand.
            lists["traits"] = [{"type": "AttrSizedOperandSegments"}]
        assembly = " ".join(self._words)
        return {key: members for key, members in lists.items() if members} | {FORMAT_KEY: assembly}

    def _write(self, alternatives: tuple[Part, ...]) -> None:
        """Appends the syntax for one word, value or bracketed group, given its text in each use."""
        first, *inner = alternatives[0]
        has_operands = any(map(has_values, alternatives))
        previous = "".join(self._words[-1:])
        # In a branch target such as `^bb1(%0 : i32)`, Netron parses the arguments together with the
        # target, so the format does not mention them.
        if first == "(" and previous.startswith("$successor"):
            return
        if first == "{" and not _is_dictionary(alternatives[0]):
            self._add("regions", "AnyRegion")
        elif first == "{" and previous != "`=`":
            self._write_dictionary()
        elif first.startswith("%"):
            if self._joins_operands and self._words[-2:] == ["$operand0", "`,`"]:
                self._words.pop()
                self._members["operands"][0]["type"] = _VARIADIC
            else:
                self._add("operands", "AnyType")
        elif first.startswith("^"):
            self._add("successors", "AnySuccessor")
        elif first == "(" and has_operands and ":" in inner:
            # Values that come with their types, as in `into(%0 : f32)`, may all be left out.
            self._words.append("(`(`")
            self._add("operands", _VARIADIC)
            variable = self._words.pop()
            self._words.append(f"{variable}^ `:` type({variable}) `)`)?")
        elif first == "[" and has_operands and any(map(_has_numbers, alternatives)):
            self._spell_out(alternatives)
        elif first in ("(", "[") and (has_operands or inner == [")"]):
            self._words.append(f"`{first}`")
            self._add("operands", _VARIADIC)
            self._words.append(f"`{inner[-1]}`")
        elif _is_odd(alternatives[0]) and self._directive and previous == "`=`":
            self._add("attributes", "AnyAttr")
            self._words[-1] = f"custom<{self._directive}>({self._words[-1]})"
        elif _is_odd(alternatives[0]):
            self._spell_out(alternatives)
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

    def _write_dictionary(self) -> None:
        if "attr-dict" not in self._words:
            self._words.append("attr-dict")

    def _spell_out(self, alternatives: tuple[Part, ...]) -> None:
        """Appends the syntax for a bracketed group one token at a time.

        Only those uses of the operator count in which the group has as many tokens as in the first.
        """
        alike = [part for part in alternatives if len(part) == len(alternatives[0])]
        for tokens in zip(*alike, strict=True):
            if tokens[0] in _BRACKETS:
                self._words.append(f"`{tokens[0]}`")
            else:
                self._write(tuple([token] for token in tokens))

    def _is_choice(self, alternatives: tuple[Part, ...]) -> bool:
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

    def _write_types(self, results: list[Fields]) -> None:
        """Appends the syntax for the types after the colon. The last ones belong to the results."""
        parts = self._uses[0].types
        separators, types = parts[::2], parts[1::2]
        if separators == [[":"], ["->"]] and types[0][0] == "(":
            self._words += ["`:`", "functional-type(operands, results)"]
        elif separators == [["->"]] and types[0][0] == "(":
            self._words.append("`->` `(` type(results) `)`")
        else:
            operands = self._members["operands"][: max(0, len(types) - len(results))]
            for separator, member in zip(separators, operands + results, strict=False):
                self._words.append(f"`{separator[0]}` type(${member['name']})")

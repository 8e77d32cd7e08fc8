"""Recognises typical valid PyTorch signatures, MLIR assembly formats and MLIR constraints by
regular expressions, which is ten times faster than parsing them.

A string that is accepted here needs no further check. One that is rejected may still be valid, and
goes to the full parser.
"""

import re
from collections.abc import Collection
from functools import lru_cache, partial
from typing import NamedTuple

from metadata_ls.embedded.mlir.assembly_format import Members
from metadata_ls.embedded.mlir.constraint import WRAPPERS
from metadata_ls.embedded.mlir.directives import (
    LISTS_READ_IN_FULL,
    PUNCTUATION,
    READ_BY_NAME,
    WITH_LIST,
)
from metadata_ls.embedded.pytorch.torch_types import BASE_TYPES, CLASS_PREFIX, class_meant_by
from metadata_ls.text.patterns import lazy_pattern

# The verdicts on this many MLIR constraints, such as `Variadic<I32>`, are cached. Netron's MLIR
# file uses the same constraints again and again, and all of them fit.
_CACHE_SIZE = 8192
_LONGEST = 2000
_pattern = partial(lazy_pattern, flags=re.ASCII | re.DOTALL)

_NAME = r"[A-Za-z_]\w*+"
_ALIAS = r"(?:\([a-z*](?:!| -> \*)?\))?"
_CLASS = rf"{re.escape(CLASS_PREFIX)}{_NAME}\.{_NAME}"
_DICT = r"Dict\((?:str|int|float|bool|Tensor), (?:t|Any)\)"
_TYPE = (
    rf"(?:(?:(?:{'|'.join(BASE_TYPES)})\b|{_DICT}){_ALIAS}|{_CLASS})"
    rf"\??(?:\[\]{_ALIAS}\??){{0,2}}(?:\[[1-9]\]\??)?"
)
_INTEGER = r"-?\d++"
_INTEGERS = rf"\[(?:{_INTEGER}(?:, {_INTEGER})*+)?\]"
_ARGUMENT = (
    rf"{_TYPE}(?:(?<=\?) {_NAME}=None| {_NAME})|\*|bool\?? {_NAME}=(?:True|False)"
    rf"|(?:int|SymInt|ScalarType|MemoryFormat|Layout)\?? {_NAME}={_INTEGER}"
    rf"|(?:float|Scalar)\?? {_NAME}={_INTEGER}(?:\.\d*+)?(?:e-\d++)?"
    rf'|str\?? {_NAME}="[\w ]*+"'
    rf"|(?:int|SymInt)(?:\[[1-9]?\] {_NAME}={_INTEGERS}|\[[1-9]\] {_NAME}={_INTEGER})"
)
_SIGNATURE = _pattern(
    rf"{_NAME}::{_NAME}(?:\.{_NAME})?"
    rf"\((?P<arguments>(?:(?:{_ARGUMENT})(?:, (?!\))|(?=\))))*+)\) -> "
    rf"(?P<open>\()?(?:{_TYPE}(?: {_NAME})?(?(open)(?:, (?!\))|(?=\)))|\Z))*(?(open)\)|(?<! ))"
)
_CLASS_NAME = _pattern(_CLASS)
_ARGUMENT_NAME = _pattern(r" (\w++)(?=[=,]|\Z)")


def is_common_signature(text: str) -> bool:
    if not (match := _SIGNATURE.fullmatch(text)):
        return False
    if CLASS_PREFIX in text and any(map(class_meant_by, _CLASS_NAME.findall(text))):
        return False
    names = _ARGUMENT_NAME.findall(match["arguments"])
    return len(set(names)) == len(names)


_STRING = r"""'[^'"\\]*+'|"[^'"\\]*+\""""
_CONSTRAINT = _pattern(r"""\w++(?:<(?P<arguments>[\w\['"][^;=]*)>|\{[\w|.-]*+\})?""")
_ENUM_FIELD = _pattern(r"(\w\{[\w|]*+); separator='[|,]'\}")
_ALL_BUT_BRACKETS = _pattern(rf"""{_STRING}|[^<>\[\]{{}}()'"]++""")


@lru_cache(maxsize=_CACHE_SIZE)
def is_common_constraint(text: str) -> bool:
    if ";" in text:
        text = _ENUM_FIELD.sub(r"\1}", text)
    if len(text) > _LONGEST or not (match := _CONSTRAINT.fullmatch(text)):
        return False
    if not (arguments := match["arguments"]):
        return not text.startswith(WRAPPERS)
    brackets = _ALL_BUT_BRACKETS.sub("", arguments)
    for _ in range(5):
        if not brackets:
            break
        brackets = brackets.replace("<>", "").replace("[]", "").replace("{}", "").replace("()", "")
    return not brackets


class FormatNames(NamedTuple):
    """The `$name`s in an MLIR assembly format, without the `$`, grouped by how they are used."""

    bare: frozenset[str]
    """The names that stand by themselves, like `$lhs`, and not in a call like `type($lhs)`."""
    values: frozenset[str]
    """The names whose values are read from a model, as by `$lhs` or `custom<Shape>($lhs)`."""
    typed: frozenset[str]
    """The names whose types are read, as in `type($lhs)`."""
    enums: frozenset[str]
    referred_to: frozenset[str]
    """The names in `ref($lhs)`, which passes on an earlier value and reads nothing from a model."""
    words: frozenset[str]
    """The format's keywords that take no arguments, such as `attr-dict` or `operands`."""


_VARIABLE = _pattern(r"\$(\w+)")
# Netron reads the literals `-` and `|` only in some places, so they are left to the full checks.
_LITERAL = _pattern(rf"`(?![-|]`)(?:[A-Za-z_][\w$.]*+|{PUNCTUATION}| |\\n|)`")
_BALANCED = r"(?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+"
_OILIST = _pattern(rf"oilist(?:<`,`>)?\s*+\(({_BALANCED})\)")
_CLAUSES = _pattern(r"(?:\s*+`[A-Za-z_][^|]*+(?:\|(?=.)|\Z))++")
_CALL = _pattern(
    r"((?:type|qualified|functional-type|custom<\w++>\s*+|enum(?=\(\$\w++\)))"
    rf"\({_BALANCED}\))"
)
_TYPED = r"\s*+(?:\$\w++|operands|results)\s*+"
_READ = rf"(?:\$\w++|type\({_TYPED}\))"
_CUSTOM_ARGUMENT = rf'\s*+(?:{_READ}|(?:ref|qualified)\({_READ}\)|"[\w:{{}}]*+")\s*+'
_CALLS = _pattern(
    rf"(?:type\({_TYPED}\)|functional-type\({_TYPED},{_TYPED}\)|(?:qualified|enum)\({_READ}\)"
    rf"|custom<\w++>\s*+\((?:{_CUSTOM_ARGUMENT}(?:,(?!\s*\))|(?=\))))++\))*+"
)
# Matches an assembly format after it has been simplified: `%` stands for a literal in backticks,
# `@` for a call such as `type($a)`, and `#` for the border of a clause in `oilist(a | b)`.
_ELEMENTS = (
    r"(?:[\s%@]++|(?:\$\w++|attr-dict(?:-with-keyword)?|prop-dict|operands|regions|successors)"
    r"(?![\w@#-]))*+"
)
_GROUP = rf"\({_ELEMENTS}\^{_ELEMENTS}\)\s*+(?::\s*+\({_ELEMENTS}\))?\?"
_FORMAT = _pattern(rf"{_ELEMENTS}(?:(?:#|{_GROUP}){_ELEMENTS})*+")
_IN_REF = _pattern(r"ref\((?:type\()?([^)]*+)")
_IN_TYPE = _pattern(r"type\(([^)]*+)")
_IN_ENUM = _pattern(r"enum\(\$(\w+)")
_WORD = _pattern(r"(?<![\w$-])(attr-dict|prop-dict|operands|regions|successors)")
_ACCEPTED_DIRECTIVES = frozenset(
    (*WITH_LIST, *LISTS_READ_IN_FULL, "oilist", "attr-dict", "attr-dict-with-keyword", "prop-dict")
)


def common_format_names(text: str) -> FormatNames | None:
    """Returns the `$name`s in an assembly format, or None if it needs the full checks.

    A format that passes has valid syntax and one `attr-dict`, and reads nothing twice.
    """
    if len(text) > _LONGEST or "%" in text or "@" in text or "#" in text:
        return None
    if "oilist" in text:
        text = _OILIST.sub(_separated_clauses, text)
    pieces = _CALL.split(_LITERAL.sub("%", text))
    calls, rest = "".join(pieces[1::2]), "@".join(pieces[::2])
    if not (_CALLS.fullmatch(calls) and _FORMAT.fullmatch(rest)):
        return None
    return _names_if_read_once(calls, rest)


def _separated_clauses(oilist: re.Match[str]) -> str:
    """Turns `oilist(a | b)`, MLIR's list of optional clauses, into `#a #b #`.

    The pattern for a whole format can then check each clause too.
    """
    if not _CLAUSES.fullmatch(oilist[1]):
        # A clause does not begin with a keyword in backticks. Leaving the word `oilist` in the text
        # makes the later patterns reject the format, so that the full parser reports the error.
        return oilist[0]
    return f"#{oilist[1].replace('|', ' #')} #"


def _names_if_read_once(calls: str, rest: str) -> FormatNames | None:
    """Collects the `$name`s of an assembly format, or returns None if the format reads a value or
    type twice or has no `attr-dict`.

    `calls` holds the format's calls, such as `type($a)`, and `rest` holds all its other text.
    """
    calls, references = _take_out(_IN_REF, calls)
    calls, types = _take_out(_IN_TYPE, calls)
    bare = _VARIABLE.findall(rest)
    values = bare + _VARIABLE.findall(calls)
    words = _WORD.findall(rest)
    for read in (values, words, types.replace(",", " ").split()):
        if len(set(read)) < len(read):
            return None
    if "attr-dict" not in words:
        return None
    return FormatNames(
        bare=frozenset(bare),
        values=frozenset(values),
        typed=frozenset(_VARIABLE.findall(types)),
        enums=frozenset(_IN_ENUM.findall(calls)),
        referred_to=frozenset(_VARIABLE.findall(references)),
        words=frozenset(words),
    )


def _take_out(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    """Removes the pattern's matches from the text. Returns the remaining text, and what the
    pattern's one group captured in each match, joined by blanks.
    """
    pieces = pattern.split(text)
    return "".join(pieces[::2]), " ".join(pieces[1::2])


def is_common_format(text: str, members: Members, directives: Collection[str]) -> bool:
    """True if an MLIR assembly format is certainly valid, so that the slow checks can be skipped.

    Its syntax must be of a usual kind, the entry must declare each `$name` in a suitable list, and
    no operand, region or successor may be left out. It may use only the keywords in `directives`,
    which are those that the user's Netron knows.
    """
    names = common_format_names(text)
    if names is None:
        return False
    # An older or forked Netron may lack a directive, as Netron 9.2 lacks `enum`.
    for lacking in _ACCEPTED_DIRECTIVES.difference(directives):
        if lacking in text:
            return False
    for list_name in LISTS_READ_IN_FULL:
        if list_name in names.words:
            if not names.values.isdisjoint(members[list_name]):
                return False
        elif not names.values.issuperset(members[list_name]):
            return False
    return not (
        names.bare.difference(*[members[list_name] for list_name in READ_BY_NAME])
        or (names.values | names.referred_to).difference(*members.values())
        or names.typed.difference(members["operands"], members["results"])
        or names.enums.difference(members["attributes"])
    )

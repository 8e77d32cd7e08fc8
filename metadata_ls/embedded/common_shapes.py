"""Regular expressions that accept the usual valid PyTorch signatures, MLIR formats and MLIR
constraints, ten times faster than the parsers do.

A string that they reject may still be valid. It is then checked by its parser.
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

# The cache holds this many constraints: enough for Netron's MLIR file, which repeats most of them.
_REMEMBERED = 8192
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


@lru_cache(maxsize=_REMEMBERED)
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
    """The `$name`s of an assembly format without their `$`, by the way in which it uses them."""

    bare: frozenset[str]
    """The names that stand outside any directive."""
    values: frozenset[str]
    """The names whose values are read: the bare ones, and those in `custom<...>` and the like."""
    typed: frozenset[str]
    """The names whose types are read, as in `type($lhs)`."""
    enums: frozenset[str]
    referred_to: frozenset[str]
    """The names in `ref(...)`, which reuses what has been read before."""
    words: frozenset[str]
    """The directives without arguments, of which `operands` and `regions` read a whole list."""


_VARIABLE = _pattern(r"\$(\w+)")
_LITERAL = _pattern(rf"`(?:[A-Za-z_][\w$.]*+|{PUNCTUATION}| |\\n|)`")
_BALANCED = r"(?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+"
_OILIST = _pattern(rf"oilist(?:<`,`>)?\s*+\(({_BALANCED})\)")
_CLAUSES = _pattern(r"(?:\s*+`[A-Za-z_][^|]*+(?:\|(?=.)|\Z))++")
_CALL = _pattern(
    r"((?:type|qualified|functional-type|custom<\w++>|enum(?=\(\$\w++\)))"
    rf"\s*+\({_BALANCED}\))"
)
_TYPED = r"\s*+(?:\$\w++|operands|results)\s*+"
_READ = rf"(?:\$\w++|type\({_TYPED}\))"
_CUSTOM_ARGUMENT = rf'\s*+(?:{_READ}|(?:ref|qualified)\({_READ}\)|"[\w:{{}}]*+")\s*+'
_CALLS = _pattern(
    rf"(?:type\({_TYPED}\)|functional-type\({_TYPED},{_TYPED}\)|(?:qualified|enum)\({_READ}\)"
    rf"|custom<\w++>\s*+\((?:{_CUSTOM_ARGUMENT}(?:,(?!\s*\))|(?=\))))++\))*+"
)
# Matches what is left of an assembly format once each literal is replaced by `%` and each directive
# with arguments by `@`. A `#` separates the clauses of an oilist.
_ELEMENTS = (
    r"(?:[\s%@]++|(?:\$\w++|attr-dict(?:-with-keyword)?|prop-dict|operands|regions)"
    r"(?![\w@#-]))*+"
)
_GROUP = rf"\({_ELEMENTS}\^{_ELEMENTS}\)\s*+(?::\s*+\({_ELEMENTS}\))?\?"
_FORMAT = _pattern(rf"{_ELEMENTS}(?:(?:#|{_GROUP}){_ELEMENTS})*+")
# Netron reads the literals `-` and `|` only in some places, and the other three are our own marks.
_UNUSUAL = _pattern(r"`[-|]`|[#@%]")
_IN_REF = _pattern(r"ref\((?:type\()?([^)]*+)")
_IN_TYPE = _pattern(r"type\(([^)]*+)")
_IN_ENUM = _pattern(r"enum\(\$(\w+)")
_WORD = _pattern(r"(?<![\w$-])(attr-dict|prop-dict|operands|regions)")
_ACCEPTED_DIRECTIVES = frozenset(
    (
        *WITH_LIST,
        "oilist",
        "attr-dict",
        "attr-dict-with-keyword",
        "prop-dict",
        "operands",
        "regions",
    )
)


def common_format_names(text: str) -> FormatNames | None:
    """Returns the `$name`s in an assembly format, or None if it needs the full checks.

    A format that passes has valid syntax and one `attr-dict`, and reads nothing twice.
    """
    if len(text) > _LONGEST or _UNUSUAL.search(text):
        return None
    if "oilist" in text:
        text = _OILIST.sub(_separated_clauses, text)
    pieces = _CALL.split(_LITERAL.sub("%", text))
    calls, rest = "".join(pieces[1::2]), "@".join(pieces[::2])
    if not (_CALLS.fullmatch(calls) and _FORMAT.fullmatch(rest)):
        return None
    return _names_if_read_once(calls, rest)


def _separated_clauses(oilist: re.Match[str]) -> str:
    """Turns `oilist(a | b)` into `#a #b #`, so that each clause is matched like a whole format."""
    if not _CLAUSES.fullmatch(oilist[1]):
        return oilist[0]  # A clause lacks its keyword. No pattern accepts an unchanged oilist.
    return f"#{oilist[1].replace('|', ' #')} #"


def _names_if_read_once(calls: str, rest: str) -> FormatNames | None:
    """Takes a format's directives with arguments, such as `type($a)`, and all its other text."""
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
    """Returns the text without the pattern's matches, and what the pattern's group has matched."""
    pieces = pattern.split(text)
    return "".join(pieces[::2]), " ".join(pieces[1::2])


def is_common_format(text: str, members: Members, directives: Collection[str]) -> bool:
    """True if neither the parser nor MLIR's rules for formats would find a fault in this one.

    Besides the patterns, that takes an entry that declares each `$name` in a list that suits its
    use, and a format that leaves out no operand, region or successor.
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

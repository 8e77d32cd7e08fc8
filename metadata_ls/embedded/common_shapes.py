"""Regular expressions that accept the usual valid PyTorch signatures, MLIR formats and MLIR
constraints, ten times faster than the parsers do.

A string that they reject may still be valid. It is then checked by its parser.
"""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from typing import NamedTuple

from metadata_ls.embedded.mlir.assembly_format import Members
from metadata_ls.embedded.mlir.constraint import WRAPPERS
from metadata_ls.embedded.mlir.directives import PUNCTUATION, READ_BY_NAME
from metadata_ls.embedded.pytorch.torch_types import BASE_TYPES, CLASS_PREFIX, class_meant_by

# The cache holds this many constraints: enough for Netron's MLIR file, which repeats most of them.
_REMEMBERED = 8192
_LONGEST = 2000


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiles a pattern when it is first used, as most files hold none of these languages."""
    return re.compile(source, re.ASCII | re.DOTALL)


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
_SIGNATURE = (
    rf"{_NAME}::{_NAME}(?:\.{_NAME})?"
    rf"\((?P<arguments>(?:(?:{_ARGUMENT})(?:, (?!\))|(?=\))))*+)\) -> "
    rf"(?P<open>\()?(?:{_TYPE}(?: {_NAME})?(?(open)(?:, (?!\))|(?=\)))|\Z))*(?(open)\)|(?<! ))"
)


def is_common_signature(text: str) -> bool:
    if not (match := _pattern(_SIGNATURE).fullmatch(text)):
        return False
    if CLASS_PREFIX in text and any(map(class_meant_by, _pattern(_CLASS).findall(text))):
        return False
    names = _pattern(r" (\w++)(?=[=,]|\Z)").findall(match["arguments"])
    return len(set(names)) == len(names)


_STRING = r"""'[^'"\\]*+'|"[^'"\\]*+\""""
_CONSTRAINT = r"""\w++(?:<(?P<arguments>[\w\['"][^;=]*)>|\{[\w|.-]*+\})?"""
_ENUM_FIELD = r"(\w\{[\w|]*+); separator='[|,]'\}"


@lru_cache(maxsize=_REMEMBERED)
def is_common_constraint(text: str) -> bool:
    if ";" in text:
        text = _pattern(_ENUM_FIELD).sub(r"\1}", text)
    if len(text) > _LONGEST or not (match := _pattern(_CONSTRAINT).fullmatch(text)):
        return False
    if not (arguments := match["arguments"]):
        return not text.startswith(WRAPPERS)
    brackets = _pattern(rf"""{_STRING}|[^<>\[\]{{}}()'"]++""").sub("", arguments)
    for _ in range(5):
        if not brackets:
            break
        brackets = brackets.replace("<>", "").replace("[]", "").replace("{}", "").replace("()", "")
    return not brackets


class FormatNames(NamedTuple):
    read_directly: frozenset[str]
    in_lists: frozenset[str]
    enums: frozenset[str]


_VARIABLE = re.compile(r"\$(\w+)", re.ASCII)
_NO_NAMES: frozenset[str] = frozenset()
_LITERAL = rf"`(?:[A-Za-z_][\w$.]*+|{PUNCTUATION}| |\\n|)`"
_BALANCED = r"(?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+"
_OILIST = rf"oilist(?:<`,`>)?\s*+\(({_BALANCED})\)"
_CALL = (
    r"((?:type|qualified|functional-type|custom<\w++>|enum(?=\(\$\w++\)))"
    rf"\s*+\({_BALANCED}\))"
)
_ITEM = r"(?:\$\w++|operands|results|attr-dict|prop-dict)"
_TYPED_ITEM = rf"(?:{_ITEM}|type\({_ITEM}\))"
_CALLS = (
    rf'(?:[^(]++\((?:\s*+(?:{_TYPED_ITEM}|(?:ref|qualified)\({_TYPED_ITEM}\)|"[\w:{{}}]*+")'
    r"\s*+(?:,(?!\s*\))|(?=\))))++\))*+"
)
# Matches what is left of an assembly format once each literal is replaced by `%` and each directive
# with arguments by `@`. A `#` separates the clauses of an oilist.
_ELEMENTS = (
    r"(?:[\s%@]++|(?:\$\w++|attr-dict(?:-with-keyword)?|prop-dict|operands|results|regions)"
    r"(?![\w@#-]))*+"
)
_GROUP = rf"\({_ELEMENTS}\^{_ELEMENTS}\)\s*+(?::\s*+\({_ELEMENTS}\))?\?"
_FORMAT = rf"{_ELEMENTS}(?:(?:#|{_GROUP}){_ELEMENTS})*+"


def common_format_names(text: str) -> FormatNames | None:
    """Returns the `$name`s in an assembly format, or None if it needs the full parser."""
    if len(text) > _LONGEST or "#" in text or "@" in text or "%" in text:
        return None
    if "oilist" in text:
        # Separate the clauses of `oilist(a | b)` by `#`, so that each is matched as its own format.
        text = _pattern(_OILIST).sub(lambda clauses: f"#{clauses[1].replace('|', ' #')} #", text)
    pieces = _pattern(_CALL).split(_pattern(_LITERAL).sub("%", text))
    calls, rest = "".join(pieces[1::2]), "@".join(pieces[::2])
    if not (_pattern(_CALLS).fullmatch(calls) and _pattern(_FORMAT).fullmatch(rest)):
        return None
    return FormatNames(
        frozenset(_VARIABLE.findall(rest)),
        frozenset(_VARIABLE.findall(calls)),
        frozenset(re.findall(r"enum\(\$(\w+)", calls)) if "enum(" in calls else _NO_NAMES,
    )


def is_common_format(text: str, members: Members, directives: Collection[str]) -> bool:
    """True if the assembly format is valid by the quick patterns, and the entry declares each
    `$name` in a list that suits its use: an attribute for `enum($name)`, for instance.
    """
    names = common_format_names(text)
    if names is None or (names.enums and "enum" not in directives):
        return False
    return (
        not names.read_directly.difference(*[members[list_name] for list_name in READ_BY_NAME])
        and not names.in_lists.difference(*members.values())
        and names.enums.issubset(members["attributes"])
    )

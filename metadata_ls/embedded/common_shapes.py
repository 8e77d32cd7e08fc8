"""Recognises typical valid PyTorch signatures, MLIR assembly formats and MLIR constraints by
regular expressions, which is ten times faster than parsing them.

A string that is accepted here needs no further check. One that is rejected may still be valid, and
goes to the full parser.
"""

import re
from collections.abc import Collection
from functools import lru_cache, partial

from metadata_ls.embedded.mlir.assembly_format import Members
from metadata_ls.embedded.mlir.constraint import WRAPPERS
from metadata_ls.embedded.mlir.directives import (
    LISTS_READ_IN_FULL,
    PUNCTUATION,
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
_ACCEPTED_DIRECTIVES = frozenset(
    (*WITH_LIST, *LISTS_READ_IN_FULL, "oilist", "attr-dict", "attr-dict-with-keyword", "prop-dict")
)


def is_common_format(text: str, members: Members, directives: Collection[str]) -> bool:
    """True if an MLIR assembly format is certainly valid, so that the slow checks can be skipped.

    `members` are the names that its entry declares, and `directives` the keywords that the user's
    Netron knows.
    """
    if len(text) > _LONGEST or "%" in text or "@" in text or "#" in text:
        return False
    # An older or forked Netron may lack a directive, as Netron 9.2 lacks `enum`.
    for lacking in _ACCEPTED_DIRECTIVES.difference(directives):
        if lacking in text:
            return False
    if "oilist" in text:
        text = _OILIST.sub(_separated_clauses, text)
    pieces = _CALL.split(_LITERAL.sub("%", text))
    calls, rest = "".join(pieces[1::2]), "@".join(pieces[::2])
    if not _CALLS.fullmatch(calls) or not _FORMAT.fullmatch(rest):
        return False
    return _uses_names_rightly(calls, rest, members)


def _separated_clauses(oilist: re.Match[str]) -> str:
    """Turns `oilist(a | b)`, MLIR's list of optional clauses, into `#a #b #`.

    The pattern for a whole format can then check each clause too.
    """
    if not _CLAUSES.fullmatch(oilist[1]):
        # A clause does not begin with a keyword in backticks. Leaving the word `oilist` in the text
        # makes the later patterns reject the format, so that the full parser reports the error.
        return oilist[0]
    return f"#{oilist[1].replace('|', ' #')} #"


def _uses_names_rightly(calls: str, rest: str, members: Members) -> bool:
    """True if a format reads all that it must, nothing twice, and only names of the right kind.

    `calls` holds the format's calls, such as `type($a)`, and `rest` holds all its other text.
    """
    if "ref(" in calls:
        # `ref($a)` passes on an earlier value and reads nothing, so any declared name will do.
        calls, references = _take_out(_IN_REF, calls)
        if set(_VARIABLE.findall(" ".join(references))).difference(*members.values()):
            return False
    if "enum(" in calls and set(_IN_ENUM.findall(calls)).difference(members["attributes"]):
        return False
    calls, type_arguments = _take_out(_IN_TYPE, calls)
    keywords, bare_names = _take_out(_VARIABLE, rest)
    values = bare_names + _VARIABLE.findall(calls)
    return (
        keywords.count("attr-dict") == 1
        and keywords.count("prop-dict") <= 1
        and _reads_values_rightly(values, keywords, members)
        and _reads_types_rightly(type_arguments, members)
    )


def _reads_values_rightly(names: list[str], keywords: str, members: Members) -> bool:
    """True if each operand, region and successor is read once, and each attribute at most once."""
    read = set(names)
    if len(read) < len(names):
        return False
    for list_name in LISTS_READ_IN_FULL:
        # The keyword `operands`, say, reads all operands at once.
        if list_name in keywords:
            if keywords.count(list_name) > 1 or not read.isdisjoint(members[list_name]):
                return False
        elif read.issuperset(members[list_name]):
            read.difference_update(members[list_name])
        else:
            return False
    return not read.difference(members["attributes"])


def _reads_types_rightly(arguments: list[str], members: Members) -> bool:
    """True if types are read only of operands and results, and none of them twice."""
    typed = ",".join(arguments).replace(",", " ").split()
    if len(set(typed)) < len(typed):
        return False
    for word in typed:
        name = word[1:]
        if word[0] == "$" and name not in members["operands"] and name not in members["results"]:
            return False
    return True


def _take_out(pattern: re.Pattern[str], text: str) -> tuple[str, list[str]]:
    """Returns the text without the pattern's matches, and what the pattern's group matched."""
    pieces = pattern.split(text)
    return " ".join(pieces[::2]), pieces[1::2]

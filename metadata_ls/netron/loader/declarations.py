"""The classes and enums that a script assigns to dotted names."""

import re
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from .facts import DeclaredType, EnumMember
from .source import Source, Span

# Possessive repeats of a group need it atomic: before Python 3.11.5 they keep a failed attempt.
_GAP = r"(?>\s++|//[^\n]*+)*+"
_NUMBER = r"-?(?:0[xX][0-9a-fA-F]{1,16}|[0-9]{1,20})"
# Either direction: `RED: 0`, `"RED": 0`, `0: 'Red'`, `'0': 'RED'`.
_PAIR = (
    rf"""(?:["']?([A-Za-z_$][\w$]*+)["']?: *+({_NUMBER})"""
    rf"""|["']?({_NUMBER})["']?: *+["']([^"'\n]*+)["']){_GAP}(?:,{_GAP}|\Z)"""
)
_MEMBER = re.compile(_GAP + _PAIR)
# Without groups, which make a long repeat slow.
_ENUM_BODY = re.compile(_GAP + "(?>" + re.sub(r"\((?!\?)", "(?:", _PAIR) + ")*+")
_LINE_END = re.compile(r"[ \t]*+(?:\n|//|\Z)")


class Declaration(NamedTuple):
    """A class or enum; `start` and `end` enclose its body, `span` the last part of its name."""

    span: Span
    is_enum: bool
    start: int
    end: int

    @property
    def body(self) -> str:
        return self.span.source.code[self.start : self.end]


def scan_declarations(source: Source, root: str) -> dict[str, Declaration] | None:
    """Everything assigned to `root.*` in column 0, by full name; None if any of it is odd."""
    code = source.code
    heads = list(re.finditer(rf"\n({root}\.[\w.]++) *+= *+(class\b|\{{)?", code))
    limits = [head.start() for head in heads[1:]] + [len(code)]
    declarations = {}
    for head, limit in zip(heads, limits, strict=False):
        name, opener = head.groups()
        start = head.end()
        if ".prototype." in name or code.startswith(("};", f"{name} || {{}};"), start):
            continue  # A field's default, or a namespace.
        declaration = declare(source, head, limit) if opener else None
        if declaration is None:
            return None
        declarations[name] = declaration
    # A file that was cut off ends inside a statement.
    last_line = code[code.rfind("\n", 0, len(code.rstrip())) :].strip()
    return declarations if declarations and last_line.endswith(";") else None


def declare(source: Source, head: re.Match[str], limit: int) -> Declaration | None:
    """The declaration whose name and opener are the groups of `head`, if it closes by `limit`."""
    code = source.code
    start = head.end()
    is_enum = head[2] == "{"
    closer = "};" if is_enum or code.startswith(" {};", start) else "\n};"
    end = code.find(closer, start, limit)
    if end < 0 or (is_enum and not _ENUM_BODY.fullmatch(code, start, end)):
        return None
    # More code on the same line, as in a minified file, may declare what the scan cannot see.
    if not _LINE_END.match(code, end + len(closer)):
        return None
    name_start = head.start(1) + head[1].rfind(".") + 1
    return Declaration(Span(source, name_start, head.end(1)), is_enum, start, end)


def enum_members(enum: Declaration) -> tuple[EnumMember, ...]:
    source = enum.span.source
    members: dict[str, EnumMember] = {}
    position = enum.start
    while match := _MEMBER.match(source.code, position, enum.end):
        position = match.end()
        name_group, number = (1, match[2]) if match[1] else (4, match[3])
        name = match[name_group]
        if name not in members:
            value = int(number, 16 if "x" in number.lower() else 10)
            members[name] = EnumMember(name, Span(source, *match.span(name_group)), value)
    return tuple(members.values())


def resolve_types(
    declarations: Mapping[str, Declaration], prefixes: tuple[str, ...], dotted: bool
) -> dict[str, DeclaredType]:
    """The declarations by the name that reaches them; the first prefix that fits wins."""
    types = {}
    for prefix in prefixes:
        for full_name, declaration in declarations.items():
            name = full_name[len(prefix) :]
            if full_name.startswith(prefix) and name not in types and (dotted or "." not in name):
                members = partial(enum_members, declaration) if declaration.is_enum else None
                types[name] = DeclaredType(name, declaration.span, members)
    return types

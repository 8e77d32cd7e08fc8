"""Facts that stand in the hand-written loaders rather than in a generated schema."""

import re
from collections.abc import Callable
from functools import partial

from .declarations import Declaration, declare
from .facts import DeclaredAttribute, DeclaredOperator, DeclaredType, EnumMember
from .source import Source, Span

# Each of these patterns serves one framework, so they are left to `re` to compile on first use.
_STRING = r"'([^'\n]*+)'"
_STRINGS = r"(?>\s*+'[^'\n]*+'\s*+,?)*+\s*+"
_NCNN_ENUM = rf"\s*+\[\s*+'(\w++)',\s*+\[({_STRINGS})\]\s*+\],?"
_TENGINE_CALL = r"\n[ \t]*+register\("
_TENGINE_ARGUMENTS = (
    rf" *+([0-9]{{1,9}}), *+([0-9]{{1,9}}), *+'(\w++)', *+(?:\[({_STRINGS})\]|'(\w*+)') *+\);"
)
_TENGINE_TYPES = {
    "i": "int32",
    "f": "float32",
    "i[]": "int32[]",
    "f[]": "float32[]",
    "boolean": "boolean",
    "string": "string",
}
_UPPER_CASE_PARTS = frozenset({"2D", "L2", "LSH", "LSTM", "RNN", "SVDF"})
# An unclosed quote still matches, so that no stretch of text is scanned twice.
_TOKEN = (
    r"""[\w$]++|//[^\n]*+|'(?>[^'\\\n]++|\\.)*+'?"""
    r"""|"(?>[^"\\\n]++|\\.)*+"?|`(?>[^`\\\n]++|\\.)*+`?"""
)


def is_loader(script: Source) -> bool:
    return ".ModelFactory = class" in script.code


def is_cut_off(script: Source) -> bool:
    """A loader opens by declaring its factory and closes by exporting it."""
    return is_loader(script) and "export const ModelFactory" not in script.code


def words(script: Source) -> frozenset[str]:
    """The identifiers and the contents of the string literals."""
    found = set()
    for token in set(re.findall(_TOKEN, script.code)):
        if token[0] in "'\"`":
            found.add(token[1:].removesuffix(token[0]))
            if token[0] == "`" and "${" in token:
                found.update(re.findall(r"\w++", token))
        elif token[0] != "/":
            found.add(token)
    return frozenset(found)


def inline_enums(script: Source, root: str) -> dict[str, Declaration] | None:
    """Enums that a method adds to the `proto` namespace; None if one is of an unknown shape."""
    heads = list(re.finditer(rf"({root}\.proto\.\w{{1,200}}+) = (\{{)", script.code))
    limits = [head.start() for head in heads[1:]] + [len(script.code)]
    enums = {}
    for head, limit in zip(heads, limits, strict=False):
        enum = declare(script, head, limit)
        if enum is None:
            return None
        enums[head[1]] = enum
    return enums


def ncnn_types(script: Source) -> dict[str, DeclaredType] | None:
    """The lists of names in ncnn's enum map; a member's value is its index."""
    code = script.code
    opening = re.search(r"_enum \|\| new Map\(\[", code)
    if opening is None:
        return None
    types = {}
    position = opening.end()
    row = re.compile(_NCNN_ENUM)
    while match := row.match(code, position):
        members = partial(_listed_members, Span(script, *match.span(2)))
        types[match[1]] = DeclaredType(match[1], Span(script, *match.span(1)), members)
        position = match.end()
    return types if types and code[position:].lstrip().startswith("])") else None


def _listed_members(span: Span) -> tuple[EnumMember, ...]:
    names = re.compile(_STRING).finditer(span.source.code, span.start, span.end)
    return tuple(
        EnumMember(name[1], Span(span.source, *name.span(1)), index)
        for index, name in enumerate(names)
    )


def tengine_operators(script: Source) -> list[DeclaredOperator] | None:
    """The operators that tengine's reader registers, with the types of their parameters."""
    if is_cut_off(script) or not script.code.rstrip().endswith(";"):
        return None
    arguments = re.compile(_TENGINE_ARGUMENTS)
    operators = {}
    for call in re.finditer(_TENGINE_CALL, script.code):
        match = arguments.match(script.code, call.end())
        if match is None:
            return None
        index, version, name, listed, bare = match.groups()
        # The reader iterates over what it is given, so a bare string counts letter by letter.
        codes = re.findall(_STRING, listed) if bare is None else list(bare)
        operators[int(index), int(version)] = DeclaredOperator(
            name, Span(script, *match.span(3)), partial(_tengine_parameters, codes), int(version)
        )
    return list(operators.values()) or None


def _tengine_parameters(codes: list[str]) -> tuple[DeclaredAttribute, ...]:
    return tuple(DeclaredAttribute("", _TENGINE_TYPES.get(code)) for code in codes)


def pascal_case_namer(script: Source | None) -> Callable[[str], str]:
    """How tflite and circle turn a `BuiltinOperator` member into the name they look up."""
    listed = re.search(rf"upperCase = new Set\(\[({_STRINGS})\]", script.code) if script else None
    kept = frozenset(re.findall(_STRING, listed[1])) if listed else _UPPER_CASE_PARTS

    def rename(member: str) -> str:
        parts = ("BATCH_MAT_MUL" if member == "BATCH_MATMUL" else member).split("_")
        return "".join(part if part in kept else part[:1] + part[1:].lower() for part in parts)

    return rename


def fused_activations(script: Source) -> list[DeclaredOperator]:
    """The names under which tflite and circle look up an activation fused into another node."""
    switch = re.search(r"switch \(value\) \{(?=\s++case ActivationFunctionType\.)", script.code)
    if switch is None:
        return []
    end = script.code.find("}", switch.end())
    names = re.compile(r"type = '(\w++)'").finditer(script.code, switch.end(), end)
    return [DeclaredOperator(name[1], Span(script, *name.span(1)), None) for name in names]

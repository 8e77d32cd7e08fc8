"""What can be written at the cursor inside a signature, an assembly format or a constraint."""

import re
from collections.abc import Iterable, Iterator

from metadata_ls.embedded.mlir.assembly_format import parse_format
from metadata_ls.embedded.mlir.constraint import MEANINGS, NAMING_TRAITS, TRAITS
from metadata_ls.embedded.mlir.directives import DIRECTIVES, NOT_IMPLEMENTED, READ_BY_NAME
from metadata_ls.embedded.pytorch.signature import Wanted, parse_signature
from metadata_ls.embedded.pytorch.torch_types import (
    BASE_TYPES,
    CLASSES,
    CONTAINERS,
    ITEM_SORTS,
    Sort,
    Type,
)
from metadata_ls.embedded.reading import Part
from metadata_ls.ide.completion.insertion import Insertion
from metadata_ls.ide.completion.rendering import CARET, ItemKind, Proposal, selected
from metadata_ls.ide.languages.caret import Caret
from metadata_ls.netron.languages.mlir import NAMED_LISTS, Language, dialect_of
from metadata_ls.text.display import counted
from metadata_ls.text.positions import LINE_END, Span

_WORDS = {
    Language.SIGNATURE: r"[\w.]",
    Language.ASSEMBLY_FORMAT: r"[\w-]",
    Language.CONSTRAINT: r"\w",
}
_LONGEST_WORD = 200
_HALF_ARROW = re.compile(r"\) *-\Z")
# What each directive takes: lists of members, and other directives.
_ARGUMENTS = {
    "type": (("operands", "results"), ("operands", "results")),
    "functional-type": (("operands", "results"), ("operands", "results")),
    "qualified": (("attributes",), ("type",)),
    "enum": (("attributes",), ()),
    "ref": (READ_BY_NAME, ("type",)),
    "custom": (READ_BY_NAME, ("type", "ref", "attr-dict", "prop-dict")),
}
_TENSORS = {"?": "A tensor or None", "[]": "A list of tensors", "(a!)": "A tensor that is written"}
_SKELETONS = {
    **{name: f"{name}({CARET})" for name in ("type", "qualified", "enum", "ref", "oilist")},
    "functional-type": f"functional-type({selected('operands, results')})",
    "custom": f"custom<{CARET}>()",
}


def complete(caret: Caret) -> tuple[Insertion, list[Proposal]] | None:
    """None where whole values are to be proposed, as in any other string."""
    cursor, language, text = caret.cursor, caret.string.language, caret.string.text
    word = _word_around(caret)
    before = text[: word.start]
    if language is Language.SIGNATURE:
        if "(" not in text:
            return None
        if half_arrow := _HALF_ARROW.search(before):
            word = Span(half_arrow.end() - 1, word.end + text.startswith(">", word.end))
        items = list(_in_signature(text[: word.start], text[word.end :]))
    elif language is Language.ASSEMBLY_FORMAT:
        items = list(_in_format(caret, word))
    elif "traits" in cursor.path or before.strip():
        items = list(_in_constraint(caret, word))
    else:
        return None
    span = caret.source.span(word)
    span = Span(min(span.start, cursor.offset), max(span.end, cursor.offset))
    if LINE_END.search(cursor.file.document.buffer.slice(*span)):
        return None
    for item in items:
        # The marks for the caret and the selection are no text of the string.
        item.text = re.sub(r"[^\0\1]+", lambda part: caret.source.spelt(part[0]), item.text)
    return Insertion(span), items


def _word_around(caret: Caret) -> Span:
    text, offset, letter = caret.string.text, caret.offset, _WORDS[caret.string.language]
    typed = re.match(rf"{letter}*\$?", text[max(offset - _LONGEST_WORD, 0) : offset][::-1])
    rest = re.match(rf"{letter}*", text[offset : offset + _LONGEST_WORD])
    return Span(offset - (typed.end() if typed else 0), offset + (rest.end() if rest else 0))


def _in_signature(before: str, after: str) -> Iterator[Proposal]:
    """What stands after the word is not written again."""
    signature, has_suffix = parse_signature(before), after.startswith(("(", "[", "?"))
    if signature.wanted is Wanted.TYPE:
        for name, base in BASE_TYPES.items():
            yield Proposal(name, ItemKind.TYPE, name, base.meaning)
            for suffix in _TENSORS if name == "Tensor" and not has_suffix else ():
                yield Proposal(name + suffix, ItemKind.TYPE, name + suffix, _TENSORS[suffix])
        for name, meaning in CONTAINERS.items():
            written = name if after.startswith("(") else f"{name}({CARET})"
            yield Proposal(name, ItemKind.TYPE, written, meaning, leads_on=CARET in written)
        for name in CLASSES:
            yield Proposal(name, ItemKind.TYPE, name, "A class that Netron defines")
    elif signature.wanted is Wanted.DEFAULT:
        for default in _defaults(signature.arguments[-1].type):
            yield Proposal(default, ItemKind.VALUE, default)
    elif signature.wanted is Wanted.ARROW and not after.strip():
        lead = "" if before.endswith(" ") else " "
        yield Proposal("-> Tensor", ItemKind.SKELETON, f"{lead}-> {selected('Tensor')}")


def _defaults(of: Type) -> Iterator[str]:
    if of.sort is Sort.OPTIONAL:
        yield "None"
    if Sort.BOOLEAN is (of.inner if of.sort is Sort.OPTIONAL else of.sort):
        yield from ("False", "True")
    if of.sort is Sort.LIST and of.inner in ITEM_SORTS:
        yield "[]"


def _in_format(caret: Caret, word: Span) -> Iterator[Proposal]:
    cursor, text = caret.cursor, caret.string.text
    inside = parse_format(text[: word.start], {}).open_at_end
    loader = cursor.file.loader.mlir
    if inside == "custom<":
        dialect = dialect_of(cursor.operator.name if cursor.operator else "")
        for name in reversed(loader.custom_directives(dialect) or {}):
            yield Proposal(name, ItemKind.OPERATOR, name, f"registered for {dialect}")
    elif inside != "`":
        on_its_own = READ_BY_NAME, [name for name in DIRECTIVES if name not in NOT_IMPLEMENTED]
        lists, directives = _ARGUMENTS.get(inside or "", on_its_own)
        yield from _members(caret, lists, word, "$")
        for name in directives if not text.startswith("$", word.start) else ():
            if name in (loader.directives or DIRECTIVES):
                is_bare = name not in _SKELETONS or text.startswith(("(", "<"), word.end)
                written = name if is_bare else _SKELETONS[name]
                leads_on = CARET in written
                yield Proposal(name, ItemKind.KEY, written, "", DIRECTIVES[name], leads_on)


def _members(caret: Caret, lists: Iterable[str], word: Span, sigil: str) -> Iterator[Proposal]:
    """Those that the string does not have yet come first."""
    tokens = caret.reading.tokens
    used = {one.text for one in tokens if one.part is Part.MEMBER and one.span.end != word.end}
    members = caret.cursor.body.members(*(key for key in NAMED_LISTS if key in lists))
    for member in sorted(members, key=lambda member: member.name in used):
        if re.fullmatch(r"\w+", member.name, re.ASCII):
            detail = f"{member.list_name[:-1]} {member.type}".strip()
            yield Proposal(sigil + member.name, ItemKind.MEMBER, sigil + member.name, detail)


def _in_constraint(caret: Caret, word: Span) -> Iterator[Proposal]:
    cursor, text = caret.cursor, caret.string.text
    before = text[: word.start]
    if "traits" not in cursor.path:
        if before.rstrip().endswith(("<", "[", ",")) and before.count("{") == before.count("}"):
            lists = ("attributes",) if "attributes" in cursor.path else ("operands", "results")
            used = cursor.file.used_types(lists)
            names = [name for name, _ in used.most_common() if name.isidentifier()]
            for name in names:
                yield Proposal(
                    name, ItemKind.TYPE, name, f"used {counted(used[name], 'time')} here"
                )
    elif not before.strip():
        for name, arguments in TRAITS.items():
            written = name
            if word.end == len(text):
                written += arguments.replace("''", f"'{CARET}'", 1)
            yield Proposal(name, ItemKind.TYPE, written, "", MEANINGS[name], CARET in written)
    elif text.startswith(tuple(NAMING_TRAITS)) and before.endswith("'") and before.count("'") % 2:
        yield from _members(caret, ("operands", "results", "attributes"), word, "")

"""Completes words inside MLIR assembly formats and types, and whole traits and entries."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from metadata_ls.embedded.mlir.assembly_format import parse_format
from metadata_ls.embedded.mlir.constraint import MEANINGS, NAMING_TRAITS, TRAITS
from metadata_ls.embedded.mlir.directives import DIRECTIVES, NOT_IMPLEMENTED, READ_BY_NAME
from metadata_ls.embedded.reading import Part
from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.languages.caret import Caret
from metadata_ls.ide.languages.features import Offer
from metadata_ls.ide.languages.skeletons import (
    NAME,
    NEW_OPERATOR,
    name_above,
    name_start,
    skeleton_proposals,
    typed_part,
)
from metadata_ls.ide.languages.strings import offer_for_word, word_around
from metadata_ls.ide.proposals.rendering import CARET, ItemKind, Proposal, selected
from metadata_ls.netron.languages.mlir import FORMAT_KEY, NAMED_LISTS, dialect_of, is_format
from metadata_ls.rewrite.layout import Layout
from metadata_ls.rewrite.spacing import lay_out
from metadata_ls.syntax.values import to_token
from metadata_ls.text.display import counted
from metadata_ls.text.positions import Span

# Says what to offer inside the brackets of a directive such as `type(...)`. The first tuple names
# the entry's lists whose items fit there as `$name`, and the second the directives that fit there.
_ARGUMENTS = {
    "type": (("operands", "results"), ("operands", "results")),
    "functional-type": (("operands", "results"), ("operands", "results")),
    "qualified": (("attributes",), ("type",)),
    "enum": (("attributes",), ()),
    "ref": (READ_BY_NAME, ("type",)),
    "custom": (READ_BY_NAME, ("type", "ref", "attr-dict", "prop-dict")),
}
_SKELETONS = {
    **{name: f"{name}({CARET})" for name in ("type", "qualified", "enum", "ref", "oilist")},
    "functional-type": f"functional-type({selected('operands, results')})",
    "custom": f"custom<{CARET}>()",
}


def complete_in_string(caret: Caret) -> Offer | None:
    """Completes a word in an assembly format, a trait or a type such as `Variadic<...>`.

    Returns None at the start of a type, where the ordinary completion offers whole types.
    """
    if is_format(caret.string):
        word = word_around(caret, r"[\w-]")
        return offer_for_word(caret, word, _in_format(caret, word))
    word = word_around(caret, r"\w")
    if "traits" in caret.cursor.path or caret.string.text[: word.start].strip():
        return offer_for_word(caret, word, _in_constraint(caret, word))
    return None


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
        if text.startswith("$", word.start):
            return
        for name in directives:
            if name in (loader.directives or DIRECTIVES):
                is_bare = name not in _SKELETONS or text.startswith(("(", "<"), word.end)
                written = name if is_bare else _SKELETONS[name]
                leads_on = CARET in written
                yield Proposal(name, ItemKind.KEY, written, "", DIRECTIVES[name], leads_on)


def _members(caret: Caret, lists: Iterable[str], word: Span, sigil: str) -> Iterator[Proposal]:
    """Proposes the names of the entry's operands or the like, first those not yet in the string."""
    tokens = caret.reading.tokens
    used = {
        token.text for token in tokens if token.part is Part.MEMBER and token.span.end != word.end
    }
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


def whole_traits(cursor: Cursor, layout: Layout, level: int) -> list[Proposal]:
    """Proposes the MLIR traits that Netron acts on and that the entry lacks.

    A trait that takes operand names, such as `AllTypesMatch`, is offered even if the entry has it,
    since it can be repeated for other operands.
    """
    present = {trait.type for trait in cursor.body.members("traits")}
    items = []
    for name, arguments in TRAITS.items():
        if name not in present:
            text = lay_out(to_token({"type": name + arguments}), layout, level, in_list=True)
            text = text.replace("''", f"'{CARET}'", 1)
            items.append(Proposal(name, ItemKind.MEMBER, text, "", MEANINGS[name], CARET in text))
    return items


def new_entries(cursor: Cursor, typed: str, layout: Layout) -> list[Proposal]:
    """Proposes a template for a new MLIR operator with the typed name.

    If no dialect such as `arith.` was typed, the dialect of the entry above the cursor is used.
    """
    typed = typed_part(typed)
    dialect, _, name = typed.partition(".") if "." in typed else ("", "", typed)
    skeleton = {
        "name": f"{dialect or dialect_of(name_above(cursor)) or 'dialect'}.{NAME}",
        "operands": [{"name": "input", "type": "AnyType"}],
        "results": [{"name": "result", "type": "AnyType"}],
        FORMAT_KEY: "$input attr-dict `:` functional-type(operands, results)",
    }
    return skeleton_proposals(cursor.file, {NEW_OPERATOR: skeleton}, typed, name, layout)


def operator_names(cursor: Cursor, typed: str) -> list[Proposal]:
    """Proposes dialect prefixes such as `arith.` for an operator's name, the most used first.

    Once the name has a dot, nothing is proposed.
    """
    if "." in typed:
        return []
    others = (other.name for other in cursor.file.all_operators if other is not cursor.operator)
    dialects = Counter(map(dialect_of, others)).most_common()
    return [name_start(f"{dialect}.", CARET, count) for dialect, count in dialects if dialect]

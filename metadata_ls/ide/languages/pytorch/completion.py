"""Completes types and defaults inside a PyTorch signature, and new names and entries."""

import re
from collections import Counter
from collections.abc import Iterator

from metadata_ls.embedded.pytorch.signature import Wanted, parse_signature
from metadata_ls.embedded.pytorch.signature_name import signature_name
from metadata_ls.embedded.pytorch.torch_types import (
    BASE_TYPES,
    CLASSES,
    CONTAINERS,
    ITEM_SORTS,
    Sort,
    Type,
)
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
from metadata_ls.rewrite.layout import Layout
from metadata_ls.syntax.values import to_token
from metadata_ls.text.positions import Span

_HALF_ARROW = r"\) *-\Z"
_TENSORS = {"?": "A tensor or None", "[]": "A list of tensors", "(a!)": "A tensor that is written"}


def complete_in_signature(caret: Caret) -> Offer | None:
    """Completes a type, a default or the `->` inside a PyTorch signature.

    Returns None while the name has no `(`, since whole names are proposed then.
    """
    text, word = caret.string.text, word_around(caret, r"[\w.]")
    if "(" not in text:
        return None
    if half_arrow := re.search(_HALF_ARROW, text[: word.start]):
        word = Span(half_arrow.end() - 1, word.end + text.startswith(">", word.end))
    return offer_for_word(caret, word, _in_signature(text[: word.start], text[word.end :]))


def _in_signature(before: str, after: str) -> Iterator[Proposal]:
    """Proposes what can stand in a signature between the text `before` and `after` the cursor."""
    signature, has_suffix = parse_signature(before), after.startswith(("(", "[", "?"))
    if signature.wanted is Wanted.TYPE:
        for name, base in BASE_TYPES.items():
            yield Proposal(name, ItemKind.TYPE, name, base.meaning)
            if name == "Tensor" and not has_suffix:
                for suffix, meaning in _TENSORS.items():
                    yield Proposal(name + suffix, ItemKind.TYPE, name + suffix, meaning)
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


def _defaults(argument_type: Type) -> Iterator[str]:
    is_optional = argument_type.sort is Sort.OPTIONAL
    if is_optional:
        yield "None"
    value_sort = argument_type.inner if is_optional else argument_type.sort
    if value_sort is Sort.BOOLEAN:
        yield from ("False", "True")
    if argument_type.sort is Sort.LIST and argument_type.inner in ITEM_SORTS:
        yield "[]"


def new_entries(cursor: Cursor, typed: str, layout: Layout) -> list[Proposal]:
    """Proposes templates for a new PyTorch operator or class with the typed name.

    If no namespace such as `aten::` was typed, that of the entry above the cursor is used.
    """
    typed = typed_part(typed)
    namespace, _, name = typed.rpartition("::")
    if not namespace:
        above = signature_name(name_above(cursor))
        namespace = above.namespace if above else "aten"
    skeletons = {NEW_OPERATOR: {"name": f"{namespace}::{NAME}(Tensor self) -> Tensor"}}
    if "::" not in typed:
        skeletons["new class"] = {"name": NAME if "." in typed else f"torch.nn.modules.{NAME}"}
    return skeleton_proposals(cursor.file, skeletons, typed, name, layout)


def operator_names(cursor: Cursor, typed: str) -> list[Proposal]:
    """Proposes signatures for an entry's `name`.

    After a name such as `aten::foo`, it adds arguments and a result. Before that, it offers one
    template for each namespace that the file uses.
    """
    if (name := signature_name(typed)) and name.operator:
        text = f'{to_token(typed)[:-1]}(Tensor self{CARET}) -> Tensor"'
        return [Proposal(f"{typed}(Tensor self) -> Tensor", ItemKind.SKELETON, text, "signature")]
    others = (other.name for other in cursor.file.all_operators if other is not cursor.operator)
    namespaces = Counter(parts.namespace for parts in map(signature_name, others) if parts)
    rest = f"{selected('name')}(Tensor self) -> Tensor"
    return [
        name_start(f"{namespace}::", rest, count)
        for namespace, count in namespaces.most_common() or [("aten", 0)]
    ]

"""New PyTorch and MLIR entries, for which other frameworks' names are of no use."""

import re
from collections import Counter

from metadata_ls.embedded.pytorch.signature_name import signature_name
from metadata_ls.ide.completion.rendering import CARET, ItemKind, Proposal, selected
from metadata_ls.ide.cursor import Cursor
from metadata_ls.netron.languages.mlir import FORMAT_KEY, dialect_of
from metadata_ls.rewrite.layout import Layout
from metadata_ls.rewrite.new_entry import Fields, entry_text
from metadata_ls.syntax.values import to_token
from metadata_ls.text.display import counted

_LABEL = "new operator"
# Stands for the part of the name that is selected afterwards.
_NAME = "@name@"


def has_skeletons(cursor: Cursor) -> bool:
    framework = cursor.file.framework
    if framework.has_signatures:
        return cursor.file.loader.torch.parses_signatures
    return framework.constraint_types


def entries(cursor: Cursor, typed: str, layout: Layout) -> list[Proposal]:
    """What is typed becomes the name; its namespace or dialect is else that of the entry above."""
    file = cursor.file
    if _LABEL.startswith(typed) or not re.fullmatch(r"[\w:.]+", typed):
        typed = ""
    above = file.operator(file.document.segments[max(cursor.segment.index - 1, 0)])
    neighbour = above.name if above else ""
    drafts: dict[str, Fields] = {}
    if file.framework.has_signatures:
        namespace, _, name = typed.rpartition("::")
        if not namespace:
            parts = signature_name(neighbour)
            namespace = parts.namespace if parts else "aten"
        drafts[_LABEL] = {"name": f"{namespace}::{_NAME}(Tensor self) -> Tensor"}
        if "::" not in typed:
            drafts["new class"] = {"name": _NAME if "." in typed else f"torch.nn.modules.{_NAME}"}
    else:
        dialect, _, name = typed.partition(".") if "." in typed else ("", "", typed)
        drafts[_LABEL] = {
            "name": f"{dialect or dialect_of(neighbour) or 'dialect'}.{_NAME}",
            "operands": [{"name": "input", "type": "AnyType"}],
            "results": [{"name": "result", "type": "AnyType"}],
            FORMAT_KEY: "$input attr-dict `:` functional-type(operands, results)",
        }
    return [
        Proposal(
            f"{typed} ({label})" if typed else label,
            ItemKind.SKELETON,
            entry_text(file, fields, layout).replace(_NAME, selected(name or "name")),
            fields["name"].replace(_NAME, name or "name"),
        )
        for label, fields in drafts.items()
    ]


def names(cursor: Cursor, typed: str) -> list[Proposal]:
    """For a name without arguments: the file's namespaces or dialects, or the rest of it."""
    others = (one.name for one in cursor.file.operators if one is not cursor.operator)
    if not cursor.file.framework.has_signatures:
        dialects = Counter(map(dialect_of, others) if "." not in typed else ())
        return [_name(f"{one}.", CARET, count) for one, count in dialects.most_common() if one]
    if (name := signature_name(typed)) and name.operator:
        text = f'{to_token(typed)[:-1]}(Tensor self{CARET}) -> Tensor"'
        return [Proposal(f"{typed}(Tensor self) -> Tensor", ItemKind.SKELETON, text, "signature")]
    namespaces = Counter(one.namespace for one in map(signature_name, others) if one)
    rest = f"{selected('name')}(Tensor self) -> Tensor"
    return [
        _name(f"{one}::", rest, count) for one, count in namespaces.most_common() or [("aten", 0)]
    ]


def _name(start: str, rest: str, count: int) -> Proposal:
    text = f'{to_token(start)[:-1]}{rest}"'
    return Proposal(start, ItemKind.SKELETON, text, counted(count, "operator"))

"""What can be written at the cursor."""

from dataclasses import dataclass, replace
from typing import Any

from metadata_ls.ide.completion import keys_and_values
from metadata_ls.ide.completion.catalogue import Catalogue
from metadata_ls.ide.completion.drafts import (
    Draft,
    member_fields,
    missing_members,
    missing_operators,
    skeleton,
)
from metadata_ls.ide.completion.rendering import CARET, Insertion, ItemKind, Proposal, insertion_at
from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import WRAPPER, list_name
from metadata_ls.netron.operator import MEMBER_LISTS
from metadata_ls.rewrite.layout import Layout, detect_layout
from metadata_ls.rewrite.spacing import lay_out
from metadata_ls.syntax.values import to_token
from metadata_ls.text.positions import line_start
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config


@dataclass
class Completions:
    insertion: Insertion
    items: list[Proposal]
    """Best first; their text includes the insertion's prefix and suffix."""
    depends_on_typing: bool = False


def needs_other_files(cursor: Cursor) -> bool:
    return cursor.spot in (Spot.ENTRY, Spot.ITEM) or (
        cursor.spot is Spot.VALUE and cursor.key in ("name", "category")
    )


def complete(
    cursor: Cursor, others: list[MetadataFile], catalogue: Catalogue, config: Config
) -> Steps[Completions | None]:
    adds_object = cursor.spot is Spot.ENTRY or (cursor.spot is Spot.ITEM and _member_list(cursor))
    layout = detect_layout(cursor.file) if adds_object else None
    level = 1 if cursor.spot is Spot.ENTRY else len(cursor.parent_path) + 2
    insertion = insertion_at(cursor, layout, level)
    if insertion is None:
        return None
    names_operator = cursor.spot is Spot.ENTRY or cursor.on_operator_name
    items: list[Proposal] = []
    if names_operator:
        typed = cursor.file.document.buffer.slice(cursor.span.start, cursor.offset)
        drafts = yield from missing_operators(cursor.file, others, catalogue, typed)
        if layout:
            items = [_entry(cursor.file, draft, layout) for draft in drafts]
            items.append(_skeleton(skeleton(cursor.file.framework, ""), layout, level, "operator"))
        else:
            items = _names(cursor, drafts)
    elif layout:
        drafts = missing_members(cursor, _member_list(cursor), others)
        items = [_object(draft, ItemKind.MEMBER, layout, level) for draft in drafts]
        items.append(_skeleton({"name": ""}, layout, level, _member_list(cursor)[:-1]))
    elif cursor.on_member_name:
        drafts = missing_members(cursor, list_name(cursor.path), others)
        items = [_member_name(cursor, draft) for draft in drafts]
    elif cursor.spot is Spot.KEY:
        items = list(keys_and_values.keys(cursor))
    elif cursor.spot is Spot.VALUE:
        items = list(keys_and_values.values(cursor, others, config))
    finished = [replace(one, text=insertion.prefix + one.text + insertion.suffix) for one in items]
    return Completions(insertion, finished, depends_on_typing=names_operator)


def _member_list(cursor: Cursor) -> str:
    path = cursor.parent_path
    steps = path[1:] if path[:1] == (WRAPPER,) else path
    return str(steps[0]) if len(steps) == 1 and steps[0] in MEMBER_LISTS else ""


def _entry(file: MetadataFile, draft: Draft, layout: Layout) -> Proposal:
    fields = dict(draft.fields)
    if file.wrapped and not file.flat_count and len(fields) > 1:
        fields = {"name": fields.pop("name"), WRAPPER: fields}
    return _object(Draft(fields, draft.source), ItemKind.OPERATOR, layout, 1)


def _object(draft: Draft, kind: ItemKind, layout: Layout, level: int) -> Proposal:
    text = lay_out(to_token(draft.fields), layout, level, in_list=True)
    return Proposal(draft.fields["name"], kind, text, draft.source)


def _skeleton(fields: dict[str, Any], layout: Layout, level: int, noun: str) -> Proposal:
    text = lay_out(to_token(fields), layout, level, in_list=True)
    return Proposal(f"new {noun}", ItemKind.SKELETON, text.replace('""', f'"{CARET}"', 1), "empty")


def _names(cursor: Cursor, drafts: list[Draft]) -> list[Proposal]:
    sources = {draft.fields["name"]: draft.source for draft in drafts}
    return [
        Proposal(name, ItemKind.OPERATOR, to_token(name), text) for name, text in sources.items()
    ]


def _member_name(cursor: Cursor, draft: Draft) -> Proposal:
    """The name, followed by the type and default where the object lacks them."""
    present = (
        {pair.key.value: pair.value and pair.value.value for pair in cursor.parent.pairs}
        if cursor.parent
        else {}
    )
    gap = " "
    if cursor.pair:
        text = cursor.file.document.text(cursor.segment)
        start = line_start(text, cursor.pair.key.start)
        if start and not text[start : cursor.pair.key.start].strip():
            gap = detect_layout(cursor.file).newline + text[start : cursor.pair.key.start]
    extra = [f",{gap}{to_token(k)}: {to_token(v)}" for k, v in member_fields(draft, present)]
    name = draft.fields["name"]
    detail = " ".join(filter(None, (draft.fields.get("type"), draft.source)))
    return Proposal(name, ItemKind.MEMBER, to_token(name) + "".join(extra), detail)

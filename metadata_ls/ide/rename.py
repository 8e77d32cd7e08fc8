"""Renaming within one file."""

import re
from typing import NamedTuple

from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.ide.navigation import local_uses, versions
from metadata_ls.netron.keys import list_name
from metadata_ls.netron.operator import ALL_MEMBER_LISTS, Operator
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.syntax.tree import Kind
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.positions import Span


class RenameError(Exception):
    """The message says why the rename is refused."""


class Renamable(NamedTuple):
    span: Span
    name: str


def prepare_rename(cursor: Cursor) -> Renamable | None:
    operator, token = cursor.operator, cursor.token
    if not operator or not token or token.kind is not Kind.STRING or cursor.spot is not Spot.VALUE:
        return None
    start, end = cursor.span.start + 1, cursor.span.end - 1
    if cursor.segment.broken:
        raise RenameError("This entry has a syntax error; repair it first.")
    used = cursor.file.document.tree(cursor.segment).find(cursor.path)
    if not used or used.span != token.span:
        raise RenameError("A repeated key replaces this value; remove one of them first.")
    if cursor.on_operator_name and operator.name:
        name = operator.lookup_name(cursor.file.framework)
        # The argument list of a PyTorch signature stays.
        return Renamable(Span(start, end if name == operator.name else start + len(name)), name)
    is_renamable = cursor.on_member_name or local_uses(cursor)
    return Renamable(Span(start, end), cursor.text) if is_renamable else None


def rename(cursor: Cursor, new_name: str) -> list[Edit]:
    """Raises RenameError."""
    renamable, operator = prepare_rename(cursor), cursor.operator
    if not renamable or not operator:
        raise RenameError("Only operators, their members and type variables can be renamed.")
    if not new_name or new_name != cleaned(new_name):
        raise RenameError(
            f"{shown(new_name)} is empty or has stray whitespace, so it never matches."
        )
    if new_name == renamable.name:
        return []
    if cursor.on_operator_name:
        return _rename_operator(cursor, operator, new_name)
    if cursor.file.framework.constraint_types:
        return _rename_parsed_member(cursor, operator, new_name)
    paths = local_uses(cursor) or [cursor.path]
    siblings, key = list_name(paths[0]), str(paths[0][-1])
    if any(one.text(key) == new_name for one in cursor.body.members(siblings)):
        raise RenameError(f"This operator already has {shown(new_name)} in its {siblings}.")
    editor = EntryEditor(cursor.file, operator.entry)
    return [edit for path in paths for edit in editor.set_value(path, new_name)]


def _rename_parsed_member(cursor: Cursor, operator: Operator, new_name: str) -> list[Edit]:
    """In mlir all members share one namespace, which the assembly format and the traits use."""
    body, editor = cursor.body, EntryEditor(cursor.file, operator.entry)
    if not re.fullmatch(r"\w+", new_name, re.ASCII):
        raise RenameError(f"An assembly format cannot refer to {shown(new_name)}.")
    if any(member.name == new_name for member in body.members(*ALL_MEMBER_LISTS)):
        raise RenameError(f"This operator already has a member {shown(new_name)}.")
    name = re.escape(cursor.text)
    mention = re.compile(rf"""(?<=\$){name}\b|(?<=['"]){name}(?=['"])""")
    texts = {body.path("assemblyFormat"): body.text("assemblyFormat")}
    texts |= {trait.path("type"): trait.type for trait in body.members("traits")}
    edits = editor.set_value(cursor.path, new_name)
    for path, text in texts.items():
        if cursor.text and mention.search(text):
            edits += editor.set_value(path, mention.sub(new_name, text))
    return edits


def _rename_operator(cursor: Cursor, operator: Operator, new_name: str) -> list[Edit]:
    file, framework = cursor.file, cursor.file.framework
    old = operator.lookup_name(framework)
    if old != operator.name and "(" in new_name:
        raise RenameError("Give the name without an argument list; the entry keeps its own.")
    for other in file.by("name")[framework.lookup_name(new_name)]:
        if other is not operator and (not framework.has_modules or other.module == operator.module):
            line = file.line(file.name_span(other).start)
            raise RenameError(
                f"{shown(new_name)} already exists on line {line}; one would replace the other."
            )
    # Renaming is how a duplicate is told apart from its twin, so a twin keeps its name.
    own_key = operator.key(framework)
    renamed = [v for v in versions(file, operator) if v is operator or v.key(framework) != own_key]
    return [
        edit
        for one in renamed
        for edit in EntryEditor(file, one.entry).set_value(
            file.body(one).path("name"), new_name + one.name[len(old) :]
        )
    ]

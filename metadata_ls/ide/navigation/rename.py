"""Renaming within one file."""

import re
from typing import NamedTuple

from metadata_ls.embedded.pytorch.signature import parse_signature
from metadata_ls.embedded.pytorch.signature_name import before_arguments, is_meant_as_signature
from metadata_ls.embedded.reading import Effect, Part, SlipKind
from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.ide.embedded.members import MemberUses, member_uses
from metadata_ls.ide.languages.caret import Caret, caret_in_string
from metadata_ls.ide.navigation.navigation import local_uses, versions
from metadata_ls.netron.keys import list_name
from metadata_ls.netron.languages.mlir import entry_strings, source_map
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
    if uses := member_uses(cursor):
        return Renamable(uses.at_cursor, uses.name) if uses.name else None
    if caret := _among_arguments(cursor):
        word = caret.token
        is_name = word and word.part is Part.ARGUMENT
        return Renamable(caret.token_span, word.text) if word and is_name else None
    if cursor.on_operator_name and operator.name:
        name = operator.lookup_name(cursor.file.framework)
        # The argument list of a PyTorch signature stays.
        source = source_map(cursor.file, cursor.segment, cursor.path, cursor.origin)
        return Renamable(source.span(Span(0, len(name))), name)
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
    if uses := member_uses(cursor):
        return _rename_mlir_member(cursor, uses, new_name)
    if caret := _among_arguments(cursor):
        return _rename_argument(caret, new_name)
    if cursor.on_operator_name:
        return _rename_operator(cursor, operator, new_name)
    paths = local_uses(cursor) or [cursor.path]
    siblings, key = list_name(paths[0]), str(paths[0][-1])
    if any(one.text(key) == new_name for one in cursor.body.members(siblings)):
        raise RenameError(f"This operator already has {shown(new_name)} in its {siblings}.")
    editor = EntryEditor(cursor.file, operator.entry)
    return [edit for path in paths for edit in editor.set_value(path, new_name)]


def _rename_mlir_member(cursor: Cursor, uses: MemberUses, new_name: str) -> list[Edit]:
    """All members share one namespace, which the assembly format and the traits use."""
    body = cursor.body
    if not re.fullmatch(r"\w+", new_name, re.ASCII):
        raise RenameError(f"An assembly format cannot refer to {shown(new_name)}.")
    if uses.member and any(one.name == new_name for one in body.members(*ALL_MEMBER_LISTS)):
        raise RenameError(f"This operator already has a member {shown(new_name)}.")
    for string in entry_strings(cursor.file.framework, body):
        slips = string.parse(body).slips if uses.name in string.text else []
        if any(one.kind is SlipKind.SYNTAX and one.effect is Effect.THROWS for one in slips):
            raise RenameError("A slip in the format or a trait may hide a use; repair it first.")
    return [Edit(*span, new_name) for span in uses.spans()]


def _among_arguments(cursor: Cursor) -> Caret | None:
    caret = caret_in_string(cursor) if cursor.on_operator_name else None
    return caret if caret and caret.offset > len(before_arguments(caret.string.text)) else None


def _rename_argument(caret: Caret, new_name: str) -> list[Edit]:
    if not (new_name.isascii() and new_name.isidentifier()):
        raise RenameError(f"A signature cannot hold the name {shown(new_name)}.")
    signature = parse_signature(caret.string.text)
    for siblings in (signature.arguments, signature.results):
        is_here = caret.token and any(one.name_span == caret.token.span for one in siblings)
        if is_here and any(one.name == new_name for one in siblings):
            raise RenameError(f"This signature already has {shown(new_name)}.")
    return [Edit(*caret.token_span, new_name)]


def _rename_operator(cursor: Cursor, operator: Operator, new_name: str) -> list[Edit]:
    file, framework = cursor.file, cursor.file.framework
    old = operator.lookup_name(framework)
    if old != operator.name and new_name != before_arguments(new_name):
        raise RenameError("Give the name without an argument list; the entry keeps its own.")
    for other in file.by("name")[framework.lookup_name(new_name)]:
        if other is not operator and (not framework.has_modules or other.module == operator.module):
            line = file.line(file.name_span(other).start)
            raise RenameError(
                f"{shown(new_name)} already exists on line {line}; one would replace the other."
            )
    if framework.has_signatures and _spoils(operator.name, new_name + operator.name[len(old) :]):
        raise RenameError(f"{shown(new_name)} would leave a signature that Netron cannot read.")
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


def _spoils(old: str, new: str) -> bool:
    before, after = (
        len(parse_signature(name).slips) if is_meant_as_signature(name) else 0
        for name in (old, new)
    )
    return after > before

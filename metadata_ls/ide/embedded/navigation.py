"""Definitions and highlights inside strings."""

from typing import NamedTuple

from metadata_ls.embedded.reading import Part
from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.embedded.members import member_uses
from metadata_ls.ide.languages.caret import caret_in_string
from metadata_ls.ide.sites import Site
from metadata_ls.netron.languages.mlir import dialect_of
from metadata_ls.netron.loader import Location
from metadata_ls.text.positions import Span


class Highlight(NamedTuple):
    span: Span
    is_declaration: bool


def definition(cursor: Cursor) -> Site | Location | None:
    """The member of a `$name`, or the place where the loader registers a `custom<...>`."""
    uses = member_uses(cursor)
    if uses and uses.is_on_mention and uses.declaration:
        return Site(cursor.file, uses.declaration)
    caret = caret_in_string(cursor)
    if caret and caret.token and caret.token.part is Part.CUSTOM and cursor.operator:
        registered = cursor.file.loader.mlir.custom_directives(dialect_of(cursor.operator.name))
        if registered and caret.token.text in registered:
            return cursor.file.loader.locate(registered[caret.token.text])
    return None


def highlights(cursor: Cursor) -> list[Highlight]:
    """A member with its mentions, or the uses of one alias set in a signature."""
    if uses := member_uses(cursor):
        return [Highlight(span, span == uses.declaration) for span in uses.spans()]
    caret = caret_in_string(cursor)
    if not caret or not (own := caret.token) or own.part is not Part.ALIAS:
        return []
    alike = [one for one in caret.reading.tokens if (one.part, one.text) == (own.part, own.text)]
    return [Highlight(caret.source.span(one.span), False) for one in alike]

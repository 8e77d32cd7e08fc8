"""Answers the hover request."""

from functools import partial

from lsprotocol import types

from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.hover.hover import hover
from metadata_ls.ide.hover.other_frameworks import OtherFrameworks
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.handlers.adapters import at_cursor
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer


def register(server: MetadataServer) -> None:
    server.feature(types.TEXT_DOCUMENT_HOVER)(at_cursor(partial(_hover, OtherFrameworks())))


async def _hover(
    other_frameworks: OtherFrameworks,
    server: MetadataServer,
    document: OpenDocument,
    cursor: Cursor,
    _: object,
) -> Json | None:
    is_on_name = cursor.on_operator_name or cursor.on_member_name
    others = await server.others(document) if is_on_name else []
    markup = server.client.hover_markup
    if not (found := hover(cursor, others, markup, other_frameworks)):
        return None
    contents = {
        "kind": "markdown" if markup.markdown else "plaintext",
        "value": found.text,
    }
    return {"contents": contents, "range": document.range(found.span)}

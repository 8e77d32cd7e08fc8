"""Hover."""

from lsprotocol import types

from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.hover import hover
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.handlers.adapters import at_cursor
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.remedies import for_editor
from metadata_ls.lsp.server import MetadataServer


def register(server: MetadataServer) -> None:
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)


@at_cursor
async def _hover(
    server: MetadataServer, document: OpenDocument, cursor: Cursor, _: object
) -> Json | None:
    is_on_name = cursor.on_operator_name or cursor.on_member_name
    others = await server.others(document) if is_on_name else []
    markup = server.client.hover_markup
    if not (found := hover(cursor, others, markup)):
        return None
    contents = {
        "kind": "markdown" if markup.markdown else "plaintext",
        "value": for_editor(found.text),
    }
    return {"contents": contents, "range": document.range(found.span)}

"""Wraps handlers to pass them the document that a request names.

The reply is null if that document is not open, is too large, or is not a Netron metadata file.
"""

from collections.abc import Awaitable, Callable
from typing import Any

from metadata_ls.ide.cursor import Cursor, cursor_at
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.server import MetadataServer

Handler = Callable[[MetadataServer, Any], Awaitable[Any]]


def on_document(answer: Callable[[MetadataServer, OpenDocument, Any], Awaitable[Any]]) -> Handler:
    # pygls passes the server to a handler whose first parameter is called `ls`.
    async def handler(ls: MetadataServer, params: Any) -> Any:
        document = ls.documents.get(params.text_document.uri)
        return await answer(ls, document, params) if document and document.is_served else None

    return handler


def at_cursor(
    answer: Callable[[MetadataServer, OpenDocument, Cursor, Any], Awaitable[Any]],
) -> Handler:
    @on_document
    async def handler(server: MetadataServer, document: OpenDocument, params: Any) -> Any:
        cursor = cursor_at(document.file, document.offset(params.position))
        return await answer(server, document, cursor, params) if cursor else None

    return handler

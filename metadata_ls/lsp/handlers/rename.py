"""Answers the requests to rename."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.languages.features import RenameError
from metadata_ls.ide.navigation import rename
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.handlers.adapters import at_cursor
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer


def register(server: MetadataServer) -> None:
    server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)(_prepare_rename)
    server.feature(types.TEXT_DOCUMENT_RENAME)(_rename)


@at_cursor
async def _prepare_rename(
    _server: MetadataServer, document: OpenDocument, cursor: Cursor, _: object
) -> Json | None:
    try:
        found = rename.prepare_rename(cursor)
    except RenameError as error:
        raise _failed(error) from None
    return {"range": document.range(found.span), "placeholder": found.name} if found else None


@at_cursor
async def _rename(
    server: MetadataServer, document: OpenDocument, cursor: Cursor, params: types.RenameParams
) -> Json:
    try:
        return server.workspace_edit(document, rename.rename(cursor, params.new_name))
    except RenameError as error:
        raise _failed(error) from None


def _failed(error: Exception) -> JsonRpcException:
    return JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed)

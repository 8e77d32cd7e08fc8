"""One operator across frameworks."""

from lsprotocol import types

from metadata_ls.ide import compare
from metadata_ls.ide.actions import operator_at
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.handlers.adapters import on_document
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.workspace.matches import Match, equivalents


def register(server: MetadataServer) -> None:
    server.custom_request("metadata-ls/compare", types.HoverParams)(_compare)


@on_document
async def _compare(
    server: MetadataServer, document: OpenDocument, params: types.HoverParams
) -> Json | None:
    file = document.file
    if not (operator := operator_at(file, document.offset(params.position))):
        return None
    own = Match(file, operator)
    matches = [own, *equivalents(file, operator, await server.others(document, True))]
    return {"name": own.name, "markdown": compare.as_markdown(own.name, compare.compare(matches))}

"""Answers the requests for definitions, references and highlights."""

from lsprotocol import types

from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.languages.table import features_of
from metadata_ls.ide.navigation import navigation
from metadata_ls.ide.sites import Site
from metadata_ls.lsp.documents import OpenDocument, to_range
from metadata_ls.lsp.handlers.adapters import at_cursor
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.netron.loader import Location
from metadata_ls.text.files import BOM


def register(server: MetadataServer) -> None:
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(_definition)
    server.feature(types.TEXT_DOCUMENT_REFERENCES)(_references)
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)(_highlights)


def location(server: MetadataServer, target: Site | Location) -> Json:
    encoding = server.client.encoding
    if isinstance(target, Site):
        buffer = target.file.document.buffer
        range_ = to_range(buffer, target.span, encoding)
        # An editor drops the byte order mark when it opens the file, so the mark must not count as
        # a column of the first line.
        if buffer.slice(0, 1) == BOM and not server.documents.of(target.file):
            for position in range_.values():
                if position["line"] == 0:
                    position["character"] -= encoding.width(BOM)
        return {"uri": server.documents.uri_of(target.file), "range": range_}
    start, end = (
        {"line": target.line, "character": encoding.width(target.line_text[:column])}
        for column in (target.column, target.column + target.length)
    )
    return {"uri": target.path.as_uri(), "range": {"start": start, "end": end}}


@at_cursor
async def _definition(
    server: MetadataServer, document: OpenDocument, cursor: Cursor, _: object
) -> list[Json]:
    others = await server.others(document, True) if navigation.needs_other_files(cursor) else []
    return [location(server, target) for target in navigation.definitions(cursor, others)]


@at_cursor
async def _references(
    server: MetadataServer, document: OpenDocument, cursor: Cursor, params: types.ReferenceParams
) -> list[Json]:
    others = await server.others(document, True) if navigation.needs_other_files(cursor) else []
    steps = navigation.references(cursor, others, params.context.include_declaration)
    return [location(server, site) for site in await document.run(steps)]


@at_cursor
async def _highlights(
    _server: MetadataServer, document: OpenDocument, cursor: Cursor, _: object
) -> list[Json] | None:
    """Highlights the uses of the name at the cursor.

    It answers null if there are none, so that the editor marks equal words itself.
    """
    kinds = types.DocumentHighlightKind
    return [
        {"range": document.range(span), "kind": kinds.Write if is_declaration else kinds.Read}
        for span, is_declaration in features_of(cursor.file).highlights(cursor)
    ] or None

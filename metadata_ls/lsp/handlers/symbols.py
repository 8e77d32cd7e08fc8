"""Answers the requests for the outline, and for a search of all frameworks' operators."""

from lsprotocol import types

from metadata_ls.ide.navigation import outline, search
from metadata_ls.ide.sites import Site
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.handlers.adapters import on_document
from metadata_ls.lsp.handlers.navigation import location
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.scheduling import drive
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.matches import Match

_MOST_TO_NARROW = 1000
_MOST_OF_A_FRAMEWORK = 20_000
_SYMBOL_KINDS = {"": types.SymbolKind.Class, "attributes": types.SymbolKind.Property}


def register(server: MetadataServer) -> None:
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(_outline)
    server.feature(types.WORKSPACE_SYMBOL)(_workspace_symbols)


def _symbols(
    document: OpenDocument, symbol: outline.Symbol, parent: str, nested: bool
) -> list[Json]:
    fields: Json = {
        "name": symbol.name,
        "kind": _SYMBOL_KINDS.get(symbol.list_name, types.SymbolKind.Field),
    }
    range_ = document.range(symbol.span)
    children = [
        converted
        for child in symbol.children
        for converted in _symbols(document, child, symbol.name, nested)
    ]
    if not nested:
        location = {"uri": document.uri, "range": range_}
        return [fields | {"location": location, "containerName": parent}, *children]
    fields |= {"detail": symbol.detail, "range": range_}
    fields["selectionRange"] = document.range(symbol.name_span)
    return [fields | {"children": children} if children else fields]


@on_document
async def _outline(server: MetadataServer, document: OpenDocument, _: object) -> list[Json]:
    nested = server.client.can("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport")

    def steps() -> Steps[list[Json]]:
        symbols = []
        for symbol in (yield from outline.outline(document.file)):
            symbols += _symbols(document, symbol, symbol.detail, nested)
            yield
        return symbols

    return await document.run(steps())


async def _workspace_symbols(ls: MetadataServer, params: types.WorkspaceSymbolParams) -> list[Json]:
    query = params.query
    files = await ls.indexer.everything()
    most, prefix = search.MOST_RESULTS, ""
    if ls.client.searches_first_word:
        # This editor sends only the query's first word, and filters the results by the other words
        # itself. It gets more results, so that the wanted one is still among them.
        most = _MOST_TO_NARROW
        if any(file.title == query.lower() for file in files):
            most, prefix = _MOST_OF_A_FRAMEWORK, f"{query.lower()} "

    def symbol_of(match: Match) -> Json:
        symbol = outline.operator_symbol(*match)
        return {
            "name": prefix + symbol.name,
            "kind": _SYMBOL_KINDS[""],
            "containerName": match.file.title,
            "location": location(ls, Site(match.file, symbol.name_span)),
        }

    # The server does not pause while it converts the matches, since an edit during a pause would
    # make their positions wrong.
    return [symbol_of(match) for match in await drive(search.search(query, files, most))]

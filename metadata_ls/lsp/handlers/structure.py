"""Answers the requests for folding, selection ranges, inlay hints and the status line."""

from lsprotocol import types

from metadata_ls import __version__
from metadata_ls.ide.navigation import outline
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.handlers.adapters import on_document
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.text.steps import Steps


def register(server: MetadataServer) -> None:
    server.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)(_folding)
    server.feature(types.TEXT_DOCUMENT_SELECTION_RANGE)(_selections)
    server.feature(types.TEXT_DOCUMENT_INLAY_HINT)(_hints)
    server.custom_request("metadata-ls/status", types.DocumentSymbolParams)(_status)
    server.custom_request("metadata-ls/isUnrelated", types.DocumentSymbolParams)(_is_unrelated)


@on_document
async def _folding(server: MetadataServer, document: OpenDocument, _: object) -> list[Json]:
    def steps() -> Steps[list[Json]]:
        last_lines: dict[int, int] = {}
        for span in (yield from outline.folds(document.file)):
            first, last = (document.file.line(offset) - 1 for offset in span)
            # A fold ends one line early, so that the closing bracket stays visible.
            if last - 1 > first:
                last_lines.setdefault(first, last - 1)
            yield
        limit = server.client.number("textDocument.foldingRange.rangeLimit")
        kept = list(last_lines.items())[:limit]
        return [{"startLine": first, "endLine": last} for first, last in sorted(kept)]

    return await document.run(steps())


@on_document
async def _selections(
    _server: MetadataServer, document: OpenDocument, params: types.SelectionRangeParams
) -> list[Json]:
    chains = []
    for position in params.positions:
        chain: Json = {}
        for span in reversed(outline.selections(document.file, document.offset(position))):
            chain = {"range": document.range(span), **({"parent": chain} if chain else {})}
        chains.append(chain)
    return chains


@on_document
async def _hints(
    server: MetadataServer, document: OpenDocument, params: types.InlayHintParams
) -> list[Json]:
    if not server.settings.inlay_hints:
        return []
    numbers = await document.run(outline.slot_numbers(document.file, document.span(params.range)))
    return [
        {
            "position": document.position(offset),
            "label": str(number),
            "kind": types.InlayHintKind.Parameter,
            "paddingRight": True,
        }
        for offset, number in numbers
    ]


@on_document
async def _status(_server: MetadataServer, document: OpenDocument, _: object) -> Json:
    count = len(document.file.document.segments) - 2
    return {
        "framework": document.file.framework.name or None,
        "operators": count,
        "version": __version__,
    }


def _is_unrelated(ls: MetadataServer, params: types.DocumentSymbolParams) -> bool:
    document = ls.documents.get(params.text_document.uri)
    return document is not None and document.file.is_unrelated

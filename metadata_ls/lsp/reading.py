"""Requests that only look: hover, navigation, symbols, folding and hints."""

from typing import Any

from lsprotocol import types

from metadata_ls import __version__
from metadata_ls.ide import compare, navigation, outline, search
from metadata_ls.ide.actions import operator_at
from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.hover import hover
from metadata_ls.lsp.decoding import decode
from metadata_ls.lsp.documents import OpenDocument, to_range
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.requests import Requests
from metadata_ls.lsp.scheduling import drive
from metadata_ls.lsp.session import Session
from metadata_ls.text.files import BOM
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.matches import Match, equivalents

_MOST_TO_NARROW = 1000
_MOST_OF_A_FRAMEWORK = 20_000

REQUESTS = Requests()

_SYMBOL_KINDS = {"": types.SymbolKind.Class, "attributes": types.SymbolKind.Property}


@REQUESTS.at_cursor(types.TEXT_DOCUMENT_HOVER, types.HoverParams)
async def _hover(
    session: Session, document: OpenDocument, cursor: Cursor, _: object
) -> Json | None:
    others = await session.others(document) if cursor.on_operator_name else []
    markup = session.client.hover_markup
    if not (found := hover(cursor, others, markup)):
        return None
    contents = {"kind": "markdown" if markup.markdown else "plaintext", "value": found.text}
    return {"contents": contents, "range": document.range(found.span)}


def _location(session: Session, target: navigation.Target) -> Json:
    encoding = session.client.encoding
    if isinstance(target, navigation.Site):
        buffer = target.file.document.buffer
        range_ = to_range(buffer, target.span, encoding)
        # An editor drops the mark when it opens the file.
        if buffer.slice(0, 1) == BOM and not session.document_of(target.file):
            for position in range_.values():
                position["character"] -= encoding.width(BOM) * (position["line"] == 0)
        return {"uri": session.uri_of(target.file), "range": range_}
    start, end = (
        {"line": target.line, "character": encoding.width(target.line_text[:column])}
        for column in (target.column, target.column + target.length)
    )
    return {"uri": target.path.as_uri(), "range": {"start": start, "end": end}}


@REQUESTS.at_cursor(types.TEXT_DOCUMENT_DEFINITION, types.DefinitionParams)
async def _definition(
    session: Session, document: OpenDocument, cursor: Cursor, _: object
) -> list[Json]:
    others = await session.others(document, True) if navigation.needs_other_files(cursor) else []
    return [_location(session, target) for target in navigation.definitions(cursor, others)]


@REQUESTS.at_cursor(types.TEXT_DOCUMENT_REFERENCES, types.ReferenceParams)
async def _references(
    session: Session, document: OpenDocument, cursor: Cursor, params: types.ReferenceParams
) -> list[Json]:
    others = await session.others(document, True) if cursor.on_operator_name else []
    steps = navigation.references(cursor, others, params.context.include_declaration)
    return [_location(session, site) for site in await document.run(steps)]


def _symbols(
    document: OpenDocument, symbol: outline.Symbol, parent: str, nested: bool
) -> list[Json]:
    fields: Json = {
        "name": symbol.name,
        "kind": _SYMBOL_KINDS.get(symbol.list_name, types.SymbolKind.Field),
    }
    range_ = document.range(symbol.span)
    children = [
        one for child in symbol.children for one in _symbols(document, child, symbol.name, nested)
    ]
    if not nested:
        location = {"uri": document.uri, "range": range_}
        return [fields | {"location": location, "containerName": parent}, *children]
    fields |= {"detail": symbol.detail, "range": range_}
    fields["selectionRange"] = document.range(symbol.name_span)
    return [fields | {"children": children} if children else fields]


@REQUESTS.on_document(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolParams)
async def _outline(session: Session, document: OpenDocument, _: object) -> list[Json]:
    nested = session.client.can("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport")

    def steps() -> Steps[list[Json]]:
        symbols = []
        for symbol in (yield from outline.outline(document.file)):
            symbols += _symbols(document, symbol, symbol.detail, nested)
            yield
        return symbols

    return await document.run(steps())


async def _workspace_symbols(session: Session, raw: Any) -> list[Json]:
    query = decode(raw, types.WorkspaceSymbolParams).query
    files = await session.indexer.everything()
    most, prefix = search.MOST_RESULTS, ""
    if session.client.searches_first_word:
        # The client looks for the whole query in the names, so it needs all that could match.
        most = _MOST_TO_NARROW
        if any(file.title == query.lower() for file in files):
            most, prefix = _MOST_OF_A_FRAMEWORK, f"{query.lower()} "

    def symbol_of(match: Match) -> Json:
        symbol = outline.operator_symbol(*match)
        return {
            "name": prefix + symbol.name,
            "kind": _SYMBOL_KINDS[""],
            "containerName": match.file.title,
            "location": _location(session, navigation.Site(match.file, symbol.name_span)),
        }

    # In one go, since any of the files may change during a pause.
    return [symbol_of(match) for match in await drive(search.search(query, files, most))]


REQUESTS[types.WORKSPACE_SYMBOL] = _workspace_symbols


@REQUESTS.on_document(types.TEXT_DOCUMENT_FOLDING_RANGE, types.FoldingRangeParams)
async def _folding(session: Session, document: OpenDocument, _: object) -> list[Json]:
    def steps() -> Steps[list[Json]]:
        last_lines: dict[int, int] = {}
        for span in (yield from outline.folds(document.file)):
            first, last = (document.file.line(offset) - 1 for offset in span)
            # The line of the closing bracket stays in sight.
            if last - 1 > first:
                last_lines.setdefault(first, last - 1)
            yield
        kept = list(last_lines.items())[
            : session.client.number("textDocument.foldingRange.rangeLimit")
        ]
        return [{"startLine": first, "endLine": last} for first, last in sorted(kept)]

    return await document.run(steps())


@REQUESTS.on_document(types.TEXT_DOCUMENT_SELECTION_RANGE, types.SelectionRangeParams)
async def _selections(
    _session: Session, document: OpenDocument, params: types.SelectionRangeParams
) -> list[Json]:
    chains = []
    for position in params.positions:
        chain: Json = {}
        for span in reversed(outline.selections(document.file, document.offset(position))):
            chain = {"range": document.range(span), **({"parent": chain} if chain else {})}
        chains.append(chain)
    return chains


@REQUESTS.on_document(types.TEXT_DOCUMENT_INLAY_HINT, types.InlayHintParams)
async def _hints(
    session: Session, document: OpenDocument, params: types.InlayHintParams
) -> list[Json]:
    if not session.settings.inlay_hints:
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


@REQUESTS.on_document("metadata-ls/compare", types.HoverParams)
async def _compare(
    session: Session, document: OpenDocument, params: types.HoverParams
) -> Json | None:
    file = document.file
    if not (operator := operator_at(file, document.offset(params.position))):
        return None
    own = Match(file, operator)
    matches = [own, *equivalents(file, operator, await session.others(document, True))]
    return {"name": own.name, "markdown": compare.as_markdown(own.name, compare.compare(matches))}


@REQUESTS.on_document("metadata-ls/status", types.DocumentSymbolParams)
async def _status(_session: Session, document: OpenDocument, _: object) -> Json:
    count = len(document.file.document.segments) - 2
    return {
        "framework": document.file.framework.name or None,
        "operators": count,
        "version": __version__,
    }

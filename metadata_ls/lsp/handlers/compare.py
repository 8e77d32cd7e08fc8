"""Answers the requests that compare an operator with its equivalents in other frameworks."""

from lsprotocol import types

from metadata_ls.ide.actions.actions import operator_at
from metadata_ls.ide.cursor import cursor_at
from metadata_ls.ide.navigation import compare, equivalents
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.handlers.adapters import on_document
from metadata_ls.lsp.handlers.navigation import location
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.netron.equivalence.members import SIDES
from metadata_ls.workspace.matches import Match, relatives


def register(server: MetadataServer) -> None:
    server.custom_request("metadata-ls/compare", types.HoverParams)(_compare)
    server.custom_request("metadata-ls/equivalents", types.HoverParams)(_equivalents)


@on_document
async def _compare(
    server: MetadataServer, document: OpenDocument, params: types.HoverParams
) -> Json | None:
    file = document.file
    if not (operator := operator_at(file, document.offset(params.position))):
        return None
    own = Match(file, operator)
    found = relatives(file, operator, await server.others(document, True))
    comparison = compare.compare([own, *found.equivalents], found.catch_alls)
    tables = [compare.operator_table(comparison), compare.member_table(comparison)]
    tables = [table for table in tables if table.rows]

    def cell_json(cell: compare.Cell) -> list[Json]:
        if isinstance(cell, str):
            return [{"text": cell}]
        return [{"text": text, "location": location(server, site)} for text, site in cell]

    return {
        "name": own.name,
        "markdown": compare.as_markdown(own.name, tables),
        "tables": [
            {
                "title": table.title,
                "headings": list(table.headings),
                "rows": [list(map(cell_json, row)) for row in table.rows],
                "notes": table.notes,
            }
            for table in tables
        ],
    }


@on_document
async def _equivalents(
    server: MetadataServer, document: OpenDocument, params: types.HoverParams
) -> Json | None:
    file, offset = document.file, document.offset(params.position)
    if not (operator := operator_at(file, offset)):
        return None
    own, cursor = Match(file, operator), cursor_at(file, offset)
    member = (equivalents.named_member(cursor) or cursor.member) if cursor else None
    if member and not (member.name and member.list_name in SIDES):
        member = None
    found = equivalents.ranked(own, member, await server.others(document, True))
    return {
        "name": own.name,
        "member": member.name if member else None,
        "equivalents": [
            {
                "framework": equivalent.match.file.title,
                "name": equivalent.match.name,
                "member": equivalent.member.name if equivalent.member else None,
                "category": equivalent.match.operator.category or None,
                "catchAll": equivalent.is_catch_all,
                "location": location(server, equivalent.site),
            }
            for equivalent in found
        ],
    }

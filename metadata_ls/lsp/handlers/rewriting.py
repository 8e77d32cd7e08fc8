"""Formatting and migrating."""

from lsprotocol import types

from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.handlers.adapters import on_document
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.rewrite.format import format_edits
from metadata_ls.rewrite.migrate import migrate
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.rules.engine.guard import require_harmless
from metadata_ls.text.positions import Span


def register(server: MetadataServer) -> None:
    server.feature(types.TEXT_DOCUMENT_FORMATTING)(_format)
    server.feature(types.TEXT_DOCUMENT_RANGE_FORMATTING)(_format_range)
    server.custom_request("metadata-ls/migrate", types.DocumentSymbolParams)(_migrate)


@on_document
async def _format(server: MetadataServer, document: OpenDocument, _: object) -> list[Json] | None:
    return await _formatted(server, document, None)


@on_document
async def _format_range(
    server: MetadataServer, document: OpenDocument, params: types.DocumentRangeFormattingParams
) -> list[Json] | None:
    return await _formatted(server, document, document.span(params.range))


async def _formatted(
    server: MetadataServer, document: OpenDocument, within: Span | None
) -> list[Json] | None:
    if not document.is_checked(policy := server.policy(document)):
        return None
    try:
        edits = await document.run(format_edits(document.file, within))
        await document.run(require_harmless(document.analysis, policy.config, edits))
        return document.text_edits(edits)
    except RefusedError as error:
        server.show(f"{document.file.name} is not formatted: {error}.")
        return None


@on_document
async def _migrate(server: MetadataServer, document: OpenDocument, _: object) -> Json:
    try:
        migration = await document.run(migrate(document.file))
        config = server.policy(document).config
        await document.run(
            require_harmless(document.analysis, config, migration.edits, migration.drops)
        )
    except RefusedError as error:
        return {"edits": [], "notes": [f"Not migrated: {error}."]}
    notes = [f"Line {line}: {text}" for line, text in migration.notes]
    return {"edits": document.text_edits(migration.edits), "notes": notes}

"""Answers the requests to format and to migrate a document."""

from lsprotocol import types

from metadata_ls.checker.guard import require_harmless
from metadata_ls.lsp.documents import OpenDocument, OutdatedError
from metadata_ls.lsp.handlers.adapters import on_document
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.lsp.wording import for_editor
from metadata_ls.rewrite.format import format_edits
from metadata_ls.rewrite.migrate import Note, migrate
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.text.advice import message_of
from metadata_ls.text.edits import Edit
from metadata_ls.text.lines import lines_after
from metadata_ls.text.positions import Span

MIGRATE_COMMAND = "metadata-ls.applyMigration"


def register(server: MetadataServer) -> None:
    server.feature(types.TEXT_DOCUMENT_FORMATTING)(_format)
    server.feature(types.TEXT_DOCUMENT_RANGE_FORMATTING)(_format_range)
    server.custom_request("metadata-ls/migrate", types.DocumentSymbolParams)(_migrate)
    server.command(MIGRATE_COMMAND)(_migrate_and_tell)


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


async def _migration(
    server: MetadataServer, document: OpenDocument
) -> tuple[list[Edit], list[Note]]:
    """Returns the edits that convert an old-style file to today's format, and notes for the user.

    The notes' line numbers refer to the converted text. Raises RefusedError.
    """
    migration = await document.run(migrate(document.file))
    config = server.policy(document).config
    await document.run(
        require_harmless(document.analysis, config, migration.edits, migration.drops)
    )
    old_lines = [note.line - 1 for note in migration.notes]
    lines = lines_after(document.file.document.buffer, migration.edits, old_lines)
    notes = [Note(line + 1, note.text) for line, note in zip(lines, migration.notes, strict=True)]
    return migration.edits, notes


def _worded(notes: list[Note]) -> list[str]:
    return [f"Line {line}: {text}" for line, text in notes]


@on_document
async def _migrate(server: MetadataServer, document: OpenDocument, _: object) -> Json:
    try:
        edits, notes = await _migration(server, document)
    except RefusedError as error:
        return {"edits": [], "notes": [for_editor("Not migrated: " + message_of(error) + ".")]}
    return {"edits": document.text_edits(edits), "notes": _worded(notes)}


async def _migrate_and_tell(ls: MetadataServer, uri: str) -> None:
    """Runs the code action that converts an old-style file, and shows its notes in a pop-up."""
    if not (document := ls.documents.get(uri)):
        raise OutdatedError
    try:
        edits, notes = await _migration(ls, document)
    except RefusedError as error:
        ls.show(f"{document.file.name} is not migrated: " + message_of(error) + ".")
        return
    await ls.apply_edit(ls.workspace_edit(document, edits), instead="migrate")
    if notes:
        ls.show("\n".join([f"{document.file.name} is migrated.", *_worded(notes)]))

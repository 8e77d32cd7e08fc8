"""Answers the requests to add missing entries and keys to a document, as `fill` does."""

from lsprotocol import types

from metadata_ls.drafting.filling import Filling, fill
from metadata_ls.ide.actions.actions import Action
from metadata_ls.ide.actions.fill_action import fill_action
from metadata_ls.lsp.documents import OpenDocument, OutdatedError
from metadata_ls.lsp.handlers.adapters import on_document
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import MissingFact
from metadata_ls.netron.operator import Operator
from metadata_ls.text.display import counted, printable

_FILL_COMMAND = "metadata-ls.applyFill"
# The editor's pop-up shows only this many notes on the filled entries. `fill --diff` prints all.
_MOST_NOTES_IN_MESSAGE = 5


def register(server: MetadataServer) -> None:
    server.custom_request("metadata-ls/fill", types.DocumentSymbolParams)(_fill)
    server.command(_FILL_COMMAND)(_fill_and_tell)


def fill_command(document: OpenDocument) -> Json:
    title = "Fill the file from its sources"
    return {"title": title, "command": _FILL_COMMAND, "arguments": [document.uri]}


async def entry_actions(
    server: MetadataServer, document: OpenDocument, operator: Operator, may_wait: bool
) -> list[Action]:
    """Returns the action that fills in one entry's missing keys.

    Without `may_wait` it returns nothing while other files or the loader are still being read.
    """
    if not may_wait and not server.indexer.is_ready:
        return []
    others = await _sources(server, document, thorough=False)
    config = server.policy(document).config
    try:
        return await document.run(fill_action(document.file, operator, others, config))
    except MissingFact:
        if may_wait:
            raise
        return []


async def _sources(
    server: MetadataServer, document: OpenDocument, thorough: bool
) -> list[MetadataFile]:
    """Waits for the other frameworks' files, from which missing keys are copied."""
    await server.others(document, thorough)
    return server.disk.index.others_for_filling(document.file)


async def _filled(server: MetadataServer, document: OpenDocument) -> Filling:
    others = await _sources(server, document, thorough=True)
    filling = Filling(document.analysis, server.policy(document).config)
    await document.run(fill({filling: others}))
    return filling


def _notes(filling: Filling) -> list[str]:
    """Lists the remarks on each filled operator, with its line number in the new text."""
    file = filling.file
    notes = [filling.lost_edit_note.strip()] if filling.lost_edit_note else []
    for operator in file.operators:
        label = operator.label(file.framework)
        if remarks := filling.remarks.get(label):
            line = file.line(file.document.span(operator.entry).start)
            notes.append(printable(f"Line {line}: {label}: {' '.join(remarks)}"))
    return notes


@on_document
async def _fill(server: MetadataServer, document: OpenDocument, _: object) -> Json:
    filling = await _filled(server, document)
    if filling.refusal:
        return {"edits": [], "notes": [f"Not filled: {filling.refusal}."]}
    return {"edits": document.text_edits(filling.edits), "notes": _notes(filling)}


async def _fill_and_tell(ls: MetadataServer, uri: str) -> None:
    """Runs the code action that adds missing entries and keys, and shows a summary in a pop-up."""
    if not (document := ls.documents.get(uri)) or not document.is_served:
        raise OutdatedError
    filling, name = await _filled(ls, document), document.file.name
    if filling.refusal:
        ls.show(f"{name} is not filled: {filling.refusal}.")
        return
    if filling.edits:
        await ls.apply_edit(ls.workspace_edit(document, filling.edits), instead="fill")
    notes = _notes(filling)
    if (more := len(notes) - _MOST_NOTES_IN_MESSAGE) > 0:
        notes[_MOST_NOTES_IN_MESSAGE:] = [f"And {counted(more, 'more note')}."]
    ls.show("\n".join([f"{name} gets {filling.outcome}.", *notes]), types.MessageType.Info)

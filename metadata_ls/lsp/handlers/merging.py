"""Offers and runs the code action that resolves git's merge conflicts, operator by operator."""

from lsprotocol import types

from metadata_ls.ide.actions.merge_action import merge_conflicts, merge_title
from metadata_ls.lsp.documents import OpenDocument, OutdatedError
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.text.display import counted

_MERGE_COMMAND = "metadata-ls.mergeConflicts"


def register(server: MetadataServer) -> None:
    server.command(_MERGE_COMMAND)(_merge_and_tell)


async def merge_command(server: MetadataServer, document: OpenDocument) -> Json | None:
    """Returns the command that merges the file's conflicts, or None if it has none.

    It is a command and not an edit, since the merge is slow and ends with a message.
    """
    policy = server.policy(document)
    if not document.is_checked(policy):
        return None
    title = await document.run_once(_MERGE_COMMAND, policy, merge_title(document.file))
    if not title:
        return None
    return {"title": title, "command": _MERGE_COMMAND, "arguments": [document.uri]}


async def _merge_and_tell(ls: MetadataServer, uri: str) -> None:
    if not (document := ls.documents.get(uri)):
        raise OutdatedError
    name = document.file.name
    try:
        resolution = await document.run(merge_conflicts(document.file))
    except RefusedError as error:
        ls.show(f"{name} is not merged: {error}.")
        return
    if resolution.edits:
        await ls.apply_edit(ls.workspace_edit(document, resolution.edits), instead="merge")
    message = f"{name} is merged by operator."
    if resolution.conflicts:
        left = counted(resolution.conflicts, "conflict")
        message += f" Where both sides changed the same thing, it has {left} to resolve."
    if not resolution.had_base:
        message += " No common base was found, so what one side has removed may be back."
    needs_a_look = resolution.conflicts or not resolution.had_base
    ls.show(message, types.MessageType.Warning if needs_a_look else types.MessageType.Info)

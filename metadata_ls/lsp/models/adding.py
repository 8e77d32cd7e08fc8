"""Writes the entries that were proposed for a model's operators into the text in the editor."""

import asyncio
import json
import os
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from metadata_ls.checker.runner import Analysis
from metadata_ls.drafting.laying import lay
from metadata_ls.ide.actions.carets import in_added_entry
from metadata_ls.ide.inspection.adding import lay_harmlessly
from metadata_ls.lsp.documents import to_range
from metadata_ls.lsp.models.inspection import document_at, present_file, uri_of
from metadata_ls.lsp.models.running import absolute_path, refusal
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.scheduling import drive
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.lsp.showing import range_after, show_place
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.overlay import EMPTY_OVERLAY, overlay_name
from metadata_ls.rewrite.add_entries import entry_for
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.text.edits import Edit
from metadata_ls.text.files import replace_atomically, signature
from metadata_ls.text.positions import Span
from metadata_ls.workspace.installed import is_installed

_REPORT_SECONDS = 2.0
_POLL_SECONDS = 0.02
# Additions run one at a time, or the two requests of a double click would add an entry twice.
_one_at_a_time = asyncio.Lock()


async def add_entries(server: MetadataServer, uri: str, texts: list[str]) -> Json:
    """Asks the editor to add entries, each given as JSON text, to a metadata file.

    The edit is worked out anew, since the user may have typed since the model was inspected.
    """
    path = _destination(server, absolute_path(uri))
    entries = [_parse_entry(text) for text in texts]
    async with _one_at_a_time:
        file, edits = await _additions(server, path, entries)
        edit = _workspace_edit(server, path, file, edits)
        if not server.client.can("workspace.applyEdit"):
            return {"applied": False, "edit": edit}
        if edits:
            caret = range_after(server, file, edits, in_added_entry(edits))
            on_disk_before = signature(path)
            request = {"label": "Add entries", "edit": edit}
            reply = await server.protocol.send_request_async(types.WORKSPACE_APPLY_EDIT, request)
            if not reply["applied"]:
                raise refusal(f"The editor did not change {path.name}. Try again.")
            show_place(server, uri_of(server, path), caret)
            # Wait until the editor reports the edit or saves the file, so that the next request
            # works on text that has the new entries.
            with suppress(TimeoutError):
                async with asyncio.timeout(_REPORT_SECONDS):
                    while not _has_entries(server, path, entries):
                        if signature(path) != on_disk_before:
                            break
                        await asyncio.sleep(_POLL_SECONDS)
    return {"applied": True, "edit": edit}


def _destination(server: MetadataServer, path: Path) -> Path:
    """Returns the file to add entries to.

    The installed Netron's files are never edited. Entries for one of them go into an overlay, a
    file in the user's folder that holds only the user's additions to it.
    """
    path = server.offers.destination(path)
    if not is_installed(path):
        return path
    if not server.folders:
        raise refusal(f"{path.name} belongs to the installed Netron. Open a folder for an overlay.")
    return server.folders[0] / overlay_name(path.name)


def _parse_entry(text: str) -> Json:
    with suppress(ValueError, RecursionError):
        entry = json.loads(text)
        if isinstance(entry, dict) and isinstance(entry.get("name"), str):
            return entry
    raise refusal("Each entry must be the JSON text of an object with a name.")


async def _additions(
    server: MetadataServer, path: Path, entries: list[Json]
) -> tuple[MetadataFile, list[Edit]]:
    document, config = document_at(server, path), server.disk.config(path)
    try:
        file = await present_file(server, path)
        drafts = [server.offers.draft_of(path, entry) for entry in entries]
        if document:
            laid = await document.run(lay_harmlessly(document.analysis, config, drafts))
        else:
            laid = await drive(lay_harmlessly(Analysis(file, RULEBOOK), config, drafts))
        if laid.edits and not document and not os.path.lexists(path):
            # The missing file is first created on disk, without entries, since not every editor
            # can apply an edit that creates a file.
            replace_atomically(path, EMPTY_OVERLAY, None)
        return file, laid.edits
    except (OSError, RefusedError) as error:
        reason = getattr(error, "strerror", error)
        raise refusal(f"Nothing is added to {path.name}: {reason}.") from None


def _workspace_edit(
    server: MetadataServer, path: Path, file: MetadataFile, edits: list[Edit]
) -> Json:
    if document := server.documents.of(file):
        return server.workspace_edit(document, edits)
    buffer, encoding = file.document.buffer, server.client.encoding
    changes = [
        {"range": to_range(buffer, Span(edit.start, edit.end), encoding), "newText": edit.text}
        for edit in edits
    ]
    return {"changes": {path.as_uri(): changes}}


def _has_entries(server: MetadataServer, path: Path, entries: list[Json]) -> bool:
    document = document_at(server, path)
    if not document:
        return False
    drafts = [server.offers.draft_of(path, entry) for entry in entries]
    pairs = [(entry_for(document.file, draft.fields), draft) for draft in drafts]
    return all(operator for operator, _ in pairs) and not lay(document.file, pairs).edits

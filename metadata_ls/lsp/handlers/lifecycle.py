"""Handles the server's life, from `initialize` to `exit`."""

import asyncio
import os

from lsprotocol import types

from metadata_ls.lsp.handlers import (
    code_actions,
    compare,
    completion,
    filling,
    hover,
    models,
    navigation,
    rename,
    rewriting,
    semantic_tokens,
    structure,
    symbols,
    synchronization,
    workspace_changes,
)
from metadata_ls.lsp.scheduling import drive, in_background
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.netron.schemas import prepare_validation
from metadata_ls.text import patterns
from metadata_ls.text.spelling import prepare_guessing
from metadata_ls.workspace.store import open_store

FEATURES = [
    code_actions.register,
    compare.register,
    completion.register,
    hover.register,
    models.register,
    navigation.register,
    rename.register,
    rewriting.register,
    filling.register,
    semantic_tokens.register,
    structure.register,
    workspace_changes.register,
    symbols.register,
    synchronization.register,
]

_GRACE_SECONDS = 10.0
# Libraries are loaded in advance only after this delay, so that the first document opens first.
_OPENING_SECONDS = 0.01


def register(server: MetadataServer) -> None:
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.SHUTDOWN)(_shutdown)
    server.feature(types.EXIT)(_exit)


def _initialize(ls: MetadataServer, _: object) -> None:
    """Features are registered only now, since their options depend on what the client can do."""
    if ls.client.can("window.workDoneProgress"):
        ls.indexer.progress = ls.work_done_progress
    for register_feature in FEATURES:
        register_feature(ls)
    in_background(_end_with_editor(ls))


def _initialized(ls: MetadataServer, _: object) -> None:
    workspace_changes.ask_client(ls)
    in_background(_prepare_for_typing(ls))


async def _prepare_for_typing(server: MetadataServer) -> None:
    """Does slow one-time set-up in advance, so that the first check and keystroke are quick."""
    await asyncio.sleep(_OPENING_SECONDS)
    # Schema validation and spelling suggestions are set up first, since the first document's check
    # needs them as soon as its loader has been analysed.
    prepare_validation("entry")
    prepare_guessing()
    for kind in (types.DidChangeTextDocumentParams, types.CompletionParams, types.HoverParams):
        await server.wait_for_urgent_work()
        server.protocol.fm.converter.get_structure_hook(kind)
    await server.wait_for_urgent_work()
    # Opening the user's cache hashes this program's files for its keys. That is done early, since
    # an upgrade may replace the files while the old code is still running.
    open_store([])
    await drive(patterns.compile_all(), server.wait_for_urgent_work)


async def _shutdown(ls: MetadataServer, _: object) -> None:
    await ls.finish_work(_GRACE_SECONDS)
    ls.indexer.stop()
    ls.catalogues.stop()
    for check in ls.publisher.unfinished_checks:
        check.cancel()


async def _exit(ls: MetadataServer, _: object) -> None:
    await ls.cancel_requests()
    # The process is ended here, since pygls would lose the exit code.
    ls.end_process(0 if ls.protocol.is_shut_down else 1)


async def _end_with_editor(server: MetadataServer) -> None:
    # The server exits when the editor's process does. If that process cannot be seen from the
    # start, as from inside a container, it is not watched.
    if (process := server.client.process_id) and _is_alive(process):
        while _is_alive(process):
            await asyncio.sleep(workspace_changes.POLL_SECONDS)
        server.end_process(0)


def _is_alive(process: int) -> bool:
    """True if the process exists. Always False on Windows, where `os.kill` would end it."""
    if os.name == "nt" or process <= 0:
        return False
    try:
        os.kill(process, 0)
    except PermissionError:
        return True
    except (OSError, OverflowError):
        return False
    return True

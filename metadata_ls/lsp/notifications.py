"""What the client tells us."""

from collections.abc import Callable
from typing import Any

from lsprotocol import types

from metadata_ls.lsp.client import SECTION, dig
from metadata_ls.lsp.decoding import decode, prepare
from metadata_ls.lsp.scheduling import in_background
from metadata_ls.lsp.session import Session
from metadata_ls.lsp.uris import path_of
from metadata_ls.netron.schemas import prepare_validation

_WATCHED = ("*-metadata.json", "*-metadata.json5", "metadata-ls.toml", "pyproject.toml")
_WATCHED_LOADERS = ("*-schema.js", "*-proto.js", "grapher.css")


def initialized(session: Session, _: Any) -> None:
    if session.client.can("workspace.didChangeWatchedFiles.dynamicRegistration"):
        watchers = [{"globPattern": f"**/{name}"} for name in (*_WATCHED, *_WATCHED_LOADERS)]
        registration = {
            "id": "metadata-ls-files",
            "method": types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
            "registerOptions": {"watchers": watchers},
        }
        params = {"registrations": [registration]}
        session.connection.send_request(types.CLIENT_REGISTER_CAPABILITY, params)
    in_background(_prepare_for_typing(session))


async def _prepare_for_typing(session: Session) -> None:
    """Pays at leisure what the first keystroke and the first fault would have to."""
    for kind in (types.DidChangeTextDocumentParams, types.CompletionParams, types.HoverParams):
        prepare(kind)
        await session.wait_for_urgent_work()
    prepare_validation("entry")


def did_open(session: Session, params: Any) -> None:
    session.open(decode(params, types.DidOpenTextDocumentParams).text_document)


def did_change(session: Session, raw: Any) -> None:
    params = decode(raw, types.DidChangeTextDocumentParams)
    if document := session.opened(params.text_document.uri):
        session.change(document, params.text_document.version, params.content_changes)


def did_save(session: Session, _: Any) -> None:
    session.publish_outdated()


def did_close(session: Session, params: Any) -> None:
    session.close(decode(params, types.DidCloseTextDocumentParams).text_document.uri)


def did_change_configuration(session: Session, params: Any) -> None:
    def apply(settings: Any) -> None:
        had_hints = session.settings.inlay_hints
        session.configure(settings)
        can_refresh = session.client.can("workspace.inlayHint.refreshSupport")
        if can_refresh and had_hints != session.settings.inlay_hints:
            session.connection.send_request(types.WORKSPACE_INLAY_HINT_REFRESH)

    async def pull() -> None:
        wanted = {"items": [{"section": SECTION}]}
        reply = await session.connection.send_request_async(types.WORKSPACE_CONFIGURATION, wanted)
        apply(reply[0] if isinstance(reply, list) and reply else None)

    # A late answer to an earlier question must not undo newer settings.
    if session.pulling_settings:
        session.pulling_settings.cancel()
    if settings := dig(params, "settings"):
        apply(settings)
    elif session.client.can("workspace.configuration"):
        session.pulling_settings = in_background(pull())


def did_change_watched_files(session: Session, _: Any) -> None:
    """Only a nudge: the disk says what has changed."""
    session.indexer.invalidate()
    session.publish_outdated()


def did_change_workspace_folders(session: Session, params: Any) -> None:
    event = decode(params, types.DidChangeWorkspaceFoldersParams).event
    removed = [path_of(folder.uri) for folder in event.removed]
    added = [path for folder in event.added if (path := path_of(folder.uri))]
    session.folders = [folder for folder in session.folders if folder not in removed] + added
    session.roots_changed()


NOTIFICATIONS: dict[str, Callable[[Session, Any], None]] = {
    types.INITIALIZED: initialized,
    types.TEXT_DOCUMENT_DID_OPEN: did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: did_change,
    types.TEXT_DOCUMENT_DID_SAVE: did_save,
    types.TEXT_DOCUMENT_DID_CLOSE: did_close,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: did_change_configuration,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: did_change_watched_files,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: did_change_workspace_folders,
}

"""Follows changes to the settings, to the workspace folders and to files on disk."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from metadata_ls.lsp.scheduling import in_background
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.lsp.settings import SECTION
from metadata_ls.lsp.uris import path_of

POLL_SECONDS = 1.0
_WATCHED = (
    *("*-metadata.json", "*-metadata.json5", "metadata-ls.toml", "pyproject.toml"),
    *("*-schema.js", "*-proto.js", "grapher.css"),
)


def register(server: MetadataServer) -> None:
    server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(_did_change_configuration)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_did_change_watched_files)
    server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(_did_change_folders)
    server.folders = server.client.folders
    _configure(server, server.client.options)
    in_background(_poll_disk(server))


def ask_client(server: MetadataServer) -> None:
    """Asks the editor for its settings and for file events, as is allowed after `initialized`."""
    if server.client.can("workspace.didChangeWatchedFiles.dynamicRegistration"):
        options = {"watchers": [{"globPattern": f"**/{name}"} for name in _WATCHED]}
        method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
        registration = types.Registration("metadata-ls-files", method, options)
        server.client_register_capability(types.RegistrationParams([registration]))
    _pull_settings(server)


async def _poll_disk(server: MetadataServer) -> None:
    """Polls the disk for changed files.

    Helix reports no changes, and no editor reports those outside its folders.
    """
    while not server.protocol.is_shut_down:
        server.look_at_disk()
        server.indexer.poll()
        await asyncio.sleep(POLL_SECONDS)


def _did_change_watched_files(ls: MetadataServer, _: object) -> None:
    """Looks at the disk at once. The event's list of files is not relied on."""
    ls.indexer.invalidate()
    ls.look_at_disk()


def _did_change_configuration(
    ls: MetadataServer, params: types.DidChangeConfigurationParams
) -> None:
    # An earlier request for the settings is cancelled, so that its late answer cannot overwrite the
    # newer settings in this notification.
    if ls.pulling_settings:
        ls.pulling_settings.cancel()
    if params.settings:
        _take_settings(ls, params.settings)
    else:
        _pull_settings(ls)


def _pull_settings(server: MetadataServer) -> None:
    async def pull() -> None:
        wanted = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
        with suppress(JsonRpcException):
            reply = await server.workspace_configuration_async(wanted)
            _take_settings(server, reply[0] if isinstance(reply, list) and reply else None)

    if server.client.can("workspace.configuration"):
        server.pulling_settings = in_background(pull())


def _take_settings(server: MetadataServer, given: Any) -> None:
    had_hints = server.settings.inlay_hints
    _configure(server, given)
    can_refresh = server.client.can("workspace.inlayHint.refreshSupport")
    if can_refresh and had_hints != server.settings.inlay_hints:
        server.workspace_inlay_hint_refresh(None)


def _configure(server: MetadataServer, given: Any) -> None:
    server.settings, problems = server.settings.updated(given)
    for problem in problems:
        server.complain("in the settings, " + problem)
    _update_roots(server)
    server.look_at_disk()


def _did_change_folders(ls: MetadataServer, params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed = [path_of(folder.uri) for folder in params.event.removed]
    added = [path for folder in params.event.added if (path := path_of(folder.uri))]
    ls.folders = [folder for folder in ls.folders if folder not in removed] + added
    _update_roots(ls)


def _update_roots(server: MetadataServer) -> None:
    base = server.folders[0] if server.folders else Path()
    references = [base / os.path.expanduser(path) for path in server.settings.reference_paths]
    for path in references:
        if not os.path.exists(path):
            server.complain(f"the reference path {path} does not exist")
    roots = [Path(os.path.abspath(path)) for path in server.folders + references]
    if roots != server.disk.index.roots:
        server.disk.index.roots = roots
        server.indexer.invalidate()

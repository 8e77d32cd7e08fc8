"""Runs Netron for an editor's command, on a thread, with a copy of the editor's unsaved text."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from metadata_ls.lsp.models.arguments import ModelArguments
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.lsp.uris import path_of
from metadata_ls.lsp.wording import for_editor
from metadata_ls.rules.registry import RULE_NAMES
from metadata_ls.runtime.driver import Driver, DriverError
from metadata_ls.runtime.failures import ModelError
from metadata_ls.runtime.installation import MissingError, NoNetronError, find_netron, find_node
from metadata_ls.runtime.metadata import Metadata, likeliest_first
from metadata_ls.runtime.proof import require_understood
from metadata_ls.text.advice import Message, message_of
from metadata_ls.workspace.installed import is_installed
from metadata_ls.workspace.workspace import Workspace

_T = TypeVar("_T")


def refusal(message: Message, cause: str | None = None) -> JsonRpcException:
    """Builds the error with which a request fails, worded for display in the editor."""
    data = {"cause": cause} if cause else None
    return JsonRpcException(for_editor(message), types.LSPErrorCodes.RequestFailed, data)


def absolute_path(name: str) -> Path:
    """Turns a URI or path into a Path.

    A relative path is refused. It would point into the open project, whose files must not be run
    as Netron or Node.js by accident.
    """
    path = path_of(name) or Path(os.path.expanduser(name))
    if not path.is_absolute() or "\0" in name:
        raise JsonRpcInvalidParams(message=f"{name} is neither a file URI nor an absolute path.")
    return path


async def with_netron(
    server: MetadataServer, arguments: ModelArguments, work: Callable[[Driver, Path, Metadata], _T]
) -> _T:
    """Starts Netron and calls `work` on a thread. Cancelling the request ends Netron's process."""
    model = absolute_path(arguments.model)
    checkout = absolute_path(arguments.netron) if arguments.netron else None
    fallback = str(absolute_path(arguments.node)) if arguments.node else None
    paths = await _metadata_paths(server, path_of(arguments.uri or ""))
    unsaved = {
        document.file.path: document.file.document.buffer.text
        for document in server.documents
        if document.file.path and document.is_served
    }
    try:
        driver = Driver(find_netron(checkout), await asyncio.to_thread(find_node, fallback))
    except MissingError as error:
        raise refusal(
            str(error), "no-netron" if isinstance(error, NoNetronError) else None
        ) from None

    # After our VS Code extension has installed the netron package, it passes that package's folder
    # as if it were a source checkout. Such a folder is recognised by lying in site-packages.
    is_editors_copy = checkout is not None and is_installed(driver.folder / "view.js")

    if checkout:
        # An overlay holds only additions to one of Netron's metadata files. Open overlays are
        # checked against this checkout's files from here on, to match the Netron that runs.
        server.disk.bases.netron = driver.folder
        server.look_at_disk()
    home = next((folder for folder in server.folders if model.is_relative_to(folder)), None)
    home = home or next(iter(server.folders), model.parent)

    def run() -> _T:
        # This thread reads the files into a Workspace of its own, since the server's copies of them
        # change with each keystroke.
        with driver:
            require_understood(driver, is_checkout=checkout is not None and not is_editors_copy)
            metadata = Metadata(driver.folder, paths, Workspace(RULE_NAMES), unsaved, home=home)
            return work(driver, model, metadata)

    try:
        return await asyncio.to_thread(run)
    except MissingError as error:
        raise refusal(
            f"{error} Then restart the editor." if is_editors_copy else str(error)
        ) from None
    except (ModelError, DriverError) as error:
        raise refusal(f"{model.name}: " + message_of(error)) from None
    except OSError as error:
        raise refusal(
            f"Cannot read {error.filename or 'the metadata'}: {error.strerror}."
        ) from None
    finally:
        driver.cancel()


def how_to_run(netron: Path) -> str:
    """Returns the sentence that tells the user which editor setting selects this Netron."""
    return (
        "To run that one, set metadata-ls.netron in VS Code's user settings, or"
        f" vim.g.metadata_ls_netron in Neovim, to {netron}."
    )


async def _metadata_paths(server: MetadataServer, preferred: Path | None) -> list[Path]:
    """Lists the metadata files to use: `preferred`, those beside it, open files, then the rest.

    An installed Netron's file comes last, since it may be open only to show a problem's place.
    """
    files = (await server.indexer.ready()).everything()
    opened = {document.file.path for document in server.documents}
    homes = [*server.folders, *(path.parent for path in opened if path)]
    paths = [
        file.path
        for file in files
        if file.path and any(file.path.is_relative_to(home) for home in homes)
        # Skip an installed Netron's files, such as those in the workspace's .venv, unless open.
        if "site-packages" not in file.path.parts or file.path in opened
    ]

    def rank(path: Path) -> tuple[bool, ...]:
        is_beside = preferred is not None and path.parent == preferred.parent
        return is_installed(path), path != preferred, not is_beside, path not in opened

    return sorted(likeliest_first(paths), key=rank)

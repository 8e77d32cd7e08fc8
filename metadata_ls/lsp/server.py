"""The server's life, from the first message to the exit code."""

import asyncio
import gc
import logging
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from lsprotocol import types

from metadata_ls import __version__
from metadata_ls.lsp import reading, writing
from metadata_ls.lsp.client import Client, dig
from metadata_ls.lsp.notifications import NOTIFICATIONS
from metadata_ls.lsp.protocol import Connection, Json, Stage
from metadata_ls.lsp.scheduling import in_background
from metadata_ls.lsp.session import Session
from metadata_ls.lsp.transport import Inbox, claim_stdio
from metadata_ls.lsp.uris import path_of
from metadata_ls.text.files import FileTooLargeError

_POLL_SECONDS = 1.0
_GRACE_SECONDS = {types.SHUTDOWN: 10.0, None: 2.0}

CAPABILITIES: Json = {
    "textDocumentSync": {
        "openClose": True,
        "change": types.TextDocumentSyncKind.Incremental,
        "save": {"includeText": False},
    },
    "completionProvider": {"triggerCharacters": ['"']},
    "hoverProvider": True,
    "definitionProvider": True,
    "referencesProvider": True,
    "documentSymbolProvider": True,
    "workspaceSymbolProvider": True,
    "foldingRangeProvider": True,
    "selectionRangeProvider": True,
    "inlayHintProvider": True,
    "renameProvider": {"prepareProvider": True},
    "codeActionProvider": {
        "codeActionKinds": [writing.QUICK_FIX, writing.REWRITE, writing.FIX_ALL]
    },
    "documentFormattingProvider": True,
    "documentRangeFormattingProvider": True,
    "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
}


def serve() -> NoReturn:
    """Talk to a client on standard input and output, and end the process."""
    streams = claim_stdio()
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # Full collections walk every value of the open files, which would stall a keystroke.
    gc.freeze()
    gc.set_threshold(50_000, 20, 50)
    gc.enable()
    # The thread that reads input should not wait long for a slice of work to end.
    sys.setswitchinterval(0.001)
    code = asyncio.run(_run(*streams))
    # Freeing the index object by object can take longer than an editor waits before it kills.
    sys.stdout.flush()
    logging.shutdown()
    os._exit(code)


async def _run(stdin: BinaryIO, stdout: BinaryIO) -> int:
    return await _Server(stdin, stdout).run()


class _Server:
    def __init__(self, stdin: BinaryIO, stdout: BinaryIO) -> None:
        self._inbox = Inbox(stdin)
        self._connection = connection = Connection.to(stdout)
        self._session = session = Session(connection, self._inbox)
        connection.on_request(types.INITIALIZE, self._initialize)
        connection.on_request(types.SHUTDOWN, self._shutdown)
        for method, answer in (reading.REQUESTS | writing.REQUESTS).items():
            connection.on_request(method, partial(answer, session))
        for method, handler in NOTIFICATIONS.items():
            connection.on_notification(method, partial(handler, session))

    async def run(self) -> int:
        connection = self._connection
        while not connection.is_broken and (body := await self._inbox.next()) is not None:
            if isinstance(body, int):
                connection.refuse_unread(str(FileTooLargeError(body).strerror))
            elif message := connection.parse(body):
                del body
                if message.get("method") == types.EXIT:
                    await self._cancel_requests()
                    return 0 if connection.stage is Stage.SHUT_DOWN else 1
                if message.get("method") == types.SHUTDOWN:
                    await self._finish_work(types.SHUTDOWN)
                connection.dispatch(message)
                del message
                # A request starts on the text as it is now, before the next change is read.
                await asyncio.sleep(0)
                await asyncio.sleep(0)
        await self._finish_work(None)
        return 0

    async def _finish_work(self, cause: str | None) -> None:
        self._inbox.is_attended = False
        if work := [*self._connection.running_requests, *self._session.running_checks]:
            await asyncio.wait(work, timeout=_GRACE_SECONDS[cause])
        await self._cancel_requests()
        self._inbox.is_attended = True

    async def _cancel_requests(self) -> None:
        if requests := self._connection.running_requests:
            for request in requests:
                request.cancel()
            await asyncio.wait(requests)

    async def _initialize(self, params: Any) -> Json:
        session = self._session
        self._connection.stage = Stage.RUNNING
        session.client = client = Client(params)
        session.folders = _folders(params)
        session.indexer.reports_progress = client.can("window.workDoneProgress")
        session.configure(dig(params, "initializationOptions"))
        in_background(self._watch_disk())
        in_background(self._watch_editor(dig(params, "processId")))
        capabilities = CAPABILITIES | {"positionEncoding": client.encoding}
        return {
            "capabilities": capabilities,
            "serverInfo": {"name": "metadata-ls", "version": __version__},
        }

    async def _shutdown(self, _: Any) -> None:
        self._connection.stage = Stage.SHUT_DOWN
        self._session.stop()

    async def _watch_disk(self) -> None:
        """No client need announce a changed loader or configuration."""
        while self._connection.stage is Stage.RUNNING:
            self._session.publish_outdated()
            self._session.indexer.poll()
            await asyncio.sleep(_POLL_SECONDS)

    async def _watch_editor(self, process: Any) -> None:
        # In a container the editor's process is not visible to begin with.
        if type(process) is int and _is_alive(process):
            while _is_alive(process):
                await asyncio.sleep(_POLL_SECONDS)
            self._inbox.end()


def _folders(params: Any) -> list[Path]:
    folders = dig(params, "workspaceFolders")
    uris = [dig(folder, "uri") for folder in folders] if isinstance(folders, list) else []
    paths = [path_of(uri) for uri in uris or [dig(params, "rootUri")] if isinstance(uri, str)]
    if not paths and isinstance(root := dig(params, "rootPath"), str) and root:
        paths = [Path(root)]
    return [path for path in paths if path]


def _is_alive(process: int) -> bool:
    """False on Windows, where the probe would end the process."""
    if os.name == "nt" or process <= 0:
        return False
    try:
        os.kill(process, 0)
    except PermissionError:
        return True
    except (OSError, OverflowError):
        return False
    return True

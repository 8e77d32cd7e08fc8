"""Keeping the index fresh in the background, with progress."""

import asyncio
import time
import uuid
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any

from lsprotocol import types

from metadata_ls.lsp.protocol import Connection, Json
from metadata_ls.lsp.scheduling import drive, in_background
from metadata_ls.workspace.index import Index

# Looking at the disk on behalf of hover and completion may take this share of the time.
_SHARE_OF_TIME = 0.02
_LONGEST_TRUST_SECONDS = 1.0


class Indexer:
    def __init__(self, connection: Connection, pause: Callable[[], Awaitable[None]]) -> None:
        """`pause` returns once more urgent work is done."""
        self.index = Index()
        self.reports_progress = False
        self._connection = connection
        self._pause = pause
        self._task: asyncio.Task[None] | None = None
        self._is_wanted = False
        self._trusted_until = 0.0

    def start(self) -> asyncio.Task[None]:
        """Look at the disk, after any pass that is under way."""
        self._is_wanted = True
        if not self._task or self._task.done():
            self._task = in_background(self._refresh())
        return self._task

    async def ready(self, thorough: bool = True) -> Index:
        """The complete index. Without `thorough`, a very recent look at the disk will do."""
        if thorough or time.monotonic() > self._trusted_until:
            self.start()
        if self._task and not self._task.done():
            await asyncio.wait([self._task])
        return self.index

    async def _refresh(self) -> None:
        while self._is_wanted:
            await self._pause()
            self._is_wanted = False
            progress = _Progress(self._connection) if self.reports_progress else None
            started = time.monotonic()
            try:
                await drive(self.index.refresh(progress.report if progress else None), self._pause)
            finally:
                if progress:
                    progress.end()
            trust = min((time.monotonic() - started) / _SHARE_OF_TIME, _LONGEST_TRUST_SECONDS)
            self._trusted_until = time.monotonic() + trust


class _Progress:
    """Shown only if there is a file to read, and only once the client has agreed."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._token: str | None = None
        self._has_begun = False
        self._has_ended = False
        self._percentage = 0

    def report(self, done: int, total: int, name: str) -> None:
        self._percentage = max(self._percentage, 100 * done // total)
        if self._token is None:
            self._token = str(uuid.uuid4())
            method, params = types.WINDOW_WORK_DONE_PROGRESS_CREATE, {"token": self._token}
            self._connection.send_request(method, params).add_done_callback(self._begin)
        elif self._has_begun:
            self._send({"kind": "report", "message": name, "percentage": self._percentage})

    def _begin(self, reply: Future[Any]) -> None:
        if not reply.cancelled() and not reply.exception():
            self._has_begun = True
            self._send({"kind": "begin", "title": "Indexing metadata files", "percentage": 0})
            if self._has_ended:
                self.end()

    def end(self) -> None:
        self._has_ended = True
        if self._has_begun:
            self._send({"kind": "end"})

    def _send(self, value: Json) -> None:
        self._connection.notify(types.PROGRESS, {"token": self._token, "value": value})

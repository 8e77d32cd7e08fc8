"""Keeps the index of all metadata files up to date in the background, and shows progress."""

import asyncio
import logging
import time
import uuid
from collections.abc import Awaitable, Callable

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.progress import Progress

from metadata_ls.lsp.loader_facts import LoaderFacts
from metadata_ls.lsp.scheduling import drive, in_background
from metadata_ls.netron.file import MetadataFile
from metadata_ls.workspace.index import Index

# The server polls the disk for changes that the editor does not report. It rests between scans, so
# that they take at most this share of its time.
_SHARE_OF_TIME = 0.01
_LONGEST_REST_SECONDS = 30.0
_SETTLING_SECONDS = 0.05
"""Background work starts this late, so that the editor's first document is checked before it."""
_log = logging.getLogger(__name__)


class Indexer:
    def __init__(
        self, index: Index, facts: LoaderFacts, pause: Callable[[], Awaitable[None]]
    ) -> None:
        """Indexing awaits `pause` between its steps, so that the editor's requests go first."""
        self.index = index
        self.progress: Progress | None = None
        """The editor's progress bars, if it has any."""
        self.after_reading: Callable[[], None] = lambda: None
        """A function that is called whenever a scan of the disk has read new or changed files."""
        self._facts = facts
        self._pause = pause
        self._task: asyncio.Task[None] | None = None
        self._rests_until = 0.0
        self._searches = 0
        # Scans of the disk are numbered from 1. These are the numbers of the latest scan that has
        # begun, that has finished, and that someone has asked for.
        self._begun = self._finished = self._wanted = 0
        self._needed = 0
        """The number of the first disk scan that covers the current folders and open documents."""
        self._pass_ended = asyncio.Event()

    def invalidate(self) -> None:
        """Makes all users of the index wait until it has looked at the disk again."""
        self._needed = self._want_pass()

    def poll(self) -> None:
        """Starts another scan of the disk, unless one is pending or has only just ended."""
        if self._begun and self._finished == self._wanted and time.monotonic() > self._rests_until:
            self._want_pass()

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    @property
    def is_ready(self) -> bool:
        """True if the index covers the current folders and open documents, so nobody need wait."""
        return self._finished >= self._needed

    async def ready(self, thorough: bool = True) -> Index:
        """Waits for the complete index. With `thorough` it first looks at the disk again."""
        # This does not wait for the scans that later requests ask for. An editor that keeps sending
        # requests would otherwise never get an answer.
        own = self._want_pass() if thorough else 0
        while self._finished < max(own, self._needed):
            await self._pass_ended.wait()
        return self.index

    async def everything(self) -> list[MetadataFile]:
        self._searches += 1
        try:
            return (await self.ready()).everything()
        finally:
            self._searches -= 1

    def _want_pass(self) -> int:
        """Requests a new scan of the disk, and returns its number.

        A scan that is already running does not count, since it may have passed the changed file.
        """
        self._wanted = self._begun + 1
        if not self._task or self._task.done():
            self._task = in_background(self._run_passes())
        return self._wanted

    async def _run_passes(self) -> None:
        if not self._begun:
            await asyncio.sleep(_SETTLING_SECONDS)
        while self._finished < self._wanted:
            await self._pause()
            self._begun += 1
            started, files_read = time.monotonic(), self.index.files_read
            await self._refresh()
            has_read = self.index.files_read > files_read
            if has_read:
                self.after_reading()
            # The slower a scan, the longer the rest before the next. A scan that had to read files
            # is no measure of that, since the next scan will not read them again.
            spent = 0 if has_read else time.monotonic() - started
            self._rests_until = time.monotonic() + min(
                spent / _SHARE_OF_TIME, _LONGEST_REST_SECONDS
            )
            self._finished = self._begun
            self._pass_ended.set()
            self._pass_ended.clear()

    async def _refresh(self) -> None:
        progress = _ProgressBar(self.progress) if self.progress else None
        report = progress.report if progress else None

        async def refresh() -> None:
            await drive(self.index.refresh(report, self._searches > 0), self._pause)

        try:
            await self._facts.retry(refresh)
        except Exception:
            _log.exception("Indexing failed")
        finally:
            if progress:
                progress.end()


class _ProgressBar:
    """A progress bar that appears only if a file must be read and the client has agreed to it."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._token = ""
        self._has_begun = False
        self._has_ended = False
        self._percentage = 0

    def report(self, done: int, total: int, name: str) -> None:
        self._percentage = max(self._percentage, 100 * done // total)
        if not self._token:
            self._token = str(uuid.uuid4())
            in_background(self._begin())
        elif self._has_begun:
            report = types.WorkDoneProgressReport(message=name, percentage=self._percentage)
            self._progress.report(self._token, report)

    async def _begin(self) -> None:
        try:
            await self._progress.create_async(self._token)
        except JsonRpcException:
            return
        self._has_begun = True
        begin = types.WorkDoneProgressBegin("Indexing metadata files", percentage=0)
        self._progress.begin(self._token, begin)
        if self._has_ended:
            self.end()

    def end(self) -> None:
        self._has_ended = True
        if self._has_begun:
            self._progress.end(self._token, types.WorkDoneProgressEnd())

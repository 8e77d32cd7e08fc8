"""Checks the open documents in the background, and sends their diagnostics."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from lsprotocol import types

from metadata_ls.checker.clean_entries import CleanEntries
from metadata_ls.checker.policy import Policy
from metadata_ls.lsp.diagnostics import diagnostics
from metadata_ls.lsp.documents import OpenDocument, OutdatedError
from metadata_ls.lsp.loader_facts import LoaderFacts
from metadata_ls.lsp.protocol import Json, Protocol
from metadata_ls.lsp.scheduling import in_background
from metadata_ls.netron.loader import MissingFact
from metadata_ls.workspace.store import open_store
from metadata_ls.workspace.workspace import Workspace

_HEAD_START_SECONDS = 0.001
# While the loader's JavaScript is being analysed, diagnostics are held back this long, so that the
# editor mostly gets one complete list. During typing the wait is shorter.
_PATIENCE_SECONDS = 2.0
_PATIENCE_WHILE_TYPING_SECONDS = 0.05
# A smaller file is checked in less time than it takes to open the user's cache.
_SMALLEST_REMEMBERED_FILE = 1024 * 1024
_log = logging.getLogger(__name__)


class Publisher:
    def __init__(
        self,
        protocol: Protocol,
        workspace: Workspace,
        facts: LoaderFacts,
        policy: Callable[[OpenDocument], Policy],
    ) -> None:
        self._protocol = protocol
        self._disk = workspace
        self._facts = facts
        self._policy = policy
        self._checks: dict[OpenDocument, asyncio.Task[None]] = {}
        self._follow_ups: dict[OpenDocument, asyncio.Task[None]] = {}
        """Tasks that send a document's diagnostics again once its loader has been analysed."""
        self._preparations: dict[OpenDocument, asyncio.Task[None]] = {}
        """Tasks that analyse a document's loader for completion and hover, once the user pauses."""
        self._checked_under: dict[OpenDocument, object] = {}

    @property
    def running_checks(self) -> list[asyncio.Task[None]]:
        """The checks of documents that are in progress, for which indexing and the like wait."""
        return [check for check in self._checks.values() if not check.done()]

    @property
    def unfinished_checks(self) -> list[asyncio.Task[None]]:
        return self.running_checks + [task for task in self._follow_ups.values() if not task.done()]

    def publish(self, document: OpenDocument) -> None:
        self._cancel(document)
        self._checks[document] = in_background(self._check(document))

    def _cancel(self, document: OpenDocument) -> None:
        for tasks in (self._checks, self._follow_ups, self._preparations):
            if task := tasks.pop(document, None):
                task.cancel()

    def publish_outdated(self) -> None:
        """Checks again the documents whose settings, configuration, baseline or loader changed."""
        for document, old in self._checked_under.items():
            try:
                document.note_saved_form()
                if self._circumstances(document) != old:
                    self.publish(document)
            except Exception:
                _log.exception("Cannot tell whether %s needs another check", document.file.name)

    def withdraw(self, document: OpenDocument) -> None:
        self._cancel(document)
        self._checked_under.pop(document, None)
        self._send({"uri": document.uri, "diagnostics": []})

    def _circumstances(self, document: OpenDocument) -> object:
        return document.circumstances(self._policy(document))

    async def _check(self, document: OpenDocument) -> None:
        # A request that came with the same keystroke, such as completion, is answered before the
        # check starts. If another keystroke comes meanwhile, it cancels this check.
        await asyncio.sleep(0)
        if requests := list(self._protocol.unanswered.values()):
            await asyncio.wait(requests, timeout=_HEAD_START_SECONDS)
        clean_entries = self._clean_entries(document)
        if clean_entries:
            with suppress(OutdatedError):
                await document.run(clean_entries.recall())
        is_typing = self._checked_under.get(document) == self._circumstances(document)
        patience = _PATIENCE_WHILE_TYPING_SECONDS if is_typing else _PATIENCE_SECONDS
        while arrival := await self._send_diagnostics(document):
            # Once `patience` is used up by waiting for the analysis of the loader, the diagnostics
            # that do not depend on the loader are sent first.
            started = time.monotonic()
            await _check_ahead_until(arrival, document, patience)
            patience -= time.monotonic() - started
            if not arrival.done():
                await self._send_diagnostics(document, skips_waiting=True)
                self._follow_ups[document] = in_background(self._follow_up(document))
                break
            arrival.result()
        self._preparations[document] = in_background(self._facts.prepare(document))
        if clean_entries:
            with suppress(OutdatedError):
                await document.run(clean_entries.keep())

    def _clean_entries(self, document: OpenDocument) -> CleanEntries | None:
        """Returns the cache that tells which entries had no finding when the file was last checked.

        It is only used for the first check of a large file. Otherwise the result is None.
        """
        file = document.file
        if not file.path or file.revision or document in self._checked_under:
            return None
        # An overlay's findings depend on the file that it extends. That file may have unsaved
        # edits, which the cache would not notice, so overlays are not cached.
        if file.is_overlay or len(file.document.buffer) < _SMALLEST_REMEMBERED_FILE:
            return None
        store = open_store([file.path.parent, *self._facts.project_folders])
        return CleanEntries(store, self._disk, document.analysis) if store else None

    async def _follow_up(self, document: OpenDocument) -> None:
        while arrival := await self._send_diagnostics(document):
            await arrival

    async def _send_diagnostics(
        self, document: OpenDocument, skips_waiting: bool = False
    ) -> asyncio.Future[None] | None:
        """Checks the document and sends its diagnostics.

        If the loader must be analysed first, it sends nothing and returns a future for that.
        """
        self._checked_under[document] = self._circumstances(document)
        try:
            with suppress(OutdatedError):
                reports = await document.reports(self._policy(document), skips_waiting)
                results = await document.run(diagnostics(document, reports))
                params = {"uri": document.uri, "version": document.version, "diagnostics": results}
                self._send(params)
        except MissingFact as missing:
            return self._facts.fetch(missing)
        return None

    def _send(self, params: Json) -> None:
        self._protocol.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)


async def _check_ahead_until(
    arrival: asyncio.Future[None], document: OpenDocument, seconds: float
) -> None:
    """Waits at most this long for an analysis of the loader, and checks other entries meanwhile."""

    async def check_ahead() -> None:
        with suppress(OutdatedError):
            await document.run(document.analysis.check_ahead())

    meanwhile = in_background(check_ahead())
    try:
        await asyncio.wait([arrival], timeout=seconds)
    finally:
        meanwhile.cancel()

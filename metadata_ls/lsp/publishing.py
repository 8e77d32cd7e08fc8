"""Checking the open documents in the background, and sending their diagnostics."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from lsprotocol import types

from metadata_ls.checker.policy import Policy
from metadata_ls.lsp.diagnostics import diagnostics
from metadata_ls.lsp.documents import OpenDocument, OutdatedError
from metadata_ls.lsp.protocol import Json, Protocol
from metadata_ls.lsp.scheduling import in_background

_HEAD_START_SECONDS = 0.001
_log = logging.getLogger(__name__)


class Publisher:
    def __init__(self, protocol: Protocol, policy: Callable[[OpenDocument], Policy]) -> None:
        self._protocol = protocol
        self._policy = policy
        self._checks: dict[OpenDocument, asyncio.Task[None]] = {}
        self._checked_under: dict[OpenDocument, object] = {}

    @property
    def running_checks(self) -> list[asyncio.Task[None]]:
        return [check for check in self._checks.values() if not check.done()]

    def publish(self, document: OpenDocument) -> None:
        if earlier := self._checks.get(document):
            earlier.cancel()
        self._checks[document] = in_background(self._check(document))

    def publish_outdated(self) -> None:
        """After a change to the settings, or to a file on disk that findings depend on."""
        for document, old in self._checked_under.items():
            try:
                document.note_saved_form()
                if self._circumstances(document) != old:
                    self.publish(document)
            except Exception:
                _log.exception("Cannot tell whether %s needs another check", document.file.name)

    def withdraw(self, document: OpenDocument) -> None:
        if check := self._checks.pop(document, None):
            check.cancel()
        self._checked_under.pop(document, None)
        self._send({"uri": document.uri, "diagnostics": []})

    def _circumstances(self, document: OpenDocument) -> object:
        return document.circumstances(self._policy(document))

    async def _check(self, document: OpenDocument) -> None:
        # A request that came with the keystroke goes first. A further keystroke cancels the check.
        await asyncio.sleep(0)
        if requests := list(self._protocol.unanswered.values()):
            await asyncio.wait(requests, timeout=_HEAD_START_SECONDS)
        self._checked_under[document] = self._circumstances(document)
        with suppress(OutdatedError):
            reports = await document.reports(self._policy(document))
            results = await document.run(diagnostics(document, reports))
            self._send({"uri": document.uri, "version": document.version, "diagnostics": results})

    def _send(self, params: Json) -> None:
        self._protocol.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

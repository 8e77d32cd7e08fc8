"""The state of one editor's session: documents, settings, and their diagnostics."""

import asyncio
import logging
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types

from metadata_ls.ide.completion.catalogue import Catalogue
from metadata_ls.lsp.client import Client, Settings
from metadata_ls.lsp.diagnostics import diagnostics
from metadata_ls.lsp.documents import OpenDocument, OutdatedError
from metadata_ls.lsp.indexing import Indexer
from metadata_ls.lsp.protocol import Connection, Json
from metadata_ls.lsp.scheduling import collector_paused, in_background
from metadata_ls.lsp.transport import Inbox
from metadata_ls.lsp.uris import uri_key
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import Loader
from metadata_ls.rules.engine.policy import Policy, Report, judge
from metadata_ls.rules.engine.registry import RULE_NAMES
from metadata_ls.text.edits import Edit
from metadata_ls.text.files import WrongEncoding
from metadata_ls.workspace.baseline import BaselineError
from metadata_ls.workspace.config import Config
from metadata_ls.workspace.workspace import Workspace

_DEBOUNCE_SECONDS = 0.001
_RECEIVING_SECONDS = 0.02
_log = logging.getLogger(__name__)


class _Circumstances(NamedTuple):
    """All that a document's findings depend on, other than its text."""

    policy: Policy
    loader: Loader
    saved_with_bom: bool
    wrong_encoding: WrongEncoding | None


class Session:
    def __init__(self, connection: Connection, inbox: Inbox) -> None:
        self.connection = connection
        self.client = Client()
        self.settings = Settings()
        self.folders: list[Path] = []
        self.workspace = Workspace(RULE_NAMES)
        self.indexer = Indexer(self.workspace.index, connection, self.wait_for_urgent_work)
        self.catalogue = Catalogue()
        self.pulling_settings: asyncio.Task[None] | None = None
        self._inbox = inbox
        self._documents: dict[tuple[str, ...], OpenDocument] = {}
        self._published_under: dict[OpenDocument, _Circumstances] = {}
        self._complaints: set[str] = set()

    def configure(self, given: Any) -> None:
        self.settings, problems = self.settings.updated(given)
        for problem in problems:
            self.complain(f"in the settings, {problem}")
        self.roots_changed()
        self.publish_outdated()

    def roots_changed(self) -> None:
        base = self.folders[0] if self.folders else Path()
        references = [base / os.path.expanduser(one) for one in self.settings.reference_paths]
        for path in references:
            if not os.path.exists(path):
                self.complain(f"the reference path {path} does not exist")
        roots = [Path(os.path.abspath(one)) for one in self.folders + references]
        if roots != self.indexer.index.roots:
            self.indexer.index.roots = roots
            self.indexer.invalidate()

    def complain(self, message: str) -> None:
        """Once, however often the cause is met."""
        if message not in self._complaints:
            self._complaints.add(message)
            self.connection.show(message)

    def open(self, item: types.TextDocumentItem) -> None:
        self.close(item.uri)
        self.publish_outdated()
        with collector_paused():
            document = OpenDocument(
                item.uri, item.version, item.text, self.client.encoding, self.workspace
            )
        self._documents[uri_key(item.uri)] = document
        self.indexer.index.open(document.file)
        self.publish(document)
        self.indexer.invalidate()

    def change(
        self,
        document: OpenDocument,
        version: int,
        events: Iterable[types.TextDocumentContentChangeEvent],
    ) -> None:
        document.version = version
        try:
            for event in events:
                document.change(event)
        except Exception:
            # Our text may now differ from the editor's, and an edit made from it would do damage.
            self.close(document.uri)
            self.connection.show(f"lost track of {document.file.name}; close it and open it again")
            raise
        self.publish(document)

    def close(self, uri: str) -> None:
        if document := self._documents.pop(uri_key(uri), None):
            document.close()
            self._published_under.pop(document, None)
            self._send_diagnostics({"uri": document.uri, "diagnostics": []})
            self.indexer.index.close(document.file)
            self.indexer.invalidate()

    def stop(self) -> None:
        self.indexer.stop()
        for check in self.running_checks:
            check.cancel()

    def opened(self, uri: str) -> OpenDocument | None:
        return self._documents.get(uri_key(uri))

    def served(self, identifier: types.TextDocumentIdentifier) -> OpenDocument | None:
        document = self.opened(identifier.uri)
        return document if document and document.is_served else None

    def document_of(self, file: MetadataFile) -> OpenDocument | None:
        return next((one for one in self._documents.values() if one.file is file), None)

    def uri_of(self, file: MetadataFile) -> str:
        if document := self.document_of(file):
            return document.uri
        return file.path.as_uri() if file.path else file.name

    async def others(self, document: OpenDocument, thorough: bool = False) -> list[MetadataFile]:
        """The other frameworks' files. Raises OutdatedError if the wait outlasts the text."""
        revision = document.file.revision
        index = await self.indexer.ready(thorough)
        document.require(revision)
        return index.others(document.file)

    def workspace_edit(self, document: OpenDocument, edits: list[Edit]) -> Json:
        if not self.client.can("workspace.workspaceEdit.documentChanges"):
            return {"changes": {document.uri: document.text_edits(edits)}}
        identifier = {"uri": document.uri, "version": document.version}
        return {
            "documentChanges": [{"textDocument": identifier, "edits": document.text_edits(edits)}]
        }

    def policy(self, document: OpenDocument) -> Policy:
        config, baseline = self.workspace.config(document.file.path), None
        for problem in config.problems:
            self.complain(problem)
        try:
            baseline = self.workspace.baseline(config.baseline) if config.baseline else None
        except BaselineError as error:
            self.complain(str(error))
        return Policy(config, self.settings.rules, baseline)

    def recent_config(self, document: OpenDocument) -> Config:
        """As of the last diagnostics, which spares a look at the disk."""
        published = self._published_under.get(document)
        return (published.policy if published else self.policy(document)).config

    def is_checked(self, document: OpenDocument, policy: Policy) -> bool:
        return document.is_served and not policy.config.excludes(document.file.path)

    async def reports(self, document: OpenDocument, policy: Policy) -> list[Report]:
        if not self.is_checked(document, policy):
            return []
        return (await document.run(judge(document.analysis, policy))).reports

    def publish(self, document: OpenDocument) -> None:
        if document.publishing:
            document.publishing.cancel()
        document.publishing = in_background(self._publish(document))

    def publish_outdated(self) -> None:
        """After a change to the settings, or to a file on disk that findings depend on."""
        self.workspace.look_again()
        for document, old in self._published_under.items():
            try:
                document.note_saved_form()
                if self._circumstances(document) != old:
                    self.publish(document)
            except Exception:
                _log.exception("Cannot tell whether %s needs another check", document.file.name)

    def _circumstances(self, document: OpenDocument) -> _Circumstances:
        file, policy = document.file, self.policy(document)
        return _Circumstances(policy, file.loader, file.saved_with_bom, file.wrong_encoding)

    async def _publish(self, document: OpenDocument) -> None:
        # A request that comes with the keystroke goes first, and a further keystroke cancels this.
        await asyncio.sleep(_DEBOUNCE_SECONDS)
        await self._read_on()
        circumstances = self._published_under[document] = self._circumstances(document)
        with suppress(OutdatedError):
            reports = await self.reports(document, circumstances.policy)
            results = await document.run(diagnostics(document, reports))
            await self._read_on()
            params = {"uri": document.uri, "version": document.version, "diagnostics": results}
            self._send_diagnostics(params)

    async def _read_on(self) -> None:
        await asyncio.sleep(0)
        while self._inbox.has_unread:
            await asyncio.sleep(0)

    def _send_diagnostics(self, params: Json) -> None:
        self.connection.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

    @property
    def running_checks(self) -> list[asyncio.Task[None]]:
        tasks = (document.publishing for document in self._documents.values())
        return [task for task in tasks if task and not task.done()]

    async def wait_for_urgent_work(self) -> None:
        await asyncio.sleep(_RECEIVING_SECONDS if self._inbox.is_receiving else 0)
        if checks := self.running_checks:
            await asyncio.wait(checks)

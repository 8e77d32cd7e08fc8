"""The language server, with the state that its handlers share."""

import asyncio
import functools
import inspect
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import Any, BinaryIO, NoReturn

from cattrs import Converter
from lsprotocol import types
from pygls import exceptions
from pygls.io_ import StdoutWriter, run_async
from pygls.lsp.server import LanguageServer

from metadata_ls import __version__
from metadata_ls.checker.policy import Policy
from metadata_ls.lsp.catalogues import Catalogues
from metadata_ls.lsp.client import Client
from metadata_ls.lsp.converter import with_our_hooks
from metadata_ls.lsp.documents import Documents, OpenDocument
from metadata_ls.lsp.indexing import Indexer
from metadata_ls.lsp.loader_facts import LoaderFacts
from metadata_ls.lsp.offers import Offers
from metadata_ls.lsp.protocol import Json, Protocol
from metadata_ls.lsp.publishing import Publisher
from metadata_ls.lsp.settings import Settings
from metadata_ls.lsp.streams import Inbox
from metadata_ls.lsp.wording import for_editor, program
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rules.registry import RULE_NAMES
from metadata_ls.text.advice import Message, message_of
from metadata_ls.text.edits import Edit
from metadata_ls.text.files import OUT_OF_MEMORY, FileTooLargeError
from metadata_ls.workspace.baseline import BaselineError
from metadata_ls.workspace.fact_process import FactProcess
from metadata_ls.workspace.workspace import Workspace

_RECEIVING_SECONDS = 0.02
_GRACE_SECONDS = 2.0
_log = logging.getLogger(__name__)


class MetadataServer(LanguageServer):
    protocol: Protocol

    def __init__(self, stdin: BinaryIO, converter: Converter, fact_process: FactProcess) -> None:
        super().__init__(
            "metadata-ls",
            __version__,
            protocol_cls=Protocol,
            converter_factory=lambda: with_our_hooks(converter),
        )
        self.inbox = Inbox(stdin, lambda: bool(self.protocol.unanswered))
        self.disk = Workspace(RULE_NAMES, defers_facts=True)
        """The files, configuration and loaders on disk. pygls has taken the name `workspace`."""
        self.facts = LoaderFacts(self.disk, fact_process)
        self.documents = Documents()
        self.settings = Settings()
        self.pulling_settings: asyncio.Task[None] | None = None
        self.folders: list[Path] = []
        self.publisher = Publisher(self.protocol, self.disk, self.facts, self.policy)
        self.indexer = Indexer(self.disk.index, self.facts, self.wait_for_urgent_work)
        self.catalogues = Catalogues(self.indexer, self.facts, self.wait_for_urgent_work)
        self.indexer.after_reading = self.catalogues.prepare_later
        self.offers = Offers()
        self._complaints: set[Message] = set()

    async def serve(self, stdout: BinaryIO) -> NoReturn:
        self.protocol.set_writer(StdoutWriter(stdout))
        self.inbox.start()
        await run_async(Event(), self.inbox, self.protocol, error_handler=self.report_server_error)
        # The input has ended. Open requests are still answered, since a script may pipe in its
        # messages and close the pipe before it reads the replies.
        await self.finish_work(_GRACE_SECONDS)
        await self.cancel_requests()
        self.end_process(0)

    @property
    def client(self) -> Client:
        return self.protocol.client

    def feature(self, feature_name: str, options: Any = None) -> Callable[[Any], Any]:
        register = super().feature(feature_name, options)
        return lambda handler: register(self._waiting_for_facts(handler))

    def command(self, command_name: str) -> Callable[[Any], Any]:
        register = super().command(command_name)
        return lambda handler: register(self._waiting_for_facts(handler))

    def _waiting_for_facts(self, handler: Any) -> Any:
        """Wraps a handler that may need to know what a loader's JavaScript does.

        If that is not analysed yet, the wrapper waits for the analysis and runs the handler again.
        """
        if not inspect.iscoroutinefunction(handler):
            return handler

        @functools.wraps(handler)
        async def waiting_handler(*arguments: Any) -> Any:
            identifier = getattr(arguments[-1], "text_document", None) if arguments else None
            document = self.documents.get(identifier.uri) if identifier else None
            return await self.facts.retry(lambda: handler(*arguments), document)

        return waiting_handler

    def custom_request(self, method: str, params: type) -> Callable[[Any], Any]:
        """Registers the handler of a request that is not in LSP, with its parameters' type."""
        self.protocol.custom_params[method] = params
        return self.feature(method)

    def policy(self, document: OpenDocument) -> Policy:
        config, baseline = self.disk.config(document.file.path), None
        for problem in config.problems:
            self.complain(problem)
        try:
            baseline = self.disk.baseline(config.baseline) if config.baseline else None
        except BaselineError as error:
            self.complain(message_of(error))
        return Policy(config, self.settings.rules, baseline)

    def look_at_disk(self) -> None:
        """Checks again the documents whose loader, configuration or baseline has changed."""
        self.disk.look_again()
        self.publisher.publish_outdated()

    async def others(self, document: OpenDocument, thorough: bool = False) -> list[MetadataFile]:
        """Waits for the other frameworks' files. Raises OutdatedError if the text changes."""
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

    async def apply_edit(self, edit: Json, instead: str) -> None:
        """Asks the editor to make an edit.

        If it cannot, the user is told to run the metadata-ls command that `instead` names.
        """
        if not self.client.can("workspace.applyEdit"):
            message = f"This editor lets no server edit a file. Run `{program()} {instead}`."
            raise exceptions.JsonRpcException(message, types.LSPErrorCodes.RequestFailed)
        await self.protocol.send_request_async(types.WORKSPACE_APPLY_EDIT, {"edit": edit})

    def show(self, message: Message, kind: types.MessageType = types.MessageType.Warning) -> None:
        text = f"metadata-ls: {for_editor(message)}"
        self.window_show_message(types.ShowMessageParams(kind, text))

    def complain(self, message: Message) -> None:
        """Shows a warning once, however often its cause is met."""
        if message not in self._complaints:
            self._complaints.add(message)
            self.show(message)

    def report_server_error(self, error: Exception, source: Any) -> None:
        """pygls calls this when it cannot read or handle a message.

        `error` may be only pygls's summary, so the real cause is taken from `sys.exception()`.
        """
        cause = sys.exception()
        if isinstance(cause, BrokenPipeError):
            self.end_process(0)
        elif source is exceptions.JsonRpcException and self.inbox.skipped_size:
            self._refuse_unread(f"{FileTooLargeError(self.inbox.skipped_size).strerror}.")
        elif isinstance(cause, MemoryError):
            self._refuse_unread(f"The document is {OUT_OF_MEMORY}.")
        elif source is exceptions.JsonRpcException and isinstance(
            cause, ValueError | RecursionError
        ):
            self.protocol.refuse(None, exceptions.JsonRpcParseError())
        elif source is not exceptions.FeatureRequestError:
            _log.exception("A notification failed")

    def _refuse_unread(self, reason: str) -> None:
        """Refuses a message that could not be read, and tells the user, who may see no reply."""
        self.protocol.refuse(None, exceptions.JsonRpcInvalidRequest(message=reason))
        self.show(reason)

    async def wait_for_urgent_work(self) -> None:
        """Holds background work back while a message comes in or a document is being checked."""
        await asyncio.sleep(_RECEIVING_SECONDS if self.inbox.is_receiving else 0)
        if checks := self.publisher.running_checks:
            await asyncio.wait(checks)

    async def finish_work(self, seconds: float) -> None:
        """Waits at most this long for the other requests and the checks to end."""
        own = self.protocol.msg_id
        requests = [reply for id_, reply in self.protocol.unanswered.items() if id_ != own]
        if work := [*requests, *self.publisher.unfinished_checks]:
            await asyncio.wait(work, timeout=seconds)

    async def cancel_requests(self) -> None:
        self.protocol.cancel_requests()
        await self.finish_work(0.1)

    def end_process(self, code: int) -> NoReturn:
        # A normal exit would first free every parsed file. That can take longer than an editor
        # waits before it kills the server, so `os._exit` is used.
        sys.stdout.flush()
        logging.shutdown()
        os._exit(code)

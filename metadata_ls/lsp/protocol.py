"""Extends pygls to reply to every request, even if it is malformed or precedes `initialize`."""

import asyncio
import logging
from typing import Any

from cattrs import Converter
from lsprotocol import types
from pygls import exceptions
from pygls.lsp.server import LanguageServer
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
)

from metadata_ls.lsp.client import Client
from metadata_ls.lsp.converter import sendable

Json = dict[str, Any]

# pygls's built-in handlers for these messages are removed. They would keep a second copy of each
# document, split it into lines on every edit, and leak a future on every call.
_HANDLED_BY_US_ALONE = (
    types.INITIALIZED,
    types.SET_TRACE,
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS,
)
_FAILED = exceptions.JsonRpcInternalError(message="The request failed; see the server's log.")
_log = logging.getLogger(__name__)


class Protocol(LanguageServerProtocol):
    def __init__(self, server: LanguageServer, converter: Converter) -> None:
        super().__init__(server, converter)
        self.client = Client()
        self.is_initialized = False
        self.is_shut_down = False
        self.custom_params: dict[str, type] = {}
        self.unanswered: dict[int | str | None, asyncio.Future[None]] = {}
        """A future for each request in progress, which is done once the reply has been sent."""
        for method in _HANDLED_BY_US_ALONE:
            del self.fm.builtin_features[method]

    def get_message_type(self, method: str) -> type[Any] | None:
        """Lets messages be sent as plain data, which is three times as fast as typed objects."""
        return None

    def structure_message(self, data: Json) -> Json:
        """Leaves JSON objects as they are, since pygls would mistake a nested one for a message."""
        return data

    def handle_message(self, message: Any) -> None:
        fields = message if isinstance(message, dict) else {}
        id_, method = fields.get("id"), fields.get("method")
        is_reply = method is None and ("result" in fields or "error" in fields)
        if id_ is not None and type(id_) not in (int, str):
            self.refuse(None, exceptions.JsonRpcInvalidRequest())
        elif fields.get("jsonrpc") != self.VERSION or not (is_reply or isinstance(method, str)):
            self.refuse(id_, exceptions.JsonRpcInvalidRequest())
        elif is_reply:
            self._take_reply(id_, fields.get("result"), fields.get("error"))
        elif id_ is None:
            self._take_notification(str(method), fields.get("params"))
        else:
            self._take_request(id_, str(method), fields.get("params"))

    def _take_reply(self, id_: int | str | None, result: Any, error: Any) -> None:
        # pygls keeps the editor's requests and ours in one table. A stray reply with the id of an
        # editor's request would make it end that request, so such a reply is ignored.
        if id_ is None or id_ in self.unanswered:
            return
        if error is None:
            super().handle_message(JsonRPCResponseMessage(id_, self.VERSION, result))
        else:
            refusal = types.ResponseError(types.LSPErrorCodes.RequestFailed, str(error))
            super().handle_message(types.ResponseErrorMessage(id_, refusal))  # type: ignore[arg-type]

    def _take_request(self, id_: int | str, method: str, raw: Any) -> None:
        try:
            self._advance_lifecycle(method)
            params = self._params(method, raw)
        except exceptions.JsonRpcException as error:
            self.refuse(id_, error)
            return
        self.unanswered[id_] = asyncio.get_running_loop().create_future()
        super().handle_message(JsonRPCRequestMessage(id_, method, self.VERSION, params))

    def _take_notification(self, method: str, raw: Any) -> None:
        if not self.is_initialized and method != types.EXIT:
            return
        try:
            params = self._params(method, raw)
        except exceptions.JsonRpcInvalidParams as error:
            _log.warning("Ignoring %s: %s", method, error.message)
            return
        super().handle_message(JsonRPCNotification(method, self.VERSION, params))

    def _advance_lifecycle(self, method: str) -> None:
        if self.is_shut_down:
            raise exceptions.JsonRpcInvalidRequest(message="The server has been shut down.")
        if method == types.INITIALIZE and self.is_initialized:
            raise exceptions.JsonRpcInvalidRequest(message="The server is already initialized.")
        if method != types.INITIALIZE and not self.is_initialized:
            raise exceptions.JsonRpcServerNotInitialized
        self.is_initialized, self.is_shut_down = True, method == types.SHUTDOWN

    def _params(self, method: str, raw: Any) -> Any:
        if method == types.INITIALIZE:
            self.client = Client(raw)
            return self.client.for_pygls()
        kind: Any = self.custom_params.get(method)
        is_served = method in self.fm.features or method in self.fm.builtin_features
        if method in types.METHOD_TO_TYPES and (is_served or method == types.CANCEL_REQUEST):
            kind = types.METHOD_TO_TYPES[method][2]
        if kind is None:
            return raw
        try:
            return self.fm.converter.structure({} if raw is None else raw, kind)
        except Exception as error:
            message = f"These are no valid {kind.__name__}."
            raise exceptions.JsonRpcInvalidParams(message=message) from error

    def cancel_requests(self) -> None:
        for id_ in list(self.unanswered):
            self._take_notification(types.CANCEL_REQUEST, {"id": id_})

    def refuse(self, id_: Any, error: exceptions.JsonRpcException) -> None:
        self._send_response(id_, error=error.to_response_error())

    def _send_response(
        self, msg_id: int | str, result: Any = None, error: types.ResponseError | None = None
    ) -> None:
        """Sends a reply, overriding a private method of pygls, which has no public way to reply.

        Without this, pygls leaves 11 of the 13 malformed messages in test_messages.py unanswered.
        It also sends nothing if a result is not JSON, and sends a traceback if a handler fails.
        """
        if waiting := self.unanswered.pop(msg_id, None):
            waiting.set_result(None)
        if error and error.code == _FAILED.code:
            _log.exception("Request %s failed", msg_id)
            error = _FAILED.to_response_error()
        try:
            result = sendable(result, self.fm.converter)
        except (TypeError, ValueError, RecursionError):
            _log.exception("Cannot send the result of request %s", msg_id)
            error = _FAILED.to_response_error()
        super()._send_response(msg_id, result, error)

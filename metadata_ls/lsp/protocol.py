"""JSON-RPC on pygls, with the lifecycle, and with a reply to every request."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from enum import Enum, auto
from types import SimpleNamespace
from typing import Any, BinaryIO

import attrs
from cattrs import BaseConverter
from lsprotocol import types
from pygls import exceptions
from pygls.protocol import JsonRPCProtocol
from pygls.server import JsonRPCServer

from metadata_ls.text.display import all_well_formed
from metadata_ls.text.files import OUT_OF_MEMORY

Json = dict[str, Any]

_log = logging.getLogger(__name__)


class Stage(Enum):
    NEW = auto()
    RUNNING = auto()
    SHUT_DOWN = auto()


class Connection(JsonRPCProtocol):
    """Results are plain camelCase data: lsprotocol's types take three times as long to send."""

    def __init__(self, server: JsonRPCServer, converter: Any) -> None:
        super().__init__(server, converter)
        self.stage = Stage.NEW
        self.is_broken = False
        self._output: BinaryIO | None = None

    @classmethod
    def to(cls, output: BinaryIO) -> "Connection":
        connection = _QuietServer(cls, BaseConverter).protocol  # type: ignore[arg-type]
        assert isinstance(connection, Connection)
        connection._output = output
        return connection

    def on_request(self, method: str, handler: Callable[[Any], Awaitable[Any]]) -> None:
        async def guarded(params: Any) -> Any:
            try:
                return await handler(params)
            except exceptions.JsonRpcException:
                raise
            except Exception as error:
                _log.exception("%s failed", method)
                message = f"{method} failed ({type(error).__name__}); see the server's log."
                raise exceptions.JsonRpcInternalError(message=message) from error

        self.fm.add_builtin_feature(method, guarded)

    def on_notification(self, method: str, handler: Callable[[Any], None]) -> None:
        def guarded(params: Any) -> None:
            try:
                handler(params)
            except exceptions.JsonRpcInvalidParams as error:
                _log.warning("Ignoring %s: %s", method, error.message)
            except MemoryError:
                self.show(f"the document is {OUT_OF_MEMORY}")
            except Exception:
                _log.exception("%s failed", method)

        self.fm.add_builtin_feature(method, guarded)

    @property
    def running_requests(self) -> list[asyncio.Future[Any]]:
        futures: list[object] = list(self._request_futures.values())
        return [future for future in futures if isinstance(future, asyncio.Future)]

    def parse(self, body: bytes) -> Json | None:
        """The message, or None after a reply that says what is wrong with it."""
        try:
            message = json.loads(body.decode("utf-8", "surrogatepass"))
        except (ValueError, RecursionError):
            self.refuse(None, exceptions.JsonRpcParseError())
            return None
        except MemoryError:
            self.refuse_unread(f"A message of {len(body) / 2**20:,.0f} MB is {OUT_OF_MEMORY}")
            return None
        if isinstance(message, dict):
            id_ = message.get("id")
            id_is_valid = id_ is None or type(id_) in (int, str)
            is_reply = "method" not in message and ("result" in message or "error" in message)
            is_call = isinstance(message.get("method"), str)
            if message.get("jsonrpc") == self.VERSION and id_is_valid and (is_reply or is_call):
                return message
            self.refuse(id_ if id_is_valid else None, exceptions.JsonRpcInvalidRequest())
        else:
            self.refuse(None, exceptions.JsonRpcInvalidRequest())
        return None

    def dispatch(self, message: Json) -> None:
        method, id_, params = message.get("method"), message.get("id"), message.get("params")
        if method is None:
            self._take_reply(str(id_), message.get("result"), message.get("error"))
        elif id_ is not None:
            if refusal := self._refusal(method):
                self.refuse(id_, refusal)
            else:
                self._handle_request(id_, method, params)
        elif method == types.CANCEL_REQUEST:
            if isinstance(params, dict) and isinstance(params.get("id"), int | str):
                self._handle_notification(method, SimpleNamespace(id=params["id"]))
        elif self.stage is Stage.RUNNING:
            self._handle_notification(method, params)

    def _take_reply(self, id_: str, result: Any, error: Any) -> None:
        # pygls keeps the client's requests, which are tasks, in the same table as ours.
        if not asyncio.isfuture(self._request_futures.get(id_)):
            failure = None if error is None else types.ResponseError(-32603, str(error))
            self._handle_response(id_, result, failure)

    def _refusal(self, method: str) -> exceptions.JsonRpcException | None:
        if self.stage is Stage.SHUT_DOWN:
            return exceptions.JsonRpcInvalidRequest(message="The server has been shut down.")
        if method == types.INITIALIZE and self.stage is Stage.RUNNING:
            return exceptions.JsonRpcInvalidRequest(message="The server is already initialized.")
        if method != types.INITIALIZE and self.stage is Stage.NEW:
            return exceptions.JsonRpcServerNotInitialized()
        return None

    def refuse(self, id_: int | str | None, error: exceptions.JsonRpcException) -> None:
        self._send_data({"id": id_, "error": {"code": error.code, "message": error.message}})

    def refuse_unread(self, reason: str) -> None:
        """The message may be a notification, whose sender expects no reply, so tell the user."""
        self.refuse(None, exceptions.JsonRpcInvalidRequest(message=f"{reason}."))
        self.show(f"{reason}.")

    def show(self, message: str, kind: types.MessageType = types.MessageType.Warning) -> None:
        self.notify(types.WINDOW_SHOW_MESSAGE, {"type": kind, "message": f"metadata-ls: {message}"})

    def _send_response(
        self, msg_id: int | str, result: Any = None, error: types.ResponseError | None = None
    ) -> None:
        if error:
            self._send_data({"id": msg_id, "error": {"code": error.code, "message": error.message}})
            return
        try:
            self._send_data({"id": msg_id, "result": result})
        except (TypeError, ValueError, RecursionError):
            _log.exception("Cannot send the result of request %s", msg_id)
            self.refuse(msg_id, exceptions.JsonRpcInternalError())

    def _send_data(self, data: Any) -> None:
        fields = data if isinstance(data, dict) else attrs.asdict(data, recurse=False)
        if fields.get("params", ()) is None:
            del fields["params"]  # JSON-RPC allows no null there.
        body = _encoded({"jsonrpc": self.VERSION, **fields})
        try:
            if self._output and not self.is_broken:
                self._output.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
                self._output.flush()
        except OSError:
            self.is_broken = True


class _QuietServer(JsonRPCServer):
    def report_server_error(self, error: Exception, source: Any) -> None:
        """The guards around the handlers have logged whatever was worth it."""


def _encoded(message: Json) -> bytes:
    options: Json = {"allow_nan": False, "separators": (",", ":")}
    try:
        return json.dumps(message, ensure_ascii=False, **options).encode()
    except UnicodeEncodeError:
        # Neovim rejects lone surrogates. Edits keep theirs, since they are the document's own text.
        return json.dumps(all_well_formed(message, except_under="newText"), **options).encode()

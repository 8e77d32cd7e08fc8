"""Plays the editor for both our server and the one that it is compared with."""

import itertools
import json
import os
from pathlib import Path
from typing import Any, NamedTuple, Self

from benchmarks.connection import Connection, Json
from benchmarks.document import Document, Place
from benchmarks.plan import require
from benchmarks.workspaces import SCHEMA


class Server(NamedTuple):
    command: tuple[str, ...]
    options: Json | None = None
    settings: Json | None = None
    has_index: bool = False
    cache: str | None = None


OURS = Server(("metadata-ls", "--stdio"), has_index=True)
PEER = Server(
    ("vscode-json-language-server", "--stdio"),
    # The other server gets the schema inline, and is not allowed to fetch any.
    options={"handledSchemaProtocols": []},
    settings={
        "json": {
            "validate": {"enable": True},
            "schemas": [
                {"fileMatch": ["*-metadata.json"], "schema": json.loads(SCHEMA.read_bytes())}
            ],
        }
    },
)

_CAPABILITIES = {
    "textDocument": {
        "completion": {
            "completionItem": {"snippetSupport": True, "documentationFormat": ["markdown"]}
        },
        "hover": {"contentFormat": ["markdown"]},
        "publishDiagnostics": {"versionSupport": True, "relatedInformation": True},
        # The other server waits 500 ms before it pushes diagnostics, so it is fairer to pull them.
        "diagnostic": {},
    },
    "window": {"workDoneProgress": True},
}


class Answer(NamedTuple):
    result: Any
    seconds: float


class Editor:
    def __init__(self, server: Server, workspace: Path) -> None:
        self.server = server
        self.name = server.command[0]
        self.connection = Connection(server.command, workspace, server.cache)
        self._workspace = workspace
        self._ids = itertools.count(1)

    def __enter__(self) -> Self:
        try:
            self._initialize()
        except BaseException:
            self.connection.close()
            raise
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        log = self.connection.log
        self.connection.close()
        require(error_type or "Traceback" not in log, f"{self.name} logged\n{log[-2000:]}")

    def _initialize(self) -> None:
        params = {
            "processId": os.getpid(),
            "rootUri": self._workspace.as_uri(),
            "capabilities": _CAPABILITIES,
            "initializationOptions": self.server.options,
        }
        result, self.start_seconds = self._ask("initialize", params, since=self.connection.started)
        self._pulls_diagnostics = "diagnosticProvider" in result["capabilities"]
        self.connection.send({"method": "initialized", "params": {}})
        if settings := self.server.settings:
            method = "workspace/didChangeConfiguration"
            self.connection.send({"method": method, "params": {"settings": settings}})

    def _ask(self, method: str, params: Json, *first: Json, since: float | None = None) -> Answer:
        id_ = next(self._ids)
        sent = self.connection.send(*first, {"id": id_, "method": method, "params": params})
        reply, arrived = self.connection.wait_for(lambda message: message.get("id") == id_)
        require("error" not in reply, f"{self.name} refused {method}: {reply.get('error')}")
        return Answer(reply["result"], arrived - (since or sent))

    def ask_at(self, feature: str, document: Document, place: Place, *changes: Json) -> Answer:
        """Sends the changes and then a request at a place, and times both together."""
        params = {"textDocument": {"uri": document.uri}, "position": document.position(place)}
        return self._ask(f"textDocument/{feature}", params, *changes)

    def diagnostics(self, document: Document, *changes: Json) -> Answer:
        """Sends the changes, and times how long the diagnostics of the changed text take."""
        if self._pulls_diagnostics:
            params = {"textDocument": {"uri": document.uri}}
            report, seconds = self._ask("textDocument/diagnostic", params, *changes)
            return Answer(report["items"], seconds)

        def is_current(message: Json) -> bool:
            return message.get("method") == "textDocument/publishDiagnostics" and (
                (message["params"]["uri"], message["params"].get("version"))
                == (document.uri, document.version)
            )

        sent = self.connection.send(*changes)
        message, arrived = self.connection.wait_for(is_current)
        return Answer(message["params"]["diagnostics"], arrived - sent)

"""Serves Netron's own page on 127.0.0.1, with one model and the metadata being edited."""

import json
import logging
import secrets
import socketserver
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from metadata_ls.netron.file import MetadataFile
from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.failures import open_without_edits, require_readable
from metadata_ls.runtime.installation import how_to_upgrade
from metadata_ls.runtime.metadata import Metadata, UnreadableMetadataError, netron_text
from metadata_ls.runtime.opened import OpenedModel

_HERE = Path(__file__).parent
_OWN_FILES = {
    "": _HERE / "page" / "index.html",
    "js/stream.mjs": _HERE / "js" / "stream.mjs",
    **{f"page/{script.name}": script for script in (_HERE / "page").glob("*.mjs")},
}
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".png": "image/png",
    ".ico": "image/x-icon",
}
_DATA = "application/octet-stream"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline';"
        " form-action 'none'; base-uri 'none'"
    ),
    "X-DNS-Prefetch-Control": "off",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_FRAME_SCRIPT = b'<script type="module" src="../page/frame.mjs"></script></head>'
_LONGEST_SELECTION = 64 * 1024
_SECONDS_BETWEEN_PINGS = 15

_log = logging.getLogger(__name__)


def open_for_preview(driver: Driver, model: Path, metadata: Metadata) -> OpenedModel:
    """Opens a model in Node.js, to learn which files the preview must serve.

    If the user's metadata keeps it from opening, other metadata is used and no nodes are returned.
    Raises ModelError and DriverError.
    """
    require_readable(model)
    try:
        opened = driver.open(model, metadata)
    except (UnreadableMetadataError, OSError):
        opened = driver.open(model, {})._replace(nodes=())
    if opened.error is not None and (start := open_without_edits(driver, model, opened)):
        return start[1]._replace(nodes=())
    return opened


class Preview:
    """Serves the preview of one model from background threads, until `close` is called."""

    def __init__(
        self,
        netron: Path,
        model: Path,
        model_files: Iterable[str],
        on_select: Callable[[dict[str, Any]], None] | None = None,
    ) -> None:
        """Starts the server.

        ``on_select`` is called, on any thread, with each node that the user selects.
        """
        self.on_select = on_select
        self.netron = netron
        self.model = model
        folder = model if model.is_dir() else model.parent
        self.model_files = {name: folder / name for name in model_files}
        self.netron_files = {
            path.name: path
            for path in netron.iterdir()
            if path.suffix in _TYPES or path.name.endswith("-metadata.json")
        }
        self.texts: dict[str, str] = {}
        """Maps each metadata file's name to its last text that Netron could read."""
        self.state: dict[str, Any] | None = {"revision": 0, "problem": ""}
        """The revision number and error message that the page is sent. It is None after `close`."""
        self.changed = threading.Condition()
        self.secret = secrets.token_urlsafe(24)
        self._listener = _Server(self)
        self.url = f"http://127.0.0.1:{self._listener.server_address[1]}/{self.secret}/"
        threading.Thread(target=self._listener.serve_forever, args=(0.1,), daemon=True).start()

    def show(self, names: Iterable[str], read: Callable[[str], MetadataFile]) -> str:
        """Redraws with these metadata files. Returns what is wrong with them, if anything."""
        problem, texts = "", self.texts
        try:
            texts = {
                # Entries in the old form `{"name": ..., "schema": {...}}` are flattened if the file
                # belongs to an old Netron. The newer Netron that draws the preview would ignore
                # what is in `schema`.
                name: netron_text(file, unwrap=file.loader.needs_wrapper)
                for name, file in {name: read(name) for name in names}.items()
            }
        except UnreadableMetadataError as error:
            problem = str(error)
        except OSError as error:
            problem = f"Netron cannot read {error.filename or 'the metadata'}: {error.strerror}."
        with self.changed:
            if self.state:
                revision = self.state["revision"]
                if not problem and (texts != self.texts or not revision):
                    revision += 1
                self.texts, self.state = texts, {"revision": revision, "problem": problem}
                self.changed.notify_all()
        return problem

    def close(self) -> None:
        with self.changed:
            self.state = None
            self.changed.notify_all()
        self._listener.shutdown()
        self._listener.server_close()


class _Server(socketserver.ThreadingTCPServer):
    """The preview's HTTP server.

    It does not derive from `http.server.HTTPServer`, which makes a DNS query as it starts.
    """

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, preview: Preview) -> None:
        super().__init__(("127.0.0.1", 0), _Request)
        self.preview = preview


class _Request(BaseHTTPRequestHandler):
    server: _Server
    timeout = 60

    def handle(self) -> None:
        # I/O errors are expected: the page may drop a request, or a file may vanish while it is
        # sent.
        with suppress(OSError):
            super().handle()

    def log_message(self, format: str, *arguments: Any) -> None:
        _log.debug(format, *arguments)

    def _route(self) -> str | None:
        """Returns the part of the URL's path after the random token with which all our URLs begin.

        If the host or the token is wrong, it sends an error response and returns None.
        """
        # Other host names are refused, so that a web page cannot reach this server by pointing its
        # own domain at 127.0.0.1. Any port is accepted, since a remote editor forwards the port.
        if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
            return None
        secret, slash, route = self.path.partition("?")[0][1:].partition("/")
        if slash and secrets.compare_digest(secret.encode(), self.server.preview.secret.encode()):
            return unquote(route)
        self.send_error(HTTPStatus.NOT_FOUND)
        return None

    def do_GET(self) -> None:
        if (route := self._route()) is None:
            return
        preview = self.server.preview
        area, _, name = route.partition("/")
        if route == "changes":
            self._send_changes()
        elif route == "how-to-upgrade":
            self._send(how_to_upgrade(preview.netron).encode(errors="replace"))
        elif route == "model.json":
            files = {name: path for name, path in preview.model_files.items() if path.is_file()}
            sizes = {name: path.stat().st_size for name, path in files.items()}
            model = {"name": preview.model.name, "isFolder": preview.model.is_dir(), "sizes": sizes}
            self._send(json.dumps(model).encode())
        elif area == "model" and name in preview.model_files:
            self._send_model_file(preview.model_files[name])
        elif area == "netron" and (text := preview.texts.get(name)) is not None:
            self._send(text.encode(errors="replace"))
        elif area == "netron" and (path := preview.netron_files.get(name)):
            data = path.read_bytes()
            if name == "index.html":
                data = data.replace(b"</head>", _FRAME_SCRIPT, 1)
            self._send(data, _TYPES.get(path.suffix, _DATA))
        elif path := _OWN_FILES.get(route):
            self._send(path.read_bytes(), _TYPES[path.suffix])
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        if (route := self._route()) is None:
            return
        node_type = None
        with suppress(ValueError, RecursionError):
            length = int(self.headers.get("Content-Length", ""))
            if route == "selection" and 0 < length <= _LONGEST_SELECTION:
                node_type = json.loads(self.rfile.read(length))
        if not isinstance(node_type, dict):
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        if on_select := self.server.preview.on_select:
            on_select(node_type)
        self._send(b"")

    def _begin(self, content_type: str, length: int | None) -> None:
        self.send_response(HTTPStatus.OK)
        for name, value in {**_HEADERS, "Content-Type": content_type}.items():
            self.send_header(name, value)
        if length is not None:
            self.send_header("Content-Length", str(length))
        self.end_headers()

    def _send(self, data: bytes, content_type: str = _DATA) -> None:
        self._begin(content_type, len(data))
        self.wfile.write(data)

    def _send_model_file(self, path: Path) -> None:
        """Sends a model file, or the byte range of it that `page/frame.mjs` asks for."""
        query = parse_qs(urlsplit(self.path).query)
        start, length = (query.get(key, [""])[0] for key in ("start", "length"))
        size = path.stat().st_size
        with path.open("rb") as stream:
            if start.isdecimal() and length.isdecimal() and 0 < int(length) <= size - int(start):
                self._begin(_DATA, int(length) + 1)
                self.wfile.write(b"\0")
                self.connection.sendfile(stream, int(start), int(length))
            else:
                self._begin(_DATA, size)
                self.connection.sendfile(stream)

    def _send_changes(self) -> None:
        self._begin("text/event-stream", None)
        preview = self.server.preview
        # The state is sent again every few seconds even if it has not changed, since only a failed
        # write tells us that the browser tab was closed.
        while state := preview.state:
            self.wfile.write(f"data: {json.dumps(state)}\n\n".encode())
            with preview.changed:
                if preview.state is state:
                    preview.changed.wait(_SECONDS_BETWEEN_PINGS)

"""A bare client for the real server process, which can also send what no library would."""

import json
import queue
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

TIMEOUT = 60


class Client:
    def __init__(self, command=(sys.executable, "-m", "metadata_ls", "--stdio"), **options):
        # Appending, since the server shares the file position that `log` moves.
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log, **options
        )
        self.unread = []
        self._messages = queue.Queue()
        self._last_id = 0
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._reader.join(TIMEOUT)
        for stream in (self.process.stdin, self.process.stdout, self._log):
            with suppress(OSError):
                stream.close()

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read().decode()

    def _read(self):
        while header := self.process.stdout.readline():
            length = int(header.removeprefix(b"Content-Length:"))
            while self.process.stdout.readline().strip():
                pass
            self._messages.put(json.loads(self.process.stdout.read(length).decode()))
        self._messages.put(None)

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, *messages):
        """In one write, so that the server finds them all waiting."""
        bodies = [
            one if isinstance(one, bytes) else json.dumps({"jsonrpc": "2.0", **one}).encode()
            for one in messages
        ]
        self.write(b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(one), one) for one in bodies))

    def wait_for(self, wanted):
        """The first message, read or not, that passes the test."""
        for message in self.unread:
            if wanted(message):
                self.unread.remove(message)
                return message
        while not wanted(message := self._next()):
            self.unread.append(message)
        return message

    def _next(self):
        message = self._messages.get(timeout=TIMEOUT)
        assert message is not None, f"the server has ended:\n{self.log}"
        return message

    def notify(self, method, params):
        self.send({"method": method, "params": params})

    def reply_to(self, id_):
        return self.wait_for(lambda one: "method" not in one and one["id"] == id_)

    def begin(self, method, params):
        """The id of a request whose reply is not waited for."""
        self._last_id += 1
        self.send({"id": self._last_id, "method": method, "params": params})
        return self._last_id

    def ask(self, method, params):
        """The whole reply."""
        return self.reply_to(self.begin(method, params))

    def catch_up(self):
        """Returns once the server has read all that was sent."""
        self.ask("no/such/method", {})

    def next_call(self, method):
        return self.wait_for(lambda one: one.get("method") == method)

    def unread_calls(self, method):
        return [one["params"] for one in self.unread if one.get("method") == method]

    def request(self, method, params):
        reply = self.ask(method, params)
        assert "error" not in reply, (reply, self.log)
        return reply["result"]

    def initialize(self, root=None, capabilities=None, **params):
        uri = root.as_uri() if root else None
        result = self.request(
            "initialize", {"rootUri": uri, "capabilities": capabilities or {}, **params}
        )
        self.notify("initialized", {})
        return result

    def open(self, uri, text):
        item = {"uri": uri, "languageId": "json", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def change(self, uri, version, *changes):
        document = {"uri": uri, "version": version}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def close(self, uri):
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def diagnostics(self, uri, version=1):
        def wanted(message):
            return message.get("method") == "textDocument/publishDiagnostics" and (
                (message["params"]["uri"], message["params"].get("version")) == (uri, version)
            )

        return self.wait_for(wanted)["params"]["diagnostics"]

    def at(self, method, uri, line, character, **params):
        position = {"line": line, "character": character}
        return self.request(method, {"textDocument": {"uri": uri}, "position": position, **params})

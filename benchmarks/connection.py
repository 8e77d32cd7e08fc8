"""Starts a language server and exchanges JSON-RPC messages with it."""

import json
import queue
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from benchmarks.plan import NoAnswerError, with_cache

Json = dict[str, Any]
ANSWER_SECONDS = 60


class Received(NamedTuple):
    message: Json
    time: float
    """Tells when the last byte arrived, so that our decoding is not counted as the server's time.
    """


def _frame(message: Json) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def _resident_bytes(process_id: int, figure: str) -> int:
    folder = Path(f"/proc/{process_id}")
    try:
        found = re.search(rf"{figure}:\s*(\d+) kB", (folder / "status").read_text())
        children = " ".join(path.read_text() for path in folder.glob("task/*/children")).split()
    except OSError:
        # A child process can end while it is being looked at.
        return 0
    own = int(found[1]) * 1024 if found else 0
    return own + sum(_resident_bytes(int(child), figure) for child in children)


class Connection:
    """A running server process, which has an empty cache so that earlier runs do not help it."""

    def __init__(self, command: Sequence[str], folder: Path, cache: str | None) -> None:
        self.has_finished_progress = False
        self._name = command[0]
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._inbox: queue.SimpleQueue[tuple[bytes, float] | None] = queue.SimpleQueue()
        self._cache = tempfile.TemporaryDirectory()
        self.started = time.perf_counter()
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            env=with_cache(cache or self._cache.name),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
        )
        self._input = cast(IO[bytes], self._process.stdin)
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._input.close()
        self._log.close()
        self._cache.cleanup()

    @property
    def log(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    def memory(self, peak: bool = False) -> int:
        """Returns the resident bytes of the server and of the processes that it has running."""
        if self._process.poll() is not None:
            raise self._ended()
        return _resident_bytes(self._process.pid, "VmHWM" if peak else "VmRSS")

    def send(self, *messages: Json) -> float:
        """Sends the messages in one write, and returns the time at which the write began."""
        data = b"".join(map(_frame, messages))
        started = time.perf_counter()
        try:
            self._input.write(data)
            self._input.flush()
        except BrokenPipeError:
            raise self._ended() from None
        return started

    def wait_for(self, is_wanted: Callable[[Json], bool]) -> Received:
        """Waits for a wanted message, dropping others and answering the server's own requests."""
        deadline = time.monotonic() + ANSWER_SECONDS
        while True:
            try:
                arrival = self._inbox.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                raise NoAnswerError(f"{self._name} gave no answer in {ANSWER_SECONDS} s") from None
            if arrival is None:
                raise self._ended()
            message = json.loads(arrival[0])
            if "method" in message and "id" in message:
                self.send({"id": message["id"], "result": None})
            elif message.get("method") == "$/progress":
                self.has_finished_progress |= message["params"]["value"]["kind"] == "end"
            elif is_wanted(message):
                return Received(message, arrival[1])

    def _read(self, output: IO[bytes]) -> None:
        length = 0
        with output:
            for header in output:
                if header.lower().startswith(b"content-length:"):
                    length = int(header.partition(b":")[2])
                elif not header.strip():
                    body = output.read(length)
                    if len(body) == length:
                        self._inbox.put((body, time.perf_counter()))
        self._inbox.put(None)

    def _ended(self) -> NoAnswerError:
        return NoAnswerError(f"{self._name} ended early\n{self.log[-2000:]}")

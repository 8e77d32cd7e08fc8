"""Runs a Node.js process that opens models with Netron's loaders, within time and memory limits."""

import contextlib
import hashlib
import json
import subprocess
import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

from cattrs import Converter
from cattrs.cols import is_namedtuple, namedtuple_dict_structure_factory

from metadata_ls.runtime.installation import NodeProgram, find_node, node_environment
from metadata_ls.runtime.opened import OpenedModel
from metadata_ls.runtime.release import described
from metadata_ls.text.advice import Advice, Message

SCRIPT = Path(__file__).with_name("js") / "main.mjs"
_OUT_OF_MEMORY = "out of memory"
"""Node.js and our `js/watchdog.mjs` both print these words when the memory limit is exceeded."""

_CONVERTER = Converter()
# The script sends JSON objects, whereas cattrs would expect a list for each NamedTuple.
_CONVERTER.register_structure_hook_factory(is_namedtuple, namedtuple_dict_structure_factory)


class DriverError(Exception):
    """Netron was stopped or could not be run.

    A model that merely fails to open does not raise this.
    """

    def __init__(self, message: Message, crash: str | None = None) -> None:
        super().__init__(message)
        self.crash = crash
        """The last error that Node.js printed if it crashed, or None if a limit stopped it."""


class Limits(NamedTuple):
    seconds: float = 120
    """Netron is stopped if it takes longer than this to open one model.

    The search for a model's missing entries opens it many times, and all of those runs together get
    the same limit.
    """
    megabytes: int = 4096


DEFAULT_LIMITS = Limits()


class Texts(Protocol):
    def get(self, name: str, /) -> str | None:
        """Returns the text of the named metadata file, or None to let Netron use its own."""


class Driver:
    """Runs the Netron in ``folder`` in one Node.js process, which caches nothing between models."""

    def __init__(
        self, folder: Path, node: NodeProgram | None = None, limits: Limits = DEFAULT_LIMITS
    ) -> None:
        """Starts the process. Raises MissingError if no suitable Node.js is installed."""
        self.folder = folder.absolute()
        self._node = node or find_node()
        self._limits = limits
        self._is_cancelled = False
        self._attempts: dict[tuple[Path, str, bytes], OpenedModel] = {}
        self._seconds_searched: dict[Path, float] = defaultdict(float)
        self._start()

    def _start(self) -> None:
        # Worker threads are allowed for the one thread that watches the memory use.
        # `js/confinement.mjs` then keeps Netron's code from starting any other.
        permissions = [self._node.permission_flag, "--allow-fs-read=*", "--allow-worker"]
        megabytes = str(self._limits.megabytes)
        options = [*permissions, f"--max-old-space-size={megabytes}", "--no-warnings"]
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [self._node.path, *options, SCRIPT, self.folder, megabytes],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env=node_environment(),
        )
        self._is_starting = True

    def open(
        self, model: Path, metadata: Texts, views: bool = False, pictures: bool = False
    ) -> OpenedModel:
        """Opens a model's file or folder. After a DriverError, the next call starts a new process.

        ``metadata`` is asked for each metadata file that the loader wants, and Netron's own file is
        used if it has none. ``pictures`` also records each node's box. ``views`` records the box,
        the sidebar and the documentation.
        """
        if self._process.poll() is not None and not self._is_cancelled:
            self.close()
            self._start()
        is_late = threading.Event()

        def stop() -> None:
            is_late.set()
            self._process.kill()

        timer = threading.Timer(self._limits.seconds, stop)
        timer.start()
        try:
            request = {"path": str(model.absolute()), "views": views, "pictures": pictures}
            return self._converse(request, metadata)
        except EOFError:
            raise self._cause_of_end(is_late.is_set()) from None
        except BaseException:
            # The process is killed, since it is in the middle of this model and would misread the
            # next request.
            self._process.kill()
            self._process.wait()
            raise
        finally:
            timer.cancel()

    def attempt(self, model: Path, name: str, text: str) -> OpenedModel | None:
        """Opens a model with trial text for one metadata file, while searching for missing entries.

        Results are cached, since one command repeats the same search several times. Returns None
        once the attempts on this model have used up the time limit.
        """
        key = model, name, hashlib.sha256(text.encode()).digest()
        if key not in self._attempts and self._seconds_searched[model] < self._limits.seconds:
            start = time.monotonic()
            self._attempts[key] = self.open(model, {name: text})
            self._seconds_searched[model] += time.monotonic() - start
        return self._attempts.get(key)

    def renew_search_time(self) -> None:
        """Gives every model the whole time limit for further attempts."""
        self._seconds_searched.clear()

    def _converse(self, request: dict[str, Any], metadata: Texts) -> OpenedModel:
        """Sends a request, and supplies metadata files until Netron answers with the model."""
        if self._is_starting:
            # The process first reports that it has started the thread which ends it if we die. No
            # model is sent before that, so Netron is never left running on its own.
            self._receive()
            self._is_starting = False
        asked: dict[str, None] = {}
        message = self._exchange(request)
        while "asset" in message:
            asked[message["asset"]] = None
            message = self._exchange(metadata.get(message["asset"]))
        model = message["model"] | {"metadata_files": list(asked)}
        return _CONVERTER.structure(model, OpenedModel)

    def _exchange(self, message: object) -> Any:
        assert self._process.stdin
        # If the process has ended, the read below raises EOFError.
        with contextlib.suppress(OSError):
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()
        return self._receive()

    def _receive(self) -> Any:
        assert self._process.stdout
        line = self._process.stdout.readline()
        if not line.endswith(b"\n"):
            raise EOFError
        return json.loads(line)

    def _cause_of_end(self, is_late: bool) -> DriverError:
        """Explains why the process ended: it ran out of time or memory, or it crashed."""
        status = self._process.wait()
        self._stderr.seek(0)
        output = self._stderr.read().decode(errors="replace")
        if is_late:
            return DriverError(
                f"Netron took longer than the limit of {self._limits.seconds:g} seconds."
                + Advice(" Use a smaller model, or ", "inspect --time-limit SECONDS", ".")
            )
        if _OUT_OF_MEMORY in output:
            return DriverError(
                f"Netron needs more than the limit of {self._limits.megabytes:,} MB of memory."
                + Advice(" Use a smaller model, or ", "inspect --memory-limit MB", ".")
            )
        errors = [line.strip() for line in output.splitlines() if "Error" in line]
        cause = errors[-1] if errors else f"Node.js ended with status {status}"
        return DriverError(f'{described(self.folder)} stopped with "{cause}".', cause)

    def cancel(self) -> None:
        """Makes this and every later `open` fail at once. Any thread may call it."""
        self._is_cancelled = True
        self._process.kill()

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
        self._stderr.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

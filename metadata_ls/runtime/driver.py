"""A Node process that opens models with Netron's own loaders."""

import contextlib
import json
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import cattrs

from metadata_ls.runtime.opened import OpenedModel

SCRIPT = Path(__file__).with_name("js") / "main.mjs"


class DriverError(Exception):
    """Netron could not be run. A model that does not open is no such error."""


class Driver:
    """Runs the Netron in ``folder``. Each model is opened as if by a fresh process."""

    def __init__(self, folder: Path, node: str = "node") -> None:
        program = shutil.which(node)
        if not program:
            raise DriverError("Node.js was not found. Install Node.js 20.19 or newer.")
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [program, SCRIPT, folder.absolute()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
        )

    def open(self, model: Path, metadata: Mapping[str, str], views: bool = False) -> OpenedModel:
        """Opens a file or folder.

        ``metadata`` gives texts by file name, and is only asked for those that the loader wants;
        Netron's own file stands in for a missing one. ``views`` also draws every node.
        """
        asked: dict[str, None] = {}
        message = self._exchange({"path": str(model.absolute()), "views": views})
        while "asset" in message:
            asked[message["asset"]] = None
            message = self._exchange(metadata.get(message["asset"]))
        return cattrs.structure({**message["model"], "metadata_files": list(asked)}, OpenedModel)

    def _exchange(self, message: object) -> Any:
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(OSError):  # The process has ended, which the read finds out.
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()
        line = self._process.stdout.readline()
        if not line:
            raise DriverError(f"Netron stopped: {self._last_error()}")
        return json.loads(line)

    def _last_error(self) -> str:
        status = self._process.wait()
        self._stderr.seek(0)
        lines = self._stderr.read().decode(errors="replace").splitlines()
        errors = [line.strip() for line in lines if "Error" in line or "ERROR" in line]
        return errors[-1] if errors else f"Node.js ended with status {status}."

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
        self._stderr.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

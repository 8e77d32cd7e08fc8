"""Framed messages on standard input and output."""

import asyncio
import os
import re
import sys
import threading
from typing import BinaryIO

from metadata_ls.text.files import MAX_FILE_SIZE

# Escaping makes a message longer than the text in it.
MAX_MESSAGE_SIZE = MAX_FILE_SIZE * 3 // 2
_CONTENT_LENGTH = re.compile(rb"content-length[ \t]*:[ \t]*([0-9]{1,18})[ \t]*\r?\n", re.IGNORECASE)
_CHUNK = 1024 * 1024

Incoming = bytes | int | None
"""A message's body, the size of one that was too large to keep, or None at the end of input."""


def claim_stdio() -> tuple[BinaryIO, BinaryIO]:
    """The streams to the client. From here on a stray print lands on standard error."""
    sys.stdout.flush()
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return streams


class Inbox:
    """Reads on a thread. pygls's reader hops to one for every line, and is strict on headers."""

    def __init__(self, stream: BinaryIO) -> None:
        self.is_receiving = False
        """A body is coming in, each piece of which must wait for other Python code to pause."""
        self.is_attended = True
        self._stream = stream
        self._loop = asyncio.get_running_loop()
        self._queue: asyncio.Queue[Incoming] = asyncio.Queue()
        threading.Thread(target=self._pump, name="stdin", daemon=True).start()

    @property
    def has_unread(self) -> bool:
        return self.is_attended and not self._queue.empty()

    async def next(self) -> Incoming:
        return await self._queue.get()

    def end(self) -> None:
        self._queue.put_nowait(None)

    def _pump(self) -> None:
        while True:
            try:
                message = self._read_message()
            except OSError:
                message = None
            try:
                self._loop.call_soon_threadsafe(self._queue.put_nowait, message)
            except RuntimeError:
                return  # The server has ended.
            self.is_receiving = False
            if message is None:
                return
            del message

    def _read_message(self) -> Incoming:
        length = None
        while line := self._stream.readline(_CHUNK):
            # Searching finds the next header also behind the rest of a body that was too long.
            if match := _CONTENT_LENGTH.search(line):
                length = int(match[1])
            elif length is not None and not line.strip():
                self.is_receiving = True
                return self._read_body(length)
        return None

    def _read_body(self, length: int) -> Incoming:
        if length <= MAX_MESSAGE_SIZE:
            body = self._stream.read(length)
            return body if len(body) == length else None
        left = length
        while left and (chunk := self._stream.read(min(left, _CHUNK))):
            left -= len(chunk)
        return length

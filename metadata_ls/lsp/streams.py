"""Reads the client's messages from standard input, and reserves standard output for ours."""

import asyncio
import os
import re
import sys
import threading
from collections.abc import Callable
from typing import BinaryIO

from metadata_ls.text.files import MAX_FILE_SIZE

# A message may be larger than the largest file, since JSON escapes lengthen its text.
MAX_MESSAGE_SIZE = MAX_FILE_SIZE * 3 // 2
_CONTENT_LENGTH = re.compile(rb"content-length[ \t]*:[ \t]*([0-9]{1,18})[ \t]*\r?\n", re.IGNORECASE)
_CHUNK = 1024 * 1024
_NO_JSON = b" "

_Incoming = bytes | int | None
"""A message's body, the size of one that was too large to keep, or None at the end of input."""


def claim_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Takes standard input and output for the protocol. A stray print then goes to stderr."""
    sys.stdout.flush()
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return streams


class Inbox:
    """Splits the input into messages on a thread, and hands them to pygls as its reader.

    pygls's own reader is not used, for three reasons. It switches to a thread and back three times
    for each message, so during a check a message waits 24 ms instead of 8. It stops answering after
    a header such as `content-length` in lower case. And it has no limit on a message's size.
    """

    def __init__(self, stream: BinaryIO, has_open_requests: Callable[[], bool]) -> None:
        self.is_receiving = False
        """True while a message is being read. Background work then pauses, to speed that up."""
        self.skipped_size = 0
        """The size of the last message if it was too large and was discarded. Otherwise 0."""
        self._stream = stream
        self._has_open_requests = has_open_requests
        self._queue: asyncio.Queue[_Incoming] = asyncio.Queue()
        self._body = b""

    def start(self) -> None:
        arguments = [asyncio.get_running_loop()]
        threading.Thread(target=self._pump, args=arguments, name="stdin", daemon=True).start()

    async def readline(self) -> bytes:
        if self._body:
            return b"\r\n"
        if self._has_open_requests():
            # Two turns of the event loop let the handler of the last request start, so that it sees
            # the document before a following edit changes it.
            await asyncio.sleep(0)
            await asyncio.sleep(0)
        if (message := await self._queue.get()) is None:
            return b""
        if isinstance(message, int):
            self.skipped_size, self._body = message, _NO_JSON
        else:
            # pygls would ignore an empty message. A space is passed on instead, so that the client
            # gets a parse error as its reply.
            self.skipped_size, self._body = 0, message or _NO_JSON
        return b"Content-Length: %d\r\n" % len(self._body)

    async def readexactly(self, n: int) -> bytes:
        body, self._body = self._body, b""
        return body

    def _pump(self, loop: asyncio.AbstractEventLoop) -> None:
        try:
            while (message := self._read_message()) is not None:
                loop.call_soon_threadsafe(self._queue.put_nowait, message)
                self.is_receiving = False
                del message
        finally:
            self.is_receiving = False
            loop.call_soon_threadsafe(self._queue.put_nowait, None)

    def _read_message(self) -> _Incoming:
        length = None
        while line := self._stream.readline(_CHUNK):
            # The header may start in the middle of a line, if the previous message was longer than
            # its own Content-Length said.
            if match := _CONTENT_LENGTH.search(line):
                length = int(match[1])
            elif length is not None and not line.strip():
                self.is_receiving = True
                return self._read_body(length)
        return None

    def _read_body(self, length: int) -> _Incoming:
        if length <= MAX_MESSAGE_SIZE:
            body = self._stream.read(length)
            return body if len(body) == length else None
        left = length
        while left and (chunk := self._stream.read(min(left, _CHUNK))):
            left -= len(chunk)
        return length

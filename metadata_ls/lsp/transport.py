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


def read_in_background(stream: BinaryIO) -> asyncio.Queue[Incoming]:
    """pygls's own reader hops to a thread for every line, and knows one spelling of the header."""
    loop = asyncio.get_running_loop()
    queue: asyncio.Queue[Incoming] = asyncio.Queue()

    def pump() -> None:
        while True:
            try:
                message = _read_message(stream)
            except OSError:
                message = None
            try:
                loop.call_soon_threadsafe(queue.put_nowait, message)
            except RuntimeError:
                return  # The server has ended.
            if message is None:
                return

    threading.Thread(target=pump, name="stdin", daemon=True).start()
    return queue


def _read_message(stream: BinaryIO) -> Incoming:
    length = None
    while line := stream.readline(_CHUNK):
        # Searching finds the next header also behind the rest of a body that was too long.
        if match := _CONTENT_LENGTH.search(line):
            length = int(match[1])
        elif length is not None and not line.strip():
            if length <= MAX_MESSAGE_SIZE:
                body = stream.read(length)
                return body if len(body) == length else None
            left = length
            while left and (chunk := stream.read(min(left, _CHUNK))):
                left -= len(chunk)
            return length
    return None

"""The streams to the client."""

import os
import re
import sys
from collections.abc import Callable
from typing import BinaryIO

from metadata_ls.text.files import MAX_FILE_SIZE

# Escaping makes a message longer than the text in it.
MAX_MESSAGE_SIZE = MAX_FILE_SIZE * 3 // 2
_CONTENT_LENGTH = re.compile(rb"content-length[ \t]*:[ \t]*([0-9]{1,18})[ \t]*\r?\n", re.IGNORECASE)
_CHUNK = 1024 * 1024
_NO_JSON = b" "


def claim_stdio() -> tuple[BinaryIO, BinaryIO]:
    """From here on a stray print lands on standard error."""
    sys.stdout.flush()
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return streams


class TolerantInput:
    """Shows pygls the one spelling of a header that it knows, and skips what is too large."""

    def __init__(self, stream: BinaryIO, before_end: Callable[[], None]) -> None:
        self.is_receiving = False
        self.skipped_size = 0
        """Of the last message, if it was too large. pygls then gets a body that is no JSON."""
        self._stream = stream
        self._before_end = before_end
        self._body = b""

    def readline(self) -> bytes:
        if self._body:
            return b"\r\n"
        body = self._read_message()
        if body is None:
            self.is_receiving = False
            self._before_end()
            return b""
        # pygls passes over an empty body without a reply.
        self._body = body or _NO_JSON
        return b"Content-Length: %d\r\n" % len(self._body)

    def read(self, _length: int) -> bytes:
        body, self._body, self.is_receiving = self._body, b"", False
        return body

    def _read_message(self) -> bytes | None:
        length = None
        while line := self._stream.readline(_CHUNK):
            # Searching finds the next header also behind the rest of a body that was too long.
            if match := _CONTENT_LENGTH.search(line):
                length = int(match[1])
            elif length is not None and not line.strip():
                self.is_receiving = True
                return self._read_body(length)
        return None

    def _read_body(self, length: int) -> bytes | None:
        if length <= MAX_MESSAGE_SIZE:
            self.skipped_size = 0
            body = self._stream.read(length)
            return body if len(body) == length else None
        self.skipped_size = length
        while length and (chunk := self._stream.read(min(length, _CHUNK))):
            length -= len(chunk)
        return _NO_JSON

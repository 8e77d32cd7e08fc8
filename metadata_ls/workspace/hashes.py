"""Hashes files and texts, so that the user's cache can tell whether they have changed."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from metadata_ls.text.buffer import TextBuffer
from metadata_ls.text.files import MAX_FILE_SIZE


def digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def short_digest(text: str) -> bytes:
    """Hashes a text to 16 bytes, which keeps a cache of thousands of entries' hashes small."""
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()[:16]


def file_hash(path: Path) -> str:
    """Hashes a file's content. Returns an empty string if it is unreadable or too large."""
    with suppress(OSError):
        if os.path.isfile(path) and os.path.getsize(path) <= MAX_FILE_SIZE:
            with path.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""


def text_hash(buffer: TextBuffer) -> str:
    """Returns what `file_hash` gives for a file that holds this text."""
    hasher = hashlib.sha256()
    for block in buffer.blocks:
        hasher.update(block.encode())
    return hasher.hexdigest()

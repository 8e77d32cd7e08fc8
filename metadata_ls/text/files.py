"""Reading files as people save them, and replacing them without loss."""

import codecs
import errno
import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

MAX_FILE_SIZE = 256 * 1024 * 1024
BOM = "\ufeff"
OUT_OF_MEMORY = "too large for the memory that is available"

Signature = tuple[int, int, int, int] | None

_PIECE = 64 * 1024
_MARKED = (
    (codecs.BOM_UTF32_LE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF32_BE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF16_LE, "utf-16", "UTF-16"),
    (codecs.BOM_UTF16_BE, "utf-16", "UTF-16"),
)


class LimitError(OSError):
    """The file is refused without being read whole."""

    def __init__(self, reason: str) -> None:
        super().__init__(errno.EFBIG, reason)


class FileTooLargeError(LimitError):
    def __init__(self, size: int) -> None:
        limit = MAX_FILE_SIZE // 2**20
        super().__init__(
            f"The file is too large: {size / 2**20:,.1f} MB, and the size limit is {limit} MB"
        )


class WrongEncoding(NamedTuple):
    name: str
    offset: int
    """Of the first character that is not UTF-8."""


class Decoded(NamedTuple):
    text: str
    wrong_encoding: WrongEncoding | None = None


def decode(data: bytes) -> Decoded:
    """The text, also of a file that is not UTF-8, so that it can still be checked."""
    for mark, codec, name in _MARKED:
        if data.startswith(mark):
            return Decoded(data.decode(codec, "replace"), WrongEncoding(name, 0))
    # JSON starts with ASCII, so the zero bytes give away UTF-16 that has no mark.
    for zeros, others, codec in ((1, 0, "utf-16-le"), (0, 1, "utf-16-be")):
        if data[zeros:4:2] == b"\0\0" and all(data[others:4:2]):
            return Decoded(data.decode(codec, "replace"), WrongEncoding("UTF-16", 0))
    try:
        return Decoded(data.decode("utf-8"))
    except UnicodeDecodeError as error:
        valid = data[: error.start].decode("utf-8")
        text = valid + data[error.start :].decode("cp1252", "replace")
        return Decoded(text, WrongEncoding("Latin-1", len(valid)))


def read(path: Path, limit: int = -1) -> Decoded:
    """The file's text, or that of its first bytes. Raises OSError."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "Not a regular file")
    if limit < 0 and status.st_size > MAX_FILE_SIZE:
        raise FileTooLargeError(status.st_size)
    with path.open("rb") as stream:
        return decode(stream.read(limit))


def saved_form(path: Path) -> tuple[bool, WrongEncoding | None]:
    """Whether the file has a byte order mark, and whether it is not UTF-8. Raises OSError."""
    start = read(path, len(codecs.BOM_UTF32_LE)).text
    decoder = codecs.getincrementaldecoder("utf-8")()
    is_utf8 = True
    with path.open("rb") as stream:
        try:
            # In pieces, which spares two copies of a large file.
            while is_utf8 and (piece := stream.read(_PIECE)):
                is_utf8 = "\0" not in decoder.decode(piece)[:4]
            decoder.decode(b"", final=True)
        except UnicodeDecodeError:
            is_utf8 = False
    return start.startswith(BOM), None if is_utf8 else read(path).wrong_encoding


def signature(path: Path | str) -> Signature:
    """Changes whenever the file or folder does; None if there is none."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def replace_atomically(path: Path, text: str, old_text: str | None) -> None:
    """Write the whole text or nothing, through any symlink, keeping mode and owner.

    `old_text` is what was read from the file, or None if there was none. Raises OSError, also if
    the file has changed since.
    """
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise OSError(errno.EINVAL, "Not a regular file")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only")
    temporary = target.with_name(f".metadata-ls-{os.urandom(8).hex()}")
    try:
        with temporary.open("xb") as stream:
            if target.exists():
                _copy_owner_and_mode(target, temporary)
            stream.write(text.encode("utf-8"))
            stream.flush()
            os.fsync(stream.fileno())
        expected = None if old_text is None else old_text.encode("utf-8")
        # Last of all, as editors take no lock and writing may have taken a while.
        if (target.read_bytes() if target.exists() else None) != expected:
            raise OSError(errno.EAGAIN, "The file has changed since it was read; try again")
        os.replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)


def _copy_owner_and_mode(source: Path, target: Path) -> None:
    status = source.stat()
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(target, status.st_uid, status.st_gid)
    os.chmod(target, stat.S_IMODE(status.st_mode))

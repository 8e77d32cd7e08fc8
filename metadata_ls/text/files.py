"""Reads text files, and replaces them so that a failure loses nothing."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

MAX_FILE_SIZE = 256 * 1024 * 1024
MAX_LOADER_SIZE = 32 * 1024 * 1024
BOM = "\ufeff"
OUT_OF_MEMORY = "too large for the memory that is available"

Signature = tuple[int, int, int, int] | None


class LimitError(OSError):
    """The file exceeds a limit, so it is refused before it has been read whole."""

    def __init__(self, reason: str) -> None:
        super().__init__(errno.EFBIG, reason)


class FileTooLargeError(LimitError):
    def __init__(self, size: int) -> None:
        limit = MAX_FILE_SIZE // 2**20
        super().__init__(
            f"The file is too large: {size / 2**20:,.1f} MB, and the size limit is {limit} MB"
        )


class WrongEncoding(NamedTuple):
    offset: int
    """The number of characters before the first byte that is not UTF-8."""
    byte: int


class NotUtf8Error(OSError):
    def __init__(self, data: bytes, position: int) -> None:
        self.valid_start = data[:position].decode("utf-8")
        self.place = WrongEncoding(len(self.valid_start), data[position])
        line = self.valid_start.count("\n") + 1
        super().__init__(errno.EILSEQ, f"The text is not UTF-8 on line {line}; save it as UTF-8")


def read(path: Path) -> str:
    """Reads a UTF-8 file. Raises OSError, also if it is too large or in another encoding."""
    _require_regular_file(path)
    if (size := path.stat().st_size) > MAX_FILE_SIZE:
        raise FileTooLargeError(size)
    return decode(path.read_bytes())


def decode(data: bytes) -> str:
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        raise NotUtf8Error(data, error.start) from None
    # Refuse a zero in the first two bytes: the file is UTF-16, even if it decodes as UTF-8.
    if 0 in data[:2]:
        raise NotUtf8Error(data, data.index(0))
    return text


def read_start(path: Path, size: int) -> str:
    """Reads the first bytes of a file, which may end inside a character. Raises OSError."""
    _require_regular_file(path)
    with path.open("rb") as stream:
        return stream.read(size).decode("utf-8", "replace")


def read_regular_file(path: Path, limit: int) -> bytes | None:
    """Returns a file's bytes, or None for a pipe or the like, which could block. Raises OSError."""
    if not os.path.isfile(path):
        return None
    if path.stat().st_size > limit:
        raise LimitError(f"it is larger than {limit // 2**20} MB")
    return path.read_bytes()


def _require_regular_file(path: Path) -> None:
    """Refuses pipes and devices, since opening one could block for ever."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise OSError(errno.EINVAL, "Not a regular file")


def saved_form(path: Path) -> tuple[bool, WrongEncoding | None]:
    """Tells whether a file has a byte order mark, and where it is not UTF-8. Raises OSError."""
    try:
        return read(path).startswith(BOM), None
    except NotUtf8Error as error:
        return error.valid_start.startswith(BOM), error.place


def signature(path: Path | str) -> Signature:
    """Returns a value that changes whenever the file or folder does, or None if it is missing."""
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
    expected = None if old_text is None else old_text.encode("utf-8")
    replace_bytes_atomically(path, text.encode("utf-8"), expected)


def replace_bytes_atomically(path: Path, content: bytes, expected: bytes | None) -> None:
    """Does the same as `replace_atomically`, for content that need not be UTF-8."""
    target = Path(os.path.realpath(path))
    if target.exists():
        _require_regular_file(target)
        if not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
    temporary = target.with_name(f".metadata-ls-{os.urandom(8).hex()}")
    try:
        with temporary.open("xb") as stream:
            if target.exists():
                _copy_owner_and_mode(target, temporary)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        # Check for changes by other programs only now, just before the rename, since editors take
        # no lock and the write above may be slow.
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

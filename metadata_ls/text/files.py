"""Reads UTF-8 files, and overwrites them so that a failed write leaves the old content intact."""

import errno
import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

MAX_FILE_SIZE = 256 * 1024 * 1024
MAX_LOADER_SIZE = 32 * 1024 * 1024
BOM = "\ufeff"
OUT_OF_MEMORY = "too large for the memory that is available"
_PIECE_SIZE = 64 * 1024

Signature = tuple[int, int, int, int] | None


class LimitError(OSError):
    """Raised for a file that is too large or too deeply nested for us to read."""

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
    def __init__(self, valid_start: str, byte: int) -> None:
        """Takes the text before the first byte that is not UTF-8, and that byte."""
        self.valid_start = valid_start
        self.place = WrongEncoding(len(valid_start), byte)
        line = valid_start.count("\n") + 1
        super().__init__(errno.EILSEQ, f"The text is not UTF-8 on line {line}; save it as UTF-8")


def read(path: Path) -> str:
    """Reads a UTF-8 file. Raises OSError, also if it is too large or in another encoding."""
    return "".join(read_pieces(path))


def read_pieces(path: Path) -> list[str]:
    """Does the same as `read`, but returns the text in pieces of whole lines.

    Small pieces decode five times as fast as one long text, in which a single character such as `→`
    makes Python store all others with two bytes too.
    """
    _require_regular_file(path)
    if (size := path.stat().st_size) > MAX_FILE_SIZE:
        raise FileTooLargeError(size)
    pieces: list[str] = []
    with path.open("rb") as stream:
        while data := stream.read(_PIECE_SIZE) + stream.readline():
            pieces.append(decode(data, pieces))
    return pieces


def decode(data: bytes, pieces_before: Sequence[str] = ()) -> str:
    """Decodes a file's bytes, or those that follow the given text. Raises NotUtf8Error."""
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        valid_start = "".join(pieces_before) + data[: error.start].decode("utf-8")
        raise NotUtf8Error(valid_start, data[error.start]) from None
    # A zero among the first two bytes means UTF-16, which writes `[` as the bytes 5B 00. Such a
    # file may decode as UTF-8 without an error, but gives nonsense.
    if not pieces_before and 0 in data[:2]:
        raise NotUtf8Error(text.partition("\0")[0], 0)
    return text


def read_start(path: Path, size: int) -> str:
    """Returns the first `size` bytes of a file as text. Raises OSError.

    Bytes that are not UTF-8, such as a character that was cut in half, become U+FFFD.
    """
    _require_regular_file(path)
    with path.open("rb") as stream:
        return stream.read(size).decode("utf-8", "replace")


def read_regular_file(path: Path, limit: int) -> bytes | None:
    """Returns a file's bytes, or None if it is missing or is a pipe or device, which could block.

    Raises OSError, also if the file has more than `limit` bytes.
    """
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
        return "".join(read_pieces(path)[:1]).startswith(BOM), None
    except NotUtf8Error as error:
        return error.valid_start.startswith(BOM), error.place


def file_size(path: Path) -> int:
    """Returns the size in bytes of a regular file, or 0 if there is none at the path."""
    return os.path.getsize(path) if os.path.isfile(path) else 0


def signature(path: Path | str) -> Signature:
    """Returns a value that changes whenever the file or folder does, or None if it is missing."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def replace_atomically(path: Path, text: str, old_text: str | None) -> None:
    """Overwrites a file with the whole text, or else raises OSError and leaves the file as it was.

    A symlink is followed, and the file keeps its mode and owner. `old_text` is what we read from
    the file earlier, or None if it did not exist. If another program has changed the file since
    then, it is not overwritten.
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
        # An editor may have saved the file since we read it. Check that as late as possible, just
        # before the rename, so that we do not overwrite what was saved.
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

"""The user's cache folder, in which results are kept from one run to the next.

Each value is kept in a file of its own, called a record. The cache must never change a result, so
any problem with it counts as if nothing had been stored: a damaged record fails its checksum, and
a record that cannot be written is dropped. Records are written atomically, and as MessagePack,
which unlike a pickle cannot hold code.

msgspec and platformdirs are imported on first use, since the server and most commands need neither.
"""

import getpass
import hashlib
import os
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_origin

from metadata_ls.netron.schemas import SCHEMA_FOLDER
from metadata_ls.text.files import read_regular_file
from metadata_ls.workspace.hashes import digest

MAX_TOTAL_SIZE = 64 * 1024 * 1024
MAX_RECORD_SIZE = 8 * 1024 * 1024
_DISK_BLOCK = 4096
_CHECKSUM_LENGTH = 32
_SUFFIX = ".record"


class Store:
    """A cache on disk. A key must include every input from which its value was computed.

    A hash of this program's code is added to each key, so an upgrade never reads old values.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._fingerprint = program_fingerprint()

    def get(self, key: object, form: Any) -> Any:
        """Returns the stored value as the type `form`, or None if it is absent or damaged."""
        path = self._path(key)
        with suppress(OSError):
            record = read_regular_file(path, MAX_RECORD_SIZE) or b""
            checksum, payload = record[:_CHECKSUM_LENGTH], record[_CHECKSUM_LENGTH:]
            if checksum == _checksum(path, payload):
                with suppress(OSError):
                    os.utime(path)  # `prune` deletes the files with the oldest times first.
                with suppress(ValueError, RecursionError):
                    return decode(payload, form)
        return None

    def put(self, key: object, value: object) -> None:
        path, payload = self._path(key), encode(value)
        if payload is None or len(payload) + _CHECKSUM_LENGTH > MAX_RECORD_SIZE:
            return
        temporary = self._folder / f"{os.urandom(16).hex()}{_SUFFIX}"
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                temporary.write_bytes(_checksum(path, payload) + payload)
                os.replace(temporary, path)
            finally:
                temporary.unlink(missing_ok=True)

    def prune(self) -> None:
        """Deletes the cache files that were used longest ago, until the rest fit the size limit."""
        records = []
        with suppress(OSError), os.scandir(self._folder) as entries:
            for entry in entries:
                if entry.name.endswith(_SUFFIX):
                    with suppress(OSError):
                        status = entry.stat(follow_symlinks=False)
                        records.append((status.st_mtime_ns, status.st_size, entry.path))
        total = 0
        for _, size, path in sorted(records, reverse=True):
            total += max(size, _DISK_BLOCK)
            if total > MAX_TOTAL_SIZE:
                with suppress(OSError):
                    os.unlink(path)

    def _path(self, key: object) -> Path:
        """Returns the cache file for a key, named by a hash of the key's `repr`.

        A key must therefore hold no set, whose order differs between runs.
        """
        name = hashlib.sha256(ascii((self._fingerprint, key)).encode()).hexdigest()
        return self._folder / f"{name}{_SUFFIX}"


def open_store(project_folders: Iterable[Path]) -> Store | None:
    """Returns the user's cache, or None if its folder lies inside one of the checked projects.

    A project's author could otherwise ship cache files with false results, which hide faults.
    """
    import platformdirs

    try:
        folder = platformdirs.user_cache_path("metadata-ls", appauthor=False)
        places = {Path(os.path.abspath(folder)), folder.resolve()}
        for project in _with_checkouts(project_folders):
            is_inside = any(place.is_relative_to(project) for place in places)
            if is_inside and not _holds_home_folder(project):
                return None
        return Store(folder.resolve())
    except (OSError, RuntimeError, ValueError):
        return None


def _with_checkouts(folders: Iterable[Path]) -> set[Path]:
    """Adds the current folder, each folder's real path, and the git checkouts around them."""
    found = {Path.cwd(), *folders}
    found |= {folder.resolve() for folder in found}
    above = {parent for folder in found for parent in folder.parents}
    return found | {parent for parent in above if os.path.lexists(parent / ".git")}


def _holds_home_folder(folder: Path) -> bool:
    """True for the user's home folder and those above it, where the cache normally lies.

    The home comes from the system's list of accounts, since HOME may be set to a project's folder.
    """
    try:
        return Path(f"~{getpass.getuser()}").expanduser().resolve().is_relative_to(folder)
    except (OSError, KeyError, RuntimeError):
        return False


def encode(value: object) -> bytes | None:
    """Encodes a value as MessagePack, or returns None if it cannot, as for a lone surrogate."""
    import msgspec

    try:
        return msgspec.msgpack.encode(value, enc_hook=os.fspath)
    except (UnicodeError, OverflowError):
        return None


def decode(payload: bytes, form: Any) -> Any:
    """Raises ValueError if the payload holds no value of the type `form`."""
    import msgspec

    return msgspec.msgpack.decode(payload, type=form, dec_hook=_decode_other_type)


def _decode_other_type(form: Any, value: Any) -> object:
    """Restores the two types that we store and that msgspec does not know: Counter and Path."""
    import msgspec

    if get_origin(form) is Counter:
        key_type: Any = get_args(form)[0]
        return Counter({msgspec.convert(key, key_type): count for key, count in value.items()})
    return Path(value)


def _checksum(path: Path, payload: bytes) -> bytes:
    """Hashes a cache file's name and content, so that one key's value cannot pass for another's."""
    return digest(path.name.encode() + payload)


@cache
def program_fingerprint() -> bytes:
    """Hashes our own code and data, and the versions of Python and of all installed libraries."""
    hasher = hashlib.sha256(sys.version.encode())
    for root in (Path(__file__).parent.parent, SCHEMA_FOLDER):
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
            for name in sorted(names):
                with open(os.path.join(folder, name), "rb", buffering=0) as stream:
                    hasher.update(os.fsencode(name) + digest(stream.readall()))
    # Library versions are taken from the names of the `.dist-info` folders, which is much faster
    # than importing importlib.metadata.
    for search_path in sys.path:
        with suppress(OSError):
            for name in sorted(os.listdir(search_path)):
                if name.endswith((".dist-info", ".egg-info")):
                    hasher.update(os.fsencode(name))
    return hasher.digest()

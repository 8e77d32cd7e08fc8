"""Keeps in memory what was made from files on disk, until one of those files changes."""

import time
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Generic, TypeVar

from metadata_ls.text import files

_K = TypeVar("_K", bound=Hashable)
_V = TypeVar("_V")
_CLOCK_TICK_NS = 20_000_000


class Watch:
    """Remembers the size and times of some files, to tell later whether any has changed."""

    def __init__(self) -> None:
        self._signatures: dict[Path | str, files.Signature] = {}
        self._is_in_doubt = False

    def add(self, path: Path | str) -> bool:
        """Starts watching a path, and returns whether it exists.

        Call this before reading the file, so that a change during the read is noticed.
        """
        signature = files.signature(path)
        self._signatures.setdefault(path, signature)
        # A file that was modified just now counts as changed, since a second write within the same
        # clock tick would not alter its timestamp.
        if signature and abs(time.time_ns() - signature[1]) < _CLOCK_TICK_NS:
            self._is_in_doubt = True
        return signature is not None

    def has_changed(self) -> bool:
        return self._is_in_doubt or any(
            files.signature(path) != signature for path, signature in self._signatures.items()
        )


class Cache(Generic[_K, _V]):
    """Caches values until a file that they were made from changes.

    `make` must add each file that it reads to the Watch that it is given.
    """

    def __init__(self, make: Callable[[_K, Watch], _V]) -> None:
        self._make = make
        self._kept: dict[_K, tuple[Watch, _V]] = {}

    def __getitem__(self, key: _K) -> _V:
        if key not in self._kept:
            watch = Watch()
            self._kept[key] = watch, self._make(key, watch)
        return self._kept[key][1]

    def drop_changed(self) -> None:
        self.keep_only(lambda key: not self._kept[key][0].has_changed())

    def keep_only(self, is_wanted: Callable[[_K], bool]) -> None:
        self._kept = {key: kept for key, kept in self._kept.items() if is_wanted(key)}

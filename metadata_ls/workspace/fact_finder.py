"""Analyses the JavaScript of a folder's loaders on request, and caches the results on disk."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

from metadata_ls.netron.loader.fact_table import LoaderAddress, Question
from metadata_ls.netron.loader.reading.sources import FolderSources, Sources, file_names
from metadata_ls.text.files import MAX_LOADER_SIZE, read_regular_file
from metadata_ls.workspace.hashes import digest
from metadata_ls.workspace.store import Store, decode, encode

# Only this many answers about each loader are cached. They would grow without end, since each key
# that a user types raises a new question: "does the loader read this key?"
_MOST_STORED_ANSWERS = 2000


class FactFinder:
    """Answers questions about one folder's loaders, such as which keys they read.

    It reads each file once, so a new instance is needed after a file has changed.
    """

    def __init__(self, folder: Path, store: Store | None) -> None:
        self._files = FolderSources(lambda name: read_regular_file(folder / name, MAX_LOADER_SIZE))
        self._store = store
        self._sources: dict[LoaderAddress, Sources] = {}
        self._stored: dict[LoaderAddress, dict[str, bytes]] = {}
        self._unsaved: set[LoaderAddress] = set()
        self._states: dict[str, str] = {}

    def answer(self, address: LoaderAddress, question: Question) -> Any:
        if address not in self._sources:
            self._sources[address] = Sources(self._files, address.name, address.record_name)
        if not self._store:
            return question.answer_from(self._sources[address])
        if address not in self._stored:
            self._stored[address] = self._store.get(self._key(address), dict[str, bytes]) or {}
        stored = self._stored[address]
        wording = f"{question.function.__name__}{question.arguments!a}"
        if wording in stored:
            with suppress(ValueError):
                return decode(stored[wording], _answer_type(question.function))
        answer = question.answer_from(self._sources[address])
        if (encoded := encode(answer)) is not None:
            stored[wording] = encoded
            self._unsaved.add(address)
        return answer

    def save(self) -> None:
        """Puts the new answers into the user's cache."""
        while self._store and self._unsaved:
            address = self._unsaved.pop()
            latest = list(self._stored[address].items())[-_MOST_STORED_ANSWERS:]
            self._store.put(self._key(address), dict(latest))

    def state_of(self, file_name: str) -> str:
        """Returns the hash of a file's content, or the reason why the file cannot be read."""
        if file_name not in self._states:
            content = self._files.content(file_name)
            if content is None:
                self._states[file_name] = self._files.read_errors.get(file_name, "absent")
            else:
                self._states[file_name] = digest(content).hex()
        return self._states[file_name]

    def _key(self, address: LoaderAddress) -> object:
        """Returns the cache key for a loader: its name and the hashes of its files.

        The folder is left out, so that all copies of one Netron share their cached answers.
        """
        states = [self.state_of(file_name) for file_name in file_names(address.name)]
        return "loader facts", address.name, address.record_name, states


@cache
def _answer_type(function: Any) -> Any:
    return get_type_hints(function)["return"]

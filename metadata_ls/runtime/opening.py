"""Searches for the entries that make a model open, by trying possible entries in Netron.

The PyTorch and MLIR loaders stop at an operator that has no entry. Each missing operator gets the
most trusted of its possible entries, and Netron is run again. If Netron then stops for another
reason, the other possible entries are tried, and one is kept only if Netron reads further with it.
When the time limit is used up, the search ends and keeps what it has found.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from metadata_ls.netron.frameworks.choices import LanguageName
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.languages.guesser import NETRONS_OWN_FILE, Candidate, Guesser, Stop
from metadata_ls.runtime.languages.mlir import MlirGuesser
from metadata_ls.runtime.languages.pytorch import PyTorchGuesser, overloads_among
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.opened import Call, ModelNode, OpenedModel

GUESSED_LANGUAGES = (LanguageName.MLIR, LanguageName.PYTORCH)
_PROSE_KEYS = ("description", "summary")

_Choices = dict[str, Candidate]
_Step = tuple[_Choices, OpenedModel, Stop]


@dataclass(frozen=True)
class Found:
    """A proposed entry with which Netron reads more of the model than without."""

    entry: Fields
    candidate: Candidate
    nodes: tuple[ModelNode, ...]
    """The nodes that use the entry. There are none if the model still does not open."""


@dataclass(frozen=True)
class Opening:
    found: list[Found]
    unsolved: list[str]
    """The operators that need an entry too, but for which no entry that we tried worked."""
    error: str | None
    """Netron's error message when the search ended, or None if the model opened."""
    is_late: bool = False
    """True if the time limit ended the search while there were still candidates to try."""


class _OutOfTimeError(Exception):
    """The time limit for finding this model's missing entries is used up."""


def search_entries(
    driver: Driver,
    model: Path,
    metadata: Metadata,
    name: str,
    entries: list[Any],
    opened: OpenedModel,
    other_calls: Sequence[Call] = (),
) -> Opening | None:
    """Searches for the entries that the metadata file `name` needs for a model to open.

    ``opened`` is what Netron made of the model with ``entries``. The new entries also fit
    ``other_calls``, which other models make. Returns None if Netron misses no operator.
    """
    file = metadata.file(name)
    if file.framework.language not in GUESSED_LANGUAGES:
        return None
    written = [entry for entry in entries if isinstance(entry, dict)]
    own = [entry for entry in metadata.own_entries(name) if isinstance(entry, dict)]

    def trusted(operator: str) -> Iterator[Candidate]:
        yield Candidate(overloads_among(own, operator), NETRONS_OWN_FILE, is_guess=False)
        if defined := metadata.definitions.overloads(file, operator):
            source = f"the definitions of {defined[0].source}"
            yield Candidate([definition.fields for definition in defined], source, is_guess=False)

    def directives(dialect: str) -> list[str]:
        return list(metadata.running_loader(name).mlir.custom_directives(dialect) or ())

    guesser: Guesser
    if file.framework.language is LanguageName.MLIR:
        guesser = MlirGuesser(model, written, own, directives)
    else:
        guesser = PyTorchGuesser(written, trusted, other_calls)
    return _Search(driver, model, name, written, guesser).run(opened)


class _Search:
    def __init__(
        self, driver: Driver, model: Path, name: str, written: list[Fields], guesser: Guesser
    ) -> None:
        self._driver, self._model, self._name, self._guesser = driver, model, name, guesser
        # Descriptions make up most of a metadata file. They are left out, so that each of the many
        # runs of Netron is quicker.
        self._written = [
            {key: value for key, value in entry.items() if key not in _PROSE_KEYS}
            for entry in written
        ]
        self._refuted: set[tuple[str, str | None]] = set()
        """Pairs of an operator and a guessed return type that made Netron fail earlier."""

    def run(self, opened: OpenedModel) -> Opening | None:
        chosen: _Choices = {}
        proven: _Choices = {}
        stop = self._guesser.stop(opened)
        step: _Step | None
        try:
            while opened.error is not None or stop.missing:
                if any(operator not in chosen for operator in stop.missing):
                    proven = chosen
                    step = self._with_new(chosen, stop.missing)
                else:
                    step = self._first_to_get_further(chosen, stop)
                if not step:
                    break
                chosen, opened, stop = step
        except _OutOfTimeError:
            return _unfinished(chosen, proven, stop, opened, is_late=True)
        if not chosen:
            is_rejected = opened.error is not None and stop.rejected
            return Opening([], list(stop.rejected), opened.error) if is_rejected else None
        if opened.error is None:
            return Opening(self._used(chosen, opened), [], None)
        return _unfinished(chosen, proven, stop, opened, is_late=False)

    def _open(self, chosen: _Choices) -> _Step:
        entries = self._written + [entry for entry, _ in _entries(chosen)]
        opened = self._driver.attempt(self._model, self._name, json.dumps(entries))
        if opened is None:
            raise _OutOfTimeError
        return chosen, opened, self._guesser.stop(opened)

    def _with_new(self, chosen: _Choices, operators: Sequence[str]) -> _Step:
        """Opens the model again, with the most trusted entry for each newly missing operator."""
        new = {key: next(self._guesser.candidates(key)) for key in operators if key not in chosen}
        return self._open(chosen | new)

    def _first_to_get_further(self, chosen: _Choices, stop: Stop) -> _Step | None:
        for operator, candidate in self._changes(chosen, stop):
            if candidate == chosen.get(operator) or (operator, candidate.result) in self._refuted:
                continue
            step = _, opened, later = self._open(chosen | {operator: candidate})
            if opened.error is None or later.progress > stop.progress:
                return step
            if candidate.result and later.progress < stop.progress:
                self._refuted.add((operator, candidate.result))
        return None

    def _changes(self, chosen: _Choices, stop: Stop) -> Iterator[tuple[str, Candidate]]:
        """Yields other entries for the operators that may have stopped Netron, likeliest first."""
        overloads = [
            (operator, candidate)
            for operator in stop.rejected
            for candidate in self._guesser.candidates(operator)
        ]
        yield from (change for change in overloads if not change[1].is_guess)
        # A guessed signature covers only the calls that Netron had read when it was made. So the
        # next thing to try is a guess with the same return type that also covers the rejected call.
        for operator, candidate in overloads:
            if operator in chosen and candidate.result == chosen[operator].result:
                yield operator, candidate
        # Then other entries are tried for the operators guessed before, since a wrong return type
        # there can make Netron reject a later call that uses the result.
        for operator in reversed(chosen):
            if stop.suspects is None or operator in stop.suspects:
                yield from ((operator, other) for other in self._guesser.candidates(operator))
        yield from (change for change in overloads if change[1].is_guess)

    def _used(self, chosen: _Choices, opened: OpenedModel) -> list[Found]:
        """Returns the entries with their nodes, without overloads that the model does not need."""
        nodes: dict[int, list[ModelNode]] = {}
        for node in opened.nodes:
            if node.entry and node.entry.file == self._name:
                nodes.setdefault(node.entry.path[0], []).append(node)
        found = [
            Found(entry, candidate, tuple(nodes.get(index, ())))
            for index, (entry, candidate) in enumerate(_entries(chosen), len(self._written))
        ]
        # An entry without a node may still be needed, as for a constant that is drawn as a row.
        drawn = [item.candidate for item in found if item.nodes]
        fewer = [item for item in found if item.nodes or item.candidate not in drawn]
        if len(fewer) == len(found):
            return found
        entries = self._written + [item.entry for item in fewer]
        without = self._driver.open(self._model, {self._name: json.dumps(entries)})
        return fewer if without.error is None else found


def _unfinished(
    chosen: _Choices, proven: _Choices, stop: Stop, opened: OpenedModel, is_late: bool
) -> Opening:
    """Builds the result of a search that did not get the model to open.

    An entry is kept if Netron got past it to another missing operator. The other operators are
    listed as unsolved.
    """
    # No guessed entry is in doubt if Netron stopped only because the next operator has no entry
    # yet.
    is_next = any(operator not in chosen for operator in stop.missing)
    suspects = () if is_next else stop.suspects or ()
    kept = {key: chosen[key] for key in proven if key not in suspects}
    found = [Found(entry, candidate, ()) for entry, candidate in _entries(kept)]
    # An operator whose call was rejected is listed only if all guesses so far are known to work,
    # since a wrong guess may be what caused the rejection.
    rejected = stop.rejected if is_late and kept == chosen else ()
    wanted = dict.fromkeys([*chosen, *stop.missing, *rejected])
    return Opening(found, [key for key in wanted if key not in kept], opened.error, is_late)


def _entries(chosen: _Choices) -> list[tuple[Fields, Candidate]]:
    return [(entry, candidate) for candidate in chosen.values() for entry in candidate.entries]

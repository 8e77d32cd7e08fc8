"""Opens a model with the edited metadata, and finds nodes that lack an entry, name or colour."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.languages.table import language_of
from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.failures import (
    MOST_CULPRITS,
    load_errors,
    missing_operators,
    quoted,
    require_readable,
)
from metadata_ls.runtime.gaps import Gap, GapKind, Survey
from metadata_ls.runtime.languages.gguf import EDGES_ADVICE, missing_edges, nodes_without_edges
from metadata_ls.runtime.metadata import Metadata, UnreadableMetadataError, asset_name
from metadata_ls.runtime.omissions import omissions
from metadata_ls.runtime.opened import ModelNode, OpenedModel
from metadata_ls.runtime.opening import GUESSED_LANGUAGES
from metadata_ls.runtime.opsets import ahead_of_their_opset, with_defined_version
from metadata_ls.runtime.suspicions import (
    INVENTED_NODE_TYPES,
    MissingEntry,
    NodesByEntry,
    Suspicion,
    is_contradicted,
    missing_entries,
    raw_enums,
    unnamed_members,
)
from metadata_ls.runtime.unfinished import unfinished_guesses
from metadata_ls.text.display import counted, listed, shown

_MOST_NAMES = 10


def survey(driver: Driver, model: Path, metadata: Metadata) -> Survey:
    """Opens a model in Netron, and finds the problems that it shows in the metadata.

    Raises ModelError, DriverError, or OSError for an unreadable metadata file.
    """
    require_readable(model)
    try:
        opened = driver.open(model, metadata, pictures=True)
    except UnreadableMetadataError as error:
        name = asset_name(Path(error.file.name))
        return Survey(
            [Gap(GapKind.LOAD_ERROR, name, {}, detail=str(error), line=error.line)], (name,)
        )
    names = tuple(filter(metadata.exists, opened.metadata_files))
    result = Survey([], names, len(opened.nodes), omissions(model, opened, metadata), opened)
    if opened.error is not None:
        errors = load_errors(driver, model, metadata, opened)
        result.gaps += errors + _gaps_hidden_by(errors, driver, model, metadata)
        if len(errors) == MOST_CULPRITS and not errors[0].is_missing:
            result.notes.append(
                f"The search for entries that stop {model.name} from opening ends at"
                f" {MOST_CULPRITS}. There may be more."
            )
        return result
    if not opened.nodes:
        result.notes.append(f"Netron draws no node for {model.name}, so none was inspected.")
    # This note is only for a drawing error in a node that has no entry. If the node has an entry,
    # the error is reported below as a problem of that entry.
    failures = (_drawing_error(node) for node in opened.nodes if not node.entry)
    if failure := next(filter(None, failures), None):
        result.notes.append(f"Netron cannot draw {model.name}: {quoted(failure)}.")
    for name in names:
        file = _FileSurvey(driver, model, metadata, name, opened)
        result.gaps += file.drawing_errors()
        if file.framework.keys.describes_operators:
            result.gaps += file.confirmed(list(file.suspicions()))
            result.gaps += file.too_early
            result.gaps += file.uncoloured()
        if file.framework.language in GUESSED_LANGUAGES:
            result.gaps += file.unfinished_guesses()
            if opened.calls:
                result.gaps += missing_operators(driver, model, metadata, name, opened)
        if language_of(file.framework).entries_are_architectures:
            result.gaps += file.missing_architectures()
            result.gaps += file.unconnected_nodes()
        result.notes += file.notes(result.gaps)
    return result


def _gaps_hidden_by(
    errors: list[Gap], driver: Driver, model: Path, metadata: Metadata
) -> list[Gap]:
    """Finds further missing entries in a model that does not open for want of some entries.

    The entries known to be missing are added to a copy of the file, and the model is opened again.
    """
    if not all(error.is_missing for error in errors):
        return []
    name = errors[0].file
    # Only a user's file can be replaced by a changed copy. With Netron's own, each retry would find
    # the same errors, and the recursion would never end.
    if name not in metadata.edited:
        return []
    written = json.loads(metadata.file(name).document.buffer.text)
    entries = written + [error.entry for error in errors]
    further = survey(driver, model, metadata.with_text(name, json.dumps(entries)))
    return [gap for gap in further.gaps if gap.is_missing]


def _by_entry(nodes: Sequence[ModelNode], file: str) -> NodesByEntry:
    groups: NodesByEntry = {}
    for node in nodes:
        if node.entry and node.entry.file == file:
            groups.setdefault(node.entry.path[0], []).append(node)
    return groups


def _drawing_error(node: ModelNode) -> str | None:
    return node.picture.error if node.picture else None


class _FileSurvey:
    """Finds the problems that one model shows in one metadata file."""

    def __init__(
        self, driver: Driver, model: Path, metadata: Metadata, name: str, opened: OpenedModel
    ) -> None:
        self._driver, self._model, self._metadata, self._name = driver, model, metadata, name
        self._opened = opened
        self._entries = metadata.entries(name)
        self._own = [
            existing for existing in metadata.own_entries(name) if isinstance(existing, dict)
        ]
        self._nodes = _by_entry(opened.nodes, name)
        self.framework: Framework = metadata.file(name).framework
        loader = metadata.file(name).loader
        is_other = loader.is_present and not metadata.is_beside_netron(name)
        self._own_loader = loader if is_other else None
        """The loader script beside the user's file, if that is not the one that we run."""
        self._contradicted: list[str] = []
        self._notes: list[str] = []
        self.too_early: list[Gap] = []
        if self.framework.has_modules:
            self.too_early += ahead_of_their_opset(
                opened, name, self.framework.lookup.home_module, self._own
            )

    def drawing_errors(self) -> Iterator[Gap]:
        """Reports each entry whose nodes Netron fails to draw, which stops the whole graph."""
        for index, nodes in self._nodes.items():
            if failed := tuple(filter(_drawing_error, nodes)):
                detail = f"The model cannot be drawn with this entry: {_drawing_error(failed[0])}"
                yield Gap(GapKind.LOAD_ERROR, self._name, self._entries[index], failed, detail)

    def uncoloured(self) -> Iterator[Gap]:
        """Reports each entry without a category.

        Most operators are grey on purpose, so the user is later shown only those for which a
        category can be suggested, and the user's own operators.
        """
        for index, nodes in self._nodes.items():
            if not any(node.category for node in nodes):
                yield Gap(GapKind.NO_CATEGORY, self._name, self._entries[index], tuple(nodes))

    def unfinished_guesses(self) -> Iterator[Gap]:
        used = [(self._entries[index], nodes) for index, nodes in self._nodes.items()]
        released = self._metadata.released_entries(self._name)
        return unfinished_guesses(self._opened, self._name, used, released)

    def missing_architectures(self) -> Iterator[Gap]:
        """Reports a GGUF model whose architecture has no entry. Its graph is named after that."""
        present = [existing.get("name") for existing in self._entries if isinstance(existing, dict)]
        for name in self._opened.graphs:
            if name.strip("?") and name not in present:
                detail = "The architecture has no entry, so its weights are not wired into blocks."
                nodes = self._opened.nodes
                yield Gap(
                    GapKind.NO_ENTRY, self._name, {"name": name}, nodes, detail, is_missing=True
                )

    def unconnected_nodes(self) -> list[Gap]:
        """Reports the nodes of a user's own GGUF architecture that Netron draws without edges.

        An architecture that Netron ships gets only a note, since the user has nothing to correct.
        """
        gaps = []
        for index, nodes in self._nodes.items():
            if not (loose := nodes_without_edges(nodes)):
                continue
            entry, sentence = self._entries[index], missing_edges(loose)
            if entry in self._metadata.released_entries(self._name):
                self._notes.append(sentence)
            else:
                detail = f"{sentence} {EDGES_ADVICE}"
                gaps.append(Gap(GapKind.NO_EDGES, self._name, entry, loose, detail, ("graph",)))
        return gaps

    def suspicions(self) -> Iterator[Suspicion]:
        """Yields what seems to be missing from the nodes. `confirmed` then tests each in Netron."""
        framework = self.framework
        yield from map(MissingEntry, self._missing_entries())
        loader = self._metadata.running_loader(self._name)
        by_name: dict[str, list[Any]] = {}
        for entry in (*self._entries, *self._own):
            if isinstance(entry, dict):
                by_name.setdefault(str(entry.get("name")), []).append(entry)
        for index, nodes in self._nodes.items():
            entry = self._entries[index]
            yield from unnamed_members(framework, index, entry, nodes)
            namesakes = by_name[str(entry.get("name"))]
            if enums := raw_enums(framework, loader, index, entry, nodes, namesakes):
                for attribute, enum in list(enums.types.items()):
                    if self._own_loader and is_contradicted(
                        self._own_loader, entry["name"], attribute, enum
                    ):
                        del enums.types[attribute]
                        self._contradicted.append(f"the type {shown(enum)} for {shown(attribute)}")
                if enums.types:
                    yield enums

    def _missing_entries(self) -> list[dict[str, Any]]:
        explained = {id(node) for gap in self.too_early for node in gap.nodes}
        file, definitions = self._metadata.file(self._name), self._metadata.definitions
        candidates = (
            with_defined_version(entry, self._opened, file, definitions)
            for node in self._opened.nodes
            if not node.entry and id(node) not in explained
            for entry in missing_entries(self.framework, node, self._own)
        )
        wanted = {json.dumps(entry): entry for entry in candidates}
        # Entries that the file already has are not tried again, even if a node did not use them.
        present = [existing for existing in self._entries if isinstance(existing, dict)]
        return [
            entry
            for entry in wanted.values()
            if not any(entry.items() <= candidate.items() for candidate in present)
        ]

    def confirmed(self, suspicions: list[Suspicion]) -> list[Gap]:
        """Tries each suspected fix in Netron, and reports a problem for each fix that helps.

        All fixes are tried in one run. If the loader throws, each half is tried separately.
        """
        if not suspicions:
            return []
        entries = self._metadata.entries(self._name)
        for suspicion in suspicions:
            suspicion.mend(entries)
        texts = {name: self._metadata.get(name) for name in self._opened.metadata_files}
        trial = self._driver.open(self._model, texts | {self._name: json.dumps(entries)})
        if trial.error is None:
            nodes = _by_entry(trial.nodes, self._name)
            gaps = (suspicion.confirmed(self._name, nodes) for suspicion in suspicions)
            return [
                self._as_edit_if_entry_exists(gap) for gap in gaps if gap and self._applies(gap)
            ]
        if half := len(suspicions) // 2:
            return self.confirmed(suspicions[:half]) + self.confirmed(suspicions[half:])
        self._notes.append(
            f"{shown(suspicions[0].entry.get('name'))} looks bare, but is not reported: with the"
            f" change that might mend it, Netron says {quoted(trial.error)}."
        )
        return []

    def _applies(self, gap: Gap) -> bool:
        """False for a missing operator that the user's version of Netron does not know.

        That version is the one beside the edited file, and may be older than the one that we run.
        """
        loader, name = self._own_loader, gap.entry["name"]
        if not (gap.is_missing and loader and loader.operators_complete):
            return True
        is_declared = name in (loader.operators or ())
        if not is_declared:
            self._contradicted.append(f"the operator {shown(name)}")
        return is_declared

    def _as_edit_if_entry_exists(self, gap: Gap) -> Gap:
        """Asks for an edit, not a new entry, if the entry exists and only lacks `identifier`."""
        names = [existing.get("name") for existing in self._entries if isinstance(existing, dict)]
        if "identifier" in gap.entry and gap.entry.get("name") in names:
            return replace(gap, is_missing=False)
        return gap

    def notes(self, gaps: list[Gap]) -> Iterator[str]:
        """Yields notes on what looked wrong but is not reported as a problem, and why."""
        file = self._metadata.file(self._name)
        yield from self._notes
        if self._contradicted:
            yield (
                f"Not reported, as unknown to the loader beside {file.name}:"
                f" {listed(list(dict.fromkeys(self._contradicted)))}."
            )
        wrapped = file.base if file.base and not file.wrapped else file
        if wrapped.wrapped and not file.loader.needs_wrapper:
            yield (
                f"{wrapped.name} has wrapped entries, whose content today's Netron ignores."
                " They were inspected as if migrated: migrate the file to see the same in Netron."
            )
        if (
            file.language.entries_are_architectures
            and all(gap.problem is GapKind.NO_EDGES for gap in gaps)
            and (tensors := self._stray_tensors())
        ):
            yield (
                f"No node of the architecture takes {counted(len(tensors), 'tensor')}, such as"
                f" {shown(tensors[0])}. Netron draws those in grey nodes of weights."
            )
        if self.framework.keys.describes_operators and (bare := self._unreported_bare_types(gaps)):
            names = list(map(shown, bare))
            if self.framework.lookup.passes_over_custom_operators:
                yield (
                    f"No entry can name or colour a custom operator of {file.title}:"
                    f" {listed(names)}."
                )
            else:
                if len(names) > _MOST_NAMES:
                    names[_MOST_NAMES - 1 :] = [f"{len(names) - _MOST_NAMES + 1} more"]
                yield (
                    "Not reported, as they are no operators for which the loader would take an"
                    f" entry of {file.name}: {listed(names)}."
                )

    def _unreported_bare_types(self, gaps: list[Gap]) -> list[str]:
        """Returns the types of the nodes that have no entry and are in no reported problem."""
        reported = {node.type_name for gap in gaps for node in gap.nodes}
        bare = {node.type_name for node in self._opened.nodes if not (node.entry or node.has_body)}
        return sorted(bare - reported - set(INVENTED_NODE_TYPES))

    def _stray_tensors(self) -> list[str]:
        bare = (node for node in self._opened.nodes if not node.entry)
        weights = (slot for node in bare for slot in node.inputs if slot.weights)
        return [name for slot in weights for name in slot.connections or ()]

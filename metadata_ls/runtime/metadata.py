"""Supplies the metadata that Netron runs with: the files being edited, and its own for the rest."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.table import framework_name_in
from metadata_ls.netron.loader import Loader
from metadata_ls.netron.operator import Body, Operator
from metadata_ls.netron.overlay import base_name, overlay_name
from metadata_ls.rewrite.combine import combined_operators, combined_text
from metadata_ls.rewrite.modernise import modernise
from metadata_ls.rewrite.soundness import RefusedError, require_sound
from metadata_ls.runtime.definitions.lookup import NO_DEFINITIONS, Definitions
from metadata_ls.runtime.release import which_netron_ran
from metadata_ls.text.steps import finish
from metadata_ls.workspace.installed import installed_netron, is_installed
from metadata_ls.workspace.workspace import Workspace


class UnreadableMetadataError(Exception):
    """A metadata file is not a strict JSON array, so Netron cannot read it."""

    def __init__(self, file: MetadataFile, reason: str, line: int) -> None:
        super().__init__(f"Netron cannot read {file.name}: {reason}.")
        self.file = file
        self.line = line


def netron_text(file: MetadataFile, unwrap: bool) -> str:
    """Returns the JSON text that Netron is given for a file, or raises UnreadableMetadataError.

    An overlay, which holds only changes, is merged with the file that it changes. With ``unwrap``,
    entries in the old form `{"name": ..., "schema": {...}}` are converted to the current flat form.
    """
    text = _strict_text(file)
    if file.base:
        _strict_text(file.base)
        text = combined_text(file.base, file)
    if not (unwrap and (file.base or file).wrapped):
        return text
    entries = json.loads(text)
    for index, entry in enumerate(entries):
        if Body(file.framework, entry).wrapped:
            entries[index] = modernise(file.loader, entry).value
    return json.dumps(entries)


def is_readable(file: MetadataFile) -> bool:
    """True if the file's own text is a strict JSON array."""
    try:
        _strict_text(file)
    except UnreadableMetadataError:
        return False
    return True


def _strict_text(file: MetadataFile) -> str:
    text, reason, line = file.document.buffer.text, "", 1
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        reason, line = f"line {error.lineno} is not strict JSON ({error.msg})", error.lineno
    except (ValueError, RecursionError):
        reason = "a number is too long, or the nesting too deep"
    try:
        # Our parser explains a syntax error better than Python's, so its message is preferred.
        require_sound(file)
    except RefusedError as refusal:
        reason = str(refusal)
    if reason:
        raise UnreadableMetadataError(file, reason, line)
    return text


def _entries_in(path: Path) -> list[Any]:
    try:
        return list(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return []


def asset_name(path: Path) -> str:
    """Returns the name by which Netron asks for a metadata file.

    For a copy called `old-tf-metadata.json`, that is `tf-metadata.json`.
    """
    return f"{framework_name_in(base_name(path.name) or path.name)}-metadata.json"


def likeliest_first(paths: Iterable[Path]) -> list[Path]:
    """Sorts metadata files so that the one which the user most likely means comes first.

    A file with Netron's exact name beats a renamed copy. Then a less deeply nested file wins, and
    then an overlay (a file of changes to another).
    """

    def rank(path: Path) -> tuple[bool, int, bool, Path]:
        name = base_name(path.name)
        return (name or path.name) != asset_name(path), len(path.parts), not name, path

    return sorted(paths, key=rank)


class Metadata:
    """The metadata files for one run of Netron. Each is read when first needed, and then cached."""

    def __init__(
        self,
        netron: Path,
        paths: Iterable[Path],
        workspace: Workspace,
        unsaved: Mapping[Path, str] | None = None,
        definitions: Definitions = NO_DEFINITIONS,
        home: Path | None = None,
    ) -> None:
        """Takes the paths of the user's files. If several are for one framework, the first is used.

        If the user has no file for a framework, new entries go into an overlay in the folder
        ``home``. An overlay is a file that holds only changes to Netron's own.
        """
        self._netron, self._home = netron, home
        self.workspace = workspace
        workspace.bases.netron = netron
        self.definitions = definitions
        """The operator definitions that `--from-python` read from onnx, onnxruntime or torch."""
        self._unsaved = unsaved or {}
        self._candidates = list(paths)
        self.edited = {asset_name(path): path for path in reversed(self._candidates)}
        for overlay in reversed(self._candidates):
            if workspace.bases.path_under(overlay) == self.edited[asset_name(overlay)]:
                self.edited[asset_name(overlay)] = overlay
        self._destinations: dict[str, Path | None] = {}
        self._files: dict[str, MetadataFile] = {}
        self._texts: dict[str, str] = {}
        self._operators: dict[str, list[Operator]] = {}

    def path(self, name: str) -> Path:
        """Returns the file that is in use: the edited one, or else Netron's own."""
        return self.edited.get(name, self._netron / name)

    def destination(self, name: str) -> Path | None:
        """Returns the file into which this framework's new entries are written, if there is one.

        An installed Netron's file is never written, since the next upgrade would replace it. The
        entries go into a new overlay instead, a file that holds only changes to Netron's.
        """
        if name not in self._destinations:
            path = self.edited.get(name)
            if not path or is_installed(path):
                path = None
                if self._home and not self.obstacle(name):
                    path = self._home / overlay_name(name)
            self._destinations[name] = path
        return self._destinations[name]

    def obstacle(self, name: str) -> Path | None:
        """Finds a file that keeps us from creating `overlay-<name>` for new entries.

        Either a file of that name exists, or a file called `<name>` lies beside it, to which the
        new overlay would apply in place of Netron's own.
        """
        paths = [self._home / overlay_name(name), self._home / name] if self._home else []
        return next(filter(os.path.lexists, paths), None)

    def layers(self, name: str) -> list[Path]:
        """Lists the files that make up one framework's metadata.

        That is either a single file, or a file followed by the overlay that holds changes to it.
        """
        top = self.destination(name) or self.path(name)
        base = self.workspace.bases.path_under(top)
        if base == self._netron / name:
            # The overlay applies to the running Netron's file, unless the user's files include that
            # of another installed Netron.
            base = next(filter(is_installed, self._candidates_for(name)), base)
        return [base, top] if base else [top]

    def _candidates_for(self, name: str) -> list[Path]:
        return [path for path in self._candidates if asset_name(path) == name]

    def passed_over(self, name: str) -> list[Path]:
        """Lists the user's files for this framework that are ignored in favour of another."""
        used = [self.path(name), *self.layers(name)]
        return [path for path in self._candidates_for(name) if path not in used]

    def netron_notes(self, names: Iterable[str], how_to_run: Callable[[Path], str]) -> list[str]:
        """Says which Netron ran, unless it is the one beside the named metadata files."""
        return which_netron_ran(self._netron, [self.layers(name)[0] for name in names], how_to_run)

    def is_beside_netron(self, name: str) -> bool:
        """True if the metadata file, or the file that it overlays, is the running Netron's own."""
        return self.layers(name)[0].parent.resolve() == self._netron.resolve()

    def exists(self, name: str) -> bool:
        """True if the user or Netron has a metadata file of this name.

        A loader may ask for a file that Netron does not ship, as the TVM loader does.
        """
        return name in self.edited or self.path(name).exists()

    def file(self, name: str) -> MetadataFile:
        """Returns the parsed file, from the editor's unsaved text if there is any. Raises OSError.

        If new entries would go into an overlay file that does not exist yet, an empty overlay on
        top of Netron's file is returned.
        """
        if name not in self._files:
            *below, top = self.layers(name)
            file = self._read(top)
            for path in below:
                if path in self._unsaved or not file.base or file.base.path != path:
                    file.lie_on(self._read(path))
            self._files[name] = file
        return self._files[name]

    def _read(self, path: Path) -> MetadataFile:
        if path in self._unsaved:
            return self.workspace.parse(self._unsaved[path], path.name, path)
        return finish(self.workspace.load_or_start(path))

    def operator_at(self, name: str, index: int) -> Operator:
        """Returns the operator that has this index in the text that Netron is given."""
        if name not in self._operators:
            self._operators[name] = combined_operators(self.file(name))
        return self._operators[name][index]

    def others(self, name: str) -> list[MetadataFile]:
        """Returns the other frameworks' files, in which equivalent operators are sought."""
        files = []
        for other in self._shipped_names:
            if other != name:
                with suppress(OSError):
                    file = self.file(other)
                    files.append(file.base or file)
        return files

    @cached_property
    def _shipped_names(self) -> list[str]:
        return sorted(path.name for path in self._netron.glob("*-metadata.json"))

    def forget(self) -> None:
        """Drops the cached files, so that later changes on disk are seen."""
        self._files.clear()
        self._texts.clear()
        self._operators.clear()
        self.workspace.bases.look_again()

    def with_text(self, name: str, text: str) -> "Metadata":
        """Returns a copy in which one file has other text, for trying out a change."""
        path = self.layers(name)[-1]
        unsaved = {**self._unsaved, path: text}
        paths = self._candidates if path in self._candidates else [path, *self._candidates]
        copy = Metadata(self._netron, paths, self.workspace, unsaved, self.definitions, self._home)
        copy._files = {other: file for other, file in self._files.items() if other != name}
        return copy

    def get(self, name: str) -> str | None:
        """Returns an edited file's text, or None if Netron's own is used.

        Raises UnreadableMetadataError and OSError.
        """
        if name in self.edited and name not in self._texts:
            self._texts[name] = netron_text(self.file(name), unwrap=True)
        return self._texts.get(name)

    def entries(self, name: str) -> list[Any]:
        """Returns a copy of the entries that Netron is given, which the caller may change."""
        text = self.get(name)
        return self.own_entries(name) if text is None else list(json.loads(text))

    def own_entries(self, name: str) -> list[Any]:
        """Returns the entries of the file that Netron ships under this name, if it has one."""
        return _entries_in(self._netron / name)

    def released_entries(self, name: str) -> list[dict[str, Any]]:
        """Returns the entries of a released Netron, to tell its operators from the user's own.

        If the user edits a checkout's file in place, that file holds both kinds. The installed
        netron package's file is read then, if there is one.
        """
        path = self._netron / name
        if name in self.edited and self.edited[name].resolve() == path.resolve():
            installed = installed_netron([self._home] if self._home else [])
            if installed and (installed / name).is_file():
                path = installed / name
        return [entry for entry in _entries_in(path) if isinstance(entry, dict)]

    def running_loader(self, name: str) -> Loader:
        """Returns the running Netron's loader, which may differ from the one beside the file."""
        path = self._netron / name
        return self.workspace.parse("[]", name, path).loader

"""Supplies the metadata that Netron runs with: the files being edited, and its own for the rest."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.table import framework_name_in
from metadata_ls.netron.loader import Loader
from metadata_ls.rewrite.modernise import modernise
from metadata_ls.rewrite.soundness import RefusedError, require_sound
from metadata_ls.runtime.definitions.lookup import NO_DEFINITIONS, Definitions
from metadata_ls.runtime.release import which_netron_ran
from metadata_ls.text.steps import finish
from metadata_ls.workspace.installed import is_installed
from metadata_ls.workspace.workspace import Workspace


class UnreadableMetadataError(Exception):
    """A metadata file is not a strict JSON array, so Netron cannot read it."""

    def __init__(self, file: MetadataFile, reason: str, line: int) -> None:
        super().__init__(f"Netron cannot read {file.name}: {reason}.")
        self.file = file
        self.line = line


def netron_text(file: MetadataFile, unwrap: bool) -> str:
    """Returns a file's text for Netron, or raises UnreadableMetadataError.

    With ``unwrap``, entries in the old `schema` wrapper are converted to the current layout.
    """
    text = file.document.buffer.text
    entries, reason, line = None, "", 1
    try:
        entries = json.loads(text)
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
    if not (unwrap and file.wrapped):
        return text
    assert isinstance(entries, list)
    for operator in file.wrapped:
        index = operator.entry.index - 1
        entries[index] = modernise(file.loader, entries[index]).value
    return json.dumps(entries)


def asset_name(path: Path) -> str:
    """Returns the name under which Netron asks for a file, even for a copy such as ``old-tf-…``."""
    return f"{framework_name_in(path.name)}-metadata.json"


def likeliest_first(paths: Iterable[Path]) -> list[Path]:
    """Sorts metadata files: first those with Netron's exact name, then the least nested."""
    return sorted(paths, key=lambda path: (path.name != asset_name(path), len(path.parts), path))


class Metadata:
    """Reads each metadata file when Netron first asks for it, and then keeps that version."""

    def __init__(
        self,
        netron: Path,
        paths: Iterable[Path],
        workspace: Workspace,
        unsaved: Mapping[Path, str] | None = None,
        definitions: Definitions = NO_DEFINITIONS,
    ) -> None:
        """Takes the paths of the edited files.

        If several are for one framework, the first is used.
        """
        self._netron = netron
        self.workspace = workspace
        self.definitions = definitions
        """Holds what the frameworks themselves define, if `--from-python` has asked them."""
        self._unsaved = unsaved or {}
        self._candidates = list(paths)
        self.edited = {asset_name(path): path for path in reversed(self._candidates)}
        self._files: dict[str, MetadataFile] = {}
        self._texts: dict[str, str] = {}

    def path(self, name: str) -> Path:
        return self.edited.get(name, self._netron / name)

    def destination(self, name: str) -> Path | None:
        """Returns the file into which this framework's entries are written, if there is one.

        An installed Netron's file is never written, since the next upgrade would replace it.
        """
        path = self.edited.get(name)
        return path if path and not is_installed(path) else None

    def passed_over(self, name: str) -> list[Path]:
        """Returns this framework's files that are not used, since another came first."""
        return [path for path in self._candidates if asset_name(path) == name][1:]

    def netron_notes(self, names: Iterable[str], how_to_run: Callable[[Path], str]) -> list[str]:
        """Says which Netron ran, unless it is the one beside the named metadata files."""
        return which_netron_ran(self._netron, map(self.path, names), how_to_run)

    def is_beside_netron(self, name: str) -> bool:
        """True if the file belongs to the Netron that is run."""
        return self.path(name).parent.resolve() == self._netron.resolve()

    def exists(self, name: str) -> bool:
        """True if there is such a file.

        Netron may ask for one that it does not ship, as it does for tvm.
        """
        return name in self.edited or self.path(name).exists()

    def file(self, name: str) -> MetadataFile:
        """Returns the parsed file, from the editor's unsaved text if there is any.

        Raises OSError.
        """
        if name not in self._files:
            path = self.path(name)
            if path in self._unsaved:
                self._files[name] = self.workspace.parse(self._unsaved[path], path.name, path)
            else:
                self._files[name] = finish(self.workspace.load(path))
        return self._files[name]

    def others(self, name: str) -> list[MetadataFile]:
        """Returns the other frameworks' files, in which equivalent operators are sought."""
        files = []
        for other in self._shipped_names:
            if other != name:
                with suppress(OSError):
                    files.append(self.file(other))
        return files

    @cached_property
    def _shipped_names(self) -> list[str]:
        return sorted(path.name for path in self._netron.glob("*-metadata.json"))

    def forget(self) -> None:
        """Drops the cached files, so that later changes on disk are seen."""
        self._files.clear()
        self._texts.clear()

    def with_text(self, name: str, text: str) -> "Metadata":
        """Returns a copy in which one file has other text, for trying out a change."""
        unsaved = {**self._unsaved, self.path(name): text}
        copy = Metadata(self._netron, self._candidates, self.workspace, unsaved, self.definitions)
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
        try:
            return list(json.loads((self._netron / name).read_bytes()))
        except (OSError, ValueError, TypeError):
            return []

    def running_loader(self, name: str) -> Loader:
        """Returns the running Netron's loader, which may differ from the one beside the file."""
        path = self._netron / name
        return self.workspace.parse("[]", name, path).loader

"""The metadata that Netron is given: the files being edited, and its own for the rest."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.table import framework_name_in
from metadata_ls.netron.loader import Loader
from metadata_ls.rewrite.modernise import modernise
from metadata_ls.rewrite.soundness import RefusedError, require_sound
from metadata_ls.text.steps import finish
from metadata_ls.workspace.workspace import Workspace


class BrokenError(Exception):
    """The file is no JSON array, so Netron has nothing to go by."""

    def __init__(self, file: MetadataFile, reason: str, line: int) -> None:
        super().__init__(f"Netron cannot read {file.name}: {reason}.")
        self.file = file
        self.line = line


def netron_text(file: MetadataFile, unwrap: bool) -> str:
    """With ``unwrap``, wrapped entries are given as today's. Raises BrokenError."""
    text = file.document.buffer.text
    entries, reason, line = None, "", 1
    try:
        entries = json.loads(text)
    except json.JSONDecodeError as error:
        reason, line = f"line {error.lineno} is not strict JSON ({error.msg})", error.lineno
    except (ValueError, RecursionError):
        reason = "a number is too long, or the nesting too deep"
    try:
        # Our parser explains a slip better than Python's.
        require_sound(file)
    except RefusedError as refusal:
        reason = str(refusal)
    if reason:
        raise BrokenError(file, reason, line)
    if not (unwrap and file.wrapped):
        return text
    assert isinstance(entries, list)
    for operator in file.wrapped:
        index = operator.entry.index - 1
        entries[index] = modernise(file.loader, entries[index]).value
    return json.dumps(entries)


def asset_name(path: Path) -> str:
    """The name under which Netron asks for a file, also for a copy such as ``old-tf-…``."""
    return f"{framework_name_in(path.name)}-metadata.json"


def likeliest_first(paths: Iterable[Path]) -> list[Path]:
    """Of several files for one framework, that with Netron's name and nearest to the top."""
    return sorted(paths, key=lambda path: (path.name != asset_name(path), len(path.parts), path))


class Metadata:
    """Reads a file when Netron first asks for it, and then keeps it as it was."""

    def __init__(
        self,
        netron: Path,
        paths: Iterable[Path],
        workspace: Workspace,
        unsaved: Mapping[Path, str] | None = None,
    ) -> None:
        """Of several paths for one framework the first counts."""
        self._netron = netron
        self.workspace = workspace
        self._unsaved = unsaved or {}
        self._candidates = list(paths)
        self.edited = {asset_name(path): path for path in reversed(self._candidates)}
        self._files: dict[str, MetadataFile] = {}
        self._texts: dict[str, str] = {}

    def path(self, name: str) -> Path:
        return self.edited.get(name, self._netron / name)

    def passed_over(self, name: str) -> list[Path]:
        """The other files that were found for this framework."""
        return [path for path in self._candidates if asset_name(path) == name][1:]

    def is_beside_netron(self, name: str) -> bool:
        """True if the file belongs to the Netron that is run."""
        return self.path(name).parent.resolve() == self._netron.resolve()

    def exists(self, name: str) -> bool:
        """Netron asks for a file for tvm, and has none."""
        return name in self.edited or self.path(name).exists()

    def file(self, name: str) -> MetadataFile:
        """Raises OSError."""
        if name not in self._files:
            path = self.path(name)
            if path in self._unsaved:
                self._files[name] = self.workspace.parse(self._unsaved[path], path.name, path)
            else:
                self._files[name] = finish(self.workspace.load(path))
        return self._files[name]

    def others(self, name: str) -> list[MetadataFile]:
        """The files of Netron's other frameworks, in which to look for equivalents."""
        files = []
        for path in sorted(self._netron.glob("*-metadata.json")):
            if path.name != name:
                with suppress(OSError):
                    files.append(self.file(path.name))
        return files

    def forget(self) -> None:
        """Files are read anew from here on."""
        self._files.clear()
        self._texts.clear()

    def with_text(self, name: str, text: str) -> "Metadata":
        unsaved = {**self._unsaved, self.path(name): text}
        return Metadata(self._netron, self.edited.values(), self.workspace, unsaved)

    def get(self, name: str) -> str | None:
        """The text of an edited file. Raises BrokenError and OSError."""
        if name in self.edited and name not in self._texts:
            self._texts[name] = netron_text(self.file(name), unwrap=True)
        return self._texts.get(name)

    def entries(self, name: str) -> list[Any]:
        """A new copy of what Netron is given."""
        text = self.get(name)
        return self.own_entries(name) if text is None else list(json.loads(text))

    def own_entries(self, name: str) -> list[Any]:
        """Those of Netron's own file, if it has one."""
        try:
            return list(json.loads((self._netron / name).read_bytes()))
        except (OSError, ValueError, TypeError):
            return []

    def running_loader(self, name: str) -> Loader:
        """The loader that opens the models, which need not be the one beside the file."""
        path = self._netron / name
        return self.workspace.parse("[]", name, path).loader

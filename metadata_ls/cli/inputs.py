"""The files that a command works on."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from metadata_ls.cli.console import UsageError, complain, say
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rules.engine.registry import RULE_NAMES
from metadata_ls.text.steps import finish
from metadata_ls.workspace.config import Config
from metadata_ls.workspace.discovery import Finder
from metadata_ls.workspace.workspace import Workspace


class Input(NamedTuple):
    path: Path
    """Absolute."""
    is_named: bool
    workspace: Workspace

    @property
    def config(self) -> Config:
        return self.workspace.config(self.path)

    def load(self) -> MetadataFile | None:
        """None for another tool's file, unless it was asked for by name. Raises OSError."""
        if self.is_named:
            return finish(self.workspace.load(self.path))
        return finish(self.workspace.load_if_related(self.path))


@dataclass
class Inputs:
    workspace: Workspace
    files: list[Input] = field(default_factory=list)
    is_complete: bool = True
    """No folder was unreadable."""


def shown_path(path: Path) -> str:
    """Relative to the current folder where it lies below."""
    try:
        here = Path.cwd()
    except FileNotFoundError:
        return str(path)
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def existing(names: list[str]) -> list[Path]:
    for name in names:
        if not os.path.lexists(name):
            raise UsageError(f"{name}: no such file or folder")
    return [Path(os.path.abspath(name)) for name in names or ["."]]


def find_inputs(names: list[str]) -> Inputs:
    finder = Finder()
    found: dict[str, tuple[Path, bool]] = {}
    for root in existing(names):
        is_named = not os.path.isdir(root)
        paths = [root] if is_named else finish(finder.below(root))
        # A file that is reached twice is taken once, under its own name rather than a link's.
        for path in sorted(paths, key=os.path.islink):
            first, was_named = found.get(os.path.realpath(path), (path, False))
            found[os.path.realpath(path)] = first, is_named or was_named
    for folder, error in finder.unreadable.items():
        complain(f"cannot read {shown_path(Path(folder))}: {error.strerror}")
    if not found:
        raise UsageError(f"no *-metadata.json file found in {', '.join(names) or 'this folder'}")
    inputs = Inputs(Workspace(RULE_NAMES), is_complete=not finder.unreadable)
    for path, is_named in found.values():
        config = inputs.workspace.config(path)
        if config.problems:
            raise UsageError(config.problems[0])
        if not config.excludes(path):
            inputs.files.append(Input(path, is_named, inputs.workspace))
        elif is_named:
            say(f"{shown_path(path)}: excluded by {config.path}")
    return inputs

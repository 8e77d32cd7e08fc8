"""Finds the files that a command works on, from the paths on the command line."""

import glob
import os
from argparse import Namespace
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from metadata_ls.cli.console import UsageError, complain, say
from metadata_ls.cli.standard_input import PipedFile
from metadata_ls.cli.termination import stop_if_terminated
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.netron.model_names import is_model_name
from metadata_ls.rules.registry import RULE_NAMES
from metadata_ls.text.display import listed
from metadata_ls.text.files import replace_atomically
from metadata_ls.text.steps import finish
from metadata_ls.workspace import skips
from metadata_ls.workspace.baseline import BaselineRow
from metadata_ls.workspace.config import Config, unknown_framework
from metadata_ls.workspace.finder import Finder
from metadata_ls.workspace.workspace import Workspace

UNRELATED = "it looks like another tool's file; if it is Netron's, give --framework"
# Only this many skipped files are named, since a data set may have thousands of *-metadata.json.
_MOST_NAMED_SKIPS = 50


class InputFile(NamedTuple):
    path: Path
    """The path is always absolute."""
    even_if_unrelated: bool
    """True if the file is used even if it looks like another tool's, because the user named it."""
    workspace: Workspace
    piped: PipedFile | None = None
    """Standard input, if it stands in for the file, which then need not exist."""
    inherited: Counter[BaselineRow] | None = None
    """The findings that an earlier version of the file had, which `check` does not report again."""

    @property
    def config(self) -> Config:
        return self.workspace.config(self.path)

    def load(self) -> MetadataFile | None:
        """Parses the file, or raises OSError.

        Returns None if the content is another tool's and not Netron's, unless the user named it.
        """
        if self.piped:
            file = self.workspace.parse(self.piped.read(), self.path.name, self.path)
            return file if self.even_if_unrelated or not file.is_unrelated else None
        if self.even_if_unrelated:
            return finish(self.workspace.load(self.path))
        return finish(self.workspace.load_if_related(self.path))

    def replace(self, text: str, old_text: str) -> None:
        """Writes the whole new text or nothing. Raises OSError."""
        stop_if_terminated()
        if self.piped:
            self.piped.content = text.encode("utf-8")
        else:
            replace_atomically(self.path, text, old_text)


class Inputs:
    """The files that a command works on."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.files: list[InputFile] = []
        self.is_complete = True
        """True if every folder could be searched, so that no file was missed."""


def shown_path(path: Path) -> str:
    """Shortens a path below the current folder, and uses slashes as GitHub and `patch` need."""
    with suppress(FileNotFoundError, ValueError):
        path = path.relative_to(Path.cwd())
    return path.as_posix()


def name_skipped(skipped: skips.Skips) -> None:
    """Tells the user which files were skipped and why, so that silence is not taken for success."""
    names_by_reason: dict[str, list[str]] = {}
    for path, reason in sorted(skipped.items()):
        name = shown_path(path) + ("/" if os.path.isdir(path) else "")
        names_by_reason.setdefault(reason, []).append(name)
    for reason, names in names_by_reason.items():
        if (more := len(names) - _MOST_NAMED_SKIPS) > 0:
            names[_MOST_NAMED_SKIPS:] = [f"{more:,} more"]
        say(f"Skipped ({reason}): {listed(names)}")


def unreadable_folders(finder: Finder) -> list[str]:
    """Returns an error message for each folder that could not be searched."""
    return [
        f"cannot read {shown_path(Path(folder))}: {error.strerror}"
        for folder, error in finder.unreadable.items()
    ]


def absolute(name: str) -> Path:
    """Makes a path absolute as the system would: `link/..` is the parent of the link's target."""
    parts = Path(name).parts
    if ".." not in parts:
        return Path(os.path.abspath(name))
    after_last = len(parts) - parts[::-1].index("..")
    return Path(os.path.realpath(Path(*parts[:after_last])), *parts[after_last:])


def existing(names: list[str]) -> list[Path]:
    """Returns the named paths, or raises UsageError if one does not exist.

    Expands `*` and `?`, which Windows's shells leave to the program.
    """
    paths: list[Path] = []
    for name in names or ["."]:
        matches = [name] if os.path.lexists(name) else glob.glob(name.replace("[", "[[]"))
        if not matches:
            raise UsageError(f"{name}: no such file or folder")
        paths += map(absolute, sorted(matches))
    return paths


def forced_frameworks(arguments: Namespace, named: list[Path]) -> dict[Path, str]:
    """Maps each file named on the command line to the `--framework` value, if one is given."""
    if arguments.framework is None:
        return {}
    if arguments.framework not in FRAMEWORKS:
        raise UsageError(unknown_framework(arguments.framework))
    if not named:
        raise UsageError("--framework is for named files; for a folder, configure [frameworks]")
    return dict.fromkeys(named, arguments.framework)


def find_inputs(arguments: Namespace, piped: PipedFile | None = None) -> Inputs:
    if piped:
        path = absolute(arguments.stdin_filename)
        forced = forced_frameworks(arguments, [path])
        inputs = _configured([(path, True)], arguments.skip_unrelated)
        inputs.files = [file._replace(piped=piped) for file in inputs.files]
    else:
        named = [path for path in existing(arguments.paths) if not os.path.isdir(path)]
        forced = forced_frameworks(arguments, named)
        inputs = inputs_in(arguments.paths, skip_unrelated=arguments.skip_unrelated)
    inputs.workspace.forced_frameworks = forced
    return inputs


def inputs_in(names: list[str], skip_unrelated: bool = False, may_be_empty: bool = False) -> Inputs:
    finder = Finder()
    by_real_path: dict[str, tuple[Path, bool]] = {}
    for root in existing(names):
        is_named = not os.path.isdir(root)
        if names and is_model_name(root.name, is_folder=not is_named):
            model = shown_path(root)
            raise UsageError(f"{model} is a model, not metadata; run `metadata-ls inspect {model}`")
        paths = [root] if is_named else finish(finder.below(root))
        # A file that is reached twice is taken once, under its own name rather than a link's.
        for path in sorted(paths, key=os.path.islink):
            first, was_named = by_real_path.get(os.path.realpath(path), (path, False))
            by_real_path[os.path.realpath(path)] = first, is_named or was_named
    for message in unreadable_folders(finder):
        complain(message)
    name_skipped(
        {
            path: why
            for path, why in finder.skipped.items()
            if os.path.realpath(path) not in by_real_path
        }
    )
    if not by_real_path and not may_be_empty:
        raise UsageError(f"no *-metadata.json file found in {', '.join(names) or 'this folder'}")
    inputs = _configured(list(by_real_path.values()), skip_unrelated)
    inputs.is_complete = not finder.unreadable
    return inputs


def _configured(paths: list[tuple[Path, bool]], skip_unrelated: bool) -> Inputs:
    """Makes the list of files to work on, without those that the configuration excludes.

    Each path comes with True if the user named it, or False if it was found in a folder.
    """
    inputs = Inputs(Workspace(RULE_NAMES))
    excluded: skips.Skips = {}
    for path, is_named in paths:
        config = inputs.workspace.config(path)
        if config.problems:
            raise UsageError(config.problems[0])
        if not config.excludes(path):
            even_if_unrelated = is_named and not skip_unrelated
            inputs.files.append(InputFile(path, even_if_unrelated, inputs.workspace))
        else:
            excluded[path] = skips.excluded_by(config.path)
    name_skipped(excluded)
    return inputs

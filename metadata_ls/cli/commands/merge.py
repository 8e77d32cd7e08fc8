"""``metadata-ls merge`` is a merge driver for git, which merges a file operator by operator."""

from argparse import Namespace
from pathlib import Path

from metadata_ls.changes.three_way.markers import MarkerStyle, is_in_conflict
from metadata_ls.changes.three_way.merge import merge
from metadata_ls.changes.three_way.versions import Three
from metadata_ls.cli.console import CLEAN, FOUND, UsageError, complain
from metadata_ls.cli.inputs import absolute, shown_path
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.table import is_metadata_name
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.rules.registry import RULE_NAMES
from metadata_ls.text import files
from metadata_ls.text.display import counted
from metadata_ls.text.steps import Steps, finish
from metadata_ls.workspace.git import GitError
from metadata_ls.workspace.git_merging import conflicts_show_base, line_merge
from metadata_ls.workspace.workspace import Workspace


def run(arguments: Namespace) -> int:
    paths = Three(arguments.base, arguments.ours, arguments.theirs).each(absolute)
    named = absolute(arguments.path) if arguments.path else _path_naming_framework(paths)
    try:
        conflicts = _merge_by_operator(paths, named, arguments.marker_size)
    except RefusedError as error:
        complain(f"{shown_path(named)} is merged line by line: {error}")
        conflicts = _merge_by_line(paths, arguments.marker_size)
    if conflicts:
        complain(f"{shown_path(named)} has {counted(conflicts, 'conflict')} to resolve")
    return FOUND if conflicts else CLEAN


def _path_naming_framework(paths: Three[Path]) -> Path:
    """Picks the first file whose name tells the framework, as `tf-metadata.json` does."""
    for path in (paths.ours, paths.theirs, paths.base):
        if is_metadata_name(path.name):
            return path
    complain("no name tells the framework, so any list may be read by position; give --path")
    return paths.ours


def _merge_by_operator(paths: Three[Path], named: Path, marker_size: int) -> int:
    """Merges the three files, overwrites `paths.ours` as git expects, and counts the conflicts.

    Raises RefusedError if the files cannot be merged by operator, as after a syntax error.
    """
    workspace = Workspace(RULE_NAMES)

    def parse(text: str) -> Steps[MetadataFile]:
        file = yield from MetadataFile.parse_in_steps(
            text, named.name, named, workspace.loaders(named)
        )
        if is_metadata_name(named.name) and file.document.entries and file.is_unrelated:
            raise RefusedError("it looks like another tool's file")
        return file

    texts = paths.each(_text)
    merged = finish(merge(texts, parse))
    shows_base = is_in_conflict(merged.pieces) and finish(conflicts_show_base(Path.cwd()))
    text, conflicts = merged.marked(MarkerStyle(marker_size, shows_base))
    if text != texts.ours:
        files.replace_atomically(paths.ours, text, texts.ours)
    return conflicts


def _text(path: Path) -> str:
    try:
        return files.read(path)
    except files.NotUtf8Error:
        raise RefusedError("a version is not UTF-8") from None
    except OSError as error:
        raise UsageError(f"cannot read {shown_path(path)}: {error.strerror}") from None


def _merge_by_line(paths: Three[Path], marker_size: int) -> int:
    before = paths.ours.read_bytes()
    try:
        merged = finish(line_merge(Path.cwd(), *paths, f"--marker-size={marker_size}"))
    except GitError as error:
        raise UsageError(f"nothing is merged, since git's line merge failed: {error}") from None
    files.replace_bytes_atomically(paths.ours, merged.content, before)
    return merged.conflicts

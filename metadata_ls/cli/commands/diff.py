"""``metadata-ls diff`` tells what changed between two versions, operator by operator."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from metadata_ls.changes.diff import changed_operators
from metadata_ls.cli.change_reporters import CHANGE_REPORTERS, ChangedFile, Compared
from metadata_ls.cli.console import CLEAN, FAILED, FOUND, UsageError, complain
from metadata_ls.cli.external_diff import GitCall, git_call, is_unmerged_call, print_line_diff
from metadata_ls.cli.inputs import (
    absolute,
    existing,
    forced_frameworks,
    name_skipped,
    shown_path,
    unreadable_folders,
)
from metadata_ls.rewrite.soundness import RefusedError, require_sound
from metadata_ls.rules.registry import RULE_NAMES
from metadata_ls.syntax.document import Document
from metadata_ls.text import files
from metadata_ls.text.display import printable
from metadata_ls.text.steps import finish
from metadata_ls.workspace import skips
from metadata_ls.workspace.finder import Finder
from metadata_ls.workspace.git import GitError
from metadata_ls.workspace.revision import Revision, read_revision
from metadata_ls.workspace.workspace import Workspace


class _Version(NamedTuple):
    path: Path
    label: str
    read: Callable[[], str]


class _Versions(NamedTuple):
    """Pairs the old and new version of one file. A new or deleted file has None for one of them."""

    path: Path
    old: _Version | None
    new: _Version | None
    is_named: bool


class _Search:
    """The state of the search for files to compare, with those that were skipped or unreadable."""

    def __init__(self) -> None:
        self.finder = Finder()
        self.skipped: skips.Skips = {}
        self.failures: list[str] = []


def run(arguments: Namespace) -> int:
    if arguments.base is None and is_unmerged_call(arguments.paths):
        print(printable(f"{arguments.paths[0]} (unmerged)"))
        return CLEAN
    if arguments.base is None and (call := git_call(arguments.paths)):
        _compare_for_git(arguments, call)
        # Git has called us as its external diff program, and aborts on any exit code but 0. So exit
        # with 0 even if the files differ.
        return CLEAN
    workspace, search = Workspace(RULE_NAMES), _Search()
    file_versions: list[_Versions] = []
    try:
        if arguments.base is not None:
            file_versions += _since(arguments.base, arguments.paths, search)
        elif len(arguments.paths) == 2:
            file_versions += _between(arguments.paths, search.finder)
        else:
            raise UsageError("diff needs OLD and NEW, or --base REV")
    finally:
        # Skipped files are named even after an error, since they may be why no file was found.
        passed_over = search.finder.skipped | search.skipped
        for versions in file_versions:
            passed_over.pop(versions.path, None)
        name_skipped(passed_over)
    named = [versions.path for versions in file_versions if versions.is_named]
    workspace.forced_frameworks = forced_frameworks(arguments, named)
    changed: list[ChangedFile] = []
    failures = search.failures + unreadable_folders(search.finder)
    skipped: skips.Skips = {}
    for path, versions in sorted({versions.path: versions for versions in file_versions}.items()):
        config = workspace.config(path)
        if config.problems:
            raise UsageError(config.problems[0])
        try:
            if config.excludes(path) and not versions.is_named:
                skipped[path] = skips.excluded_by(config.path)
            elif (compared := _compared(workspace, versions)) is None:
                skipped[path] = skips.ANOTHER_TOOLS
            else:
                changed += compared
        except RefusedError as error:
            failures.append(str(error))
    name_skipped(skipped)
    CHANGE_REPORTERS[arguments.output_format](changed, failures)
    for failure in failures:
        complain(failure)
    if failures:
        return FAILED
    return FOUND if changed else CLEAN


def _compare_for_git(arguments: Namespace, call: GitCall) -> None:
    workspace, path = Workspace(RULE_NAMES), call.new.path
    workspace.forced_frameworks = forced_frameworks(arguments, [call.old.path, path])
    old, new = (
        _Version(side.path, label, partial(files.read, side.content)) if side.content else None
        for side, label in zip(call, ("the old version", "the new version"), strict=True)
    )
    try:
        changed = _compared(workspace, _Versions(path, old, new, bool(arguments.framework)))
        if changed is None:
            raise RefusedError("it looks like another tool's file")
    except RefusedError as error:
        print(printable(f"{shown_path(path)} is shown line by line: {error}"))
        print_line_diff(call)
        return
    old_path = call.old.path if call.old.path != path else None
    file = changed[0] if changed else ChangedFile(path, "", [])
    file = file._replace(path=path, note=_note(old, new), old_path=old_path)
    CHANGE_REPORTERS[arguments.output_format]([file], [])


def _on_disk(path: Path) -> _Version:
    return _Version(path, shown_path(path), partial(files.read, path))


def _between(names: list[str], finder: Finder) -> Iterator[_Versions]:
    """Pairs the files to compare from OLD and NEW, each of which is a file or a folder."""
    old, new = (_one_path(name) for name in names)
    if old.is_dir() and new.is_dir():
        before, after = (
            {path.relative_to(root): _on_disk(path) for path in finish(finder.below(root))}
            for root in (old, new)
        )
        if not before and not after:
            raise UsageError(f"no *-metadata.json file found in {', '.join(names)}")
        for name in before | after:
            path = (new if name in after else old) / name
            yield _Versions(path, before.get(name), after.get(name), is_named=False)
    else:
        if old.is_dir():
            old = old / new.name
        elif new.is_dir():
            new = new / old.name
        was, now = (None if str(path) == os.devnull else _named(path) for path in (old, new))
        yield _Versions(new if now else old, was, now, is_named=True)


def _one_path(name: str) -> Path:
    if os.path.normcase(name) == os.devnull:
        return Path(os.devnull)
    first, *others = existing([name])
    if others:
        raise UsageError(f"{name}: matches several files")
    return first


def _named(path: Path) -> _Version:
    """Prepares to read a named file, which may be a pipe such as `<(git show ...)`."""

    def read_pipe() -> str:
        with path.open("rb") as stream:
            data = stream.read(files.MAX_FILE_SIZE + 1)
        if len(data) > files.MAX_FILE_SIZE:
            raise files.FileTooLargeError(len(data))
        return files.decode(data)

    return _Version(path, shown_path(path), read_pipe) if path.is_fifo() else _on_disk(path)


def _since(revision: str, names: list[str], search: _Search) -> Iterator[_Versions]:
    """Pairs each metadata file below the named paths with its version in a git revision."""
    for name in names or ["."]:
        roots = existing([name]) if "*" in name else [absolute(name)]
        for root in (Path(os.path.realpath(path)) for path in roots):
            try:
                base = read_revision(revision, root)
            except GitError as error:
                raise UsageError(f"{name}: {error}") from None
            search.skipped |= base.skipped
            for path, reason in base.failures.items():
                search.failures.append(f"cannot compare {shown_path(path)}: {reason}")
            stored, present = base.files, _comparable_files(root, base, search)
            if not stored and not present and not base.failures:
                raise UsageError(f"{name}: no *-metadata.json file there, now or in {revision}")
            for path in {*stored, *present}:
                label = f"{shown_path(path)} in {revision}"
                old = _Version(path, label, stored[path].read) if path in stored else None
                new = _on_disk(path) if path.exists() else None
                yield _Versions(path, old, new, is_named=path == root)


def _comparable_files(root: Path, base: Revision, search: _Search) -> list[Path]:
    """Lists the metadata files below `root` that git could have in the revision `base`.

    That excludes symbolic links, and files in nested repositories other than readable submodules.
    """
    comparable = []
    for path in finish(search.finder.below(root)):
        between = path.parents[: max(len(path.parts) - len(root.parts) - 1, 0)]
        repositories = {folder for folder in between if (folder / ".git").exists()}
        if not repositories.isdisjoint(base.failures):
            continue
        if path.is_symlink():
            search.skipped[path] = skips.LINK
        elif repositories - base.submodules:
            search.skipped[path] = skips.OTHER_REPOSITORY
        else:
            comparable.append(path)
    return comparable


def _compared(workspace: Workspace, versions: _Versions) -> list[ChangedFile] | None:
    """Compares two versions of a file, and raises RefusedError if one is unreadable or malformed.

    Returns an empty list if no operator differs. Returns None if the file is not Netron metadata at
    all, since other tools also name files `*-metadata.json`.
    """
    sides = [side for side in (versions.new, versions.old) if side]
    try:
        texts = [_text(side) for side in sides]
    except RefusedError:
        with suppress(OSError):
            if not versions.is_named and not finish(workspace.load_if_related(versions.path)):
                return None
        raise
    if len(texts) == 2 and texts[0] == texts[1]:
        return []
    parsed = {
        side: workspace.parse(text, side.path.name, side.path)
        for side, text in zip(sides, texts, strict=True)
        if text.strip()
    }
    if not parsed:
        return []
    if all(file.is_unrelated for file in parsed.values()) and not versions.is_named:
        return None
    for side, file in parsed.items():
        try:
            require_sound(file)
        except RefusedError as error:
            raise RefusedError(f"cannot compare {side.label}: {error}") from None
    # One version may be a copy named `old.json`, which does not say what framework it describes. So
    # both are read as the framework of a version for which that is known.
    identified = max(parsed.values(), key=lambda file: file.framework.is_known)
    old, new = (
        parsed[side].document if side and side in parsed else Document.parse("[]")
        for side in (versions.old, versions.new)
    )
    operators = changed_operators(identified, old, new)
    note = _note(versions.old, versions.new)
    compared = Compared(identified, old, new)
    return [ChangedFile(versions.path, note, operators, compared=compared)] if operators else []


def _note(old: _Version | None, new: _Version | None) -> str:
    if not old:
        return "new file"
    return "" if new else "deleted"


def _text(side: _Version) -> str:
    try:
        return side.read()
    except (OSError, GitError) as error:
        reason = getattr(error, "strerror", error)
        raise RefusedError(f"cannot compare {side.label}: {reason}") from None

"""``metadata-ls diff``."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from metadata_ls.changes.diff import changed_operators
from metadata_ls.cli.change_reporters import CHANGE_REPORTERS, ChangedFile
from metadata_ls.cli.console import CLEAN, FAILED, FOUND, UsageError, complain
from metadata_ls.cli.inputs import absolute, existing, forced_frameworks, shown_path
from metadata_ls.rewrite.soundness import RefusedError, require_sound
from metadata_ls.rules.registry import RULE_NAMES
from metadata_ls.syntax.document import Document
from metadata_ls.text import files
from metadata_ls.text.steps import finish
from metadata_ls.workspace.finder import Finder
from metadata_ls.workspace.git import GitError
from metadata_ls.workspace.revision import stored_files
from metadata_ls.workspace.workspace import Workspace


class _Version(NamedTuple):
    path: Path
    label: str
    read: Callable[[], str]


class _Versions(NamedTuple):
    """Of one file, which is new or deleted if it lacks one."""

    path: Path
    old: _Version | None
    new: _Version | None
    is_named: bool


def run(arguments: Namespace) -> int:
    workspace, finder = Workspace(RULE_NAMES), Finder()
    if arguments.base is not None:
        found = list(_since(arguments.base, arguments.paths, finder))
    elif len(arguments.paths) == 2:
        found = list(_between(arguments.paths, finder))
    else:
        raise UsageError("diff needs OLD and NEW, or --base REV")
    named = [one.path for one in found if one.is_named]
    workspace.forced_frameworks = forced_frameworks(arguments, named)
    changed: list[ChangedFile] = []
    failures = []
    for path, versions in sorted({one.path: one for one in found}.items()):
        config = workspace.config(path)
        if config.problems:
            raise UsageError(config.problems[0])
        try:
            if versions.is_named or not config.excludes(path):
                changed += _compared(workspace, versions)
        except RefusedError as error:
            failures.append(str(error))
    for folder, reason in finder.unreadable.items():
        failures.append(f"cannot read {shown_path(Path(folder))}: {reason.strerror}")
    CHANGE_REPORTERS[arguments.output_format](changed, failures)
    for failure in failures:
        complain(failure)
    if failures:
        return FAILED
    return FOUND if changed else CLEAN


def _on_disk(path: Path) -> _Version:
    return _Version(path, shown_path(path), partial(files.read, path))


def _between(names: list[str], finder: Finder) -> Iterator[_Versions]:
    """Two files, two folders, or a file and its namesake in a folder."""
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
        old, new = old / new.name if old.is_dir() else old, new / old.name if new.is_dir() else new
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
    """It may be a pipe, such as the shell's `<(git show ...)`."""

    def read_pipe() -> str:
        with path.open("rb") as stream:
            data = stream.read(files.MAX_FILE_SIZE + 1)
        if len(data) > files.MAX_FILE_SIZE:
            raise files.FileTooLargeError(len(data))
        return files.decode(data)

    return _Version(path, shown_path(path), read_pipe) if path.is_fifo() else _on_disk(path)


def _since(revision: str, names: list[str], finder: Finder) -> Iterator[_Versions]:
    for name in names or ["."]:
        roots = existing([name]) if "*" in name else [absolute(name)]
        for root in (Path(os.path.realpath(one)) for one in roots):
            try:
                stored = stored_files(revision, root)
            except GitError as error:
                raise UsageError(f"{name}: {error}") from None
            present = [path for path in finish(finder.below(root)) if _is_own_file(path, root)]
            if not stored and not present:
                raise UsageError(f"{name}: no *-metadata.json file there, now or in {revision}")
            for path in {*stored, *present}:
                label = f"{shown_path(path)} in {revision}"
                old = _Version(path, label, stored[path].read) if path in stored else None
                new = _on_disk(path) if path.exists() else None
                yield _Versions(path, old, new, is_named=path == root)


def _is_own_file(path: Path, root: Path) -> bool:
    """The revision holds neither a link's content nor a nested repository's."""
    between = path.parents[: max(len(path.parts) - len(root.parts) - 1, 0)]
    return not path.is_symlink() and not any((folder / ".git").exists() for folder in between)


def _compared(workspace: Workspace, versions: _Versions) -> list[ChangedFile]:
    """Nothing if no operator differs, or the file is another tool's. Raises RefusedError."""
    sides = [side for side in (versions.new, versions.old) if side]
    try:
        texts = [_text(side) for side in sides]
    except RefusedError:
        with suppress(OSError):
            if not versions.is_named and not finish(workspace.load_if_related(versions.path)):
                return []
        raise
    if len(texts) == 2 and texts[0] == texts[1]:
        return []
    parsed = {
        side: workspace.parse(text, side.path.name, side.path)
        for side, text in zip(sides, texts, strict=True)
        if text.strip()
    }
    are_unrelated = all(file.is_unrelated for file in parsed.values())
    if not parsed or (are_unrelated and not versions.is_named):
        return []
    for side, file in parsed.items():
        try:
            require_sound(file)
        except RefusedError as error:
            raise RefusedError(f"cannot compare {side.label}: {error}") from None
    # A copy may have any name, so either side can tell the framework.
    telling = max(parsed.values(), key=lambda file: file.framework.is_known)
    old, new = (
        parsed[side].document if side and side in parsed else Document.parse("[]")
        for side in (versions.old, versions.new)
    )
    operators = changed_operators(telling, old, new)
    note = "new file" if not versions.old else "" if versions.new else "deleted"
    return [ChangedFile(versions.path, note, operators)] if operators else []


def _text(side: _Version) -> str:
    try:
        return side.read()
    except (OSError, GitError) as error:
        reason = getattr(error, "strerror", error)
        raise RefusedError(f"cannot compare {side.label}: {reason}") from None

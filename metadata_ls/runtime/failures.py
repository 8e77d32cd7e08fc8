"""Works out why a model does not open: the model itself is at fault, or certain entries are."""

import json
import re
from bisect import bisect_left
from pathlib import Path
from typing import Any

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.gaps import Gap, GapKind
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.opened import OpenedModel
from metadata_ls.runtime.opening import search_entries
from metadata_ls.text.display import shortened, shown

MOST_CULPRITS = 10
_LATE = (
    "The search for entries reached the time limit, and more may be missing. Add what was found"
    " and inspect again, or allow more with --time-limit SECONDS."
)
# The TorchScript, ExecuTorch and MLIR loaders give these errors when an operator has no entry.
_UNKNOWN_OPERATOR = re.compile(
    r"(?:Unknown (?:function|operator type)|No matching schema|a registered operator but"
    r"|Operator schema for|(?:Unsupported|Unregistered bytecode) operation) '([^']+)'"
)
_UNKNOWN_DIALECT = re.compile(r"(?:Unsupported|Undocumented) dialect '([^']+)'")
_PYTHON_CALL = re.compile(r"(?:(?:torch\.)?ops\.(\w+)|torch)\.(\w+)")
_UNKNOWN_FORMAT = re.compile(
    r"Unsupported (file (content|extension|type)|.* content)|Archive does not contain model"
)
_ENDS_EARLY = re.compile(r"Unexpected end of file|The file might be corrupted")
_TOO_LARGE = re.compile(r"allocation failed|Invalid (string|typed array|array) length|longer than")


class ModelError(Exception):
    """The model itself is at fault, so no metadata would open it.

    The message says why, if we know.
    """


def require_readable(model: Path) -> None:
    """Raises ModelError unless the path is a regular file or a folder."""
    if not model.exists():
        raise ModelError("There is no such file or folder. Check the path.")
    if not model.is_file() and not model.is_dir():
        raise ModelError("It is not a regular file. Save the model to a file first.")


def open_without_edits(
    driver: Driver, model: Path, failed: OpenedModel
) -> tuple[bool, OpenedModel] | None:
    """Retries a model that did not open, first with Netron's own metadata and then with none.

    Returns True if Netron's own metadata opened it, and the opened model. Returns None if both
    attempts fail because an operator has no entry. Raises ModelError if the model is to blame.
    """
    assert failed.error is not None
    messages = [failed.error]
    if failed.metadata_files:
        # Empty metadata is tried too, since a user who edits a checkout of Netron has changed
        # Netron's own files.
        for texts in ({}, dict.fromkeys(failed.metadata_files, "[]")):
            opened = driver.open(model, texts)
            if opened.error is None:
                return not texts, opened
            messages.append(opened.error)
    # Only the errors with the user's and with Netron's metadata are considered. With empty
    # metadata, even a damaged model fails on an unknown operator first.
    if failed.metadata_files and any(map(_UNKNOWN_OPERATOR.search, messages[:2])):
        return None
    raise ModelError(_explained(messages[:2][-1]))


def _explained(error: str) -> str:
    """Adds the likely cause to Netron's error message, if the message is one that we know."""
    says = f"Netron says {quoted(error)}."
    if dialect := _UNKNOWN_DIALECT.search(error):
        return (
            f"Netron's mlir.js lacks the dialect {shown(dialect[1])}, which no entry can make up"
            f" for. {says} As text in the generic form, which `mlir-opt --mlir-print-op-generic`"
            " writes, the dialect's operators open."
        )
    if _TOO_LARGE.search(error):
        return f"It is too large for Netron's loader, or states a wrong size. {says}"
    if _UNKNOWN_FORMAT.match(error):
        return (
            f"Its format is unknown, or it is truncated. {says}"
            " Check that it is a whole model, or try a newer Netron."
        )
    if _ENDS_EARLY.search(error):
        return (
            f"It is truncated, or not laid out as Netron expects. {says}"
            " Download or export it again, or try a newer Netron."
        )
    return f"It does not open. {says}"


def quoted(error: str) -> str:
    """Quotes an error of Netron's on one line, without its full stop, for use in a sentence."""
    return f'"{_one_line(error).removesuffix(".")}"'


def _one_line(error: str) -> str:
    return shortened(" ".join(error.split()), 300)


def load_errors(driver: Driver, model: Path, metadata: Metadata, failed: OpenedModel) -> list[Gap]:
    """Finds the entries that keep a model from opening.

    Raises ModelError if the model is to blame.
    """
    assert failed.error is not None
    names = [name for name in failed.metadata_files if name in metadata.edited]
    name = failed.metadata_files[-1] if failed.metadata_files else ""
    try:
        start = open_without_edits(driver, model, failed)
    except ModelError:
        # The model is not blamed if it calls operators that have no entry. TorchScript accepts such
        # a call at first, and fails with an unrelated message where its result is used.
        if not failed.calls:
            raise
        start = None
    if start:
        for edited in names:
            if gaps := _culprits(driver, model, metadata, edited, *start):
                return gaps
    if gaps := missing_operators(driver, model, metadata, name, failed):
        return gaps
    entry = {}
    detail = f"The model does not open: {_one_line(failed.error)}"
    if unknown := _UNKNOWN_OPERATOR.search(failed.error):
        call = _PYTHON_CALL.fullmatch(unknown[1])
        entry = {"name": f"{call[1] or 'aten'}::{call[2]}" if call else unknown[1]}
        detail += " It needs an entry that declares its arguments."
    return [Gap(GapKind.LOAD_ERROR, name, entry, detail=detail)]


def missing_operators(
    driver: Driver, model: Path, metadata: Metadata, name: str, opened: OpenedModel
) -> list[Gap]:
    """Reports each PyTorch or MLIR operator that Netron cannot read without a new entry."""
    opening = search_entries(driver, model, metadata, name, metadata.entries(name), opened)
    if not opening:
        return []
    # A model may open despite the missing entry, and then that is not reported as a load error. An
    # exported PyTorch program opens if Netron knows no operator of the namespace.
    kind = GapKind.LOAD_ERROR if opened.error else GapKind.NO_ENTRY
    lack = (
        "The model does not open without an entry for it." if opened.error else "It has no entry."
    )
    gaps = []
    for found in opening.found:
        how = "guessed" if found.candidate.is_guess else "taken"
        detail = f"{lack} One can be {how} from {found.candidate.source}."
        gaps.append(Gap(kind, name, found.entry, found.nodes, detail, is_missing=True))
    outcome = f"With the best guess, Netron says {quoted(opening.error or '')}."
    if opening.is_late:
        outcome = _LATE
    for operator in opening.unsolved:
        gaps.append(Gap(kind, name, {"name": operator}, detail=f"{lack} {outcome}"))
    if opening.is_late and not opening.unsolved:
        gaps.append(Gap(kind, name, {}, detail=f"The model does not open. {_LATE}"))
    return gaps


def _by_key(framework: Framework, entries: list[Any]) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for entry in entries:
        fields = entry if isinstance(entry, dict) else {}
        name = framework.lookup_name(str(fields.get("name")))
        key = json.dumps([name, fields.get("module"), fields.get("version")])
        groups.setdefault(key, []).append(entry)
    return groups


def _culprits(
    driver: Driver, model: Path, metadata: Metadata, name: str, is_own: bool, good: OpenedModel
) -> list[Gap]:
    """Finds the edited entries that keep the model from opening, by bisection.

    The search starts from metadata with which the model opens: Netron's own if `is_own` is set, or
    else an empty file.
    """
    framework = metadata.file(name).framework
    base = metadata.own_entries(name) if is_own else []
    working, edited = _by_key(framework, base), _by_key(framework, metadata.entries(name))
    changes = [key for key in working | edited if working.get(key) != edited.get(key)]

    def with_changes(count: int) -> dict[str, list[Any]]:
        return working | {key: edited.get(key, []) for key in changes[:count]}

    def error_after(count: int) -> str | None:
        entries = [entry for group in with_changes(count).values() for entry in group]
        return driver.open(model, {name: json.dumps(entries)}).error

    gaps: list[Gap] = []
    while len(gaps) < MOST_CULPRITS and (error := error_after(len(changes))):
        # A binary search over the changed entries finds the one on which Netron fails. Those that
        # its error message names are the likeliest, so the search begins with them.
        named = [key for key in changes if f"'{json.loads(key)[0]}'" in error]
        changes = named + [key for key in changes if key not in named]
        stop = len(named) if named and error_after(len(named)) else len(changes)
        count = bisect_left(range(stop), True, lo=1, key=lambda n: bool(error_after(n)))
        key = changes[count - 1]
        entry = (edited.get(key) or working[key])[-1]
        fields = entry if isinstance(entry, dict) else {}
        used = working.get(key, [])
        nodes = tuple(
            node
            for node in good.nodes
            if (base[node.entry.path[0]] in used if node.entry else False)
            or fields.get("name") in (node.type_name, node.identifier or node.type_name)
        )
        cause = "with this entry" if key in edited else "without an entry for it"
        detail = f"The model does not open {cause}: {_one_line(error_after(count) or '')}"
        gaps.append(
            Gap(GapKind.LOAD_ERROR, name, fields, nodes, detail, is_missing=key not in edited)
        )
        working, changes = with_changes(count - 1), changes[count:]
    return gaps

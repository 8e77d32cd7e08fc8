"""``metadata-ls fill`` adds the entries and keys that a file lacks, without needing a model."""

from argparse import Namespace
from fnmatch import fnmatchcase
from functools import partial

from metadata_ls.checker.runner import Analysis
from metadata_ls.cli.console import CLEAN, FAILED, FOUND, UsageError, complain, say
from metadata_ls.cli.from_python import definitions_to_fill
from metadata_ls.cli.inputs import Inputs, find_inputs, name_skipped, shown_path
from metadata_ls.cli.termination import stop_if_terminated
from metadata_ls.cli.unified_diff import print_diff
from metadata_ls.drafting.filling import Filling, fill
from metadata_ls.drafting.peers import Peers
from metadata_ls.drafting.worklist import Worklist
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.add_entries import as_operator
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.text.display import counted, printable, shown
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.files import OUT_OF_MEMORY, replace_atomically
from metadata_ls.text.steps import finish
from metadata_ls.workspace import skips


def run(arguments: Namespace) -> int:
    if arguments.check and arguments.diff:
        raise UsageError("--check and --diff do not go together")
    inputs, globs = find_inputs(arguments), arguments.only or []
    files, is_complete = _loaded(inputs)
    definitions = definitions_to_fill(arguments, files)
    worklists = {
        file: Worklist(file, Peers([], definitions=definitions))
        for file in files
        if not definitions or definitions.fitting(file)
    }
    _require_matches(globs, list(worklists.values()))
    workspace = inputs.workspace
    for file in files:
        workspace.index.open(file)
    finish(workspace.index.refresh(for_search=False))
    fillings = [
        Filling(
            Analysis(file, RULEBOOK),
            workspace.config(file.path),
            partial(_is_selected, globs, file.framework),
            overrides_base=bool(globs),
        )
        for file in worklists
    ]
    others = {filling: workspace.index.others_for_filling(filling.original) for filling in fillings}
    finish(fill(others, definitions))
    for filling in fillings:
        is_complete &= _deliver(arguments, filling, worklists[filling.original])
    changed = sum(bool(filling.edits) and not filling.refusal for filling in fillings)
    verb = "would be filled" if arguments.check or arguments.diff else "filled"
    say(f"{counted(changed, 'file')} {verb}, {len(files) - changed} unchanged.")
    if not is_complete:
        return FAILED
    return FOUND if arguments.check and changed else CLEAN


def _loaded(inputs: Inputs) -> tuple[list[MetadataFile], bool]:
    """Parses the inputs that are Netron metadata files, and tells whether all could be read."""
    files, is_complete = [], inputs.is_complete
    skipped: skips.Skips = {}
    for source in inputs.files:
        try:
            if file := source.load():
                files.append(file)
            else:
                skipped[source.path] = skips.ANOTHER_TOOLS
        except (OSError, MemoryError) as error:
            reason = getattr(error, "strerror", f"it is {OUT_OF_MEMORY}")
            complain(f"{shown_path(source.path)} is left alone: {reason}")
            is_complete = False
    # An overlay holds changes to another file. If both were named, only the overlay is filled, or
    # both would get the same entries.
    bases = {file.base.path for file in files if file.base}
    skipped |= {
        file.path: "its overlay is filled" for file in files if file.path and file.path in bases
    }
    name_skipped(skipped)
    return [file for file in files if file.path not in bases], is_complete


def _is_selected(globs: list[str], framework: Framework, operator: Operator) -> bool:
    """True if an `--only` pattern matches the operator, or if there is no pattern.

    A pattern without `@version` matches every version.
    """
    label = operator.label(framework)
    return not globs or any(
        fnmatchcase(label, glob) or fnmatchcase(label, f"{glob}@*") for glob in globs
    )


def _declared(worklist: Worklist) -> list[Operator]:
    return [as_operator(worklist.file, identity) for identity in worklist.declared()]


def _require_matches(globs: list[str], worklists: list[Worklist]) -> None:
    """Raises UsageError if an `--only` pattern matches no operator, as it is probably a typo."""
    for glob in globs:
        if not any(
            _is_selected([glob], worklist.file.framework, operator)
            for worklist in worklists
            for operator in (*worklist.written(), *_declared(worklist))
        ):
            raise UsageError(
                f"--only {shown(glob)} matches no operator; they are spelt like Conv2D,"
                " ai.onnx::Relu@14 and aten::add.Tensor"
            )


def _deliver(arguments: Namespace, filling: Filling, worklist: Worklist) -> bool:
    """Writes or prints one file's result. Returns False if the file has to be left alone."""
    file = filling.original
    assert file.path
    name, text = shown_path(file.path), file.document.buffer.text
    if filling.edits and not (filling.refusal or arguments.check or arguments.diff):
        stop_if_terminated()
        try:
            replace_atomically(file.path, apply_edits(text, filling.edits), text)
        except OSError as error:
            complain(f"{name} is left alone: {error.strerror}")
            filling.edits = []
            return False
    if filling.refusal:
        complain(f"{name} is left alone: {filling.refusal}")
        return False
    if arguments.check or arguments.diff:
        coverage = _coverage(file, worklist, arguments.only or [])
        heading = f"{name}: {coverage}; {filling.outcome} could be written."
    else:
        coverage = _coverage(filling.file, worklist, arguments.only or [])
        heading = f"{name}: wrote {filling.outcome}; {coverage}."
    lines = [f"  {label}: {' '.join(remarks)}" for label, remarks in filling.remarks.items()]
    for line in heading + filling.lost_edit_note, *lines:
        if arguments.diff:
            say(line)
        else:
            print(printable(line))
    if arguments.diff and filling.edits:
        print_diff(name, text, filling.edits)
    return True


def _coverage(file: MetadataFile, worklist: Worklist, globs: list[str]) -> str:
    keys = {
        operator.key(file.framework)
        for operator in _declared(worklist)
        if _is_selected(globs, file.framework, operator)
    }
    if not keys:
        entries = counted(len(file.operators), "entry", "entries")
        return f"it has {entries}, and no list of operators to compare them with"
    covered = sum(key in file.by("key") for key in keys)
    return f"it covers {covered:,} of {counted(len(keys), 'declared operator')}"

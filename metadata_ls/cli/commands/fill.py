"""``metadata-ls fill`` writes what the sources know of a file's operators, without a model."""

from argparse import Namespace
from fnmatch import fnmatchcase

from metadata_ls.checker.runner import Analysis
from metadata_ls.cli.console import CLEAN, FAILED, FOUND, complain, say
from metadata_ls.cli.inputs import find_inputs, shown_path
from metadata_ls.cli.unified_diff import print_diff
from metadata_ls.drafting.account import account
from metadata_ls.drafting.filling import fill
from metadata_ls.drafting.material import Material
from metadata_ls.drafting.peers import Peers
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.files import replace_atomically
from metadata_ls.text.steps import finish


def _material(arguments: Namespace, file: MetadataFile, peers: Peers) -> Material:
    return Material(file, peers)


def run(arguments: Namespace) -> int:
    inputs = find_inputs(arguments)
    index, code = inputs.workspace.index, CLEAN
    files = [file for source in inputs.files if (file := source.load())]
    for file in files:
        index.open(file)
    finish(index.refresh(for_search=False))
    for file in files:
        assert file.path
        name, text = shown_path(file.path), file.document.buffer.text
        try:
            laid, labels = finish(
                fill(
                    Analysis(file, RULEBOOK),
                    inputs.workspace.config(file.path),
                    _material(arguments, file, Peers(index.others(file))),
                    lambda operator: any(
                        fnmatchcase(operator.label(file.framework), glob)  # noqa: B023
                        for glob in arguments.only or ["*"]
                    ),
                )
            )
        except RefusedError as error:
            complain(f"{name} is left alone: {error}")
            code = FAILED
            continue
        for label, entry in zip(labels, laid.entries, strict=True):
            for sentence in account(entry):
                say(f"{name}: {label}: {sentence}")
        if arguments.diff:
            print_diff(name, text, laid.edits)
        elif laid.edits and arguments.check:
            code = max(code, FOUND)
        elif laid.edits:
            replace_atomically(file.path, apply_edits(text, laid.edits), text)
    return code

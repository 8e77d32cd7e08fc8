"""Runs the loop that `format` and `migrate` share: plan edits, check them for harm, and write."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import NamedTuple

from metadata_ls.checker.guard import require_harmless
from metadata_ls.checker.runner import Analysis
from metadata_ls.cli.console import complain, with_progress
from metadata_ls.cli.inputs import find_inputs, name_skipped, shown_path
from metadata_ls.cli.standard_input import PipedFile
from metadata_ls.cli.unified_diff import print_diff
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.content import Drop
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.files import OUT_OF_MEMORY
from metadata_ls.text.steps import finish
from metadata_ls.workspace import skips


class Plan(NamedTuple):
    """The edits to make to a file, and the text that they remove or reorder on purpose.

    Edits that would lose any other text are refused.
    """

    edits: list[Edit]
    drops: Sequence[Drop] = ()


class RewrittenFiles:
    def __init__(self, failed: bool) -> None:
        self.changed: list[str] = []
        self.unchanged = 0
        self.failed = failed


def rewrite_files(
    arguments: Namespace,
    plan: Callable[[MetadataFile], Plan],
    write: bool,
    piped: PipedFile | None = None,
) -> RewrittenFiles:
    """Calls `plan` for each file named on the command line, and applies the edits if `write`.

    A file that cannot be read or safely changed is reported, and the other files are still done.
    """
    inputs = find_inputs(arguments, piped)
    rewritten = RewrittenFiles(failed=not inputs.is_complete)
    diffs = []
    skipped: skips.Skips = {}
    for source in with_progress(inputs.files, len(inputs.files), "Reading"):
        name = shown_path(source.path)
        try:
            if (file := source.load()) is None:
                skipped[source.path] = skips.ANOTHER_TOOLS
                continue
            edits, drops = plan(file)
            if not edits:
                rewritten.unchanged += 1
                continue
            finish(require_harmless(Analysis(file, RULEBOOK), source.config, edits, drops))
            text = file.document.buffer.text
            if write:
                source.replace(apply_edits(text, edits), text)
        except (OSError, RefusedError) as error:
            complain(f"{name} is left alone: {getattr(error, 'strerror', error)}")
            rewritten.failed = True
        except MemoryError:
            complain(f"{name} is left alone: it is {OUT_OF_MEMORY}")
            rewritten.failed = True
        else:
            rewritten.changed.append(name)
            if arguments.diff:
                diffs.append((name, text, edits))
    name_skipped(skipped)
    for diff in diffs:
        print_diff(*diff)
    return rewritten

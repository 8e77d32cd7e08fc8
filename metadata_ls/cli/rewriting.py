"""What the commands that rewrite files have in common."""

from collections.abc import Callable
from dataclasses import dataclass

from metadata_ls.cli.console import complain, with_progress
from metadata_ls.cli.inputs import find_inputs, shown_path
from metadata_ls.cli.unified_diff import print_diff
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.files import OUT_OF_MEMORY, replace_atomically


@dataclass
class Tally:
    changed: list[str]
    unchanged: int = 0
    failed: bool = False


def rewrite_files(
    paths: list[str], plan: Callable[[MetadataFile], list[Edit]], write: bool, diff: bool
) -> Tally:
    """One file that is refused or unreadable does not stop the others."""
    inputs = find_inputs(paths)
    tally = Tally([], failed=not inputs.is_complete)
    for item in with_progress(inputs.files, len(inputs.files), "Reading"):
        name = shown_path(item.path)
        try:
            if (file := item.load()) is None:
                continue
            if not (edits := plan(file)):
                tally.unchanged += 1
                continue
            text = file.document.buffer.text
            if write:
                replace_atomically(item.path, apply_edits(text, edits))
        except (OSError, RefusedError) as error:
            complain(f"{name} is left alone: {getattr(error, 'strerror', error)}")
            tally.failed = True
        except MemoryError:
            complain(f"{name} is left alone: it is {OUT_OF_MEMORY}")
            tally.failed = True
        else:
            tally.changed.append(name)
            if diff:
                print_diff(name, text, edits)
    return tally

"""``metadata-ls inspect`` opens models in Netron, and lists or adds the metadata that they lack."""

import gc
import json
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from metadata_ls.checker.runner import Analysis
from metadata_ls.cli.console import (
    CLEAN,
    FAILED,
    FOUND,
    Line,
    UsageError,
    complain,
    print_lines,
    say,
    with_progress,
)
from metadata_ls.cli.inputs import absolute, existing, shown_path
from metadata_ls.cli.netron_setup import edited_metadata, netron_notes, running_netron
from metadata_ls.cli.unified_diff import print_diff
from metadata_ls.ide.inspection.adding import harmless_additions
from metadata_ls.ide.inspection.proposals import Proposals
from metadata_ls.ide.inspection.report import PlacedGap, Reporter
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.runtime.driver import Driver, DriverError
from metadata_ls.runtime.failures import ModelError
from metadata_ls.runtime.gaps import Gap, Survey
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.survey import survey
from metadata_ls.runtime.trial import Trial
from metadata_ls.text.display import all_well_formed, counted, printable
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.files import replace_atomically
from metadata_ls.text.steps import finish


class _Inspected(NamedTuple):
    model: Path
    survey: Survey
    gaps: list[PlacedGap]


def run(arguments: Namespace) -> int:
    if arguments.diff and arguments.output_format != "text":
        raise UsageError("--diff prints a diff, so it does not go with --output-format")
    # `main` turns garbage collection off for speed, but many large models would fill the memory.
    gc.enable()
    models = list(dict.fromkeys(path for name in arguments.paths for path in _expanded(name)))
    with running_netron(arguments) as driver:
        metadata = edited_metadata(arguments, driver.folder)
        inspected = _inspect(driver, models, metadata)
        is_complete = len(inspected) == len(models)
        names = [name for result in inspected for name in result.survey.metadata_files]
        notes = [note for result in inspected for note in result.survey.notes]
        for note in dict.fromkeys(netron_notes(driver, metadata, names) + notes):
            say(note)
        if arguments.add or arguments.diff:
            added = [
                _add(driver, metadata, name, inspected, arguments) for name in _lacking(inspected)
            ]
            is_complete = is_complete and all(added)
            if any(added) and not arguments.diff:
                metadata = edited_metadata(arguments, driver.folder)
                inspected = _inspect(driver, [result.model for result in inspected], metadata)
    if arguments.output_format == "json":
        rows = [_row(result.model, gap) for result in inspected for gap in result.gaps]
        print(json.dumps(all_well_formed(rows), indent=2))
    elif inspected and not arguments.diff:
        print_lines(line for result in inspected for line in _lines(result))
        print(_summary(inspected, len(models), metadata))
    elif unshown := sum(not gap.is_missing for result in inspected for gap in result.survey.gaps):
        say(f"The diff leaves {counted(unshown, 'problem')}; run without --diff for the list.")
    if not is_complete:
        return FAILED
    has_gaps = any(result.gaps for result in inspected)
    return FOUND if has_gaps and not arguments.exit_zero else CLEAN


def _expanded(name: str) -> list[Path]:
    """Expands wildcards.

    A missing model is kept, to be reported later without stopping the others.
    """
    try:
        return existing([name])
    except UsageError:
        return [absolute(name)]


def _inspect(driver: Driver, models: list[Path], metadata: Metadata) -> list[_Inspected]:
    reporter, inspected = Reporter(metadata), []
    for model in with_progress(models, len(models), "Inspecting"):
        try:
            surveyed = survey(driver, model, metadata)
            inspected.append(_Inspected(model, surveyed, reporter.placed(surveyed.gaps)))
        except (ModelError, DriverError) as error:
            complain(f"{shown_path(model)}: {error}")
        except OSError as error:
            complain(f"{shown_path(model)}: Its metadata cannot be read: {error.strerror}")
    return inspected


def _lacking(inspected: list[_Inspected]) -> list[str]:
    """Returns the names of the metadata files that lack an entry which some model needs."""
    return sorted(
        {gap.file for result in inspected for gap in result.survey.gaps if gap.is_missing}
    )


def _add(
    driver: Driver, metadata: Metadata, name: str, inspected: list[_Inspected], arguments: Namespace
) -> bool:
    """Adds one file's missing entries, or prints them as a diff. Returns False if it could not."""
    file, label = metadata.file(name), shown_path(metadata.path(name))
    if name not in metadata.edited:
        complain(f"nothing is added to Netron's own {label}. Copy it here, or use --metadata.")
        return False
    users = [result for result in inspected if name in result.survey.metadata_files]
    models = [result.model for result in users]
    gaps = [gap for result in users for gap in result.survey.gaps if gap.file == name]
    text = file.document.buffer.text
    try:
        proposals = Proposals(driver, models, metadata, gaps)
        for note in proposals.notes:
            say(note)
        config = metadata.workspace.config(file.path)
        edits = finish(harmless_additions(Analysis(file, RULEBOOK), config, proposals.entries))
        new_text = apply_edits(text, edits)
        # The entries were tried at the end of the file. Try them again in their sorted places,
        # since a loader may depend on the order.
        after = metadata.with_text(name, new_text)
        if harm := Trial(driver, models, metadata, name).harm(after.entries(name)):
            raise RefusedError(harm)
        if edits and not arguments.diff:
            replace_atomically(metadata.path(name), new_text, text)
    except (OSError, RefusedError, DriverError) as error:
        complain(f"{label} is left alone: {getattr(error, 'strerror', error)}")
        return False
    count = counted(len(after.file(name).operators) - len(file.operators), "entry", "entries")
    if arguments.diff:
        print_diff(label, text, edits)
    say(f"{'Would add' if arguments.diff else 'Added'} {count} to {label}.")
    return True


def _row(model: Path, gap: PlacedGap) -> dict[str, object]:
    assert gap.file.path
    return gap.row(shown_path(model), shown_path(gap.file.path))


def _lines(inspected: _Inspected) -> list[Line]:
    if not inspected.gaps:
        return []
    rows = [_row(inspected.model, gap) for gap in inspected.gaps]
    labels = [printable(f"{row['count'] or '':>5} {row['operator'] or ''}") for row in rows]
    width = max(map(len, labels))
    lines: list[Line] = [[(printable(shown_path(inspected.model)), "bold")]]
    for label, row in zip(labels, rows, strict=True):
        lines.append(
            [
                (f"{label:{width}}  ", "bold"),
                (f"{row['problem']:17}  ", "red" if row["problem"] == "load-error" else "yellow"),
                (printable(f"{row['path']}:{row['line']}  "), "dim"),
                (printable(str(row["detail"])), ""),
            ]
        )
    return [*lines, []]


def _summary(inspected: list[_Inspected], model_count: int, metadata: Metadata) -> str:
    nodes = counted(sum(result.survey.node_count for result in inspected), "node")
    gaps = [placed.gap for result in inspected for placed in result.gaps]
    outcome = counted(len(gaps), "problem") if gaps else "nothing to report"
    summary = f"Inspected {counted(len(inspected), 'model')} with {nodes}: {outcome}."
    if failed := model_count - len(inspected):
        summary += f" {counted(failed, 'other model')} could not be inspected."
    if addable := Gap.merged(gap for gap in gaps if gap.file in metadata.edited):
        summary += f" --add writes {counted(len(addable), 'missing entry', 'missing entries')}."
    return summary

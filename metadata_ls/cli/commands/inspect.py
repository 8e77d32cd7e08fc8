"""``metadata-ls inspect`` opens models in Netron, and lists or adds the metadata that they lack."""

import gc
import json
import os
from argparse import Namespace
from pathlib import Path
from typing import Any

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
from metadata_ls.cli.from_python import requested_definitions, unfitting_definitions
from metadata_ls.cli.inputs import absolute, existing, shown_path
from metadata_ls.cli.netron_setup import edited_metadata, how_to_run, running_netron
from metadata_ls.cli.unified_diff import print_diff
from metadata_ls.drafting.account import account
from metadata_ls.ide.inspection.mending import MendedFile, Mending
from metadata_ls.ide.inspection.questions import Questions
from metadata_ls.ide.inspection.report import GapLocator, PlacedGap
from metadata_ls.netron.overlay import overlay_name
from metadata_ls.rewrite.add_entries import as_operator
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.runtime.driver import Driver, DriverError
from metadata_ls.runtime.failures import ModelError
from metadata_ls.runtime.gaps import GapKind, Survey
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.survey import survey
from metadata_ls.text.display import all_well_formed, counted, listed, printable
from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.files import replace_atomically
from metadata_ls.workspace.installed import is_installed


def run(arguments: Namespace) -> int:
    if arguments.diff and arguments.output_format != "text":
        raise UsageError("--diff prints a diff, so it does not go with --output-format")
    # `main` turns garbage collection off for speed, but many large models would fill the memory.
    gc.enable()
    models = list(dict.fromkeys(path for name in arguments.paths for path in _expanded(name)))
    definitions = requested_definitions(arguments)
    with running_netron(arguments) as driver:
        metadata = edited_metadata(
            arguments, driver.folder, definitions, may_be_empty=arguments.add or arguments.diff
        )
        questions = Questions(metadata)
        surveys = _surveys(driver, models, metadata)
        is_complete = len(surveys) == len(models)
        names = [name for surveyed in surveys.values() for name in surveyed.metadata_files]
        notes = metadata.netron_notes(names, how_to_run)
        if unfit := unfitting_definitions(arguments, definitions, map(metadata.file, names)):
            notes.append(f"Nothing is taken from Python: {unfit}, which no model here uses.")
        mending = Mending(driver, questions, surveys) if arguments.add or arguments.diff else None
        # The problems' line numbers are worked out before any file is written, since writing shifts
        # the lines.
        placed = _placed(questions, mending.surveys if mending else surveys)
        may_suggest = not mending and arguments.output_format == "text" and any(placed.values())
        suggests_adding = may_suggest and _adding_would_write(driver, questions, surveys)
    first_surveys = surveys
    if mending:
        surveys = mending.surveys
        notes += mending.notes
    notes += [note for surveyed in surveys.values() for note in surveyed.notes]
    for note in dict.fromkeys(notes):
        say(note)
    if mending:
        files = mending.files
        if unwritten := {name for name in files if not _write(files[name], arguments.diff)}:
            # For a file that could not be written, the problems from before the additions are
            # reported.
            for model, before in _placed(Questions(metadata), first_surveys).items():
                placed[model] = [row for row in placed[model] if row.gap.file not in unwritten]
                placed[model] += [row for row in before if row.gap.file in unwritten]
        if unwritten or any(mended.refusal for mended in files.values()):
            is_complete = False
    gaps = [gap for model_gaps in placed.values() for gap in model_gaps]
    if mending and not _has_destinations(metadata, gaps):
        is_complete = False
    if arguments.output_format == "json":
        rows = [_row(model, gap) for model in placed for gap in placed[model]]
        print(json.dumps(all_well_formed(rows), indent=2))
    elif surveys and mending and not arguments.diff:
        print(_summary(surveys, gaps, len(models)))
        print_lines(_closing_list(placed))
    elif surveys and not mending:
        for model, model_gaps in placed.items():
            print_lines(_table(shown_path(model), [_row(model, gap) for gap in model_gaps]))
        hint = " --add writes what its sources know." if suggests_adding else ""
        print(_summary(surveys, gaps, len(models)) + hint)
    elif gaps:
        say(f"The diff leaves {counted(len(gaps), 'problem')}; run without --diff for the list.")
    if not is_complete:
        return FAILED
    is_unwritten = arguments.diff and mending and any(file.edits for file in mending.files.values())
    return FOUND if (gaps or is_unwritten) and not arguments.exit_zero else CLEAN


def _expanded(name: str) -> list[Path]:
    """Expands wildcards in a model's path.

    A path that matches nothing is returned as it is, so that it is reported later and the other
    models are still inspected.
    """
    try:
        return existing([name])
    except UsageError:
        return [absolute(name)]


def _surveys(driver: Driver, models: list[Path], metadata: Metadata) -> dict[Path, Survey]:
    surveys = {}
    for model in with_progress(models, len(models), "Inspecting"):
        try:
            surveys[model] = survey(driver, model, metadata)
        except (ModelError, DriverError) as error:
            complain(f"{shown_path(model)}: {error}")
        except OSError as error:
            complain(f"{shown_path(model)}: Its metadata cannot be read: {error.strerror}")
    return surveys


def _adding_would_write(driver: Driver, questions: Questions, surveys: dict[Path, Survey]) -> bool:
    """True if `--add` would change a file. Nothing is written.

    Only a trial can tell, since a source may know nothing, or its entry may do harm in Netron.
    """
    mending = Mending(driver, questions, surveys, stops_at_first_edit=True)
    return any(file.edits for file in mending.files.values())


def _placed(questions: Questions, surveys: dict[Path, Survey]) -> dict[Path, list[PlacedGap]]:
    locator = GapLocator(questions)
    return {model: locator.placed(surveyed.gaps) for model, surveyed in surveys.items()}


def _has_destinations(metadata: Metadata, gaps: list[PlacedGap]) -> bool:
    """Prints an error for each framework whose missing entries have no file to go into.

    Returns False if there is such a framework.
    """
    lacking = {placed.gap.file for placed in gaps if placed.gap.is_missing}
    unwritable = sorted(name for name in lacking if not metadata.destination(name))
    for name in unwritable:
        label = shown_path(metadata.obstacle(name) or metadata.path(name))
        complain(f"nothing is added, as {label} was not used. Name it with --metadata.")
    return not unwritable


def _write(mended: MendedFile, is_diff: bool) -> bool:
    """Writes the additions to one file, or prints their diff. Returns False if writing failed."""
    file = mended.original
    assert file.path
    label, text = shown_path(file.path), file.document.buffer.text
    if mended.refusal:
        outcome = "is mended only in part" if mended.edits else "is left alone"
        complain(f"{label} {outcome}: {mended.refusal}")
    if not mended.edits:
        return True
    new_text, is_new = apply_edits(text, mended.edits), not os.path.lexists(file.path)
    if is_diff and is_new:
        print_diff(label, "", [Edit(0, 0, new_text)])
    elif is_diff:
        print_diff(label, text, mended.edits)
    else:
        try:
            replace_atomically(file.path, new_text, None if is_new else text)
        except (OSError, RefusedError) as error:
            complain(f"{label} is left alone: {getattr(error, 'strerror', error)}")
            return False
    for entry in mended.entries.values():
        operator = as_operator(file, entry.fields).label(file.framework)
        for sentence in account(entry):
            say(f"{label}: {operator}: {sentence}")
    new_count = sum(key not in file.by("key") for key in mended.entries)
    counts = {"new": new_count, "mended": len(mended.entries) - new_count}
    parts = [counted(n, f"{kind} entry", f"{kind} entries") for kind, n in counts.items() if n]
    say(f"{'Would write' if is_diff else 'Wrote'} {listed(parts)} to {label}.")
    return True


def _row(model: Path, gap: PlacedGap) -> dict[str, Any]:
    assert gap.file.path
    return gap.row(shown_path(model), shown_path(gap.file.path))


def _closing_list(placed: dict[Path, list[PlacedGap]]) -> list[Line]:
    """Builds the table of problems that `--add` could not fix, each once for all the models."""
    rows: dict[tuple[Any, ...], dict[str, Any]] = {}
    for model, gaps in placed.items():
        for gap in gaps:
            row = _row(model, gap)
            if gap.gap.is_missing and gap.gap.problem is GapKind.NO_ENTRY:
                row["detail"] += " No source knows a category or a name for it; write one here."
            elif gap.file.path and is_installed(gap.file.path) and not gap.gap.is_models_fault:
                row["detail"] += f" Override it in {overlay_name(gap.file.name)}."
            place = row["path"], row["line"], row["operator"] or "", row["detail"]
            rows.setdefault(place, {**row, "count": 0})["count"] += row["count"]
    return _table("Left for you to write:", [rows[place] for place in sorted(rows)])[:-1]


def _table(title: str, rows: list[dict[str, Any]]) -> list[Line]:
    if not rows:
        return []
    labels = [printable(f"{row['count'] or '':>5} {row['operator'] or ''}") for row in rows]
    width = max(map(len, labels))
    lines: list[Line] = [[(printable(title), "bold")]]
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


def _summary(surveys: dict[Path, Survey], gaps: list[PlacedGap], model_count: int) -> str:
    nodes = counted(sum(surveyed.node_count for surveyed in surveys.values()), "node")
    outcome = counted(len(gaps), "problem") if gaps else "nothing to report"
    summary = f"Inspected {counted(len(surveys), 'model')} with {nodes}: {outcome}."
    if failed := model_count - len(surveys):
        summary += f" {counted(failed, 'other model')} could not be inspected."
    return summary

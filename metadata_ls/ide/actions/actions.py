"""Builds the quick fixes for diagnostics, and the action that sorts one entry into place."""

from typing import NamedTuple

from metadata_ls.checker.guard import harms_entry
from metadata_ls.checker.policy import Report
from metadata_ls.ide.actions import carets
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.sort import move_edits
from metadata_ls.rewrite.soundness import RefusedError, has_merge_markers
from metadata_ls.rules.file.root_fixes import STARTERS
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import DEFAULT_CONFIG, Config

_MOST_FIXES = 100


class Action(NamedTuple):
    title: str
    edits: list[Edit]
    report: Report | None = None
    preferred: bool = False
    caret: Span | None = None
    """Where the cursor goes after the edits, or None to leave that to the editor."""


def quick_fixes(
    file: MetadataFile, reports: list[Report], within: Span, config: Config = DEFAULT_CONFIG
) -> Steps[list[Action]]:
    """Returns the fixes for the findings on the selected lines, the nearest first."""
    buffer, segment_at = file.document.buffer, file.document.segment_at
    start = buffer.line_start(buffer.position(within.start).line)
    end = buffer.line_end(buffer.position(within.end).line)
    first, last = segment_at(start).index - 1, segment_at(end).index
    near = [
        report
        for report in reports
        if first <= report.segment.index <= last
        and report.span.start <= end
        and start <= report.span.end
    ]
    near.sort(
        key=lambda report: max(report.span.start - within.end, within.start - report.span.end, 0)
    )
    actions = []
    for report in near[:_MOST_FIXES]:
        for index, fix in enumerate(report.fixes):
            editor = EntryEditor(file, report.segment)
            edits = fix.edits(editor)
            # No deletion is offered during a merge conflict: a seeming duplicate may be the only
            # copy left once the conflict is resolved.
            if editor.deletes and has_merge_markers(file):
                continue
            preferred = index == 0 and fix.safe
            if preferred and (
                yield from harms_entry(file, report.segment, RULEBOOK, config, edits, editor.drops)
            ):
                preferred = False
            title = _naming_the_entry(fix.title, report, edits)
            caret = carets.in_started_file(edits[0]) if fix in STARTERS else None
            actions.append(Action(title, edits, report, preferred, caret))
        yield
    return actions


def _naming_the_entry(title: str, report: Report, edits: list[Edit]) -> str:
    """Adds the operator's name to a fix's title, unless the fix also changes other entries."""
    file, entry = report.file, report.segment
    operator = file.operator(entry)
    if not operator or not operator.name or _shown_name(file, operator) in title:
        return title
    origin = file.document.origin(entry)
    # An edit may start one character before the entry and still count as inside it, since removing
    # the file's last entry also removes the comma before it.
    if not all(origin - 1 <= edit.start and edit.end <= origin + entry.length for edit in edits):
        return title
    if "this entry" in title:
        return title.replace("this entry", _shown_name(file, operator), 1)
    return f"{title} (in {_shown_name(file, operator)})"


def _shown_name(file: MetadataFile, operator: Operator) -> str:
    return shown(operator.label(file.framework))


def operator_at(file: MetadataFile, offset: int) -> Operator | None:
    """Returns the entry at the cursor, or else the nearest entry on the cursor's line.

    Returns None if that entry has no name or has a syntax error.
    """
    document, buffer = file.document, file.document.buffer
    line = buffer.position(offset).line
    index = document.segment_at(offset).index
    distances = {}
    for segment in document.segments[max(index - 1, 0) : index + 1]:
        start, end = document.span(segment)
        if (
            file.operator(segment)
            and start <= buffer.line_end(line)
            and buffer.line_start(line) <= end
        ):
            distances[segment] = max(start - offset, offset - end, 0)
    if not distances:
        return None
    segment = min(distances, key=distances.__getitem__)
    operator = file.operator(segment)
    return operator if operator and operator.name and not segment.broken else None


def sort_action(file: MetadataFile, operator: Operator, caret: int) -> list[Action]:
    """Offers to move an entry to its sorted place, if it is out of order in a sorted file."""
    try:
        edits = move_edits(file, operator)
    except RefusedError:
        return []
    if not edits:
        return []
    title = f"Move {_shown_name(file, operator)} to its sorted place"
    return [Action(title, edits, caret=carets.in_moved_entry(file, operator, edits, caret))]

"""Quick fixes, and the edits that are offered on an entry."""

from typing import NamedTuple

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.editor import EntryEditor
from metadata_ls.rewrite.sort import move_edits
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.rules.reports import Report
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.matches import category_votes, equivalents

_MOST_FIXES = 100


class Action(NamedTuple):
    title: str
    edits: list[Edit]
    report: Report | None = None
    preferred: bool = False


def quick_fixes(file: MetadataFile, reports: list[Report], within: Span) -> Steps[list[Action]]:
    """For the findings on the lines of the span, the nearest first."""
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
    near.sort(key=lambda r: max(r.span.start - within.end, within.start - r.span.end, 0))
    actions = []
    for report in near[:_MOST_FIXES]:
        for index, fix in enumerate(report.fixes):
            preferred = index == 0 and (fix.safe or not fix.title.startswith("Remove"))
            actions.append(Action(fix.title, report.edits(fix), report, preferred))
        yield
    return actions


def operator_at(file: MetadataFile, offset: int) -> Operator | None:
    segment = file.document.segment_at(offset)
    operator = file.operator(segment)
    return operator if operator and operator.name and not segment.broken else None


def lacks_category(file: MetadataFile, operator: Operator) -> bool:
    return file.dialect.describes_operators and "category" not in file.body(operator).fields


def category_action(
    file: MetadataFile, operator: Operator, others: list[MetadataFile]
) -> list[Action]:
    votes = category_votes(equivalents(file.framework, operator.name, others))
    if not votes or not lacks_category(file, operator):
        return []
    (category, count), body = votes.most_common(1)[0], file.body(operator)
    path = body.path("category")
    before = [
        key for key in ("name", "module", "version", "identifier", "operator") if key in body.fields
    ]
    anchors = [body.path(key)[-1] for key in before if body.path(key)[:-1] == path[:-1]]
    edits = EntryEditor(file, operator.entry).add_key(
        path, category, str(anchors[-1]) if anchors else None
    )
    title = f'Set the category to "{category}" (as in {count} of {votes.total()} other frameworks)'
    return [Action(title, edits)]


def sort_action(file: MetadataFile, operator: Operator) -> list[Action]:
    try:
        edits = move_edits(file, operator)
    except RefusedError:
        return []
    return [Action("Move this entry to its sorted place", edits)] if edits else []

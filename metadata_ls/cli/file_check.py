"""Checking one file for the command line."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from metadata_ls.checker.fixing import (
    Selection,
    fix_all,
    with_safe_hints,
    without_hints,
)
from metadata_ls.checker.grouping import grouped, marked
from metadata_ls.checker.policy import Policy, Report, judge
from metadata_ls.checker.rule import Severity
from metadata_ls.checker.runner import Analysis
from metadata_ls.cli.inputs import UNRELATED, InputFile
from metadata_ls.cli.termination import stop_if_terminated
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.soundness import has_merge_markers
from metadata_ls.rules.file.json_syntax import WRONG_ENCODING
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.rules.shared.general import LIMIT_EXCEEDED
from metadata_ls.text.edits import Edit
from metadata_ls.text.files import BOM, OUT_OF_MEMORY, LimitError, NotUtf8Error, replace_atomically
from metadata_ls.text.positions import Position
from metadata_ls.text.steps import finish
from metadata_ls.workspace.baseline import Baseline, BaselineRow

_EXCERPT_BEFORE, _EXCERPT_LENGTH = 80, 160


class CheckOptions(NamedTuple):
    hints: bool = False
    fix: bool = False
    diff: bool = False
    unsafe: bool = False
    lists_rows: bool = False
    marks_each: bool = False
    """The output is shown beside the file's text, where every error and warning needs its mark."""


class Excerpt(NamedTuple):
    """The source line, or a window onto a long one."""

    before: str = ""
    marked: str = ""
    after: str = ""


class PlacedFinding(NamedTuple):
    """A finding as plain data. Lines and columns count from 1, in code points."""

    path: Path
    start: Position
    end: Position
    code: str
    severity: Severity
    message: str
    fixable: bool = False
    """By ``--fix`` with the same flags."""
    has_fix: bool = False
    excerpt: Excerpt = Excerpt()
    other_lines: tuple[int, ...] = ()
    """Of the further findings that it stands for."""


@dataclass
class CheckedFile:
    path: Path
    findings: list[PlacedFinding] = field(default_factory=list)
    is_checked: bool = False
    is_another_tools: bool = False
    failure: str = ""
    notice: str = ""
    """What was not done, although that is no failure."""
    fixed: int = 0
    diff: tuple[str, list[Edit]] | None = None
    accepted: int = 0
    stale: Counter[BaselineRow] = field(default_factory=Counter)
    rows: Counter[BaselineRow] = field(default_factory=Counter)


def check_file(source: InputFile, baseline: Baseline | None, options: CheckOptions) -> CheckedFile:
    checked, policy = CheckedFile(source.path), Policy(source.config, {}, baseline)
    try:
        if file := source.load():
            _check(file, policy, options, checked)
            # The collector is off, so this cycle would keep the file's memory from the next.
            file.observers.clear()
        else:
            checked.is_another_tools = True
    except NotUtf8Error as error:
        start = source.workspace.parse(f"{error.valid_start}\ufffd", source.path.name, source.path)
        start.wrong_encoding = error.place
        _check(start, policy, options, checked)
    except LimitError as error:
        place, message = Position(1, 1), f"{error.strerror}."
        checked.findings = [
            PlacedFinding(source.path, place, place, LIMIT_EXCEEDED.name, Severity.ERROR, message)
        ]
    except OSError as error:
        checked.failure = f"cannot be read: {error.strerror}"
    except MemoryError:
        checked.failure = f"is {OUT_OF_MEMORY}"
    return checked


def _check(file: MetadataFile, policy: Policy, options: CheckOptions, checked: CheckedFile) -> None:
    analysis = Analysis(file, RULEBOOK)
    is_to_be_fixed = (options.fix or options.diff) and not file.wrong_encoding
    if is_to_be_fixed and file.is_unrelated:
        checked.notice = f"is not fixed: {UNRELATED}"
    elif is_to_be_fixed:
        fixed = finish(fix_all(analysis, policy, options.unsafe, _selection(options)))
        old_text = file.document.buffer.text
        if fixed.edits and options.diff:
            checked.fixed, checked.diff = fixed.count, (old_text, fixed.edits)
        elif fixed.edits:
            stop_if_terminated()
            try:
                replace_atomically(checked.path, fixed.file.document.buffer.text, old_text)
            except OSError as error:
                checked.failure = f"cannot be written: {error.strerror}"
            else:
                checked.fixed, analysis = fixed.count, fixed.analysis
    verdict = finish(judge(analysis, policy))
    reports = [one for one in verdict.reports if options.hints or one.severity is not Severity.HINT]
    if file.wrong_encoding:
        # The text stops at the wrong byte, which is all that can be said of it.
        reports = [one for one in reports if one.code == WRONG_ENCODING.name]
        verdict.stale.clear()
        if not reports:
            checked.notice = "is not checked: it is not UTF-8"
    checked.is_checked, checked.accepted, checked.stale = True, verdict.accepted, verdict.stale
    is_fixable: Selection = _none
    has_guess: Selection = _none
    if not file.is_unrelated and not options.lists_rows:
        is_fixable, has_guess = _fixable_ones(analysis, policy, options, reports)
    shown = marked(reports) if options.marks_each else grouped(reports)
    checked.findings = sorted(
        (_placed(checked.path, report, is_fixable, has_guess) for report in shown),
        key=lambda finding: (finding.start, finding.code),
    )
    if options.lists_rows:
        checked.rows = Counter(report.row for report in reports)
    if analysis.failed_checks:
        checked.failure = (
            f"is not fully checked: {', '.join(sorted(analysis.failed_checks))} failed"
        )


def _none(_: Report) -> bool:
    return False


def _selection(options: CheckOptions) -> Selection:
    return with_safe_hints if options.hints else without_hints


def _fixable_ones(
    analysis: Analysis, policy: Policy, options: CheckOptions, reports: list[Report]
) -> tuple[Selection, Selection]:
    """Which reports `--fix` settles with the same flags, and which have a fix that guesses."""
    selects, is_merging = _selection(options), has_merge_markers(analysis.file)

    def has_fix(unsafe: bool, report: Report) -> bool:
        return not is_merging and selects(report) and report.fix(unsafe) is not None

    is_fixable: Selection = partial(has_fix, options.unsafe)
    # Only trying tells what passes the guard.
    if any(map(is_fixable, reports)):
        is_fixable = finish(fix_all(analysis, policy, options.unsafe, selects)).settles
    return is_fixable, lambda report: not has_fix(options.unsafe, report) and has_fix(True, report)


def _placed(
    path: Path, report: Report, is_fixable: Selection, has_guess: Selection
) -> PlacedFinding:
    buffer, span = report.file.document.buffer, report.span
    start, end = (buffer.position(offset) for offset in span)
    # Editors do not count a byte order mark as a column.
    mark = start.line == 0 and buffer.slice(0, 1) == BOM
    first, last = (
        Position(line + 1, max(column + 1 - (mark and line == 0), 1))
        for line, column in (start, end)
    )
    line_start, line_end = span.start - start.column, buffer.line_end(start.line)
    left = max(line_start, span.start - _EXCERPT_BEFORE)
    right = min(line_end, left + _EXCERPT_LENGTH)
    stop = max(min(span.end, right), span.start)
    excerpt = Excerpt(
        ("…" if left > line_start else "") + buffer.slice(left, span.start).removeprefix(BOM),
        buffer.slice(span.start, stop),
        buffer.slice(stop, right) + ("…" if right < line_end else ""),
    )
    fixable = is_fixable(report)
    has_fix = fixable or has_guess(report)
    lines = tuple(report.file.line(other.span.start) for other in report.others)
    return PlacedFinding(
        path,
        first,
        last,
        report.code,
        report.severity,
        report.message,
        fixable,
        has_fix,
        excerpt,
        lines,
    )

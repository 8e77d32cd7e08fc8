"""Checks one file for the command line, and fixes it if asked to."""

from collections import Counter
from functools import partial
from pathlib import Path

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
from metadata_ls.cli.check_cache import CheckCache
from metadata_ls.cli.check_results import CheckedFile, CheckOptions, Excerpt, PlacedFinding
from metadata_ls.cli.inputs import UNRELATED, InputFile
from metadata_ls.rewrite.soundness import has_merge_markers
from metadata_ls.rules.file.json_syntax import WRONG_ENCODING
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.rules.shared.general import LIMIT_EXCEEDED
from metadata_ls.text.files import BOM, OUT_OF_MEMORY, LimitError, NotUtf8Error
from metadata_ls.text.positions import Position
from metadata_ls.text.steps import finish
from metadata_ls.workspace.baseline import Baseline

_EXCERPT_BEFORE, _EXCERPT_LENGTH = 80, 160


def check_file(
    source: InputFile, baseline: Baseline | None, options: CheckOptions, cache: CheckCache
) -> CheckedFile:
    checked = CheckedFile(source.path)
    policy = Policy(source.config, {}, baseline, source.inherited)
    # A file's result is cached by itself, so it must not depend on the files checked before it.
    source.workspace.forget_loaders(source.path)
    try:
        if file := source.load():
            analysis = Analysis(file, RULEBOOK)
            cache.skip_clean_entries(analysis)
            _check(source, analysis, policy, options, checked)
            cache.keep(file, checked)
            # The file and its analysis refer to each other. Commands run with the garbage collector
            # off, so their memory is only freed if that cycle is broken.
            file.observers.clear()
        else:
            checked.is_another_tools = True
    except NotUtf8Error as error:
        start = source.workspace.parse(f"{error.valid_start}\ufffd", source.path.name, source.path)
        start.wrong_encoding = error.place
        _check(source, Analysis(start, RULEBOOK), policy, options, checked)
    except LimitError as error:
        place, message = Position(1, 1), f"{error.strerror}."
        checked.findings = [
            PlacedFinding(source.path, place, place, LIMIT_EXCEEDED.name, Severity.ERROR, message)
        ]
    except OSError as error:
        checked.failure = f"cannot be read: {error.strerror}"
    except MemoryError:
        checked.failure = f"is {OUT_OF_MEMORY}"
    source.workspace.fact_finder(source.path).save()
    return checked


def _check(
    source: InputFile,
    analysis: Analysis,
    policy: Policy,
    options: CheckOptions,
    checked: CheckedFile,
) -> None:
    file = analysis.file
    is_to_be_fixed = (options.fix or options.diff) and not file.wrong_encoding
    if is_to_be_fixed and file.is_unrelated:
        checked.notice = f"is not fixed: {UNRELATED}"
    elif is_to_be_fixed:
        fixed = finish(fix_all(analysis, policy, options.unsafe, _selection(options)))
        old_text = file.document.buffer.text
        if fixed.edits and options.diff:
            checked.fixed, checked.diff = fixed.count, (old_text, fixed.edits)
        elif fixed.edits:
            try:
                source.replace(fixed.file.document.buffer.text, old_text)
            except OSError as error:
                checked.failure = f"cannot be written: {error.strerror}"
            else:
                checked.fixed, analysis = fixed.count, fixed.analysis
    verdict = finish(judge(analysis, policy))
    reports = [
        report
        for report in verdict.reports
        if options.hints or report.severity is not Severity.HINT
    ]
    if file.wrong_encoding:
        # The file was read only up to its first invalid byte, so only the encoding is reported.
        reports = [report for report in reports if report.code == WRONG_ENCODING.name]
        verdict.stale.clear()
        if not reports:
            checked.notice = "is not checked: it is not UTF-8"
    checked.is_checked, checked.accepted, checked.stale = True, verdict.accepted, verdict.stale
    checked.inherited = verdict.inherited
    is_fixable: Selection = _none
    has_guess: Selection = _none
    if not file.is_unrelated and not options.lists_rows:
        is_fixable, has_guess = _fixability_tests(analysis, policy, options, reports)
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


def _fixability_tests(
    analysis: Analysis, policy: Policy, options: CheckOptions, reports: list[Report]
) -> tuple[Selection, Selection]:
    """Returns two functions that take a finding, for the counts of fixable ones in the summary.

    The first tells if `--fix` resolves the finding, the second if that takes `--unsafe-fixes` too.
    """
    selects, is_merging = _selection(options), has_merge_markers(analysis.file)

    def has_fix(unsafe: bool, report: Report) -> bool:
        return not is_merging and selects(report) and report.fix(unsafe) is not None

    is_fixable: Selection = partial(has_fix, options.unsafe)
    # `--fix` leaves out a fix that damages the file, so the fixes are tried on a copy to count only
    # those that it would really apply.
    if any(map(is_fixable, reports)):
        is_fixable = finish(fix_all(analysis, policy, options.unsafe, selects)).settles
    return is_fixable, lambda report: not has_fix(options.unsafe, report) and has_fix(True, report)


def _placed(
    path: Path, report: Report, is_fixable: Selection, has_guess: Selection
) -> PlacedFinding:
    buffer, span = report.file.document.buffer, report.span
    start, end = (buffer.position(offset) for offset in span)
    # Editors do not count a byte order mark as a column, so it is subtracted on the first line.
    has_bom = start.line == 0 and buffer.slice(0, 1) == BOM
    first, last = (
        Position(line + 1, max(column + 1 - (has_bom and line == 0), 1))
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
    lines = tuple(report.file.line(similar.span.start) for similar in report.others)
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

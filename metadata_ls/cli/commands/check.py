"""``metadata-ls check``."""

import os
from argparse import Namespace
from collections import Counter
from pathlib import Path

from metadata_ls.cli.console import CLEAN, FAILED, FOUND, UsageError, complain, say
from metadata_ls.cli.file_check import Item, Options, Outcome
from metadata_ls.cli.inputs import Input, find_inputs, shown_path
from metadata_ls.cli.parallel import check_files
from metadata_ls.cli.reporters import REPORTERS
from metadata_ls.rules.engine.rule import Severity
from metadata_ls.text.display import counted
from metadata_ls.workspace.baseline import Baseline, BaselineError, Row
from metadata_ls.workspace.workspace import Workspace


def run(arguments: Namespace) -> int:
    if arguments.diff and (arguments.output_format != "text" or arguments.write_baseline):
        raise UsageError(
            "--diff prints a diff, so it goes with neither --output-format nor --write-baseline"
        )
    inputs = find_inputs(arguments.paths)
    target = Path(os.path.abspath(arguments.write_baseline)) if arguments.write_baseline else None
    options = Options(
        arguments.hints, arguments.fix, arguments.diff, arguments.unsafe_fixes, bool(target)
    )
    try:
        baselines = [None if target else _baseline(arguments, item) for item in inputs.files]
        new_baseline = _to_write(inputs.workspace, target) if target else None
    except BaselineError as error:
        raise UsageError(str(error)) from None
    outcomes = check_files(inputs.files, baselines, options)
    items = [item for outcome in outcomes for item in outcome.items]
    if new_baseline:
        _write_baseline(new_baseline, outcomes)
        items = []
    else:
        _report(arguments, outcomes, items)
        _report_stale_rows(outcomes, {baseline for baseline in baselines if baseline})
    failures = [outcome for outcome in outcomes if outcome.failure]
    for outcome in failures:
        complain(f"{shown_path(outcome.path)} {outcome.failure}")
    if failures or not inputs.is_complete:
        return FAILED
    is_grave = any(item.severity <= Severity.WARNING for item in items)
    return FOUND if is_grave and not arguments.exit_zero else CLEAN


def _baseline(arguments: Namespace, item: Input) -> Baseline | None:
    path = Path(os.path.abspath(arguments.baseline)) if arguments.baseline else item.config.baseline
    return item.workspace.baseline(path) if path else None


def _to_write(workspace: Workspace, path: Path) -> Baseline:
    """With the rows of an existing baseline, since this run may not cover all its files."""
    baseline = Baseline(path)
    if os.path.exists(path) and os.path.getsize(path):
        old = workspace.baseline(path).files
        baseline.files = {name: old[name] for name in old if os.path.exists(path.parent / name)}
    return baseline


def _write_baseline(baseline: Baseline, outcomes: list[Outcome]) -> None:
    baseline.files |= {baseline.key(one.path): one.rows for one in outcomes if one.is_checked}
    try:
        baseline.write()
    except OSError as error:
        raise UsageError(f"cannot write {baseline.path}: {error.strerror}") from None
    total = sum(rows.total() for rows in baseline.files.values())
    say(f"Wrote {counted(total, 'finding')} to {shown_path(baseline.path)}.")


def _report(arguments: Namespace, outcomes: list[Outcome], items: list[Item]) -> None:
    fixed = sum(outcome.fixed for outcome in outcomes)
    if arguments.diff:
        from metadata_ls.cli.unified_diff import print_diff

        for outcome in outcomes:
            if outcome.diff:
                print_diff(shown_path(outcome.path), *outcome.diff)
        say(f"Would fix {counted(fixed, 'finding')}.")
        return
    for line in REPORTERS[arguments.output_format](items):
        print(line)
    if arguments.output_format == "text":
        print(_summary(outcomes, items, fixed, arguments.unsafe_fixes))


def _summary(outcomes: list[Outcome], items: list[Item], fixed: int, unsafe: bool) -> str:
    counts = Counter(item.severity for item in items)
    found = ", ".join(
        counted(counts[level], level.label, "information" * (level is Severity.INFORMATION))
        for level in sorted(counts)
    )
    checked = sum(outcome.is_checked for outcome in outcomes)
    sentences = [f"Checked {counted(checked, 'file')}: {found or 'nothing to report'}."]
    if fixed:
        sentences.append(f"Fixed {fixed:,}.")
    if accepted := sum(outcome.accepted for outcome in outcomes):
        sentences.append(f"The baseline accepts {accepted:,} more.")
    if fixable := sum(item.fixable for item in items):
        sentences.append(f"{fixable:,} fixable with --fix{' --unsafe-fixes' * unsafe}.")
    if guesses := sum(item.has_fix and not item.fixable for item in items):
        sentences.append(
            f"{guesses:,} {'more' if fixable else 'fixable'} with --fix --unsafe-fixes."
        )
    return " ".join(sentences)


def _report_stale_rows(outcomes: list[Outcome], baselines: set[Baseline]) -> None:
    stale: list[tuple[Path, Counter[Row]]] = [(one.path, one.stale) for one in outcomes]
    for baseline in baselines:
        paths = {
            Path(os.path.normpath(baseline.path.parent / n)): r for n, r in baseline.files.items()
        }
        stale += [(path, rows) for path, rows in paths.items() if not os.path.exists(path)]
    for path, rows in stale:
        for row in sorted(rows):
            say(f"{shown_path(path)}: stale baseline row: {' '.join(filter(None, row))}")
    if count := sum(len(rows) for _, rows in stale):
        say(f"{counted(count, 'stale baseline row')}; run --write-baseline to prune.")

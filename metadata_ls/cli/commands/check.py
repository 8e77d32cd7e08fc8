"""``metadata-ls check`` reports the faults in files and folders, and can fix them."""

import os
import shlex
from argparse import Namespace
from collections import Counter
from pathlib import Path

from metadata_ls.checker.rule import Severity
from metadata_ls.cli.check_results import CheckedFile, CheckOptions, PlacedFinding
from metadata_ls.cli.console import CLEAN, FAILED, FOUND, UsageError, complain, say
from metadata_ls.cli.inherited import since_revision
from metadata_ls.cli.inputs import InputFile, absolute, find_inputs, name_skipped, shown_path
from metadata_ls.cli.reporters import MARKING_FORMATS, REPORTERS
from metadata_ls.cli.standard_input import PipedFile, piped_file
from metadata_ls.cli.unified_diff import print_diff
from metadata_ls.cli.worker_pool import check_files
from metadata_ls.text.display import counted, listed, printable
from metadata_ls.workspace import skips
from metadata_ls.workspace.baseline import Baseline, BaselineError, BaselineRow
from metadata_ls.workspace.store import open_store
from metadata_ls.workspace.workspace import Workspace


def run(arguments: Namespace) -> int:
    with piped_file(arguments, passes_on=arguments.fix and not arguments.diff) as piped:
        _refuse_conflicting_flags(arguments)
        return _run(arguments, piped)


def _refuse_conflicting_flags(arguments: Namespace) -> None:
    if arguments.diff and (arguments.output_format != "text" or arguments.write_baseline):
        raise UsageError(
            "--diff prints a diff, so it goes with neither --output-format nor --write-baseline"
        )
    if arguments.base and arguments.write_baseline:
        raise UsageError("--write-baseline lists all findings, so it does not go with --base")


def _run(arguments: Namespace, piped: PipedFile | None) -> int:
    inputs = find_inputs(arguments, piped)
    target = absolute(arguments.write_baseline) if arguments.write_baseline else None
    options = CheckOptions(
        hints=arguments.hints,
        fix=arguments.fix,
        diff=arguments.diff,
        unsafe=arguments.unsafe_fixes,
        lists_rows=bool(target),
        marks_each=arguments.output_format in MARKING_FORMATS,
        keeps_results=not piped,
    )
    try:
        baselines = [None if target else _baseline(arguments, file) for file in inputs.files]
        new_baseline = _to_write(inputs.workspace, target) if target else None
    except BaselineError as error:
        raise UsageError(str(error)) from None
    if not arguments.no_cache:
        inputs.workspace.store = open_store(_project_folders(arguments, inputs.files))
    if arguments.base:
        inputs.files = since_revision(arguments.base, inputs, arguments.hints)
    results = check_files(inputs.files, baselines, options)
    if inputs.workspace.store:
        inputs.workspace.store.prune()
    unrelated = [checked.path for checked in results if checked.is_another_tools]
    name_skipped(dict.fromkeys(unrelated, skips.ANOTHER_TOOLS))
    findings = [finding for checked in results for finding in checked.findings]
    if new_baseline:
        _write_baseline(new_baseline, results)
        findings = []
    else:
        _report(arguments, results, findings)
        _report_stale_rows(results, {baseline for baseline in baselines if baseline})
        # With `--base`, a finding cannot be due to an upgrade of metadata-ls, since the old and the
        # new version of each file are checked by the same rules.
        if not arguments.base:
            _report_newer_rules(results, baselines)
    for checked in results:
        if checked.notice:
            say(f"{shown_path(checked.path)} {checked.notice}")
    failures = [checked for checked in results if checked.failure]
    for checked in failures:
        complain(f"{shown_path(checked.path)} {checked.failure}")
    if failures or not inputs.is_complete:
        return FAILED
    is_grave = any(finding.severity <= Severity.WARNING for finding in findings)
    return FOUND if is_grave and not arguments.exit_zero else CLEAN


def _project_folders(arguments: Namespace, files: list[InputFile]) -> set[Path]:
    folders = {absolute(name) for name in arguments.paths} | {file.path.parent for file in files}
    return folders | {file.config.path.parent for file in files if file.config.path}


def _baseline(arguments: Namespace, file: InputFile) -> Baseline | None:
    path = absolute(arguments.baseline) if arguments.baseline else file.config.baseline
    return file.workspace.baseline(path) if path else None


def _to_write(workspace: Workspace, path: Path) -> Baseline:
    """Prepares the file of accepted findings that `--write-baseline` writes.

    It starts with the findings that the file lists already, as this run may not cover all files.
    """
    baseline = Baseline(path)
    if os.path.exists(path) and os.path.getsize(path):
        old = workspace.baseline(path)
        baseline.saved_text = old.saved_text
        baseline.files = {
            key: rows for key, rows in old.files.items() if os.path.exists(old.file(key))
        }
    elif os.path.exists(path):
        baseline.saved_text = ""
    return baseline


def _write_baseline(baseline: Baseline, results: list[CheckedFile]) -> None:
    baseline.files |= {
        baseline.key(result.path): result.rows for result in results if result.is_checked
    }
    try:
        baseline.write()
    except OSError as error:
        raise UsageError(f"cannot write {baseline.path}: {error.strerror}") from None
    total = sum(rows.total() for rows in baseline.files.values())
    say(f"Wrote {counted(total, 'finding')} to {shown_path(baseline.path)}.")


def _report(
    arguments: Namespace, results: list[CheckedFile], findings: list[PlacedFinding]
) -> None:
    fixed = sum(checked.fixed for checked in results)
    if arguments.diff:
        for checked in results:
            if checked.diff:
                print_diff(shown_path(checked.path), *checked.diff)
        say(f"Would fix {counted(fixed, 'finding')}.")
        return
    REPORTERS[arguments.output_format](findings)
    if arguments.output_format == "text":
        print(_summary(arguments, results, findings, fixed))


def _summary(
    arguments: Namespace, results: list[CheckedFile], findings: list[PlacedFinding], fixed: int
) -> str:
    counts = Counter(finding.severity for finding in findings)
    tally = ", ".join(
        counted(counts[level], level.label, "information" if level is Severity.INFORMATION else "")
        for level in sorted(counts)
    )
    file_count = sum(checked.is_checked for checked in results)
    sentences = [f"Checked {counted(file_count, 'file')}: {tally or 'nothing to report'}."]
    if fixed:
        sentences.append(f"Fixed {fixed:,}.")
    if accepted := sum(checked.accepted for checked in results):
        sentences.append(f"The baseline accepts {accepted:,} more.")
    if inherited := sum(checked.inherited for checked in results):
        sentences.append(f"Left out {inherited:,} that {printable(arguments.base)} already had.")
    if fixable := sum(finding.fixable for finding in findings):
        flags = "--fix --unsafe-fixes" if arguments.unsafe_fixes else "--fix"
        sentences.append(f"{fixable:,} fixable with {flags}.")
    if guesses := sum(finding.has_fix and not finding.fixable for finding in findings):
        sentences.append(
            f"{guesses:,} {'more' if fixable else 'fixable'} with --fix --unsafe-fixes."
        )
    return " ".join(sentences)


def _report_stale_rows(results: list[CheckedFile], baselines: set[Baseline]) -> None:
    stale: list[tuple[Path, Counter[BaselineRow]]] = [
        (result.path, result.stale) for result in results
    ]
    for baseline in baselines:
        paths = {baseline.file(key): rows for key, rows in baseline.files.items()}
        stale += [(path, rows) for path, rows in paths.items() if not os.path.exists(path)]
    for path, rows in stale:
        for row in sorted(rows):
            say(f"{shown_path(path)}: stale baseline row: {' '.join(filter(None, row))}")
    if count := sum(len(rows) for _, rows in stale):
        say(f"{counted(count, 'stale baseline row')}; run --write-baseline to prune.")


def _report_newer_rules(results: list[CheckedFile], baselines: list[Baseline | None]) -> None:
    """Tells the user if findings may be reported only because an upgrade has added their rules.

    The baseline of accepted findings cannot list the findings of a rule that is newer than it.
    """
    rules_by_baseline: dict[Baseline, set[str]] = {}
    for checked, baseline in zip(results, baselines, strict=True):
        if baseline:
            rules = (finding.code for finding in checked.findings)
            rules_by_baseline.setdefault(baseline, set()).update(rules)
    for baseline, reported in rules_by_baseline.items():
        if newer := baseline.may_predate(reported):
            name = shown_path(baseline.path)
            say(
                f"{name} may be older than the {'rules' if len(newer) > 1 else 'rule'}"
                f" {listed(newer)}. If you have just upgraded metadata-ls, those findings need not"
                f" be new faults; run the same command with --write-baseline {shlex.quote(name)}"
                " to accept all that is reported."
            )

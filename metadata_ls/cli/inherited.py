"""Finds the problems that an earlier version of a file already had, to report only new ones."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from metadata_ls.cli.check_results import CheckOptions
from metadata_ls.cli.console import UsageError
from metadata_ls.cli.inputs import InputFile, Inputs
from metadata_ls.cli.worker_pool import check_files
from metadata_ls.rules.registry import RULE_NAMES
from metadata_ls.workspace.baseline import BaselineRow
from metadata_ls.workspace.git import GitError
from metadata_ls.workspace.installed import installed_netron
from metadata_ls.workspace.past import restore
from metadata_ls.workspace.workspace import Workspace


def since_revision(revision: str, inputs: Inputs, hints: bool) -> list[InputFile]:
    """Returns the files to check, each with the problems that it already had in a git revision."""
    with TemporaryDirectory(prefix="metadata-ls-") as scratch:
        paths = [file.path for file in inputs.files]
        try:
            copies = restore(revision, paths, inputs.workspace, Path(scratch))
        except (GitError, OSError) as error:
            reason = getattr(error, "strerror", error)
            raise UsageError(f"cannot compare with {revision}: {reason}") from None
        past = Workspace(RULE_NAMES)
        past.store, past.remembers_entries = inputs.workspace.store, False
        # The old files are checked as copies in a temporary folder, which has no virtual
        # environment. Some of them (overlays) extend the metadata of the installed Netron, so look
        # for that installation near the real files.
        past.bases.netron = installed_netron([path.parent for path in paths])
        forced = inputs.workspace.forced_frameworks
        past.forced_frameworks = {copies[path]: forced[path] for path in forced if path in copies}
        old_files = {
            file.path: InputFile(copies[file.path], file.even_if_unrelated, past)
            for file in inputs.files
            if file.path in copies
        }
        return with_findings_of(old_files, inputs.files, hints)


def with_findings_of(
    old_files: dict[Path, InputFile], files: list[InputFile], hints: bool = False
) -> list[InputFile]:
    """Checks the old version of each file, and attaches the problems found to the current file.

    The problems are recorded as in a baseline file, so that `check` can leave them out of its
    report.
    """
    options = CheckOptions(hints=hints, lists_rows=True, keeps_results=False)
    results = check_files(list(old_files.values()), [None] * len(old_files), options)
    rows: dict[Path, Counter[BaselineRow]] = {
        path: result.rows for path, result in zip(old_files, results, strict=True)
    }
    return [file._replace(inherited=rows.get(file.path)) for file in files]

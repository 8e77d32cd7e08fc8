"""Finds the errors that a user's edits brought into Netron's metadata, ignoring Netron's own."""

from pathlib import Path

from metadata_ls.checker.rule import Severity
from metadata_ls.cli.check_results import CheckOptions, PlacedFinding
from metadata_ls.cli.console import UsageError
from metadata_ls.cli.inherited import with_findings_of
from metadata_ls.cli.inputs import InputFile, shown_path
from metadata_ls.cli.standard_input import PipedFile
from metadata_ls.cli.worker_pool import check_files
from metadata_ls.netron.overlay import base_name
from metadata_ls.runtime.metadata import asset_name
from metadata_ls.workspace.baseline import BaselineError
from metadata_ls.workspace.installed import installed_netron
from metadata_ls.workspace.workspace import Workspace


def own_errors(paths: list[Path], netron: Path, workspace: Workspace) -> list[PlacedFinding]:
    """Returns the errors in the user's files, except those that Netron's originals have too."""
    files = [InputFile(path, True, workspace) for path in paths]
    # Netron's original text is checked under the path of the user's file, so that the same
    # configuration applies to both and their errors can be compared.
    originals = {
        file.path: file._replace(piped=PipedFile(original.read_bytes()))
        for file in files
        if (original := _original(file.path, netron))
    }
    configured = [file.config.baseline for file in files]
    try:
        baselines = [workspace.baseline(path) if path else None for path in configured]
    except BaselineError as error:
        raise UsageError(str(error)) from None
    results = check_files(with_findings_of(originals, files), baselines, CheckOptions())
    for checked in results:
        if checked.failure:
            raise UsageError(f"{shown_path(checked.path)} {checked.failure}")
    findings = (finding for checked in results for finding in checked.findings)
    return [finding for finding in findings if finding.severity is Severity.ERROR]


def _original(path: Path, netron: Path) -> Path | None:
    """Finds Netron's unedited version of a user's metadata file, or returns None.

    If the user edits the files of a Netron checkout directly, the checkout has no unedited version,
    so the file of the installed `netron` package is taken.
    """
    if base_name(path.name):
        return None
    folder = installed_netron([]) if path.parent.resolve() == netron.resolve() else netron
    original = folder / asset_name(path) if folder else None
    return original if original and original.is_file() else None

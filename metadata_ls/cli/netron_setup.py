"""Sets up Netron and the metadata, which `inspect` and `preview` need before they open a model."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from metadata_ls.cli.console import UsageError
from metadata_ls.cli.inputs import absolute, inputs_in, shown_path
from metadata_ls.runtime.definitions.lookup import NO_DEFINITIONS, Definitions
from metadata_ls.runtime.driver import Driver, DriverError, Limits
from metadata_ls.runtime.installation import MissingError, as_typed, find_netron
from metadata_ls.runtime.metadata import Metadata, likeliest_first
from metadata_ls.runtime.proof import require_understood
from metadata_ls.workspace.installed import is_installed


def edited_metadata(
    arguments: Namespace,
    netron: Path,
    definitions: Definitions = NO_DEFINITIONS,
    may_be_empty: bool = False,
) -> Metadata:
    """Finds the user's metadata files in `--metadata` or the current folder.

    Other frameworks use Netron's own files. With `may_be_empty`, finding none is no error.
    """
    named = arguments.metadata
    inputs = inputs_in([named] if named else [], may_be_empty=not named or may_be_empty)
    paths = likeliest_first(source.path for source in inputs.files)
    return Metadata(netron, paths, inputs.workspace, definitions=definitions, home=_home(named))


def _home(named: str | None) -> Path:
    """Returns the folder for a new metadata file: that of `--metadata`, or the current one."""
    path = absolute(named or ".")
    folder = path if path.is_dir() else path.parent
    return absolute(".") if is_installed(folder / "view.js") else folder


def chosen_netron(arguments: Namespace) -> Path:
    """Returns the folder of the Netron that `--netron` names, or else of the installed one."""
    checkout = absolute(os.path.expanduser(arguments.netron)) if arguments.netron else None
    try:
        return find_netron(checkout)
    except MissingError as error:
        raise UsageError(str(error)) from None


@contextmanager
def running_netron(arguments: Namespace) -> Iterator[Driver]:
    """Starts the Netron that the flags choose, after checking that our scripts work with it."""
    try:
        limits = Limits(arguments.time_limit, arguments.memory_limit)
        driver = Driver(chosen_netron(arguments), limits=limits)
    except MissingError as error:
        raise UsageError(str(error)) from None
    with driver:
        try:
            require_understood(driver, is_checkout=bool(arguments.netron))
        except (MissingError, DriverError) as error:
            raise UsageError(str(error)) from None
        yield driver


def how_to_run(netron: Path) -> str:
    """Returns the sentence that tells the user to pass `--netron` with this folder."""
    return f"To run that one, add `{as_typed(['--netron', shown_path(netron)])}`."

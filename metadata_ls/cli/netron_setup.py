"""What `inspect` and `preview` need before they can open a model."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from metadata_ls.cli.console import UsageError
from metadata_ls.cli.inputs import absolute, inputs_in
from metadata_ls.runtime.driver import Driver, Limits
from metadata_ls.runtime.installation import MissingError, find_netron
from metadata_ls.runtime.metadata import Metadata, likeliest_first


def edited_metadata(arguments: Namespace, netron: Path) -> Metadata:
    """Where the current folder has no file for a framework, Netron's own stands in."""
    named = arguments.metadata
    inputs = inputs_in([named] if named else [], may_be_empty=not named)
    paths = likeliest_first(source.path for source in inputs.files)
    return Metadata(netron, paths, inputs.workspace)


@contextmanager
def running_netron(arguments: Namespace) -> Iterator[Driver]:
    try:
        checkout = absolute(os.path.expanduser(arguments.netron)) if arguments.netron else None
        limits = Limits(arguments.time_limit, arguments.memory_limit)
        driver = Driver(find_netron(checkout), limits=limits)
    except MissingError as error:
        raise UsageError(str(error)) from None
    with driver:
        yield driver

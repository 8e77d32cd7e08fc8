"""Lets `check` and `format` work as filters, on text that comes from standard input."""

import shutil
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from metadata_ls.cli.console import UsageError
from metadata_ls.text import files


class PipedFile:
    """Holds the bytes of standard input, which a command reads and replaces as it would a file."""

    def __init__(self, content: bytes) -> None:
        self.content = content

    def read(self) -> str:
        """Returns the text. Raises OSError if it is too large, or is not UTF-8."""
        if len(self.content) > files.MAX_FILE_SIZE:
            raise files.FileTooLargeError(len(self.content))
        return files.decode(self.content)


@contextmanager
def piped_file(arguments: Namespace, passes_on: bool) -> Iterator[PipedFile | None]:
    """Reads standard input if the command line has `-` as its path, and otherwise yields None.

    With `passes_on`, the command is a filter: the text, with any changes, goes to standard output,
    and all messages go to standard error. An editor replaces its buffer with that output, so the
    text is written even if the command fails.
    """
    if "-" not in arguments.paths and not arguments.stdin_filename:
        yield None
        return
    if sys.stdin is None:
        raise UsageError("standard input is closed")
    piped = PipedFile(b"")
    try:
        # Input is read only if `-` is given, since otherwise the read could wait for ever.
        if "-" in arguments.paths:
            piped.content = sys.stdin.buffer.read(files.MAX_FILE_SIZE + 1)
        if arguments.paths != ["-"] or not arguments.stdin_filename:
            raise UsageError(
                "to read standard input, give - as the only path, and --stdin-filename"
            )
        with redirect_stdout(sys.stderr if passes_on else sys.stdout):
            yield piped
    finally:
        if passes_on:
            sys.stdout.buffer.write(piped.content)
            if len(piped.content) > files.MAX_FILE_SIZE:
                shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)

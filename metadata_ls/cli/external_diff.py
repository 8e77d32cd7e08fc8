"""Lets `git diff` call `metadata-ls diff` as its external diff program.

This module parses the arguments that git passes, and prints an ordinary line diff for a file that
cannot be compared by operator.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

from metadata_ls.cli.console import print_lines
from metadata_ls.cli.inputs import absolute
from metadata_ls.text.display import printable
from metadata_ls.text.steps import finish
from metadata_ls.workspace.git import GitError, git

# Matches git's object id and file mode, or the two dots that stand for a missing file.
_ID_AND_MODE = r"[0-9a-f]{40,64} [0-7]{6}|\. \."
_STYLES = {"-": "red", "+": "green", "@": "cyan"}


class Side(NamedTuple):
    path: Path
    """The file's path in the repository. Its name tells which framework the file describes."""
    content: Path | None
    """The file, often temporary, that holds this version's text. None if added or deleted."""


class GitCall(NamedTuple):
    old: Side
    new: Side


def git_call(arguments: list[str]) -> GitCall | None:
    """Parses the arguments that git passes to an external diff program, or returns None.

    They are `PATH OLD-FILE OLD-ID OLD-MODE NEW-FILE NEW-ID NEW-MODE`. For a renamed file, git
    appends the new path and a description of the rename.
    """
    if len(arguments) not in (7, 9):
        return None
    paths = arguments[0], arguments[7 if len(arguments) == 9 else 0]
    sides = []
    for path, (content, object_id, mode) in zip(
        paths, (arguments[1:4], arguments[4:7]), strict=True
    ):
        if not re.fullmatch(_ID_AND_MODE, f"{object_id} {mode}"):
            return None
        sides.append(Side(absolute(path), None if mode == "." else absolute(content)))
    return GitCall(*sides)


def is_unmerged_call(arguments: list[str]) -> bool:
    """True if git names only a path, as it does for a file that is still in conflict."""
    return len(arguments) == 1 and "GIT_DIFF_PATH_COUNTER" in os.environ


def print_line_diff(call: GitCall) -> None:
    """Prints git's ordinary line diff, for a file that cannot be compared operator by operator."""
    contents = (str(side.content or "/dev/null") for side in call)
    options = "--no-index", "--no-ext-diff", "--no-textconv", "--no-color"
    try:
        output = finish(git(Path.cwd(), "diff", *options, "--", *contents))
    except GitError as error:
        # Git exits with 1 if the files differ.
        output = error.output if error.status == 1 else str(error).encode()
    lines = re.split("\r?\n", output.decode("utf-8", "replace").removesuffix("\n"))
    first_hunk = next((n for n, line in enumerate(lines) if line.startswith("@@")), -1)
    print_lines(
        [(printable(line.expandtabs()), _STYLES.get(line[:1], ""))] for line in lines[first_hunk:]
    )

"""Decides whether a file is well-formed enough to be rewritten as a whole."""

import re

from metadata_ls.netron.file import MetadataFile
from metadata_ls.syntax.tree import ProblemKind

_OBSTACLES = {
    ProblemKind.SYNTAX: "a syntax error",
    ProblemKind.CONFLICT: "merge-conflict markers",
    ProblemKind.LFS_POINTER: "a Git LFS pointer in place of its content",
    ProblemKind.NESTING: "nesting beyond the limit",
}
_MERGE_MARKER = r"[\r\n](?:<{7}|={7}|>{7})"


class RefusedError(Exception):
    """Raised when a file cannot be changed or compared safely. The message tells the user why."""


def require_utf8(file: MetadataFile) -> None:
    if file.wrong_encoding:
        raise RefusedError("it is not UTF-8; save it as UTF-8 first")


def has_merge_markers(file: MetadataFile) -> bool:
    """True if the file has merge-conflict markers, even inside a comment or broken text."""
    document = file.document
    return any(
        re.search(_MERGE_MARKER, "\n" + document.text(segment))
        for segment in document.segments
        if segment.problems
    )


def require_sound(file: MetadataFile) -> None:
    """Raises RefusedError unless the file is a UTF-8 array without syntax errors or conflicts."""
    require_utf8(file)
    document = file.document
    for segment in document.segments:
        for problem in segment.problems:
            if problem.kind is ProblemKind.EMPTY:
                raise RefusedError("it is empty")
            if obstacle := _OBSTACLES.get(problem.kind):
                line = file.line(document.origin(segment) + problem.span.start)
                detail = f" ({problem.detail})" if problem.kind is ProblemKind.SYNTAX else ""
                raise RefusedError(f"it has {obstacle} on line {line}{detail}")
    if not document.is_array:
        raise RefusedError("its top level is not an array")
    if not document.is_closed:
        raise RefusedError("it has a syntax error: the closing `]` is missing")

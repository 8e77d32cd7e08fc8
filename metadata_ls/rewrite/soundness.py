"""Whether a file may be rewritten as a whole."""

from metadata_ls.netron.file import MetadataFile
from metadata_ls.syntax.tree import ProblemKind

_OBSTACLES = {
    ProblemKind.SYNTAX: "a syntax error",
    ProblemKind.CONFLICT: "merge-conflict markers",
    ProblemKind.NESTING: "nesting beyond the limit",
}


class RefusedError(Exception):
    """The file is left alone; the message says why."""


def require_utf8(file: MetadataFile) -> None:
    if file.wrong_encoding:
        raise RefusedError("it is not UTF-8; save it as UTF-8 first")


def require_sound(file: MetadataFile) -> None:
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

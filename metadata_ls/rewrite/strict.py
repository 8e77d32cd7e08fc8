"""Replaces syntax that strict JSON does not allow, such as comments and JSON5 strings."""

from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.content import Drop
from metadata_ls.syntax.backslashes import Respelling, literal_spelling
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.tree import Problem, ProblemKind
from metadata_ls.text.edits import Edit

_LOOK_AROUND = 400


def strict_spelling(file: MetadataFile, segment: Segment, problem: Problem) -> Respelling | None:
    """Returns the strict JSON to write in place of a syntax problem, or None if unknown."""
    if _is_literal(file, problem):
        start, end = problem.span
        return literal_spelling(file.document.text(segment)[start + 1 : end - 1])
    return None if problem.strict is None else Respelling(problem.strict)


def _is_literal(file: MetadataFile, problem: Problem) -> bool:
    r"""True if the problem is a backslash that the author meant literally, as in `"\alpha"`.

    JSON5 allows a backslash before any letter, so this applies only to `.json` files.
    """
    return problem.kind is ProblemKind.BACKSLASH and not file.is_json5


def strict_drops(file: MetadataFile, segment: Segment, problem: Problem) -> list[Drop]:
    """Returns the text that may be lost when syntax that JSON forbids, like a comment, is fixed.

    Returns nothing for a value that is only spelt differently, as `'a'` becomes `"a"`. The later
    check for lost text then verifies that the value is still the same.
    """
    spelling = strict_spelling(file, segment, problem)
    is_respelt = problem.kind in (ProblemKind.JSON5, ProblemKind.BACKSLASH) and not segment.broken
    if is_respelt and spelling and not spelling.is_guess:
        return []
    return [Drop(problem.span.shifted(file.document.origin(segment)))]


def strict_edit(file: MetadataFile, segment: Segment, problem: Problem) -> Edit:
    """Returns the edit that replaces non-strict syntax, such as `'a'`, by strict JSON.

    A comment is deleted together with its whitespace or its line.
    """
    document, spelling = file.document, strict_spelling(file, segment, problem)
    start, end = problem.span.shifted(document.origin(segment))
    if problem.kind in (ProblemKind.COMMENT, ProblemKind.TITLE):
        before = document.buffer.slice(max(start - _LOOK_AROUND, 0), start)
        after = document.buffer.slice(end, end + _LOOK_AROUND)
        kept = before.rstrip(" \t")
        ends_line = after.lstrip(" \t").startswith(("\r", "\n"))
        if not kept.strip("\ufeff") or (kept[-1] in "\r\n" and not ends_line):
            end += len(after) - len(after.lstrip(" \t\r\n"))
        else:
            if kept[-1] in "\r\n":
                kept = kept[: -2 if kept.endswith("\r\n") else -1]
            start -= len(before) - len(kept)
    return Edit(start, end, spelling.token if spelling else "")

"""Replacing what strict JSON does not allow."""

from metadata_ls.syntax.document import Document
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.tree import Problem, ProblemKind
from metadata_ls.text.edits import Edit

_LOOK_AROUND = 400


def strict_edit(document: Document, segment: Segment, problem: Problem) -> Edit:
    """For a problem that has a strict spelling. A comment takes its blanks or its line along."""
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
    return Edit(start, end, problem.strict or "")

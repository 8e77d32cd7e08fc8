"""Turns the checker's reports into the protocol's diagnostics."""

import heapq
from functools import cache
from pathlib import Path

from metadata_ls.checker.grouping import MOST_MARKS, marked
from metadata_ls.checker.policy import Report
from metadata_ls.checker.rule import Severity
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.wording import for_editor
from metadata_ls.rules.registry import RULES
from metadata_ls.rules.shared.general import LIMIT_EXCEEDED
from metadata_ls.text.advice import Advice, Message
from metadata_ls.text.files import FileTooLargeError
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import Steps

MOST_DIAGNOSTICS = MOST_MARKS
SOURCE = "metadata-ls"


def diagnostic(document: OpenDocument, report: Report) -> Json:
    result = _plain(document, report.span, report.severity, report.code, report.unworded_message)
    if related := report.related:
        result["relatedInformation"] = [
            {"location": {"uri": document.uri, "range": document.range(span)}, "message": message}
            for span, message in related
        ]
    return result


def diagnostics(document: OpenDocument, reports: list[Report]) -> Steps[list[Json]]:
    """Converts the reports. If there are too many, it keeps the most severe and adds a note."""
    if document.oversize:
        message = f"{FileTooLargeError(document.oversize).strerror}."
        return [_plain(document, Span(0, 0), Severity.ERROR, LIMIT_EXCEEDED.name, message)]
    marks, results = marked(reports), []
    is_crowded = any(mark.others and mark.severity <= Severity.WARNING for mark in marks)
    if is_crowded or len(marks) > MOST_DIAGNOSTICS:
        room = MOST_DIAGNOSTICS - 1  # The note that says some are left out takes one place.
        marks = heapq.nsmallest(room, marked(reports, room), key=lambda mark: mark.severity)
        note = (
            f"Only the gravest {len(marks):,} of {len(reports):,} findings are shown; the"
            + Advice(" limit keeps the editor quick. ", "check", " lists the others too.")
        )
        results.append(
            _plain(document, Span(0, 0), Severity.INFORMATION, "too-many-findings", note)
        )
    for report in marks:
        results.append(diagnostic(document, report))
        yield
    return results


def _plain(
    document: OpenDocument, span: Span, severity: Severity, code: str, message: Message
) -> Json:
    result = {
        "range": document.range(span),
        "severity": severity.value,
        "code": code,
        "source": SOURCE,
        "message": for_editor(message),
    }
    if code in RULES:
        result["codeDescription"] = {"href": f"{_manual_uri()}#{code}"}
    return result


@cache
def _manual_uri() -> str:
    """Returns the URI of rules.md, which is in the package if installed, or else in docs/."""
    package = Path(__file__).parents[1]
    shipped = package / "rules.md"
    return (shipped if shipped.is_file() else package.parent / "docs" / "rules.md").as_uri()

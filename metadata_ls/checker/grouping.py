"""Shows a fault that occurs in many entries as a single report.

Grouping is only for display. Fixes, and the baseline of accepted findings, treat each occurrence
separately.
"""

from collections.abc import Hashable

from metadata_ls.checker.policy import Report
from metadata_ls.checker.rule import Severity

FEWEST_GROUPED_ENTRIES = 10
MOST_MARKS = 1000


def cause_of(report: Report) -> Hashable:
    """Returns a value that is equal for reports which say the same thing about the same key."""
    finding = report.finding
    path = finding.place.path
    key = path[-1] if path and isinstance(path[-1], str) else None
    return finding.rule, report.severity, finding.cause or finding.message, key


def grouped(reports: list[Report]) -> list[Report]:
    """Merges the reports of a fault that many entries have into one, which lists the others."""
    by_cause: dict[Hashable, list[Report]] = {}
    for report in reports:
        by_cause.setdefault(cause_of(report), []).append(report)
    shown = []
    for alike in by_cause.values():
        is_few = len({report.segment for report in alike}) < FEWEST_GROUPED_ENTRIES
        if is_few or not alike[0].finding.rule.is_grouped:
            shown += alike
        else:
            shown.append(alike[0]._replace(others=alike[1:]))
    return sorted(shown, key=lambda report: report.segment.index)


def marked(reports: list[Report], limit: int = MOST_MARKS) -> list[Report]:
    """Chooses the reports that an editor underlines: every error and warning, the rest grouped.

    If there are more errors and warnings than the limit, the most severe and rarest faults come
    first. A fault that cannot be underlined everywhere gets a last underline that lists the rest.
    """
    groups = grouped(reports)
    grave = [group for group in groups if group.severity <= Severity.WARNING]
    shown = [group for group in groups if group.severity > Severity.WARNING]
    room = max(limit - len(grave), 0)
    for group in sorted(grave, key=lambda group: (group.severity, len(group.others))):
        occurrences = [group._replace(others=()), *group.others]
        spread = min(room, len(group.others))
        room -= spread
        shown += occurrences[:spread]
        shown.append(occurrences[spread]._replace(others=occurrences[spread + 1 :]))
    return sorted(shown, key=lambda report: report.segment.index)

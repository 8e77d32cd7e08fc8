"""Applying all fixes at once."""

from bisect import bisect_left, insort
from dataclasses import dataclass, field

from metadata_ls.netron.file import MetadataFile
from metadata_ls.rules.engine.policy import Policy, Report, judge
from metadata_ls.rules.engine.rule import Severity
from metadata_ls.rules.engine.runner import Analysis
from metadata_ls.text.edits import Edit, apply_edits, compose
from metadata_ls.text.steps import Steps

# One fix may uncover the next, and fixes that overlap wait for the next round.
_MOST_ROUNDS = 20


@dataclass
class Fixed:
    file: MetadataFile
    """The file after the edits; the one passed in if there are none."""
    edits: list[Edit] = field(default_factory=list)
    count: int = 0


def fix_all(analysis: Analysis, policy: Policy, unsafe: bool = False) -> Steps[Fixed]:
    """Leaves the analysed file as it is. Hints are never fixed in bulk."""
    fixed = Fixed(analysis.file)
    for _ in range(_MOST_ROUNDS):
        found = yield from judge(analysis, policy)
        edits, count = yield from _compatible_edits(found.reports, unsafe)
        if not edits:
            break
        file = fixed.file
        text = file.document.buffer.text
        fixed.edits, fixed.count = compose(fixed.edits, text, edits), fixed.count + count
        text = apply_edits(text, edits)
        fixed.file = yield from MetadataFile.parse_in_steps(
            text, file.name, file.path, file.loaders
        )
        analysis = Analysis(fixed.file)
    return fixed


def is_fixable(report: Report, unsafe: bool) -> bool:
    return report.severity is not Severity.HINT and report.fix(unsafe) is not None


def _compatible_edits(reports: list[Report], unsafe: bool) -> Steps[tuple[list[Edit], int]]:
    taken: list[Edit] = []
    count = 0
    for report in reports:
        if is_fixable(report, unsafe) and (fix := report.fix(unsafe)):
            edits = report.edits(fix)
            if edits and not any(_collides(edit, taken) for edit in edits):
                count += 1
                for edit in edits:
                    insort(taken, edit)
            yield
    return taken, count


def _collides(edit: Edit, taken: list[Edit]) -> bool:
    index = bisect_left(taken, edit)
    for other in taken[max(index - 1, 0) : index + 1]:
        if other.start < edit.end and edit.start < other.end:
            return True
        has_insertion = edit.start == edit.end or other.start == other.end
        if has_insertion and other.start <= edit.end and edit.start <= other.end:
            return True
    return False

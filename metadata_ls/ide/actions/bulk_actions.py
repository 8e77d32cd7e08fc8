"""Builds actions that apply one fix to all the findings that have the same cause."""

from collections.abc import Hashable

from metadata_ls.checker.fixing import fix_all
from metadata_ls.checker.grouping import cause_of, marked
from metadata_ls.checker.policy import Policy, Report
from metadata_ls.checker.runner import Analysis
from metadata_ls.ide.actions.actions import Action
from metadata_ls.text.steps import Steps

# Few bulk fixes are offered, since each is tried on a copy of the file at every cursor move.
_MOST_CAUSES = 2


def fix_alike_actions(
    analysis: Analysis, policy: Policy, reports: list[Report], quick_fixes: list[Action]
) -> Steps[list[Action]]:
    """Returns a fix-all action for each quick fix whose cause also produces other findings."""
    alike: dict[Hashable, list[Report]] = {
        cause_of(action.report): [] for action in quick_fixes if action.report
    }
    for report in reports if alike else ():
        if (cause := cause_of(report)) in alike:
            alike[cause].append(report)
    actions = []
    for group in [group for group in alike.values() if len(group) > 1][:_MOST_CAUSES]:
        actions += yield from _fix_alike(analysis, policy, group)
    return actions


def _fix_alike(analysis: Analysis, policy: Policy, group: list[Report]) -> Steps[list[Action]]:
    """Builds the action that fixes a group of findings.

    It uses unsafe fixes only if none is safe.
    """
    first, cause = group[0], cause_of(group[0])
    unsafe = not any(report.fix(unsafe=False) for report in group)
    fixed = yield from fix_all(analysis, policy, unsafe, lambda report: cause_of(report) == cause)
    settled = [report for report in group if fixed.settles(report)]
    if len(settled) < 2:
        return []
    titles = {fix.title for report in settled if (fix := report.fix(unsafe))}
    title = titles.pop() if len(titles) == 1 else f"Fix {first.code}"
    count = (
        f"all {len(group):,}"
        if len(settled) == len(group)
        else f"{len(settled):,} of {len(group):,}"
    )
    return [Action(f"{title} in {count} places", fixed.edits, marked(group)[0])]

"""Builds actions that apply one fix to all the findings that have the same cause."""

from collections.abc import Hashable

from metadata_ls.checker.fixing import fix_all
from metadata_ls.checker.grouping import cause_of, marked
from metadata_ls.checker.policy import Policy, Report
from metadata_ls.checker.runner import Analysis
from metadata_ls.ide.actions.actions import Action
from metadata_ls.text.steps import Steps

# At most this many "fix in all places" actions are offered at once. Each must be tried on a copy of
# the file, and editors ask for actions whenever the cursor moves.
_MOST_CAUSES = 2


def fix_alike_actions(
    analysis: Analysis, policy: Policy, reports: list[Report], quick_fixes: list[Action]
) -> Steps[list[Action]]:
    """Returns an action such as "Fix in all 12 places" for each quick fix that applies elsewhere.

    A fix applies elsewhere if other diagnostics in the file have the same cause.
    """
    alike: dict[Hashable, list[Report]] = {
        cause_of(action.report): [] for action in quick_fixes if action.report
    }
    if not alike:
        return []
    for report in reports:
        if (cause := cause_of(report)) in alike:
            alike[cause].append(report)
    actions = []
    for group in [group for group in alike.values() if len(group) > 1][:_MOST_CAUSES]:
        actions += yield from _fix_alike(analysis, policy, group)
    return actions


def _fix_alike(analysis: Analysis, policy: Policy, group: list[Report]) -> Steps[list[Action]]:
    """Builds one action that fixes a group of diagnostics with the same cause.

    Fixes that are marked unsafe are used only if no diagnostic in the group has a safe fix.
    """
    first, cause = group[0], cause_of(group[0])
    unsafe = not any(report.fix(unsafe=False) for report in group)
    fixed = yield from fix_all(analysis, policy, unsafe, lambda report: cause_of(report) == cause)
    settled = [report for report in group if fixed.settles(report)]
    if len(settled) < 2:
        return []
    titles = {fix.title for report in settled if (fix := report.fix(unsafe))}
    title = titles.pop() if len(titles) == 1 else f"Fix {first.code}"
    if len(settled) == len(group):
        count = f"all {len(group):,}"
    else:
        count = f"{len(settled):,} of {len(group):,}"
    return [Action(f"{title} in {count} places", fixed.edits, marked(group)[0])]

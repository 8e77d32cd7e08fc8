"""Turns proposed entries into edits of a file, making sure that they cause no lint finding."""

from collections.abc import Sequence
from copy import deepcopy

from metadata_ls.checker.guard import require_harmless
from metadata_ls.checker.runner import Analysis
from metadata_ls.drafting.draft import Draft
from metadata_ls.drafting.faults import new_faults, remove_cause
from metadata_ls.drafting.laying import Laid, lay
from metadata_ls.rewrite.add_entries import as_operator, entry_for
from metadata_ls.text.display import shown
from metadata_ls.text.steps import Steps, finish
from metadata_ls.workspace.config import Config


def lay_harmlessly(analysis: Analysis, config: Config, drafts: Sequence[Draft]) -> Steps[Laid]:
    """Returns the edits that merge each proposed entry into the existing one, or add it as new.

    Raises RefusedError if the edits would cause a new lint finding.
    """
    file = analysis.file
    laid = lay(file, [(entry_for(file, draft.fields), draft) for draft in drafts])
    yield from require_harmless(analysis, config, laid.edits, laid.drops)
    return laid


def without_faults(
    analysis: Analysis, config: Config, drafts: Sequence[Draft]
) -> tuple[list[Draft | None], list[str]]:
    """Removes from each proposed entry the values that the `check` command would report.

    Returns the cleaned entries, and messages that tell the user what was removed. An entry is
    replaced by None if its finding cannot be traced to one value.
    """
    file, notes = analysis.file, []
    forms = dict(enumerate(map(deepcopy, drafts)))
    while forms:
        laid = lay(file, [(entry_for(file, form.fields), form) for form in forms.values()])
        faults = finish(new_faults(analysis, config, laid)) if laid.edits else []
        fault_by_key = {fault.entry_key: fault for fault in faults}
        culprits = [
            (position, entry, fault)
            for (position, form), entry in zip(forms.items(), laid.entries, strict=True)
            if (fault := fault_by_key.get(as_operator(file, form.fields).key(file.framework)))
        ]
        if not culprits:
            break
        for position, entry, fault in culprits:
            part = remove_cause(forms[position], entry, fault)
            notes.append(
                f"Left out of {shown(drafts[position].fields['name'])}: {part or 'everything'},"
                f" which would be reported as {fault.rule.name}."
            )
            if not part:
                del forms[position]
    return [forms.get(position) for position in range(len(drafts))], notes

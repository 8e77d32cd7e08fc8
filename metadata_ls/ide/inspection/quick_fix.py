"""Builds the quick fix that adds to an entry what the last inspected model showed it to lack."""

from collections.abc import Sequence

from metadata_ls.checker.runner import Analysis
from metadata_ls.drafting.draft import WRITTEN, Draft
from metadata_ls.ide.actions.actions import Action
from metadata_ls.ide.inspection.adding import lay_harmlessly
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.add_entries import entry_for
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.text.display import listed, shown
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config


def mending_fixes(
    analysis: Analysis, config: Config, operator: Operator, offered: Sequence[Draft]
) -> Steps[list[Action]]:
    """Returns the quick fix that adds to an entry what inspecting a model found to be missing."""
    file = analysis.file
    drafts = [draft for draft in offered if entry_for(file, draft.fields) is operator]
    try:
        laid = yield from lay_harmlessly(analysis, config, drafts)
    except RefusedError:
        return []
    if not laid.edits:
        return []
    gains = {
        path[0]: claim.origin for path, claim in laid.entries[0].claims() if claim.origin != WRITTEN
    }
    parts = [f"{key} (a guess)" if origin.is_guess else str(key) for key, origin in gains.items()]
    label = shown(operator.label(file.framework))
    return [Action(f"Mend {label} for the inspected model: {listed(parts)}", laid.edits)]

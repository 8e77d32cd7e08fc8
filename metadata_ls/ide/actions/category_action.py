"""Setting an operator's category, on all its versions and overloads at once."""

from metadata_ls.ide.actions.actions import Action
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rules.file.siblings import category_fix, lacks_category, sibling_category
from metadata_ls.text.display import shown
from metadata_ls.workspace.matches import agreed_category, best_of_each, equivalents


def needs_other_files(file: MetadataFile, operator: Operator) -> bool:
    return lacks_category(file, operator) and not sibling_category(file, operator)


def category_action(
    file: MetadataFile, operator: Operator, others: list[MetadataFile]
) -> list[Action]:
    """From the operator's own siblings, or else from other frameworks if they agree."""
    if not lacks_category(file, operator):
        return []
    if sibling := sibling_category(file, operator):
        category, ground = sibling.name, f"as {shown(sibling.source.label(file.framework))}"
    elif agreed := agreed_category(matches := equivalents(file, operator, others)):
        category, votes = agreed
        ground = f"as in {votes} of {len(best_of_each(matches))} other frameworks"
    else:
        return []
    fix = category_fix(file, operator, category, safe=False)
    return [Action(f"{fix.title} ({ground})", fix.edits(EntryEditor(file, operator.entry)))]

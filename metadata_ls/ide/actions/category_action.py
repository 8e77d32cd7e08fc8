"""Builds the action that gives an operator a category, on all its versions and overloads."""

from metadata_ls.drafting.drafter import draft_entry
from metadata_ls.drafting.laying import lay
from metadata_ls.drafting.peers import Peers
from metadata_ls.drafting.question import Question
from metadata_ls.ide.actions.actions import Action
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rules.file.siblings import (
    category_fix,
    lacks_category,
    sibling_category,
    uncategorised_family,
)


def needs_other_files(file: MetadataFile, operator: Operator) -> bool:
    """True if a category can only come from other frameworks' files, so they must be loaded."""
    return lacks_category(file, operator) and not sibling_category(file, operator)


def category_action(
    file: MetadataFile, operator: Operator, others: list[MetadataFile]
) -> list[Action]:
    """Offers a category for an entry that has none, if `draft_entry` can suggest one."""
    if not lacks_category(file, operator):
        return []
    draft = draft_entry(Question.about(file, operator, Peers(others), only=["category"]))
    if not (category := draft.fields.get("category")):
        return []
    laid = lay(
        file,
        [(sibling, draft.only("category")) for sibling in uncategorised_family(file, operator)],
    )
    title = category_fix(file, operator, category, safe=False).title
    return [Action(f"{title} (as in {draft.origin_of(('category',)).source})", laid.edits)]

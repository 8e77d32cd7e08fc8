"""Builds the code action that fills in an entry's missing keys, like the `fill` command."""

from metadata_ls.checker.guard import harms_entry
from metadata_ls.drafting.account import new_parts
from metadata_ls.drafting.filling import Plan
from metadata_ls.drafting.laying import lay
from metadata_ls.drafting.peers import Peers
from metadata_ls.drafting.question import Question
from metadata_ls.drafting.unseen import is_used
from metadata_ls.ide.actions.actions import Action
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.text.display import shown
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config


def fill_action(
    file: MetadataFile, operator: Operator, others: list[MetadataFile], config: Config
) -> Steps[list[Action]]:
    """Offers to fill in the keys that an entry lacks, such as its inputs and attributes.

    Nothing is offered if only the category is missing, as another code action sets that.
    """
    question = Question.about(file, operator, Peers(others))
    if not is_used(question):
        return []
    plan = Plan(question)
    if not plan.is_worth_writing or list(plan.entry.origins) == [("category",)]:
        return []
    edits, [entry], drops = lay(file, [(operator, plan.draft)])
    if (yield from harms_entry(file, operator.entry, RULEBOOK, config, edits, drops)):
        return []
    return [Action(f"Fill {shown(plan.label)} with {new_parts(entry)}", edits)]

"""Fills a file from its sources, without a model: for `fill`, and for the editors."""

from collections.abc import Callable
from typing import NamedTuple

from metadata_ls.checker.guard import require_harmless
from metadata_ls.checker.runner import Analysis
from metadata_ls.drafting.draft import Draft
from metadata_ls.drafting.drafter import draft_entry
from metadata_ls.drafting.laying import Laid, lay
from metadata_ls.drafting.material import Material
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.add_entries import as_operator
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config


class Filled(NamedTuple):
    laid: Laid
    labels: list[str]


def fill(
    analysis: Analysis, config: Config, material: Material, is_wanted: Callable[[Operator], bool]
) -> Steps[Filled]:
    file = material.file
    questions = [material.about_written(entry) for entry in file.operators if entry.name]
    for identity in material.declared():
        if as_operator(file, identity).key(file.framework) not in file.by("key"):
            questions.append(material.about_new(identity))
    drafts: list[tuple[Operator | None, Draft]] = []
    labels = []
    for question in questions:
        if is_wanted(question.operator):
            draft = draft_entry(question)
            if draft.fields.keys() - question.identity.keys():
                drafts.append((question.written, draft))
                labels.append(question.operator.label(file.framework))
        yield
    laid = lay(file, drafts)
    yield from require_harmless(analysis, config, laid.edits, laid.drops)
    return Filled(laid, labels)

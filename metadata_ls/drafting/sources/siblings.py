"""Proposes the category that the operator's other versions or overloads have in the same file."""

from collections.abc import Iterator

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question
from metadata_ls.netron.equivalence.families import family_of
from metadata_ls.rules.file.siblings import sibling_category
from metadata_ls.text.display import shown


def answer(question: Question) -> Iterator[Draft]:
    file, operator = question.file, question.operator
    if not question.wants("category") or not family_of(file.framework, operator):
        return
    if sibling := sibling_category(file, operator):
        label = shown(sibling.source.label(file.framework))
        yield Draft({"category": sibling.name}, Origin(label, is_guess=not sibling.is_unanimous))

"""The framework's own definition of the operator, if `--from-python` has imported one."""

from collections.abc import Iterator
from copy import deepcopy

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question


def answer(question: Question) -> Iterator[Draft]:
    if definition := question.peers.definitions.find(question.file, question.operator):
        fields = deepcopy(definition.fields)
        # The definition's version is dropped, since the entry may be for a later one.
        fields.pop("version", None)
        yield Draft(fields, Origin(f"the definitions of {definition.source}"))

"""Proposes an entry from the operator definition that `--from-python` read from the framework."""

from collections.abc import Iterator
from copy import deepcopy

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question


def answer(question: Question) -> Iterator[Draft]:
    if definition := question.peers.definitions.find(question.file, question.operator):
        fields = deepcopy(definition.fields)
        # The definition's version is not proposed, since a definition from opset 13 also serves an
        # entry for opset 14 if the operator did not change.
        fields.pop("version", None)
        yield Draft(fields, Origin(f"the definitions of {definition.source}"))

"""Proposes the entry that the running Netron ships, when the user edits a separate file."""

from collections.abc import Iterator
from copy import deepcopy

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question

SHIPPED = Origin("Netron's own file")


def answer(question: Question) -> Iterator[Draft]:
    if question.shipped:
        fields = deepcopy(question.shipped)
        # The entry's version is not copied, since the model may need an entry for an earlier opset.
        fields.pop("version", None)
        yield Draft(fields, SHIPPED)

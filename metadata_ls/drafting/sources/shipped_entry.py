"""The entry that the running Netron ships for the operator, if the edited file is another one."""

from collections.abc import Iterator
from copy import deepcopy

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question

SHIPPED = Origin("Netron's own file")


def answer(question: Question) -> Iterator[Draft]:
    if question.shipped:
        fields = deepcopy(question.shipped)
        # The version is dropped, since the model may need an earlier one than Netron's entry has.
        fields.pop("version", None)
        yield Draft(fields, SHIPPED)

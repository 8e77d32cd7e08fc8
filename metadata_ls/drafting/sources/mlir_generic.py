"""Takes the operands and results of an MLIR operator from its nodes, as the generic form has them.

The generic form shows how many there are, but not their names. They get the names that most
operators of the dialect with as many give them, and else keep their numbers.
"""

from collections.abc import Iterator

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question
from metadata_ls.netron.languages.mlir import dialect_of
from metadata_ls.runtime.languages.mlir_siblings import agreed_slots


def answer(question: Question) -> Iterator[Draft]:
    file = question.file
    if not question.nodes or not file.language.types_are_constraints:
        return
    dialect = dialect_of(question.operator.name)
    siblings = [
        file.body(operator).fields
        for operator in file.operators
        if dialect_of(operator.name) == dialect
    ]
    written = file.body(question.operator).fields
    counts = {
        "operands": {len(node.inputs) for node in question.nodes},
        "results": {len(node.outputs) for node in question.nodes},
    }
    for list_name, seen in counts.items():
        if list_name in written or seen == {0}:
            continue
        if len(seen) == 1:
            slots = agreed_slots(siblings, list_name, seen.pop())
        else:
            slots = [{"name": list_name, "type": "Variadic<AnyType>"}]
        yield Draft({list_name: slots}, Origin("the model's nodes", is_guess=True))

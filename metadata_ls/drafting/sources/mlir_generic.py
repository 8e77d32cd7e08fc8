"""Proposes the operands and results of an MLIR operator that a model writes in generic form.

The generic form, as in `"acme.gate"(%a, %b)`, shows how many operands and results there are, but
not their names. They get the names that are usual in the dialect for that many. Failing that, they
get placeholders such as `operand0`, which names from other frameworks may replace.
"""

from collections.abc import Iterator, Sequence

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question
from metadata_ls.netron.languages.mlir import dialect_of
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.languages.mlir_names import agreed_slots, numbered
from metadata_ls.runtime.opened import ModelNode


def answer(question: Question) -> Iterator[Draft]:
    file = question.file
    if not question.nodes or not file.language.types_are_constraints:
        return
    written = file.body(question.written).fields if question.written else {}
    wanted = [key for key in ("operands", "results") if question.wants(key) and key not in written]
    if not wanted:
        return
    dialect = dialect_of(question.operator.name)
    in_file = (
        file.body(operator).fields
        for operator in file.all_operators
        if dialect_of(operator.name) == dialect
    )
    by_name = {str(entry.get("name")): entry for entry in (*question.all_shipped, *in_file)}
    siblings = [entry for name, entry in by_name.items() if dialect_of(name) == dialect]
    for list_name in wanted:
        if slots := _slots(question.nodes, siblings, list_name):
            is_numbered = slots == numbered(list_name.removesuffix("s"), len(slots))
            origin = Origin("the model's nodes", is_guess=True, is_placeholder=is_numbered)
            yield Draft({list_name: slots}, origin)


def _slots(nodes: Sequence[ModelNode], siblings: list[Fields], list_name: str) -> list[Fields]:
    if list_name == "operands" and (groups := _operand_groups(nodes[0])):
        return agreed_slots(siblings, list_name, groups, are_groups=True)
    counts = {len(node.inputs if list_name == "operands" else node.outputs) for node in nodes}
    if len(counts) == 1:
        return agreed_slots(siblings, list_name, counts.pop())
    return [{"name": list_name, "type": "Variadic<AnyType>"}]


def _operand_groups(node: ModelNode) -> int:
    """Counts the groups into which an operator such as `linalg.generic` divides its operands."""
    for attribute in node.attributes:
        if attribute.name == "operandSegmentSizes" and attribute.text:
            return len(attribute.text.split(","))
    return 0

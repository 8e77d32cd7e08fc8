"""Guesses facts that a node without an entry does not show: data types, weights, variadic inputs.

Without an entry, a data type such as `float32` looks like any other number, and the acuity loader
draws no weights at all.
"""

from collections.abc import Iterator

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question
from metadata_ls.drafting.sources.own_dialect import counterparts
from metadata_ls.netron.behaviour.types import DATA_TYPE
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.opened import ModelNode

_MOST_WEIGHTS = 4


def answer(question: Question) -> Iterator[Draft]:
    if not question.nodes or question.written:
        return
    framework = question.file.framework
    if not framework.has_fixed_members("attributes"):
        yield from _data_types(question)
    if framework.members.slots_name_attributes:
        yield from _counted_inputs(question)
    if "constants" in framework.keys.own_keys:
        yield from _weights(question)


def _data_types(question: Question) -> Iterator[Draft]:
    """Proposes the type `DataType` for a number that MLIR's copy of the operator calls a type."""
    if DATA_TYPE not in question.file.framework.types.converting_types:
        return
    numbers = {name for node in question.nodes for name in node.numeric_attributes()}
    for counterpart in counterparts(question):
        origin = Origin(
            f"{counterpart.file.title} {counterpart.name}", is_guess=True, uncovers_enum=True
        )
        for attribute in counterpart.members("attributes"):
            if "TypeAttr" in attribute.type and attribute.name in numbers:
                yield Draft({"attributes": [{"name": attribute.name, "type": DATA_TYPE}]}, origin)


def _counted_inputs(question: Question) -> Iterator[Draft]:
    """Proposes a TensorFlow operator's inputs from MLIR's copy of it, if one input is variadic.

    That input gets `numberAttr`, which names the attribute that holds its length, such as `N`.
    """
    for counterpart in counterparts(question):
        operands = counterpart.members("inputs")
        variadic = [operand for operand in operands if "Variadic" in operand.type]
        counters = set.intersection(
            *(
                _attributes_equal_to(node, len(node.inputs) - len(operands) + 1)
                for node in question.nodes
            )
        )
        if len(variadic) == 1 and len(counters) == 1:
            slots: list[Fields] = [{"name": operand.name} for operand in operands]
            slots[operands.index(variadic[0])]["numberAttr"] = counters.pop()
            yield Draft({"inputs": slots}, Origin(f"{counterpart.file.title} {counterpart.name}"))
            return


def _attributes_equal_to(node: ModelNode, count: int) -> set[str]:
    """Returns the node's attributes that have this value and are named like a count, as `N` is."""
    return {
        attribute.name
        for attribute in node.attributes
        if attribute.name and attribute.name[0] in "NMn" and attribute.text == str(count)
    }


def _weights(question: Question) -> Iterator[Draft]:
    """Proposes acuity's `constants`: the weights that other frameworks list as further inputs."""
    count = max(len(node.inputs) for node in question.nodes)
    for total in range(count + _MOST_WEIGHTS, count, -1):
        agreed = question.poll.slots("inputs", total)
        if agreed and agreed[0].meanings[count:][:1] == ("weight",):
            constants = [{"name": name} for name in agreed[0].names[count:]]
            yield Draft({"constants": constants}, Origin("other frameworks", is_guess=True))
            return

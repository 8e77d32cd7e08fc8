"""Proposes an operator's attributes and input names from the nodes that use it in real models."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question
from metadata_ls.drafting.sources.loader_schema import declaration
from metadata_ls.netron.behaviour.types import SCALARS, item_type
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.opened import ModelNode, NodeArgument

SHOWN_BY_NODES = Origin("the model's nodes")
_LAST_WORD_OF_TENSOR_NAME = r"[./]([a-z_]{2,})(?::\d+)?$"


def answer(question: Question) -> Iterator[Draft]:
    if not question.nodes:
        return
    declared = declaration(question)
    # Attributes are taken from the nodes only if the format's schema lists none, and only if the
    # loader finds attributes by name. Nodes do not show the order that other loaders need.
    has_schema = declared and declared.attributes
    if not has_schema and not question.file.framework.has_fixed_members("attributes"):
        yield Draft({"attributes": _attributes(question)}, SHOWN_BY_NODES)
    if question.wants_inputs and question.input_count:
        by_loader = _names_by_loader([node.inputs for node in question.nodes])
        yield Draft({question.inputs_key: _slots(by_loader)}, SHOWN_BY_NODES)
        by_weight = _slots(_names_by_weights(question.nodes, question.input_count))
        yield Draft({question.inputs_key: by_weight}, Origin("the model's weights", is_guess=True))
    if question.numbered_slots("outputs"):
        by_loader = _names_by_loader([node.outputs for node in question.nodes])
        yield Draft({question.outputs_key: _slots(by_loader)}, SHOWN_BY_NODES)


def is_of_the_operator(attribute: NodeArgument) -> bool:
    """False for an attribute that is not specific to the operator: `name`, or a hidden one."""
    name = attribute.name
    return bool(name and name != "name" and not name.startswith("_") and attribute.visible)


def _attributes(question: Question) -> list[Fields]:
    """Lists the attributes seen on the nodes, with a type only where the model states one."""
    takes_any_type = not question.file.framework.types.accepted_types
    attributes: dict[str, Fields] = {}
    for node in question.nodes:
        for seen in filter(is_of_the_operator, node.attributes):
            if seen.name and seen.name not in attributes:
                attributes[seen.name] = {"name": seen.name}
                if seen.type and item_type(seen.type) in SCALARS and takes_any_type:
                    attributes[seen.name]["type"] = seen.type
    return list(attributes.values())


def _slots(names: list[str]) -> list[Fields]:
    """Turns names into the items of `inputs` or `outputs`, with ``{}`` for an unknown name.

    A name that occurs twice counts as unknown, since it would not tell the two inputs apart.
    """
    slots = [{"name": name} if name and names.count(name) == 1 else {} for name in names]
    while slots and not slots[-1]:
        slots.pop()
    return slots


def _names_by_loader(lists: list[Sequence[NodeArgument]]) -> list[str]:
    """Returns the names that the loader itself gives, up to the last numbered input or output.

    An entry's list is matched by position, so it has to repeat these names in order to name a later
    position. A position that shows only a number gets "".
    """
    names = []
    for slots in zip_longest(*lists):
        shown = (slot.name for slot in slots if slot and slot.name)
        names.append(next((name for name in shown if not name.isdecimal()), ""))
    while names and names[-1]:
        names.pop()
    return names


def _names_by_weights(nodes: Sequence[ModelNode], count: int) -> list[str]:
    names = [_name_of_weight(nodes, position) for position in range(count)]
    # If all other inputs are weights, the first is the data, and is called "input".
    if count > 1 and not names[0] and all(names[1:]):
        names[0] = "input"
    return names


def _name_of_weight(nodes: Sequence[ModelNode], position: int) -> str:
    """Returns "bias" if at this position every node has a weight with a name like ``fc.bias``."""
    words = set()
    for slot in (node.inputs[position] for node in nodes if position < len(node.inputs)):
        tensor_name = slot.connections[0] if slot.weights and slot.connections else ""
        word = re.search(_LAST_WORD_OF_TENSOR_NAME, tensor_name)
        words.add(word[1] if word else "")
    return words.pop() if len(words) == 1 else ""

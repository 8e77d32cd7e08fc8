"""Drafts an operator's attributes, and guesses its inputs, from the nodes of inspected models."""

import re
from collections.abc import Iterator, Sequence

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question
from metadata_ls.drafting.sources.loader_schema import declaration
from metadata_ls.netron.behaviour.types import SCALARS, item_type
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.opened import ModelNode

_LAST_WORD_OF_TENSOR_NAME = re.compile(r"[./]([a-z_]{2,})(?::\d+)?$")


def answer(question: Question) -> Iterator[Draft]:
    if not question.nodes:
        return
    declared = declaration(question)
    # A loader with a schema reads no other attributes, and a node does not show their order.
    has_schema = declared and declared.attributes
    if not has_schema and not question.file.framework.has_fixed_members("attributes"):
        yield Draft({"attributes": _attributes(question)}, Origin("the model's nodes"))
    if question.wants_inputs and question.input_count:
        positions = range(question.input_count)
        by_loader = _slots([_name_by_loader(question.nodes, position) for position in positions])
        yield Draft({question.inputs_key: by_loader}, Origin("the model's nodes"))
        by_weight = _slots([_name_of_weight(question.nodes, position) for position in positions])
        yield Draft({question.inputs_key: by_weight}, Origin("the model's weights", is_guess=True))


def _attributes(question: Question) -> list[Fields]:
    """An attribute gets a type only if the model states one, since a type can change the value."""
    takes_any_type = not question.file.framework.types.accepted_types
    attributes: dict[str, Fields] = {}
    for node in question.nodes:
        for seen in node.attributes:
            if seen.name and seen.name not in attributes:
                attributes[seen.name] = {"name": seen.name}
                if seen.type and item_type(seen.type) in SCALARS and takes_any_type:
                    attributes[seen.name]["type"] = seen.type
    return list(attributes.values())


def _slots(names: list[str]) -> list[Fields]:
    """Makes a list that ends with the last name. A name that occurs twice tells nothing."""
    slots = [{"name": name} if name and names.count(name) == 1 else {} for name in names]
    while slots and not slots[-1]:
        slots.pop()
    return slots


def _name_by_loader(nodes: Sequence[ModelNode], position: int) -> str:
    """Returns the name that the loader shows for the input even without an entry, or ""."""
    names = (node.inputs[position].name for node in nodes if position < len(node.inputs))
    return next((name for name in names if name and not name.isdecimal()), "")


def _name_of_weight(nodes: Sequence[ModelNode], position: int) -> str:
    """Returns "bias" if at this position every node has a weight with a name like ``fc.bias``."""
    words = set()
    for slot in (node.inputs[position] for node in nodes if position < len(node.inputs)):
        tensor_name = slot.connections[0] if slot.weights and slot.connections else ""
        word = _LAST_WORD_OF_TENSOR_NAME.search(tensor_name)
        words.add(word[1] if word else "")
    return words.pop() if len(words) == 1 else ""

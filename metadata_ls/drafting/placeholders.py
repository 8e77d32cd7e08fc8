"""Stand-ins for the slots that a model's nodes have and that no source could name.

An entry needs a slot for every connection, since some loaders drop those for which it has none.
"""

from itertools import zip_longest
from string import ascii_uppercase

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question
from metadata_ls.rewrite.new_entry import Fields

PLACEHOLDER = Origin("a placeholder", is_guess=True)


def placeholders(question: Question, draft: Draft) -> Draft:
    """Returns what the draft, which holds the answers of all sources, still lacks."""
    fields: Fields = {}
    if question.wants_inputs and question.input_count:
        named = draft.fields.get(question.inputs_key, [])
        fields[question.inputs_key] = _inputs(question, question.input_count, named)
    if question.numbered_slots("outputs") == 1:
        fields[question.outputs_key] = _unnamed(["output"], draft.fields.get(question.outputs_key))
    if question.file.language.types_are_constraints:
        # MLIR's operands and results must have a constraint, and this one admits every type.
        for key, slots in fields.items():
            for slot, drafted in zip_longest(slots, draft.fields.get(key, [])[: len(slots)]):
                if not drafted or "type" not in drafted:
                    slot["type"] = "AnyType"
    return Draft(fields, PLACEHOLDER)


def _inputs(question: Question, count: int, named: list[Fields]) -> list[Fields]:
    if count > len(ascii_uppercase):
        marker = question.file.loader.variadic("inputs")
        return [{"name": "inputs", marker.key: marker.content}] if marker and not named else []
    names = list(ascii_uppercase[:count])
    if len(named) == count and all("name" in slot for slot in named[1:]):
        names[0] = "input"
    return _unnamed(names, named)


def _unnamed(names: list[str], named: list[Fields] | None) -> list[Fields]:
    """Puts each name at its position, unless the slot there has a name already."""
    taken = {position for position, slot in enumerate(named or []) if "name" in slot}
    return [{} if position in taken else {"name": name} for position, name in enumerate(names)]

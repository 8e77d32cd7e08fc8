"""What other frameworks agree on for the same operator: its category, inputs and outputs.

All of it is a guess. `peers.py` holds the rules by which the votes are counted.
"""

from collections.abc import Iterator

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.peers import InputList
from metadata_ls.drafting.question import Question
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.text.display import counted


def answer(question: Question) -> Iterator[Draft]:
    poll = question.poll

    def guess(votes: int) -> Origin:
        return Origin(f"{votes} of {counted(len(poll.voters), 'other framework')}", is_guess=True)

    if question.wants("category") and poll.category:
        category, votes = poll.category
        yield Draft({"category": category}, guess(votes))
    # Without a model, no inputs are guessed for a loader that throws if the entry lists too few.
    is_risky = question.file.framework.faults.needs_every_slot and not question.nodes
    if (
        question.may_guess_inputs
        and question.wants_inputs
        and not is_risky
        and (agreed := poll.slots("inputs", question.input_count))
    ):
        inputs, votes = agreed
        yield Draft({question.inputs_key: input_slots(question, inputs)}, guess(votes))
    # Most loaders name an output by themselves, so names are guessed only where a number shows.
    count = question.numbered_slots("outputs")
    if count and question.wants(question.outputs_key) and (agreed := poll.slots("outputs", count)):
        outputs, votes = agreed
        slots = _spelt_slots(question, "outputs", outputs, count)
        yield Draft({question.outputs_key: slots}, guess(votes))


def input_slots(question: Question, inputs: InputList) -> list[Fields]:
    """Converts another framework's inputs for this file, or returns [] if their number is wrong."""
    return _spelt_slots(question, "inputs", inputs, question.input_count)


def _spelt_slots(
    question: Question, side: str, offered: InputList, count: int | None
) -> list[Fields]:
    marker = question.file.loader.variadic(side)
    slots: list[Fields] = [{"name": name} for name in offered.names]
    if question.file.language.types_are_constraints:
        # MLIR's operands and results must have a constraint, and this one admits every type.
        slots = [{**slot, "type": "AnyType"} for slot in slots]
    if offered.ends_variadic and marker:
        slots[-1][marker.key] = marker.content
        return slots if offered.fits(count) else []
    return slots if count in (None, len(slots)) else []

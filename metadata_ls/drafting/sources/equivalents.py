"""Proposes the category, inputs and outputs that most other frameworks give the same operator.

These values are all marked as guesses. `peers.py` holds the rules by which the votes are counted.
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
    # Most loaders name an output by themselves, so output names are guessed only if a model's node
    # shows a number instead.
    count = question.numbered_slots("outputs")
    if count and question.wants(question.outputs_key) and (agreed := poll.slots("outputs", count)):
        outputs, votes = agreed
        slots = _spelt_slots(question, "outputs", outputs, count)
        yield Draft({question.outputs_key: slots}, guess(votes))


def input_slots(question: Question, inputs: InputList) -> list[Fields]:
    """Writes another framework's input names in this file's form.

    Returns [] if the model's nodes have a different number of inputs.
    """
    return _spelt_slots(question, "inputs", inputs, question.input_count)


def _spelt_slots(
    question: Question, side: str, offered: InputList, count: int | None
) -> list[Fields]:
    variadic = question.file.loader.variadic(side)
    slots: list[Fields] = [{"name": name} for name in offered.names]
    if question.file.language.types_are_constraints:
        # Every MLIR operand and result needs a type, and `AnyType` accepts whatever the model has.
        slots = [{**slot, "type": "AnyType"} for slot in slots]
    if offered.ends_variadic and variadic:
        slots[-1][variadic.key] = variadic.content
        return slots if offered.fits(count) else []
    return slots if count in (None, len(slots)) else []

"""The inputs of the framework's own operator in another file, as `tfl.add` in mlir is tflite's.

Only these are sure to be in the order that the framework's models use.
"""

from collections.abc import Iterator

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.peers import Voter
from metadata_ls.drafting.question import Question
from metadata_ls.drafting.sources.equivalents import input_slots
from metadata_ls.netron.equivalence.names import short_name
from metadata_ls.netron.equivalence.synonyms import synonyms
from metadata_ls.text.spelling import letters
from metadata_ls.workspace.matches import Match


def answer(question: Question) -> Iterator[Draft]:
    if not question.wants_inputs or not question.poll.voters:
        return
    for twin in _twins(question):
        inputs = Voter(twin).inputs
        if inputs and (slots := input_slots(question, inputs)):
            yield Draft({question.inputs_key: slots}, Origin(f"{twin.file.title} {twin.name}"))
            return


def _twins(question: Question) -> Iterator[Match]:
    framework, name = question.file.framework_name, question.operator.name
    is_twin, spelling = synonyms().is_twin, letters(short_name(name))
    for other in question.peers.twin_files(framework):
        for operator in other.by("concept")[question.concepts[0]]:
            # An operator of the same kind under another name, such as `AddV2`, may differ.
            is_namesake = letters(operator.name.rpartition(".")[2]) == spelling
            if is_namesake and is_twin(framework, other.framework_name, operator.name):
                yield Match(other, operator)

"""Proposes an entry from another file's description of the very same operator.

For example, MLIR's `tfl.add` is TensorFlow Lite's `Add`. Unlike a merely similar operator, such a
counterpart is sure to have the same order of inputs, and a description that fits.
"""

from collections.abc import Iterator
from inspect import cleandoc

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.peers import Voter
from metadata_ls.drafting.question import Question
from metadata_ls.drafting.sources.equivalents import input_slots
from metadata_ls.netron.equivalence.matching import concepts
from metadata_ls.netron.equivalence.synonyms import synonyms
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.text.spelling import letters
from metadata_ls.workspace.matches import Match

# A description with fewer words than this, such as "Slice op", only repeats the operator's name.
_FEWEST_WORDS = 3


def answer(question: Question) -> Iterator[Draft]:
    wants_any = any(map(question.wants, ("description", question.inputs_key, question.outputs_key)))
    if not wants_any or Match(question.file, question.operator).is_extension():
        return
    # MLIR describes only the newest version of an operator. So an older version takes its inputs
    # only if a model's nodes can confirm their number.
    is_newest = _is_newest(question)
    if not is_newest and not question.nodes:
        return
    for counterpart in counterparts(question):
        fields = _slots(question, counterpart)
        if is_newest and counterpart.file.language.types_are_constraints:
            fields |= _prose(question, counterpart)
        yield Draft(fields, Origin(f"{counterpart.file.title} {counterpart.name}"))


def _is_newest(question: Question) -> bool:
    file, operator = question.file, question.operator
    if text_versions := file.framework.lookup.text_versions:
        return operator.version == text_versions[-1]
    namesakes = file.by("name")[operator.name] if file.framework.is_versioned else []
    return all(other.recency <= operator.recency for other in namesakes)


def counterparts(question: Question) -> Iterator[Match]:
    """Yields other files' entries for this very operator, such as MLIR's `tfl.add` for `Add`."""
    framework, name = question.file.framework_name, question.operator.name
    if question.file.language.is_signature(name):
        return
    adopted = question.file.framework.lookup.adopted_dialects
    dialect = next((dialect for dialect in adopted if name.lower().startswith(dialect)), "")
    short = name[len(dialect) :] if dialect else name.rpartition(".")[2]
    own_letters = letters(short)
    for other in question.peers.counterpart_files(framework):
        meanings = (
            concepts(other.framework_name, f"{dialect}.{short}") if dialect else question.concepts
        )
        for operator in other.by("concept")[meanings[0]] if meanings else ():
            namespace, _, other_short = operator.name.rpartition(".")
            # Only the very same name counts, since a variant such as `AddV2` may have other inputs.
            if letters(other_short) != own_letters:
                continue
            if dialect:
                is_counterpart = namespace == dialect
            else:
                is_counterpart = synonyms().is_counterpart(
                    framework, other.framework_name, operator.name
                )
            if is_counterpart:
                yield Match(other, operator)


def _slots(question: Question, counterpart: Match) -> Fields:
    fields: Fields = {}
    voter, framework = Voter(counterpart), question.file.framework
    # A list that ends in a variadic input or output is skipped if this framework's entries have no
    # key for "variadic". The name would then label only the first of the connections.
    inputs = voter.inputs if question.wants_inputs else None
    if inputs and (
        question.nodes or not inputs.ends_variadic or question.file.loader.variadic("inputs")
    ):
        fields[question.inputs_key] = input_slots(question, inputs)
    outputs = voter.slots("outputs")
    if outputs and "outputs" in framework.members.labelled_lists:
        slots: list[Fields] = [{"name": name} for name in outputs.names]
        variadic = question.file.loader.variadic("outputs") if outputs.ends_variadic else None
        if variadic:
            slots[-1][variadic.key] = variadic.content
        if variadic or not outputs.ends_variadic:
            fields[question.outputs_key] = slots
    return fields


def _prose(question: Question, counterpart: Match) -> Fields:
    """Builds a description from an MLIR entry's texts, without a summary like "Slice op"."""
    body = counterpart.body()
    summary, description = (cleandoc(body.text(key)) for key in ("summary", "description"))
    if "summary" in question.file.framework.keys.own_keys:
        texts = {"summary": summary, "description": description}
    elif _is_sentence(summary) and not description.startswith(summary):
        texts = {"description": f"{summary}\n\n{description}".strip()}
    else:
        texts = {"description": description}
    return {key: text for key, text in texts.items() if len(text.split()) >= _FEWEST_WORDS}


def _is_sentence(summary: str) -> bool:
    return summary.endswith(".") and not summary.lower().endswith((" op.", " operator."))

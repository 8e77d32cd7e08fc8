"""Decides which parts of a draft are safe and useful when there is no model to try them on."""

from metadata_ls.drafting.draft import Draft
from metadata_ls.drafting.drafter import draft_entry
from metadata_ls.drafting.question import Question
from metadata_ls.netron.behaviour.throwing import throws_without_entry
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.netron.operator import Body, winner
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.syntax.values import value_at


def is_used(question: Question) -> bool:
    """False for an entry that Netron never picks: a duplicate, or one that no model can ask for."""
    file, operator = question.file, question.operator
    if (
        question.written
        and winner(file.framework, file.by("key")[operator.key(file.framework)]) is not operator
    ):
        return False
    return not file.loader.operators_complete or operator.name in (file.loader.operators or {})


def safe_draft(question: Question) -> Draft:
    """Drafts the entry without the parts that could mislabel or damage some model's node."""
    language = question.file.language
    # PyTorch signatures and MLIR entries get only a category. A signature lists its own arguments,
    # and a further MLIR operand changes which models open.
    if language.types_are_constraints or language.is_signature(question.operator.name):
        return draft_entry(question.limited_to("name", "category"))
    draft = draft_entry(question.without_guessed_inputs())
    # A guess must not extend a list that a source has stated.
    if "inputs" not in draft.fields and _may_guess_inputs(question):
        draft = draft_entry(question)
    if not _needs_bare_attributes(question.file.framework):
        for position in reversed(range(len(draft.fields.get("attributes", ())))):
            if draft.fields["attributes"][position].keys() == {"name"}:
                draft.remove(("attributes", position))
    return draft


def _may_guess_inputs(question: Question) -> bool:
    """True if other frameworks' inputs may be taken, with no node to show that they fit.

    Frameworks differ in the order of inputs, and in which are attributes or weights. So a guess
    only gives a start to a new framework's new entry, as completion does.
    """
    file, members = question.file, question.file.framework.members
    if question.written or file.framework_name in FRAMEWORKS:
        return False
    # Inputs are not guessed for a loader that draws every non-optional input even when it is
    # unconnected. That includes the loaders that drop surplus connections.
    draws_empty_slots = file.loader.optional("inputs") and not members.omits_absent_inputs
    return "inputs" in members.labelled_lists and not draws_empty_slots


def _needs_bare_attributes(framework: Framework) -> bool:
    """True if an attribute makes a difference in Netron even if it has nothing but a name."""
    return (
        framework.has_fixed_members("attributes")
        or framework.faults.needs_every_attribute
        or framework.drawing.needs_attribute_list
    )


def changes_netron(question: Question, entry: Draft) -> bool:
    """True if the keys added to an entry change a node, its sidebar or its documentation."""
    framework = question.file.framework
    if not question.written and throws_without_entry(framework, Body(framework, entry.fields)):
        return True
    # A new PyTorch signature always counts, since a model that calls it does not open without it.
    if not question.written and question.file.language.is_signature(question.operator.name):
        return True
    idle = set(question.identity)
    if framework.keys.number_key and not framework.keys.looks_up_identifier:
        idle.add(framework.keys.number_key)
    return any(
        _may_hide(framework, value_at(entry.fields, path[:-1]))
        if path[-1] == "default"
        else path[0] not in idle
        for path in entry.origins
    )


def _may_hide(framework: Framework, attribute: Fields) -> bool:
    """True if the attribute's default can equal a value. A generator's 0 for a list cannot."""
    is_list = str(attribute.get("type")).endswith("[]")
    fits = isinstance(attribute["default"], list) or not is_list
    return framework.drawing.defaults.is_read and fits

"""Decides which proposed keys `fill` may write, given that it has no model to try them on."""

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
    """False for an entry that Netron never uses: a losing duplicate, or an unknown operator's."""
    file, operator = question.file, question.operator
    if (
        question.written
        and winner(file.framework, file.by("key")[operator.key(file.framework)]) is not operator
    ):
        return False
    return not file.loader.operators_complete or operator.name in (file.loader.operators or {})


def safe_draft(question: Question) -> Draft:
    """Proposes an entry, without the keys that might mislabel or hide part of some model's node."""
    language = question.file.language
    # PyTorch and MLIR entries get only a category. A PyTorch signature already lists its arguments,
    # and adding an MLIR operand changes which models Netron can parse.
    if language.types_are_constraints or language.is_signature(question.operator.name):
        return draft_entry(question.limited_to("name", "category"))
    draft = draft_entry(question.without_guessed_inputs())
    # Input names are guessed from other frameworks only if no reliable source gave any, so that
    # guessed names never lengthen a correct list.
    if "inputs" not in draft.fields and _may_guess_inputs(question):
        draft = draft_entry(question)
    if not _needs_bare_attributes(question.file.framework):
        for position in reversed(range(len(draft.fields.get("attributes", ())))):
            if draft.fields["attributes"][position].keys() == {"name"}:
                draft.remove(("attributes", position))
    return draft


def _may_guess_inputs(question: Question) -> bool:
    """True if input names may be copied from other frameworks, with no model to confirm them.

    Frameworks differ in the order of inputs, and in which values are inputs at all. So names are
    copied only into a new entry of a framework that Netron does not ship, as a starting point.
    """
    file, members = question.file, question.file.framework.members
    if question.written or file.framework_name in FRAMEWORKS:
        return False
    # Some loaders draw every listed input that is not marked optional, even if nothing is connected
    # to it. Inputs are not guessed for those, since a wrong guess would show on every node.
    draws_empty_slots = file.loader.optional("inputs") and not members.omits_absent_inputs
    return "inputs" in members.labelled_lists and not draws_empty_slots


def _needs_bare_attributes(framework: Framework) -> bool:
    """True if listing an attribute by its name alone changes what this framework's loader does."""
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
    invisible_keys = set(question.identity)
    if framework.keys.number_key and not framework.keys.looks_up_identifier:
        invisible_keys.add(framework.keys.number_key)
    for path in entry.origins:
        if path[-1] == "default":
            if _may_hide(framework, value_at(entry.fields, path[:-1])):
                return True
        elif path[0] not in invisible_keys:
            return True
    return False


def _may_hide(framework: Framework, attribute: Fields) -> bool:
    """True if Netron could ever hide the attribute because its value equals this default.

    Netron's generator scripts give list attributes the default 0, which no list equals.
    """
    is_list = str(attribute.get("type")).endswith("[]")
    fits = isinstance(attribute["default"], list) or not is_list
    return framework.drawing.defaults.is_read and fits

"""Proposes what to add to one metadata file for some models: new entries, and missing keys."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.drafter import draft_entry
from metadata_ls.drafting.merging import fill_absent
from metadata_ls.drafting.question import Question
from metadata_ls.drafting.sources.model_nodes import SHOWN_BY_NODES, is_of_the_operator
from metadata_ls.ide.inspection.questions import Questions
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import SLOT_LISTS, Operator
from metadata_ls.rewrite.add_entries import entry_for
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.gaps import Gap, GapKind, Survey
from metadata_ls.runtime.opened import ModelNode

_TRIED_ENUM = Origin("a trial in Netron", uncovers_enum=True)


class Need(NamedTuple):
    """A proposed new entry, or addition to an entry, that has yet to be tried in Netron."""

    written: Operator | None
    """The entry in the file that would be extended, or None if a new entry is proposed."""
    identity: Fields
    """The entry's name, and its module and version if Netron looks it up by those too."""
    draft: Draft


def needs(questions: Questions, name: str, surveys: Sequence[Survey]) -> Iterator[Need]:
    """Yields a proposal for each operator in the models: a new entry, or additions to its entry."""
    file = questions.metadata.file(name)
    gaps = [gap for survey in surveys for gap in survey.gaps if gap.file == name]
    for gap in Gap.merged(gaps):
        question = questions.about_missing(gap)
        yield Need(None, question.identity, _without_redundant_lists(draft_entry(question)))
    gaps_by_entry: dict[Operator | None, list[Gap]] = {}
    for gap in gaps:
        if not gap.is_missing:
            gaps_by_entry.setdefault(entry_for(file, gap.entry), []).append(gap)
    nodes_by_entry: dict[Operator | None, list[ModelNode]] = {key: [] for key in gaps_by_entry}
    for node in (node for survey in surveys if survey.opened for node in survey.opened.nodes):
        if node.entry and node.entry.file == name:
            used = questions.metadata.operator_at(name, node.entry.path[0])
            nodes_by_entry.setdefault(used, []).append(node)
    for operator, nodes in nodes_by_entry.items():
        if operator:
            entry_gaps = gaps_by_entry.get(operator, [])
            question = questions.about_written(name, operator, [], nodes)
            question.only = _lacking_keys(question, entry_gaps)
            yield Need(operator, question.identity, _mending_draft(question, entry_gaps))


def _without_redundant_lists(draft: Draft) -> Draft:
    """Removes proposed `inputs` or `outputs` if Netron shows the same names without them."""
    for key in SLOT_LISTS:
        positions = range(len(draft.fields.get(key, ())))
        if all(draft.origin_of((key, at, "name")) == SHOWN_BY_NODES for at in positions):
            draft.fields.pop(key, None)
    return draft


def key_that_mends(framework: Framework, problem: GapKind) -> str | None:
    """Returns the key to add to an entry to fix a kind of problem, such as "category", or None."""
    return {
        GapKind.NO_ENTRY: "identifier",
        GapKind.NO_CATEGORY: "category",
        GapKind.UNNAMED_INPUT: framework.keys.input_list,
        GapKind.UNNAMED_OUTPUT: framework.output_list,
        GapKind.UNNAMED_ATTRIBUTE: "attributes",
        GapKind.RAW_ENUM: "attributes",
    }.get(problem)


def _lacking_keys(question: Question, gaps: list[Gap]) -> set[str]:
    """Chooses which keys to generate for an existing entry: only those that the models need."""
    problems = {gap.problem for gap in gaps} - {GapKind.RAW_ENUM}
    keys = {key for kind in problems if (key := key_that_mends(question.file.framework, kind))}
    if "assemblyFormat" in question.file.body(question.operator).fields:
        # Netron parses MLIR text by this entry's operands and attributes, so adding one could stop
        # other models from opening. Only the category is safe to add.
        keys &= {"category"}
    if _undeclared_attributes(question):
        keys.add("attributes")
    return keys


def _undeclared_attributes(question: Question) -> set[str]:
    """Returns the names of attributes that the models' nodes have but their entry does not list."""
    if question.file.framework.has_fixed_members("attributes"):
        return set()
    attributes = (attribute for node in question.nodes for attribute in node.attributes)
    seen = {attribute.name for attribute in attributes if is_of_the_operator(attribute)}
    declared = {attribute.get("name") for attribute in _written_attributes(question)}
    return {name for name in seen if name and name not in declared}


def _written_attributes(question: Question) -> list[Fields]:
    attributes = question.file.body(question.operator).fields.get("attributes")
    if not isinstance(attributes, list):
        return []
    return [attribute if isinstance(attribute, dict) else {} for attribute in attributes]


def _mending_draft(question: Question, gaps: list[Gap]) -> Draft:
    draft = Draft(dict(question.identity), SHOWN_BY_NODES)
    for gap in gaps:
        if gap.enums:
            fill_absent(question.file, draft, _enum_draft(question, gap.enums))
        if gap.problem is GapKind.NO_ENTRY and "identifier" in gap.entry:
            draft.fields["identifier"] = gap.entry["identifier"]
    if question.only:
        drafted = _without_redundant_lists(draft_entry(question))
        if not question.file.framework.has_fixed_members("attributes"):
            drafted = drafted_part(drafted, _with_new_attributes_only(question, drafted.fields))
        fill_absent(question.file, draft, drafted)
    return draft


def _with_new_attributes_only(question: Question, fields: Fields) -> Fields:
    """Keeps only the proposed attributes that occur in the models and that the entry lacks.

    Adding the operator's other attributes is left to the `fill` command.
    """
    wanted = _undeclared_attributes(question)
    # An attribute with only a name, and no type or default, would change nothing in Netron.
    attributes = [
        member
        for member in fields.get("attributes", ())
        if member["name"] in wanted and len(member) > 1
    ]
    return {**fields, "attributes": attributes}


def _enum_draft(question: Question, enums: dict[str, str]) -> Draft:
    names: list[str] = list(enums)
    if question.file.framework.is_positional("attributes"):
        names = [attribute.get("name", "") for attribute in _written_attributes(question)]
    attributes = [{"name": name, "type": enums[name]} if name in enums else {} for name in names]
    return Draft({"attributes": attributes}, _TRIED_ENUM)


def drafted_part(draft: Draft, fields: Fields) -> Draft:
    """Cuts a proposed entry down to `fields`, keeping the record of where each value came from.

    That record goes by list position, so it is renumbered if attributes were left out.
    """
    if fields.get("attributes") == draft.fields.get("attributes"):
        return Draft(fields, draft.origin, draft.origins, draft.disagreements)
    origins = {path: origin for path, origin in draft.origins.items() if path[0] != "attributes"}
    drafted = enumerate(draft.fields.get("attributes", ()))
    for position, attribute in enumerate(fields.get("attributes", ())):
        earlier = next(at for at, member in drafted if member.get("name") == attribute.get("name"))
        for key in attribute:
            origins["attributes", position, key] = draft.origin_of(("attributes", earlier, key))
    return Draft(fields, draft.origin, origins, draft.disagreements)

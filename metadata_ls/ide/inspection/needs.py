"""Drafts what the models need of one metadata file: new entries, and parts of existing ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.drafter import draft_entry
from metadata_ls.drafting.merging import fill_absent
from metadata_ls.drafting.question import Question
from metadata_ls.drafting.sources.model_nodes import SHOWN_BY_NODES, is_of_the_operator
from metadata_ls.ide.inspection.questions import Questions
from metadata_ls.ide.inspection.report import entry_for
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import SLOT_LISTS, Operator
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.gaps import Gap, GapKind, Survey
from metadata_ls.runtime.opened import ModelNode

_TRIED_ENUM = Origin("a trial in Netron", uncovers_enum=True)


class Need(NamedTuple):
    """A need is a draft for one entry, which has not been judged yet."""

    written: Operator | None
    """This is the existing entry, or None if the draft is for a new one."""
    identity: Fields
    """Netron finds the entry by these keys."""
    draft: Draft


def needs(questions: Questions, name: str, surveys: Sequence[Survey]) -> Iterator[Need]:
    """Yields a draft for each entry that the opened models lack or use."""
    file = questions.metadata.file(name)
    gaps = [gap for survey in surveys for gap in survey.gaps if gap.file == name]
    for gap in Gap.merged(gaps):
        question = questions.about_missing(gap)
        yield Need(None, question.identity, _without_idle_slots(draft_entry(question)))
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


def _without_idle_slots(draft: Draft) -> Draft:
    """Drops a list of inputs or outputs that only repeats the names which the loader gives."""
    for key in SLOT_LISTS:
        positions = range(len(draft.fields.get(key, ())))
        if all(draft.origin_of((key, at, "name")) == SHOWN_BY_NODES for at in positions):
            draft.fields.pop(key, None)
    return draft


def key_that_mends(framework: Framework, problem: GapKind) -> str | None:
    """Returns the key of an existing entry under which a problem is mended, if there is one."""
    return {
        GapKind.NO_ENTRY: "identifier",
        GapKind.NO_CATEGORY: "category",
        GapKind.UNNAMED_INPUT: framework.keys.input_list,
        GapKind.UNNAMED_OUTPUT: framework.output_list,
        GapKind.UNNAMED_ATTRIBUTE: "attributes",
        GapKind.RAW_ENUM: "attributes",
    }.get(problem)


def _lacking_keys(question: Question, gaps: list[Gap]) -> set[str]:
    """Chooses the keys to draft, so that an entry gets only what its nodes show to be lacking."""
    problems = {gap.problem for gap in gaps} - {GapKind.RAW_ENUM}
    keys = {key for kind in problems if (key := key_that_mends(question.file.framework, kind))}
    if "assemblyFormat" in question.file.body(question.operator).fields:
        # MLIR's parser follows these members, so a further one changes which other models open.
        keys &= {"category"}
    if _undeclared_attributes(question):
        keys.add("attributes")
    return keys


def _undeclared_attributes(question: Question) -> set[str]:
    """Returns the attributes that nodes have and that the entry could list, but does not."""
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
        drafted = _without_idle_slots(draft_entry(question))
        if not question.file.framework.has_fixed_members("attributes"):
            drafted = drafted_part(drafted, _with_new_attributes_only(question, drafted.fields))
        fill_absent(question.file, draft, drafted)
    return draft


def _with_new_attributes_only(question: Question, fields: Fields) -> Fields:
    """Leaves out the attributes that the models do not bring. Those are for `fill` to write."""
    wanted = _undeclared_attributes(question)
    # A bare name adds nothing that the node does not show already.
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
    """Returns a draft of ``fields``, which are a part of another draft, with their origins.

    Attributes may have been left out, so that the remaining ones are at other positions.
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

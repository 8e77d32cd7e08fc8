"""Drafts an operator's number and attributes from the schema in the framework's loader."""

from collections.abc import Iterator

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question
from metadata_ls.netron.behaviour.types import ALIASES, SCALARS
from metadata_ls.netron.declared import declared_operator
from metadata_ls.netron.loader import DeclaredAttribute, DeclaredOperator
from metadata_ls.rewrite.new_entry import Fields


def answer(question: Question) -> Iterator[Draft]:
    declared, file = declaration(question), question.file
    if not declared:
        return
    fields: Fields = {}
    if declared.number is not None and file.framework.keys.number_key:
        fields[file.framework.keys.number_key] = declared.number
    if declared.attributes:
        fields["attributes"] = [_attribute(attribute) for attribute in declared.attributes]
    draft = Draft(fields, Origin(f"the {file.framework_name} loader"))
    for position, attribute in enumerate(declared.attributes or ()):
        if _is_hidden_enum(question, attribute):
            draft.origins["attributes", position, "type"] = draft.origin._replace(
                uncovers_enum=True
            )
    yield draft


def _is_hidden_enum(question: Question, declared: DeclaredAttribute) -> bool:
    """True if the schema has an enum where the entry's plain type makes Netron show a number."""
    loader = question.loader
    enum = (loader.types or {}).get(declared.type or "")
    if not question.written or not enum or not enum.members:
        return False
    return (
        any(
            attribute.name == declared.name
            and (attribute.type in SCALARS or attribute.type in ALIASES)
            for attribute in question.file.body(question.written).members("attributes")
        )
        and loader.names_enum_values
    )


def declaration(question: Question) -> DeclaredOperator | None:
    """Returns the loader's declaration of the operator, if it is clear which one applies."""
    if not question.nodes:
        return declared_operator(question.loader, question.operator)
    # A node does not tell which of several versions it has, and their parameters differ.
    versions = (question.loader.operators or {}).get(question.operator.name, ())
    return versions[0] if len(versions) == 1 else None


def _attribute(declared: DeclaredAttribute) -> Fields:
    fields: Fields = {"name": declared.name}
    if declared.type:
        fields["type"] = declared.type
    if declared.has_default and declared.default is not None:
        fields["default"] = declared.default
    return fields

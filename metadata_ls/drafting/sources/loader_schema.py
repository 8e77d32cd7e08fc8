"""Drafts an operator's number and attributes from the schema in the framework's loader."""

from collections.abc import Iterator

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question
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
    yield Draft(fields, Origin(f"the {file.framework_name} loader"))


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

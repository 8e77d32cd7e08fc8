"""Drafts an operator's number and attributes from Netron's generated `*-schema.js` or the like."""

from collections.abc import Iterator

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question
from metadata_ls.netron.behaviour.types import ALIASES, SCALARS, item_type
from metadata_ls.netron.declared import declared_operator
from metadata_ls.netron.frameworks.choices import Looseness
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
        fields["attributes"] = [
            _attribute(question, attribute) for attribute in declared.attributes
        ]
    draft = Draft(fields, Origin(f"the {file.framework_name} loader"))
    for position, attribute in enumerate(declared.attributes or ()):
        if _is_hidden_enum(question, attribute):
            draft.origins["attributes", position, "type"] = draft.origin._replace(
                uncovers_enum=True
            )
    yield draft


def _is_hidden_enum(question: Question, declared: DeclaredAttribute) -> bool:
    """True if the model format declares an enum where the entry has a plain type like `int32`."""
    if not question.written or not _is_enum(question, declared.type):
        return False
    return (
        any(
            attribute.name == declared.name
            and (attribute.type in SCALARS or attribute.type in ALIASES)
            for attribute in question.file.body(question.written).members("attributes")
        )
        and question.loader.names_enum_values
    )


def declaration(question: Question) -> DeclaredOperator | None:
    """Returns the loader's declaration of the operator, if it is clear which one applies."""
    if not question.nodes:
        return declared_operator(question.loader, question.operator)
    # An operator with several declared versions gives None, since a node does not show which it
    # has.
    versions = (question.loader.operators or {}).get(question.operator.name, ())
    return versions[0] if len(versions) == 1 else None


def _is_enum(question: Question, type_name: str | None) -> bool:
    declared = (question.loader.types or {}).get(type_name or "")
    return bool(declared and declared.members)


def _attribute(question: Question, declared: DeclaredAttribute) -> Fields:
    # The name may be unknown, since a loader like tengine's decodes parameters only by position.
    fields: Fields = {"name": declared.name} if declared.name else {}
    # If the loader turns typed values into text, only enum types are written: it would show a
    # number in quotes, and throw on an absent value.
    spoils_values = question.file.framework.types.typed_values_are_text
    if declared.type and (not spoils_values or _is_enum(question, declared.type)):
        fields["type"] = declared.type
    if declared.has_default and declared.default is not None:
        fields["default"] = declared.default
    elif not question.nodes:
        fields |= _generators_default(question, declared.type or "")
    return fields


def _generators_default(question: Question, type_name: str) -> Fields:
    """Returns the default that Netron's generator would add to a string or list attribute.

    It is written now, or the generator's next run would add it to someone else's diff.
    """
    framework = question.file.framework
    generator = framework.writing.generator
    if not generator or not generator.undoes(["attributes", "default"]):
        return {}
    if Looseness.ZERO_FOR_LIST not in framework.drawing.loose_defaults:
        return {}
    if type_name == "string":
        return {"default": None}
    item = item_type(type_name)
    if item == type_name:
        return {}
    if item in SCALARS and item not in ("string", "boolean"):
        return {"default": 0}
    enum = (question.loader.types or {}).get(item)
    zeros = [member.name for member in (enum and enum.members) or () if member.value == 0]
    return {"default": zeros[0]} if zeros else {}

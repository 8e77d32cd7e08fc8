"""Proposes an operator's number and attributes from the model format's schema.

Netron has that schema in generated scripts such as `tflite-schema.js`.
"""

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
    """Returns what the format's schema says of the operator, or None if that is not clear."""
    if not question.nodes:
        return declared_operator(question.loader, question.operator)
    # If the schema has several versions of the operator, none is chosen, since a model's node does
    # not show which version it uses.
    versions = (question.loader.operators or {}).get(question.operator.name, ())
    return versions[0] if len(versions) == 1 else None


def _is_enum(question: Question, type_name: str | None) -> bool:
    declared = (question.loader.types or {}).get(type_name or "")
    return bool(declared and declared.members)


def _attribute(question: Question, declared: DeclaredAttribute) -> Fields:
    # The name may be unknown, since a loader like tengine's decodes parameters only by position.
    fields: Fields = {"name": declared.name} if declared.name else {}
    # Some loaders convert the value of every attribute that has a `type` to text. They would show a
    # number in quotes, and throw on an absent value, so only enum types are proposed for them.
    spoils_values = question.file.framework.types.typed_values_are_text
    if declared.type and (not spoils_values or _is_enum(question, declared.type)):
        fields["type"] = declared.type
    if declared.has_default and declared.default is not None:
        fields["default"] = declared.default
    elif not question.nodes:
        fields |= _generators_default(question, declared.type or "")
    return fields


def _generators_default(question: Question, type_name: str) -> Fields:
    """Returns the default that Netron's own update script gives a string or list attribute.

    That script regenerates the metadata file. If we left the default out, the script's next run
    would add it as an unrelated change in someone else's commit.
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

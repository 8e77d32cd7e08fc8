"""Tells which malformed values make Netron throw, rather than being ignored or misread."""

from typing import Any

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.keys import WRAPPER, key_at, list_name, shape_at
from metadata_ls.netron.languages.table import language_of
from metadata_ls.netron.operator import Body
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import is_truthy, value_at

# Netron parses the `description` and `summary` of these kinds of object as Markdown, and throws if
# the value is not a string. A "slot" is an input or output.
_MARKDOWN_HOLDERS = ("operator", "attribute", "slot", "reference")


def throws_on(framework: Framework, body: Body, path: JsonPath, value: Any) -> bool:
    """True if a value of the wrong JSON type, such as `"inputs": 5`, makes Netron throw an error
    when it opens a model with this operator. Pass None as the value of a missing key.
    """
    path = tuple(step for step in path if step != WRAPPER)
    if not path:
        return value is None or framework.lookup.throws_without_name
    if path == ("name",):
        is_found_by_number = framework.keys.looks_up_identifier and "identifier" in body.fields
        return framework.lookup.throws_without_name or is_found_by_number
    if not framework.reads_entry_key(body.text("name"), str(path[0])):
        return False
    language = language_of(framework)
    if not language.draws_from(str(path[0])):
        return False
    if (verdict := language.throws_on(path, value)) is not None:
        return verdict
    if isinstance(path[-1], int):
        return _item_throws(framework, list_name(path), shape_at(path), value)
    key, holder = path[-1], shape_at(path[:-1])
    if key == "name" and holder == "block":
        # A GGUF block whose `name` is not a string makes Netron throw only if the block is drawn,
        # that is, if a tensor of the model belongs to it. That can still happen in two ways: the
        # block lists the tensor in `tensors`, or its name is a list such as ["attn"], which
        # JavaScript converts to the string "attn".
        has_aliases = "blocks" in path and "tensors" in value_at(body.fields, path[:-1])
        return is_truthy(value) and (has_aliases or (isinstance(value, list) and len(value) == 1))
    if key == "name" and holder == "blockAttribute":
        return "key" in value_at(body.fields, path[:-1])
    if key == "name":
        return _name_throws(framework, holder, value)
    if key == "type":
        return _type_throws(framework, list_name(path), holder, value)
    if (schema_key := key_at(path)) and "array" in schema_key.types:
        return _list_throws(framework, key, value)
    if holder == "reference":
        return True
    if key in ("description", "summary"):
        return is_truthy(value) and holder in _MARKDOWN_HOLDERS
    return key == "category" and is_truthy(value)


def _list_throws(framework: Framework, key: str, value: Any) -> bool:
    if key == "allowed_type_strs":
        return True
    if not is_truthy(value):
        return False
    if isinstance(value, str):
        return key in framework.faults.lists_throwing_on_text
    return key in framework.faults.walked_lists


def _item_throws(framework: Framework, owner: str, shape: str | None, value: Any) -> bool:
    if owner == "references":
        return is_truthy(value)
    if owner == "type_constraints":
        return True
    if owner == "tensors":
        return not isinstance(value, list)
    if value is None:
        return shape not in (None, "typed", "trait")
    return shape == "attribute" and framework.faults.nameless_attribute_throws and is_truthy(value)


def _name_throws(framework: Framework, holder: str | None, value: Any) -> bool:
    """True if a `name` that is not a string makes Netron throw as it sorts attributes by name."""
    is_label = holder == "attribute" and framework.members.attribute_names_are_labels
    return is_label and (framework.faults.nameless_attribute_throws or is_truthy(value))


def _type_throws(framework: Framework, owner: str, holder: str | None, value: Any) -> bool:
    if not is_truthy(value):
        return holder == "attribute" and framework.types.null_type_throws
    if holder == "attribute":
        is_passed = framework.types.passes_types and not framework.types.passes_only_text
        return is_passed or bool(framework.types.accepted_types)
    return holder == "block" or (owner == "inputs" and framework.members.inputs_by_name)


def throws_without_entry(framework: Framework, body: Body) -> bool:
    """True if a model with this operator fails to open when Netron does not find its entry."""
    if language_of(framework).needs_entry(body):
        return True
    return framework.faults.needs_every_attribute and bool(body.members("attributes"))

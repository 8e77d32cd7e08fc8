"""Finds the attribute, type variable or enum that the value under the cursor refers to."""

from metadata_ls.ide.cursor import Cursor
from metadata_ls.netron.behaviour.types import describe_type, item_type
from metadata_ls.netron.loader import DeclaredType
from metadata_ls.netron.operator import ATTRIBUTE_REFERENCES, Member


def named_attribute(cursor: Cursor) -> Member | None:
    """Finds the attribute that an input or output refers to, as in `"typeAttr": "T"`."""
    if not cursor.text or not any(cursor.is_value_of(key, "slot") for key in ATTRIBUTE_REFERENCES):
        return None
    attributes = reversed(cursor.body.members("attributes"))
    return next((member for member in attributes if member.name == cursor.text), None)


def type_variable(cursor: Cursor) -> Member | None:
    """Finds the item of `type_constraints` that declares the type at the cursor, such as `T`."""
    if not cursor.text or not (
        cursor.is_value_of("type", "slot") or cursor.key == "type_param_str"
    ):
        return None
    if cursor.file.framework.members.constraints_are_profiles:
        return None
    constraints = cursor.body.members("type_constraints")
    return next(
        (variable for variable in constraints if variable.text("type_param_str") == cursor.text),
        None,
    )


def declared_type(cursor: Cursor) -> DeclaredType | None:
    """Finds the enum or class in Netron's code that the `type` of the cursor's attribute names."""
    member = cursor.member
    if not member or member.list_name != "attributes" or describe_type(member.type):
        return None
    return (cursor.file.loader.types or {}).get(item_type(member.type))

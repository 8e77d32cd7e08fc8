"""Writes the hover's sentences on what Netron does with an attribute, input or output.

The tests in tests/conformance run Netron to check that these sentences are true.
"""

from metadata_ls.netron.behaviour.hiding import (
    is_always_drawn,
    is_misfit,
    is_named_by_slot,
    why_idle,
)
from metadata_ls.netron.frameworks.choices import Defaults, Marker
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.languages.table import language_of
from metadata_ls.netron.loader import Evidence, Loader
from metadata_ls.netron.operator import SLOT_LISTS, Body, Member

SIGNATURE_ONLY = "Netron ignores it: of an entry with a signature, it reads only the category."

_CONVERSIONS = {
    "DataType": "Netron shows the number as the name of a data type, such as `float32`.",
    "boolean": "Netron shows 0 as `false`, and any other value as `true`.",
    "int32": "Netron shows the value without its fraction.",
    "float32": "Netron shows the value as a plain number.",
    "float32[]": "Netron shows each item as a plain number, and throws if the value is no list.",
    "shape": "Netron shows the shape's dimensions as a list.",
}


def type_effect(framework: Framework, name: str) -> str | None:
    """Returns a sentence on how Netron converts values of this attribute type, if it does."""
    return _CONVERSIONS[name] if name in framework.types.converting_types else None


def effects(loader: Loader, body: Body, member: Member) -> list[str]:
    """Returns sentences on how Netron matches, labels and hides an attribute, input or output."""
    framework = loader.framework
    if not framework.reads_entry_key(body.text("name"), member.list_name):
        return [SIGNATURE_ONLY]
    lead = []
    if body.wrapped and len(member.list_path) > 1 and loader.reads_wrapper is Evidence.UNREAD:
        lead = ["Today's Netron ignores it, as it is inside the `schema` wrapper. Once migrated:"]
    elif not loader.is_recent:
        lead = ["In today's Netron, from which the one beside this file may differ:"]
    if language_of(framework).types_are_constraints:
        return [*lead, "The text parser reads it, so a change here changes what can be loaded."]
    if member.list_name == "attributes" or not framework.is_positional(member.list_name):
        return [*lead, _matching(framework, member), *_hiding(framework, body, member)]
    if member.list_name not in SLOT_LISTS:
        return [*lead, f"Adds a weight at position {member.position}."]
    if member.list_name not in framework.members.labelled_lists:
        return [*lead, "Only the documentation panel shows it; the loader has labels of its own."]
    label = f"Labels the connection at position {member.position}."
    return [*lead, label, *_input_output_effects(loader, member)]


def _matching(framework: Framework, member: Member) -> str:
    if member.list_name != "attributes":
        return "Matched by name, as a field of the class."
    if framework.members.attribute_names_are_labels:
        return f"Matched by position {member.position}; the name is only a label."
    if framework.members.positional_attributes:
        return f"Matched by name, or by position {member.position}, so it must keep its place."
    return "Matched by name."


def _hiding(framework: Framework, body: Body, member: Member) -> list[str]:
    is_invisible, has_default = member.fields.get("visible") is False, "default" in member.fields
    if member.name in framework.drawing.hidden_attributes:
        return ["Hidden on the node by the loader itself."]
    if is_named_by_slot(framework, body, member):
        return ["Hidden on the node, because an input or output refers to it."]
    if is_always_drawn(framework, member) and (is_invisible or has_default):
        return ["Always drawn: this loader ignores `visible` and `default` on weights and lists."]
    if framework.drawing.defaults is Defaults.INVERTED:
        if is_invisible:
            return ["Drawn on the node: this loader inverts `visible`."]
        if not has_default:
            return ["Hidden on the node: this loader hides what an entry declares."]
    if is_invisible and framework.drawing.hides_attributes:
        if framework.drawing.draws_weights_and_lists and not member.type and not has_default:
            return ["Kept off the node if it is a single value; weights and lists are drawn."]
        return ["Hidden on the node; the sidebar still lists it."]
    found = ["This loader ignores `visible`."] if is_invisible else []
    if has_default:
        found.append(default_effect(framework, member))
    return found


def default_effect(framework: Framework, member: Member) -> str:
    if reason := why_idle(framework, member):
        return f"The default never matches: {reason.value}."
    if is_misfit(framework, member):
        return "The default never matches: it does not fit the type."
    # These ways of comparing a value with its default differ only for lists. An attribute that
    # holds a single value therefore gets the shortest explanation.
    is_scalar = member.type and not member.type.endswith("[]")
    if is_scalar and framework.drawing.defaults in (
        Defaults.IDENTICAL,
        Defaults.REPEATING,
        Defaults.BROADCAST,
    ):
        return Defaults.EQUAL.value
    return framework.drawing.defaults.value


def _input_output_effects(loader: Loader, member: Member) -> list[str]:
    framework, fields, side = loader.framework, member.fields, member.list_name
    variadic, optional = loader.variadic(side), loader.optional(side)
    found = []
    if variadic and variadic.is_on(fields):
        found.append("Variadic: it takes all remaining connections.")
    elif framework.members.slots_name_attributes and (
        "numberAttr" in fields or "typeListAttr" in fields
    ):
        found.append("Takes as many connections as the attribute that it names says.")
    elif framework.is_known and (Marker.LIST.is_on(fields) or Marker.VARIADIC.is_on(fields)):
        found.append("This loader ignores its variadic marker.")
    if optional and optional.is_on(fields):
        found.append("Optional: left out when the model has nothing for it.")
    elif Marker.OPTION.is_on(fields):
        found.append("The documentation panel marks it as optional.")
    if fields.get("visible") is False:
        if side == "inputs" and framework.drawing.hides_inputs:
            found.append("A weight here is hidden on the node.")
        else:
            found.append("This loader ignores `visible` here.")
    return found

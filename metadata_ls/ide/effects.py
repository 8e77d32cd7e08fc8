"""What Netron does with a member, in words."""

from metadata_ls.netron.framework import Defaults, Framework, Marker
from metadata_ls.netron.operator import ATTRIBUTE_REFERENCES, SLOT_LISTS, Body, Member


def effects(framework: Framework, body: Body, member: Member) -> list[str]:
    if body.wrapped and len(member.list_path) > 1:
        lead = ["Today's Netron ignores it, as it is inside the `schema` wrapper. Once migrated:"]
    else:
        lead = []
    if framework.constraint_types:
        return [*lead, "The text parser reads it, so a change here changes what can be loaded."]
    if member.list_name == "attributes":
        return lead + _attribute_effects(framework, body, member)
    if not framework.is_positional(member.list_name):
        lead.append("Matched by name, as a field of the class.")
    else:
        lead.append(f"Labels the connection at position {member.position}.")
    return lead + (_slot_effects(framework, member) if member.list_name in SLOT_LISTS else [])


def _attribute_effects(framework: Framework, body: Body, member: Member) -> list[str]:
    fields = member.fields
    if framework.attribute_names_are_labels:
        found = [f"Matched by position {member.position}; the name is only a label."]
    elif framework.positional_attributes:
        found = [f"Matched by name, or by position {member.position}, so it must keep its place."]
    else:
        found = ["Matched by name."]
    if fields.get("visible") is False:
        if framework.defaults is Defaults.INVERTED:
            found.append("Drawn on the node: this loader inverts `visible`.")
        elif framework.hides_attributes:
            return [*found, "Hidden on the node; the sidebar still lists it."]
        else:
            found.append("This loader ignores `visible`.")
    if "default" in fields:
        found.append(framework.defaults.value)
    for slot in body.members(*SLOT_LISTS) if framework.slots_name_attributes else ():
        if any(slot.fields.get(key) == member.name for key in ATTRIBUTE_REFERENCES):
            return [*found, "Hidden on the node, because an input or output refers to it."]
    return found


def _slot_effects(framework: Framework, member: Member) -> list[str]:
    fields, side = member.fields, member.list_name
    variadic, optional = framework.variadic(side), framework.optional(side)
    found = []
    if variadic and variadic.is_on(fields):
        found.append("Variadic: it takes all remaining connections.")
    elif framework.slots_name_attributes and ("numberAttr" in fields or "typeListAttr" in fields):
        found.append("Takes as many connections as the attribute that it names says.")
    elif framework.is_known and (Marker.LIST.is_on(fields) or Marker.VARIADIC.is_on(fields)):
        found.append("This loader ignores its variadic marker.")
    if optional and optional.is_on(fields):
        found.append("Optional: left out when the model has nothing for it.")
    elif Marker.OPTION.is_on(fields):
        found.append("The documentation panel marks it as optional.")
    if fields.get("visible") is False:
        hides = side == "inputs" and framework.hides_inputs
        found.append("Hidden on the node." if hides else "This loader ignores `visible` here.")
    return found

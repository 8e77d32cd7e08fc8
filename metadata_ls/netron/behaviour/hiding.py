"""Works out whether Netron shows an attribute on its node or hides it."""

import struct
from enum import Enum

from metadata_ls.netron.behaviour.types import SCALARS, item_type, unaliased
from metadata_ls.netron.behaviour.values import fits, is_list_field, is_weight_field
from metadata_ls.netron.frameworks.choices import Defaults, Looseness
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import ATTRIBUTE_REFERENCES, SLOT_LISTS, Body, Member


class Idle(Enum):
    """Lists the reasons why Netron may draw an attribute although it has its `default` value.

    Each value is the end of a sentence in the warning that users see.
    """

    TYPE = "this loader finds no value of that type equal to a default"
    ZERO = "this loader does not compare a value of 0 or false"
    LIST = "this loader finds no list equal to a default"
    OBJECT = "this loader finds no object equal to a default"
    PRECISION = "a model holds the nearest 32-bit float, which differs"


_CANNOT_COMPARE_LISTS = (Defaults.IDENTICAL, Defaults.BROADCAST, Defaults.INVERTED)


def why_idle(framework: Framework, attribute: Member) -> Idle | None:
    """Tells why the attribute's `default` can never hide it on a node. Returns None if it can."""
    default = attribute.fields.get("default")
    if default is None or framework.drawing.defaults in (Defaults.IGNORED, Defaults.ANY):
        return None
    cannot_compare_lists = framework.drawing.defaults in _CANNOT_COMPARE_LISTS
    if isinstance(default, list):
        return Idle.LIST if cannot_compare_lists else None
    if isinstance(default, dict):
        is_tagged = Looseness.TAGGED_OBJECTS in framework.drawing.loose_defaults
        return Idle.OBJECT if cannot_compare_lists and not is_tagged else None
    type_name = unaliased(framework, attribute.type) or _type_of(framework, default)
    if type_name in framework.drawing.uncompared_types:
        return Idle.TYPE
    if framework.drawing.ignores_zero_default and default == 0:
        return Idle.ZERO
    is_float32 = framework.drawing.float32_values and type_name == "float32"
    if is_float32 and isinstance(default, float) and nearest_float32(default) != default:
        return Idle.PRECISION
    return None


def _type_of(framework: Framework, default: object) -> str:
    names = {str: "string", float: "float32", int: framework.types.integer_type}
    return names.get(type(default), "")


def nearest_float32(number: float) -> float:
    """Rounds a number to a 32-bit float. A number too large for that is returned unchanged."""
    try:
        return float(struct.unpack("<f", struct.pack("<f", number))[0])
    except OverflowError:
        return number


def is_always_drawn(framework: Framework, field: Member) -> bool:
    """True if a PyTorch module's field is a weight or a list, which Netron never hides."""
    return framework.drawing.draws_weights_and_lists and (
        is_weight_field(field) or is_list_field(field)
    )


def is_named_by_slot(framework: Framework, body: Body, attribute: Member) -> bool:
    """True if an input or output of the entry names this attribute, as in `"typeAttr": "T"`.

    Netron's TensorFlow loader hides such attributes.
    """
    return framework.members.slots_name_attributes and any(
        slot.fields.get(key) == attribute.name
        for slot in body.members(*SLOT_LISTS)
        for key in ATTRIBUTE_REFERENCES
    )


def is_drawn_at_default(framework: Framework, body: Body, attribute: Member) -> bool:
    """True if the node shows the attribute when a model sets it to its default.

    For an attribute without a default, it tells whether the node shows the attribute at all.
    """
    if attribute.name in framework.drawing.hidden_attributes:
        return False
    if is_named_by_slot(framework, body, attribute):
        return False
    if is_always_drawn(framework, attribute):
        return True
    is_invisible = framework.drawing.hides_attributes and attribute.fields.get("visible") is False
    is_matched = is_invisible or _default_matches(framework, attribute)
    return is_matched if framework.drawing.defaults is Defaults.INVERTED else not is_matched


def _default_matches(framework: Framework, attribute: Member) -> bool:
    if "default" not in attribute.fields or not framework.drawing.defaults.is_read:
        return False
    return not why_idle(framework, attribute) and not is_misfit(framework, attribute)


def is_misfit(framework: Framework, attribute: Member) -> bool:
    """True if an attribute's `default` has the wrong type, such as "1" for an `int32`, so that no
    value in a model equals the default and Netron never hides the attribute.
    """
    is_strict = framework.drawing.defaults not in (
        Defaults.IGNORED,
        Defaults.ANY,
        Defaults.EQUAL_AS_TEXT,
    )
    default, name = attribute.fields["default"], unaliased(framework, attribute.type)
    if not is_strict or default is None or item_type(name) not in SCALARS:
        return False
    return not fits(framework, name, default)

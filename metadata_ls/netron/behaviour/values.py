"""Infers from an entry what kind of value an attribute or input has in a model."""

import math
import re
from typing import Any

from metadata_ls.netron.behaviour.types import SCALARS
from metadata_ls.netron.declared import declared_attributes
from metadata_ls.netron.frameworks.choices import Defaults, Looseness
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.loader import Loader
from metadata_ls.netron.operator import Member, Operator
from metadata_ls.syntax.values import is_integer, is_number

# A metadata entry does not say which inputs are learned weights, so we guess it from names such as
# `W`, `bias` and `running_mean`.
_WEIGHT_NAME = (
    r"[WR]|(?i:(.*_)?(weights?|bias(es)?|filters?|kernel|gamma|beta|scale|slope|mean|var|variance))"
)
# The 64-bit types get no exact limits, because JavaScript rounds numbers of that size.
_RANGES: dict[str, tuple[float, float]] = {
    **{f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32)},
    **{f"uint{bits}": (0, 2**bits - 1) for bits in (8, 16, 32)},
    "uint64": (0, math.inf),
}
_NOT_A_NUMBER = r"-?(NaN|Infinity|inf)"


def fits(framework: Framework, name: str, value: Any) -> bool:
    """True if a default value suits the named type, which is a scalar type or a list of scalars."""
    loose = framework.drawing.loose_defaults
    if isinstance(value, str) and Looseness.TEXT_FOR_ANYTHING in loose:
        return True
    if name.endswith("[]"):
        if isinstance(value, list):
            repeats = len(value) > 1 and value[-1] is None and _may_repeat(framework)
            items = value[:-1] if repeats else value
            return all(fits(framework, name[:-2], item) for item in items)
        if framework.drawing.defaults is Defaults.BROADCAST:
            return fits(framework, name[:-2], value)
        return Looseness.ZERO_FOR_LIST in loose and is_number(value) and value == 0
    if name in ("boolean", "string"):
        return isinstance(value, bool if name == "boolean" else str)
    if "float" in name:
        spelt = isinstance(value, str) and Looseness.TAGGED_OBJECTS in loose
        return is_number(value) or bool(spelt and re.fullmatch(_NOT_A_NUMBER, value))
    lowest, highest = _RANGES.get(name, (-math.inf, math.inf))
    return is_integer(value) and bool(lowest <= value <= highest)


def _may_repeat(framework: Framework) -> bool:
    """True if a list default may end in null, which means that the item before it repeats."""
    return not framework.is_known or framework.drawing.defaults in (
        Defaults.REPEATING,
        Defaults.IGNORED,
    )


def is_list(loader: Loader, operator: Operator, attribute: Member) -> bool | None:
    """Tells whether the attribute's value in a model is a list, or returns None if that is unknown.

    The attribute's type in a script such as `tflite-schema.js` decides, or else its `default`.
    """
    framework = loader.framework
    if framework.types.typed_values_are_text:
        return False
    if not framework.members.attribute_names_are_labels:
        for declared in declared_attributes(loader, operator):
            if declared.name == attribute.name and declared.type:
                return declared.type.endswith("[]")
    default = attribute.fields.get("default")
    if isinstance(default, list):
        return True
    return False if _is_single_value(framework, default) else None


def _is_single_value(framework: Framework, default: object) -> bool:
    if default is None or isinstance(default, dict):
        return False
    if framework.drawing.defaults is Defaults.BROADCAST:
        return False
    loose = framework.drawing.loose_defaults
    if isinstance(default, str):
        return "," not in default and Looseness.TEXT_FOR_ANYTHING not in loose
    return default != 0 or Looseness.ZERO_FOR_LIST not in loose


def weights_among(inputs: list[str]) -> set[str]:
    """Returns the input names that suggest weights. The first input is taken to be the data."""
    names = {name for name in inputs[1:] if re.fullmatch(_WEIGHT_NAME, name)}
    # `B` is a bias if the operator has other weights, as in Conv(X, W, B), but not in Add(A, B).
    if names and "B" in inputs:
        names.add("B")
    return names


def is_weight_field(field: Member) -> bool:
    is_plain = field.type in SCALARS or "default" in field.fields
    return field.type == "Tensor" or (bool(re.fullmatch(_WEIGHT_NAME, field.name)) and not is_plain)


def is_list_field(field: Member) -> bool:
    return field.type.endswith("[]") or isinstance(field.fields.get("default"), list)

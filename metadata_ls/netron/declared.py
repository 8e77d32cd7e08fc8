"""Looks up what Netron's own JavaScript, such as tflite-schema.js, declares about an operator."""

from metadata_ls.netron.loader import DeclaredAttribute, DeclaredOperator, Loader
from metadata_ls.netron.operator import Operator


def declared_attributes(loader: Loader, operator: Operator) -> tuple[DeclaredAttribute, ...]:
    declared = declared_operator(loader, operator)
    return (declared.attributes or ()) if declared else ()


def declared_number(loader: Loader, operator: Operator) -> int | None:
    """Returns the number that stands for the operator in model files, such as 3 for TFLite's
    `Conv2D`, or None if Netron's JavaScript does not declare one.
    """
    declared = declared_operator(loader, operator)
    return declared.number if declared else None


def declared_operator(loader: Loader, operator: Operator) -> DeclaredOperator | None:
    """Finds the declaration in Netron's JavaScript that has the entry's name and version."""
    versions = (loader.operators or {}).get(operator.name, ())
    for declared in versions:
        if declared.version is None or declared.version == (operator.version or 0):
            return declared
    # An entry without `version` was compared as version 0 above. If the operator's versions start
    # at a higher number, take the first of them.
    if versions and operator.version is None and isinstance(versions[0].version, int):
        return versions[0]
    return None

"""Finds an entry's operator among those that Netron's scripts, such as tflite-schema.js, list."""

from metadata_ls.netron.loader import DeclaredAttribute, DeclaredOperator, Loader
from metadata_ls.netron.operator import Operator


def declared_attributes(loader: Loader, operator: Operator) -> tuple[DeclaredAttribute, ...]:
    declared = declared_operator(loader, operator)
    return (declared.attributes or ()) if declared else ()


def declared_number(loader: Loader, operator: Operator) -> int | None:
    """Returns the operator's number in the model format, if the framework's loader declares it."""
    declared = declared_operator(loader, operator)
    return declared.number if declared else None


def declared_operator(loader: Loader, operator: Operator) -> DeclaredOperator | None:
    """Finds the operator with the entry's name and version among those in Netron's scripts."""
    versions = (loader.operators or {}).get(operator.name, ())
    for declared in versions:
        if declared.version is None or declared.version == (operator.version or 0):
            return declared
    # An entry without a version stands for the operator's first version, even if that is 1.
    if versions and operator.version is None and isinstance(versions[0].version, int):
        return versions[0]
    return None

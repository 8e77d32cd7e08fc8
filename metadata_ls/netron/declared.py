"""An entry's counterpart among the loader's declarations."""

from metadata_ls.netron.loader import DeclaredAttribute, Loader
from metadata_ls.netron.operator import Operator


def declared_attributes(loader: Loader, operator: Operator) -> tuple[DeclaredAttribute, ...]:
    versions = (loader.operators or {}).get(operator.name, ())
    for declared in versions:
        if declared.version is None or declared.version == (operator.version or 0):
            return declared.attributes or ()
    # An entry without a version serves the first, which was once numbered 1.
    if versions and operator.version is None and isinstance(versions[0].version, int):
        return versions[0].attributes or ()
    return ()

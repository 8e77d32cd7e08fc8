"""An entry's counterpart among the loader's declarations."""

from metadata_ls.netron.loader import DeclaredAttribute, Loader
from metadata_ls.netron.operator import Operator


def declared_attributes(loader: Loader, operator: Operator) -> tuple[DeclaredAttribute, ...]:
    for declared in (loader.operators or {}).get(operator.name, ()):
        if declared.version is None or declared.version == (operator.version or 0):
            return declared.attributes or ()
    return ()

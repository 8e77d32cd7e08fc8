"""An entry's counterpart among the loader's declarations."""

from metadata_ls.netron.loader import DeclaredAttribute, DeclaredOperator, Loader
from metadata_ls.netron.operator import Operator


def declaration(loader: Loader, operator: Operator) -> DeclaredOperator | None:
    versions = (loader.operators or {}).get(operator.name, ())
    return next(
        (one for one in versions if one.version is None or one.version == (operator.version or 0)),
        None,
    )


def declared_attributes(loader: Loader, operator: Operator) -> tuple[DeclaredAttribute, ...]:
    declared = declaration(loader, operator) if loader.operators else None
    return (declared.attributes if declared else None) or ()

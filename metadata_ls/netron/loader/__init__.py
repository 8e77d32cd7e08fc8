"""Facts from the JavaScript and CSS beside a metadata file, which are parsed and never run."""

from metadata_ls.netron.loader.facts import (
    DeclaredAttribute,
    DeclaredOperator,
    DeclaredType,
    EnumMember,
    Evidence,
    Location,
)
from metadata_ls.netron.loader.folder import LoaderFolder
from metadata_ls.netron.loader.loader import Loader

__all__ = [
    "DeclaredAttribute",
    "DeclaredOperator",
    "DeclaredType",
    "EnumMember",
    "Evidence",
    "Loader",
    "LoaderFolder",
    "Location",
]

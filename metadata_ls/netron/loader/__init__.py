"""Facts from the JavaScript and CSS beside a metadata file, which are parsed and never run."""

from .facts import DeclaredAttribute, DeclaredOperator, DeclaredType, EnumMember, Evidence, Location
from .folder import LoaderFolder
from .loader import Loader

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

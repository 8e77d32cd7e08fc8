"""Facts from the JavaScript and CSS beside a metadata file, read as text and never run."""

from .facts import Category, DeclaredAttribute, DeclaredOperator, DeclaredType, EnumMember
from .folder import Loader, LoaderFolder
from .source import Location

__all__ = [
    "Category",
    "DeclaredAttribute",
    "DeclaredOperator",
    "DeclaredType",
    "EnumMember",
    "Loader",
    "LoaderFolder",
    "Location",
]

"""Defines the results of parsing a loader's JavaScript, such as its enums and operators.

They are plain values, which name no folder, so that they can be sent between processes and be
stored under the hash of the loader's files.
"""

from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

Keys = tuple[str, ...]
"""The path of keys from an entry to a value in it, such as ``("inputs", "name")``."""


class Evidence(Enum):
    """Tells whether the Netron source in a metadata file's folder reads a given key."""

    READ = auto()
    UNREAD = auto()
    UNCLEAR = auto()
    """The loader's code does not show if it reads the key, so findings say "may" and offer no safe
    fix.
    """


class SourceRange(NamedTuple):
    """The byte range of a name in one of the loader's JavaScript or CSS files."""

    file_name: str
    start: int
    end: int


class Location(NamedTuple):
    """A `SourceRange` as an editor needs it. Lines and columns count code points from 0."""

    path: Path
    line: int
    column: int
    length: int
    line_text: str
    """The line up to the end of the name, from which columns in UTF-16 can be counted."""


class EnumMember(NamedTuple):
    name: str
    source: SourceRange
    value: int


class DeclaredType(NamedTuple):
    """A type that the loader declares, under the name by which a metadata file refers to it."""

    name: str
    source: SourceRange
    is_enum: bool
    """False for a class, table or message, which is a valid type all the same."""
    members: tuple[EnumMember, ...] | None
    """The members of an enum. It is None for other types, and if a member's value is computed."""


class DeclaredAttribute(NamedTuple):
    """An attribute that Netron's scripts declare, with type and default in the metadata's form."""

    name: str
    type: str | None
    default: Any = None
    has_default: bool = False


Attributes = tuple[DeclaredAttribute, ...]


class DeclaredOperator(NamedTuple):
    """An operator that Netron's scripts declare, with the name that its entry must have."""

    name: str
    source: SourceRange
    attributes: Attributes | None
    """None if the loader does not show which attributes the operator has."""
    version: int | str | None = None
    number: int | None = None


class StyledCategory(NamedTuple):
    """A category for which Netron's style sheet has a rule."""

    name: str
    source: SourceRange
    fill: str | None
    """The node's colour in the light theme, if that is a plain colour."""


class Overview(NamedTuple):
    """Summarises what kind of loader script lies beside a metadata file."""

    is_present: bool
    """True if the framework's script is there, or at least the viewer that would call it."""
    is_parsed: bool
    """True if the framework's script is there and is valid JavaScript."""
    is_module: bool
    """True if the script is an ES module, as loaders have been since Netron 7.4."""
    shows_metadata_source: bool
    """True if we found the code that loads the metadata, and so can trace which keys are read."""
    problems: dict[str, str]
    """Maps each of the loader's files that could not be understood to the reason."""


class Inference(NamedTuple):
    """The traits of an unknown framework, as inferred from its files."""

    opens_models: bool = False
    """True if its script has a ``ModelFactory``, which every loader of Netron's has."""
    copy_of: str = ""
    """If the script is a copy of a known framework's loader, names that framework. The fields below
    then keep their defaults.
    """
    is_understood: bool = False
    """True if the loader parses and names a metadata file. Only then are the next four fields
    set.
    """
    has_versions: bool = False
    has_positional_attributes: bool = False
    has_enum_lists: bool = False
    registers_operators: bool = False
    schema_like: str = ""
    """Names a known framework whose FlatBuffers or protobuf schema lists operators the same way."""
    schema_suffix: str = ""
    """``-schema.js`` or ``-proto.js``, if the loader has such a file that gives only types."""

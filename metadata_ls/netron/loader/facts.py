"""The answers that reading a loader gives.

They are plain values, which name no folder, so that they can be sent between processes and be
stored under the hash of the loader's files.
"""

from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

Keys = tuple[str, ...]
"""The keys that lead from an entry to a value, such as ``("inputs", "name")``."""


class Evidence(Enum):
    """The answer to whether the Netron beside a metadata file reads a key or marker in it."""

    READ = auto()
    UNREAD = auto()
    UNCLEAR = auto()
    """A loader is there but we cannot tell, so a finding says "may" and offers no safe fix."""


class SourceRange(NamedTuple):
    """The bytes that a name takes in one of the loader's files."""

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
    """An attribute, with type and default spelt as the framework's metadata file spells them."""

    name: str
    type: str | None
    default: Any = None
    has_default: bool = False


Attributes = tuple[DeclaredAttribute, ...]


class DeclaredOperator(NamedTuple):
    """An operator that the loader declares, under the name by which it looks for an entry."""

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
    """True if we see where the script gets its metadata, and so can follow it from there."""
    problems: dict[str, str]
    """Maps each of the loader's files that could not be understood to the reason."""


class Inference(NamedTuple):
    """The traits of an unknown framework, as inferred from its files."""

    opens_models: bool = False
    """True if its script has a ``ModelFactory``, which every loader of Netron's has."""
    copy_of: str = ""
    """The known framework whose loader its script is a copy of. Then the rest is not filled in."""
    is_understood: bool = False
    """True if its script is valid and names a metadata file, so the next four fields hold."""
    has_versions: bool = False
    has_positional_attributes: bool = False
    has_enum_lists: bool = False
    registers_operators: bool = False
    schema_like: str = ""
    """The known framework whose schema lists its operators in the same way."""
    schema_suffix: str = ""
    """The ending of its schema's file name, if that schema only serves to look up types."""

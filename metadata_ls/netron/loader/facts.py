"""Defines the results of parsing a loader's JavaScript, such as its enums and operators.

They are plain data, so they can be sent between processes. They contain no folder's path, so a
result that is cached on disk holds for every copy of the same JavaScript files.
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
    """We cannot tell from the JavaScript whether Netron reads the key. A warning about such a key
    is worded as a possibility, and its fix is not applied automatically.
    """


class SourceRange(NamedTuple):
    """The byte range of a name in one of the loader's JavaScript or CSS files."""

    file_name: str
    start: int
    end: int


class Location(NamedTuple):
    """The position of a name in one of Netron's JavaScript or CSS files, for Go to Definition.

    Lines and columns start at 0, and columns count Unicode code points.
    """

    path: Path
    line: int
    column: int
    length: int
    line_text: str
    """The text of the line, up to the end of the name. It is needed to convert `column` to the
    UTF-16 units in which most editors count.
    """


class EnumMember(NamedTuple):
    name: str
    source: SourceRange
    value: int


class DeclaredType(NamedTuple):
    """An enum or class in Netron's JavaScript that an attribute's `type` can name, as `Padding`."""

    name: str
    source: SourceRange
    is_enum: bool
    """False for a class, FlatBuffers table or protobuf message, which a `type` may also name."""
    members: tuple[EnumMember, ...] | None
    """The members of an enum. It is None for other types, and if a member's value is computed."""


class DeclaredAttribute(NamedTuple):
    """An operator's attribute, as a script such as tflite-schema.js declares it.

    Its type and default are converted to the way that a metadata file would write them.
    """

    name: str
    type: str | None
    default: Any = None
    has_default: bool = False


Attributes = tuple[DeclaredAttribute, ...]


class DeclaredOperator(NamedTuple):
    """An operator that a script such as tflite-schema.js declares. `name` is the name that its
    metadata entry must have, such as `MaxPool2D` for `MAX_POOL_2D`.
    """

    name: str
    source: SourceRange
    attributes: Attributes | None
    """None if the loader does not show which attributes the operator has."""
    version: int | str | None = None
    number: int | None = None


class StyledCategory(NamedTuple):
    """An operator category, such as `activation`, for which Netron's style sheet has a CSS rule."""

    name: str
    source: SourceRange
    fill: str | None
    """The node's colour in the light theme, as `#rrggbb`, or None if the CSS gives no colour."""


class Overview(NamedTuple):
    """Tells whether a metadata file's folder has its loader, such as onnx.js, and how much of that
    JavaScript we could analyse.
    """

    is_present: bool
    """True if the metadata file's folder has the loader, such as onnx.js, or Netron's view.js."""
    is_parsed: bool
    """True if the loader, such as onnx.js, exists and is valid JavaScript."""
    is_module: bool
    """True if the script is an ES module, as loaders have been since Netron 7.4."""
    shows_metadata_source: bool
    """True if we found the code that loads the metadata, and so can trace which keys are read."""
    problems: dict[str, str]
    """Maps each of the loader's files that could not be understood to the reason."""


class Inference(NamedTuple):
    """Describes a framework that Netron does not ship, as far as its JavaScript reveals it."""

    opens_models: bool = False
    """True if the framework's script mentions ``ModelFactory``, as all of Netron's loaders do."""
    copy_of: str = ""
    """If the script is a copy of a known framework's loader, names that framework. The fields below
    then keep their defaults.
    """
    is_understood: bool = False
    """True if the loader is valid JavaScript and mentions a `-metadata.json` file. Otherwise we do
    not analyse it, and the next four fields stay False.
    """
    has_versions: bool = False
    has_positional_attributes: bool = False
    has_enum_lists: bool = False
    registers_operators: bool = False
    schema_like: str = ""
    """Names a built-in framework, such as "tflite", whose FlatBuffers or protobuf script has the
    same layout as this framework's, so that the operators can be read from it in the same way.
    """
    schema_suffix: str = ""
    """It is ``-schema.js`` or ``-proto.js`` if the framework has a script with that suffix from
    which we can read enums and other types, but no list of operators.
    """

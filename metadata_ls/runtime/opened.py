"""Holds, as plain data, what Netron reported after opening a model."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Origin:
    """An origin says which metadata entry Netron chose for a node."""

    file: str
    path: tuple[Any, ...]
    """The path starts with the entry's index in the file.

    For gguf it goes on to a block in the entry.
    """


@dataclass(frozen=True)
class StoredTensor:
    position: int
    """This many tensors come before it in the model's file."""
    dimensions: int


@dataclass(frozen=True)
class NodeArgument:
    """An argument is one input, output or attribute of a node."""

    name: str | None
    type: str | None
    visible: bool
    connections: tuple[str, ...] | None = None
    """These are the names of the connected tensors, or None if the argument is a plain value."""
    weights: int = 0
    """This many of the connected tensors are weights stored in the model."""
    text: str | None = None
    """This is a plain value as Netron prints it, cut off at 200 characters."""
    value: Any = None
    """This is the value if it is a number, string, boolean or short list of those, else None."""
    stored: StoredTensor | None = None
    """This describes the connected weight if the model is a GGUF file."""


@dataclass(frozen=True)
class ShownRow:
    name: str
    text: str
    """Netron draws this text after the row's name, for example `` = 1`` or a weight's shape."""


@dataclass(frozen=True)
class Picture:
    """A picture describes the box that Netron draws for a node when attributes are shown."""

    title: str = ""
    classes: tuple[str, ...] = ()
    """These CSS classes of the box's title give it its colour."""
    rows: tuple[ShownRow, ...] = ()
    error: str | None = None


@dataclass(frozen=True)
class Panel:
    """A panel is the sidebar or the documentation page that Netron shows for a node."""

    lines: tuple[str, ...] = ()
    """These are the lines of text in the panel. They may contain HTML."""
    error: str | None = None


@dataclass(frozen=True)
class ModelNode:
    name: str
    type_name: str
    identifier: str | None
    """This is the operator's full name, for loaders that shorten it in ``type_name``."""
    looked_up: str | None
    """Netron's generic metadata class was asked for this name or number.

    It is None if the loader finds entries in its own way.
    """
    module: str | None
    version: str | None
    category: str | None
    has_body: bool
    """True if the node is a function or group defined by the model itself, with nodes inside it."""
    entry: Origin | None
    inputs: tuple[NodeArgument, ...]
    outputs: tuple[NodeArgument, ...]
    attributes: tuple[NodeArgument, ...]
    picture: Picture | None = None
    sidebar: Panel | None = None
    documentation: Panel | None = None
    """This is None if panels were not requested, or if Netron has no documentation for the node."""


@dataclass(frozen=True)
class CallArgument:
    type: str
    """The type of the value that is passed, as a PyTorch signature writes it, such as `int[]`."""
    name: str | None = None
    is_keyword: bool = False
    is_output: bool = False
    """True if the operator writes one of its results into this argument."""


@dataclass(frozen=True)
class Call:
    """A call is one way in which a PyTorch model uses an operator that has no fitting entry."""

    operator: str
    """This is the name that all overloads share, such as ``aten::add``."""
    overload: str | None
    """It is empty for the default overload, and None in TorchScript, which names no overloads."""
    arguments: tuple[CallArgument, ...]
    results: tuple[str, ...]
    """These are the results' types. TorchScript only shows how many there are."""
    is_rejected: bool = False
    """True if the operator has entries, but none of them takes these arguments as they are."""


@dataclass(frozen=True)
class OpenedModel:
    loader: str
    """This names the Netron script that opened the model, or the last one that tried."""
    format: str = ""
    graphs: tuple[str, ...] = ()
    """These are the names of the model's top-level graphs."""
    nodes: tuple[ModelNode, ...] = ()
    imports: tuple[str, ...] = ()
    """These are the operator sets that the model asks for, such as ``ai.onnx v13``."""
    error: str | None = None
    """This is Netron's error message if the model did not open."""
    faults: tuple[str, ...] = ()
    """The loader reported these errors, but went on loading."""
    files: tuple[str, ...] = ()
    """Netron opened these files of the model.

    The paths are relative to its folder, with slashes.
    """
    skipped_links: tuple[str, ...] = ()
    """These symbolic links in the model's folder point to no file, so they were not followed."""
    metadata_files: tuple[str, ...] = ()
    """Netron asked for the metadata files with these names while opening the model."""
    calls: tuple[Call, ...] = ()
    calls_read: int = 0
    """Netron read this many operator calls in a PyTorch model, which tells how far it got."""
    lost_arguments: tuple[tuple[str, str], ...] = ()
    """Each pair names a PyTorch overload, and an argument that is passed but not declared."""

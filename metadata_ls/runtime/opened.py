"""What Netron made of a model."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Origin:
    """The entry that Netron chose for a node."""

    file: str
    path: tuple[Any, ...]
    """The entry's index in the file, and for gguf the keys and index of the block in it."""


@dataclass(frozen=True)
class NodeArgument:
    """An input, output or attribute of a node."""

    name: str | None
    type: str | None
    visible: bool
    connections: tuple[str, ...] | None = None
    """The names of the tensors, or None for plain data."""
    weights: int = 0
    """How many of the connections are weights."""
    text: str | None = None
    """Plain data as Netron prints it, cut at 200 characters."""
    value: Any = None
    """Plain data that is a number, a string, a boolean or a short list of those."""


@dataclass(frozen=True)
class ShownRow:
    name: str
    text: str
    """What follows the name: `` = 1``, or a weight's shape."""


@dataclass(frozen=True)
class Picture:
    """A node's box in the graph, with attributes switched on."""

    title: str = ""
    classes: tuple[str, ...] = ()
    """The title's CSS classes, which give it its colour."""
    rows: tuple[ShownRow, ...] = ()
    error: str | None = None


@dataclass(frozen=True)
class Panel:
    lines: tuple[str, ...] = ()
    """Its text, which may hold HTML."""
    error: str | None = None


@dataclass(frozen=True)
class ModelNode:
    name: str
    type_name: str
    identifier: str | None
    """The operator's full name, where the loader shortens ``type_name``."""
    looked_up: str | None
    """The name or number by which the shared loader was asked for the entry, if it was."""
    module: str | None
    version: str | None
    category: str | None
    has_body: bool
    """The type is a function or a group of the model's own."""
    entry: Origin | None
    inputs: tuple[NodeArgument, ...]
    outputs: tuple[NodeArgument, ...]
    attributes: tuple[NodeArgument, ...]
    picture: Picture | None = None
    sidebar: Panel | None = None
    documentation: Panel | None = None
    """None also where Netron offers none."""


@dataclass(frozen=True)
class OpenedModel:
    loader: str
    """The name of the script that opened the model, or that was tried last."""
    format: str = ""
    graphs: tuple[str, ...] = ()
    """Their names."""
    nodes: tuple[ModelNode, ...] = ()
    imports: tuple[str, ...] = ()
    """The operator sets that the model asks for, such as ``ai.onnx v13``."""
    error: str | None = None
    """Why the model did not open."""
    faults: tuple[str, ...] = ()
    """Errors that the loader reported and carried on from."""
    files: tuple[str, ...] = ()
    """The model's own files that Netron opened, relative to its folder and with slashes."""
    skipped_links: tuple[str, ...] = ()
    """The links in the model's folder that lead to no file, and so were not followed."""
    metadata_files: tuple[str, ...] = ()
    """The names of the metadata files that were read."""

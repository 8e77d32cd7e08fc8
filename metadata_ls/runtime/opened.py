"""Holds, as plain data, what Netron reported after opening a model."""

from typing import Any, NamedTuple


class UsedEntry(NamedTuple):
    """Locates the metadata entry that Netron chose for a node."""

    file: str
    path: tuple[Any, ...]
    """The entry's index in the file. For GGUF, the path to a node inside the entry follows it."""


class StoredTensor(NamedTuple):
    position: int
    """The number of tensors that come before this tensor in the model's file."""
    dimensions: int


class NodeArgument(NamedTuple):
    """One input, output or attribute of a node in an opened model."""

    name: str | None
    type: str | None
    visible: bool
    connections: tuple[str, ...] | None = None
    """The names of the connected tensors, or None if the argument is a plain value."""
    weights: int = 0
    """Counts the connected tensors that are weights stored in the model."""
    text: str | None = None
    """The value as Netron prints it, cut off at 200 characters. A tensor has no such text."""
    value: Any = None
    """The value if it is a number, a string, a boolean or a short list of those, or else None."""
    stored: StoredTensor | None = None
    """In a GGUF model, this gives the connected weight's place in the file and its rank."""


class ShownRow(NamedTuple):
    name: str
    text: str
    """Netron draws this text after the row's name, for example `` = 1`` or a weight's shape."""


class Picture(NamedTuple):
    """Describes the box that Netron draws for a node when "Show Attributes" is on."""

    title: str = ""
    classes: tuple[str, ...] = ()
    """The CSS classes of the box's title, which give the box its colour."""
    rows: tuple[ShownRow, ...] = ()
    error: str | None = None


class Panel(NamedTuple):
    """The sidebar, or the documentation page, that Netron shows for a selected node."""

    lines: tuple[str, ...] = ()
    """The lines of text in the sidebar or on the page. They may contain HTML."""
    error: str | None = None


class ModelNode(NamedTuple):
    name: str
    type_name: str
    identifier: str | None
    """The operator's full name, if the loader shows only a shortened one in ``type_name``."""
    looked_up: str | None
    """The name or number that the loader passed to Netron's shared `Metadata` class for this node.

    It is None if the loader has its own code for finding entries.
    """
    module: str | None
    version: str | None
    category: str | None
    has_body: bool
    """True if the node is a function or group defined by the model itself, with nodes inside it."""
    entry: UsedEntry | None
    inputs: tuple[NodeArgument, ...]
    outputs: tuple[NodeArgument, ...]
    attributes: tuple[NodeArgument, ...]
    picture: Picture | None = None
    sidebar: Panel | None = None
    documentation: Panel | None = None
    """The operator's documentation page. It is None if Netron has none or was not asked for it."""

    def numeric_attributes(self) -> set[str]:
        """Returns the names of the attributes whose values Netron shows as whole numbers."""
        return {
            attribute.name
            for attribute in self.attributes
            if attribute.name
            and not isinstance(attribute.value, bool)
            and str(attribute.value).lstrip("-").isdecimal()
        }


class CallArgument(NamedTuple):
    type: str
    """The type of the value that is passed, as a PyTorch signature writes it, such as `int[]`."""
    name: str | None = None
    is_keyword: bool = False
    is_output: bool = False
    """True if the operator writes one of its results into this argument."""


class Call(NamedTuple):
    """One way in which a PyTorch model calls an operator for which no entry's signature fits."""

    operator: str
    """The name that all overloads of the operator share, such as ``aten::add``."""
    overload: str | None
    """The overload's name, such as `Tensor`, or "" for the default overload.

    It is None in a TorchScript model, which does not say which overload it calls.
    """
    arguments: tuple[CallArgument, ...]
    results: tuple[str, ...]
    """The types of the call's results. A TorchScript model shows only how many there are."""
    is_rejected: bool = False
    """True if the operator has entries, but none of their signatures accepts these arguments."""


class OpenedModel(NamedTuple):
    loader: str
    """The name of the Netron script that opened the model, or of the last script that tried."""
    format: str = ""
    graphs: tuple[str, ...] = ()
    """The names of the model's top-level graphs."""
    nodes: tuple[ModelNode, ...] = ()
    imports: tuple[str, ...] = ()
    """The ONNX operator sets that the model imports, such as ``ai.onnx v13``."""
    error: str | None = None
    """Netron's error message, if the model did not open."""
    faults: tuple[str, ...] = ()
    """The errors that Netron's loader reported without giving up on the model."""
    files: tuple[str, ...] = ()
    """The model's files that Netron read, as paths with slashes from the model's folder."""
    skipped_links: tuple[str, ...] = ()
    """The symbolic links in the model's folder that were not followed, as they lead to no file."""
    metadata_files: tuple[str, ...] = ()
    """The names of the metadata files that Netron asked for while it opened the model."""
    calls: tuple[Call, ...] = ()
    calls_read: int = 0
    """Counts the operator calls that Netron read in a PyTorch model, to tell how far it got."""
    lost_arguments: tuple[tuple[str, str], ...] = ()
    """Pairs of a PyTorch overload and an argument that the model passes but its signature lacks."""

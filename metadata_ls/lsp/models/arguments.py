"""The arguments that a client passes to the commands which open a model."""

from dataclasses import dataclass

from metadata_ls.lsp.protocol import Json


@dataclass
class ModelArguments:
    model: str
    """The model's URI or absolute path."""
    uri: str | None = None
    """The metadata file whose folder is searched first for metadata."""
    netron: str | None = None
    """A checkout of Netron to run. It is not a setting, since a project could supply those."""
    node: str | None = None
    """The editor's own Node.js, which is used if there is none on PATH."""
    browser: bool = True
    """Whether the client is asked to open a preview in the browser."""


@dataclass
class EntriesArguments:
    uri: str
    entries: list[str]
    """The entries as JSON texts, since some clients would lose the order of an object's keys."""


@dataclass
class ProblemArguments:
    uri: str
    anchor: Json
    """Names the entry and member, exactly as the inspection returned them with the problem."""


@dataclass
class PreviewArguments:
    url: str

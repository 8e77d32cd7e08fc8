"""The arguments that a client passes to the commands which open a model."""

from dataclasses import dataclass

from metadata_ls.lsp.protocol import Json


@dataclass
class ModelArguments:
    model: str
    """A URI, or an absolute path."""
    uri: str | None = None
    """The metadata file to prefer, with those beside it."""
    netron: str | None = None
    """A checkout to run. It is an argument and no setting, so that no project can supply it."""
    node: str | None = None
    """The editor's own Node.js, for where PATH has none."""
    browser: bool = True
    """Whether the client is asked to open a preview in the browser."""


@dataclass
class EntriesArguments:
    uri: str
    entries: list[str]
    """Each as JSON text, since some clients would lose the order of an object's keys."""


@dataclass
class ProblemArguments:
    uri: str
    anchor: Json
    """As the inspection gave it with the problem."""


@dataclass
class PreviewArguments:
    url: str

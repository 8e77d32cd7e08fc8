"""Defines the arguments that an editor passes to the commands which open a model."""

from dataclasses import dataclass

from metadata_ls.lsp.protocol import Json


@dataclass
class ModelArguments:
    model: str
    """This is the URI or absolute path of the model to open."""
    uri: str | None = None
    """Metadata is sought first in the folder of the file with this URI."""
    netron: str | None = None
    """The path of a Netron checkout to run instead of the installed package.

    It is an argument and not a setting, since an untrusted project could change settings.
    """
    node: str | None = None
    """This is the path of the editor's own Node.js, which is used if PATH has no suitable one."""
    browser: bool = True
    """True if the editor should be asked to open the preview in a browser."""


@dataclass
class EntriesArguments:
    uri: str
    entries: list[str]
    """Entries are sent as JSON text, since some editors would reorder an object's keys."""


@dataclass
class ProblemArguments:
    uri: str
    anchor: Json
    """Identifies the entry, and the attribute, input or output, that has the problem.

    The editor sends it back as `inspect` returned it.
    """


@dataclass
class PreviewArguments:
    url: str

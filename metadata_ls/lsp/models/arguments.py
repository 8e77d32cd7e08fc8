"""Defines the arguments that an editor passes to the commands which open a model.

They are dataclasses because pygls fills those from a JSON object. It would read a NamedTuple from
a JSON array.
"""

from dataclasses import dataclass

from metadata_ls.lsp.protocol import Json


@dataclass
class ModelArguments:
    """Says which model to inspect or preview, and what to open it with."""

    model: str
    """The URI or absolute path of the model to open."""
    uri: str | None = None
    """The metadata file being edited. It and the files beside it are preferred to any others."""
    netron: str | None = None
    """The path of a Netron checkout to run instead of the installed package.

    This is not a server setting, since a project can change those, and could so get its code run.
    """
    node: str | None = None
    """The path of the editor's own Node.js, which is used if PATH has no suitable one."""
    browser: bool = True
    """True if the editor should be asked to open the preview in a browser."""


@dataclass
class EntriesArguments:
    """Holds the operator entries to add to the metadata file at `uri`."""

    uri: str
    entries: list[str]
    """Entries are sent as JSON text, since some editors would reorder an object's keys."""


@dataclass
class ProblemArguments:
    """Names one of the problems that an inspection reported."""

    uri: str
    anchor: Json
    """Identifies the entry, and the attribute, input or output, that has the problem.

    The editor sends it back as `inspect` returned it.
    """


@dataclass
class PreviewArguments:
    """Names a running preview by the address of its page."""

    url: str

"""The commands that open a model with Netron. Nothing else in the server runs JavaScript.

What they need is imported on first use, which keeps it out of the server's start.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer

if TYPE_CHECKING:
    from metadata_ls.lsp.models.previews import LivePreview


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


def register(server: MetadataServer) -> None:
    previews: dict[str, LivePreview] = {}

    @server.command("metadata-ls.inspect")
    async def inspect(arguments: ModelArguments) -> Json:
        from metadata_ls.lsp.models.inspection import inspect

        return await inspect(server, arguments)

    @server.command("metadata-ls.locateProblem")
    async def locate_problem(arguments: ProblemArguments) -> Json | None:
        from metadata_ls.lsp.models.inspection import locate_problem

        return await locate_problem(server, arguments.uri, arguments.anchor)

    @server.command("metadata-ls.addEntries")
    async def add_entries(arguments: EntriesArguments) -> Json:
        from metadata_ls.lsp.models.adding import add_entries

        return await add_entries(server, arguments.uri, arguments.entries)

    @server.command("metadata-ls.preview")
    async def preview(arguments: ModelArguments) -> Json:
        from metadata_ls.lsp.models.previews import start_preview

        started = await start_preview(server, arguments)
        previews[started.url] = started
        return {"url": started.url, "isExpired": bool(started.expiry_notice)}

    @server.command("metadata-ls.closePreview")
    async def close_preview(arguments: PreviewArguments) -> None:
        if started := previews.pop(arguments.url, None):
            await started.close()

"""The commands that open a model with Netron. Nothing else in the server runs JavaScript."""

from metadata_ls.lsp.models.adding import add_entries
from metadata_ls.lsp.models.arguments import (
    EntriesArguments,
    ModelArguments,
    PreviewArguments,
    ProblemArguments,
)
from metadata_ls.lsp.models.inspection import inspect, locate_problem
from metadata_ls.lsp.models.previews import LivePreview, start_preview
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer


def register(server: MetadataServer) -> None:
    previews: dict[str, LivePreview] = {}

    @server.command("metadata-ls.inspect")
    async def inspect_model(arguments: ModelArguments) -> Json:
        return await inspect(server, arguments)

    @server.command("metadata-ls.locateProblem")
    async def locate(arguments: ProblemArguments) -> Json | None:
        return await locate_problem(server, arguments.uri, arguments.anchor)

    @server.command("metadata-ls.addEntries")
    async def add(arguments: EntriesArguments) -> Json:
        return await add_entries(server, arguments.uri, arguments.entries)

    @server.command("metadata-ls.preview")
    async def preview(arguments: ModelArguments) -> Json:
        started = await start_preview(server, arguments)
        previews[started.url] = started
        return {"url": started.url, "isExpired": bool(started.expiry_notice)}

    @server.command("metadata-ls.closePreview")
    async def close_preview(arguments: PreviewArguments) -> None:
        if started := previews.pop(arguments.url, None):
            await started.close()

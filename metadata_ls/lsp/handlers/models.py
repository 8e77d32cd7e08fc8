"""Registers the commands that open a model with Netron. No other handler runs JavaScript.

Most sessions open no model, and importing the code that runs Node.js and the preview's web server
would make every start a tenth slower. So each command imports what it needs when it is called.
"""

from typing import TYPE_CHECKING

from metadata_ls.lsp.models.arguments import (
    EntriesArguments,
    ModelArguments,
    PreviewArguments,
    ProblemArguments,
)
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer

if TYPE_CHECKING:
    from metadata_ls.lsp.models.previews import LivePreview


def register(server: MetadataServer) -> None:
    previews_by_url: dict[str, LivePreview] = {}

    @server.command("metadata-ls.inspect")
    async def inspect(arguments: ModelArguments) -> Json:
        from metadata_ls.lsp.models import inspection

        return await inspection.inspect(server, arguments)

    @server.command("metadata-ls.locateProblem")
    async def locate_problem(arguments: ProblemArguments) -> Json | None:
        from metadata_ls.lsp.models import inspection

        return await inspection.locate_problem(server, arguments.uri, arguments.anchor)

    @server.command("metadata-ls.addEntries")
    async def add_entries(arguments: EntriesArguments) -> Json:
        from metadata_ls.lsp.models import adding

        return await adding.add_entries(server, arguments.uri, arguments.entries)

    @server.command("metadata-ls.preview")
    async def preview(arguments: ModelArguments) -> Json:
        from metadata_ls.lsp.models import previews

        started = await previews.start_preview(server, arguments)
        previews_by_url[started.url] = started
        return {"url": started.url, "isExpired": bool(started.expiry_notice)}

    @server.command("metadata-ls.closePreview")
    async def close_preview(arguments: PreviewArguments) -> None:
        if started := previews_by_url.pop(arguments.url, None):
            await started.close()

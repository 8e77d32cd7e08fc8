"""The commands that open a model with Netron. Nothing else in the server runs JavaScript."""

from functools import cache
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
    from metadata_ls.lsp.models.commands import ModelCommands


def register(server: MetadataServer) -> None:
    @cache
    def commands() -> "ModelCommands":
        # Most sessions open no model, and importing the Node driver and the preview's web server
        # would make every start a tenth slower. So the first of these commands imports them.
        from metadata_ls.lsp.models.commands import ModelCommands

        return ModelCommands(server)

    @server.command("metadata-ls.inspect")
    async def inspect(arguments: ModelArguments) -> Json:
        return await commands().inspect(arguments)

    @server.command("metadata-ls.locateProblem")
    async def locate_problem(arguments: ProblemArguments) -> Json | None:
        return await commands().locate_problem(arguments)

    @server.command("metadata-ls.addEntries")
    async def add_entries(arguments: EntriesArguments) -> Json:
        return await commands().add_entries(arguments)

    @server.command("metadata-ls.preview")
    async def preview(arguments: ModelArguments) -> Json:
        return await commands().preview(arguments)

    @server.command("metadata-ls.closePreview")
    async def close_preview(arguments: PreviewArguments) -> None:
        await commands().close_preview(arguments)

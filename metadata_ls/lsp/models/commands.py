"""Carries out the editor's commands about models, and keeps the previews that are open."""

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


class ModelCommands:
    def __init__(self, server: MetadataServer) -> None:
        self._language_server = server
        self._previews_by_url: dict[str, LivePreview] = {}

    async def inspect(self, arguments: ModelArguments) -> Json:
        return await inspect(self._language_server, arguments)

    async def locate_problem(self, arguments: ProblemArguments) -> Json | None:
        return await locate_problem(self._language_server, arguments.uri, arguments.anchor)

    async def add_entries(self, arguments: EntriesArguments) -> Json:
        return await add_entries(self._language_server, arguments.uri, arguments.entries)

    async def preview(self, arguments: ModelArguments) -> Json:
        started = await start_preview(self._language_server, arguments)
        self._previews_by_url[started.url] = started
        return {"url": started.url, "isExpired": bool(started.expiry_notice)}

    async def close_preview(self, arguments: PreviewArguments) -> None:
        if started := self._previews_by_url.pop(arguments.url, None):
            await started.close()

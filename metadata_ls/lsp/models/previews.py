"""Runs a preview that redraws as the user types, and jumps from a clicked node to its entry."""

import asyncio
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from metadata_ls.ide.inspection.selection import NodeEntries
from metadata_ls.lsp.documents import to_range
from metadata_ls.lsp.models.adding import add_entries
from metadata_ls.lsp.models.arguments import ModelArguments
from metadata_ls.lsp.models.inspection import document_at, inspect, present_file
from metadata_ls.lsp.models.running import how_to_run, with_netron
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.scheduling import in_background
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.lsp.showing import can_show, show_place
from metadata_ls.netron.file import MetadataFile
from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.installation import expiry_notice
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.omissions import omissions
from metadata_ls.runtime.preview import Preview, open_for_preview
from metadata_ls.text.display import shown
from metadata_ls.text.steps import finish
from metadata_ls.workspace.cache import Watch

_PAUSE_SECONDS = 0.15
_ADD = "Add Entry"


class _Opened(NamedTuple):
    netron: Path
    model: Path
    model_files: tuple[str, ...]
    layers: dict[str, list[Path]]
    """Maps each metadata file name that Netron asks for to the files that are merged to answer.

    The file that the user edits comes last, after any file of Netron's that it adds to.
    """
    node_entries: NodeEntries
    notes: list[str]


def _without_links(text: str) -> str:
    """Breaks any Markdown link in a message that quotes names from a model.

    VS Code would show ``[text](command:…)`` as a link that runs the command.
    """
    return text.replace("](", "] (")


def _quoted(name: str) -> str:
    return _without_links(shown(name))


def _open(driver: Driver, model: Path, metadata: Metadata) -> _Opened:
    opened = open_for_preview(driver, model, metadata)
    paths = {name: metadata.layers(name) for name in opened.metadata_files if metadata.exists(name)}
    node_entries = NodeEntries(opened.nodes, metadata)
    notes = metadata.netron_notes(paths, how_to_run) + omissions(model, opened, metadata)
    return _Opened(driver.folder, model, opened.files, paths, node_entries, notes)


async def start_preview(server: MetadataServer, arguments: ModelArguments) -> "LivePreview":
    opened = await with_netron(server, arguments, _open)
    preview = LivePreview(server, arguments, opened)
    if opened.notes:
        server.show(_without_links(" ".join(opened.notes)), types.MessageType.Info)
    if preview.expiry_notice:
        server.show(preview.expiry_notice)
    if arguments.browser and can_show(server):
        server.window_show_document(types.ShowDocumentParams(preview.url, external=True))
    elif arguments.browser:
        server.show(f"the preview is at {preview.url}", types.MessageType.Info)
    return preview


class LivePreview:
    """Keeps one model's preview in step with the editor, and shows a clicked node's entry."""

    def __init__(self, server: MetadataServer, arguments: ModelArguments, opened: _Opened) -> None:
        self._language_server, self._arguments = server, arguments
        self._paths = {name: layers[-1] for name, layers in opened.layers.items()}
        self._followed = [path for layers in opened.layers.values() for path in layers]
        self._node_entries = opened.node_entries
        self.expiry_notice = expiry_notice(opened.netron, date.today())
        self._revealing: asyncio.Task[None] | None = None
        loop = asyncio.get_running_loop()

        def on_select(node: Json) -> None:
            loop.call_soon_threadsafe(self._select, node)

        self._preview = Preview(opened.netron, opened.model, opened.model_files, on_select)
        self.url = self._preview.url
        self._following = in_background(self._follow())

    async def close(self) -> None:
        self._following.cancel()
        await asyncio.to_thread(self._preview.close)

    def _revisions(self) -> list[object]:
        documents = (document_at(self._language_server, path) for path in self._followed)
        return [document and (document, document.file.revision) for document in documents]

    def _read(self, name: str) -> MetadataFile:
        path = self._paths[name]
        document = document_at(self._language_server, path)
        return document.file if document else finish(self._language_server.disk.load_or_start(path))

    async def _follow(self) -> None:
        """Redraws the model when the user pauses in typing, or a metadata file changes on disk."""
        while True:
            drawn = seen = self._revisions()
            watch = Watch()
            for path in self._followed:
                watch.add(path)
            self._language_server.disk.bases.look_again()
            self._preview.show(self._paths, self._read)
            while True:
                await asyncio.sleep(_PAUSE_SECONDS)
                before, seen = seen, self._revisions()
                if before == seen and (seen != drawn or watch.has_changed()):
                    break

    def _select(self, node: Json) -> None:
        if self._revealing:
            self._revealing.cancel()
        self._revealing = in_background(self._reveal(node))

    async def _reveal(self, node: Json) -> None:
        try:
            if not await self._show_entry(node):
                await self._offer_entry(node)
        except JsonRpcException as error:
            self._language_server.show(error.message)

    async def _show_entry(self, node: Json) -> bool:
        """Shows the node's entry in the editor. Returns False if it has none."""
        server = self._language_server
        for name, path in self._paths.items():
            with suppress(OSError):
                file = await present_file(server, path)
                if not (site := self._node_entries.place(name, file, node)):
                    continue
                if can_show(server):
                    buffer, encoding = site.file.document.buffer, server.client.encoding
                    uri = server.documents.uri_of(site.file)
                    show_place(server, uri, to_range(buffer, site.span, encoding))
                else:
                    place = f"{site.file.path}:{site.line}"
                    server.show(f"the entry is at {place}", types.MessageType.Info)
                return True
        return False

    async def _offer_entry(self, node: Json) -> None:
        server, name = self._language_server, str(node.get("name"))
        names = (node.get("identifier"), self._node_entries.looked_up.get(name, name), name)
        missing = [
            problem
            for problem in (await inspect(server, self._arguments))["problems"]
            if problem["operator"] in names and problem["problem"] in ("no-entry", "load-error")
            if problem["entry"] or problem["advice"]
        ]
        if not missing:
            message = f"{_quoted(name)} takes nothing from the metadata being edited."
            server.show(message, types.MessageType.Info)
            return
        problem = missing[0]
        if problem["advice"]:
            server.show(
                f"{_quoted(name)} has no entry. {problem['advice']}", types.MessageType.Info
            )
            return
        file_name = server.offers.destination(Path(problem["path"])).name
        question = {
            "type": types.MessageType.Info.value,
            "message": f"{_quoted(problem['operator'])} has no entry in {file_name}.",
            "actions": [{"title": _ADD}],
        }
        # A click on another node cancels this task. The question is shielded from that, since pygls
        # fails when the editor answers a cancelled request.
        asked = server.protocol.send_request_async(types.WINDOW_SHOW_MESSAGE_REQUEST, question)
        if await asyncio.shield(asked):
            await asyncio.shield(self._add_entry(problem))

    async def _add_entry(self, problem: Json) -> None:
        await add_entries(self._language_server, problem["uri"], [problem["entry"]])
        # The editor did not ask for this entry, so its list of the model's problems is now stale.
        self._language_server.protocol.notify("metadata-ls/entryAdded", {"url": self.url})

"""Prepares each document's list of operators to complete, while the user is not typing."""

import asyncio
from collections.abc import Awaitable, Callable

from metadata_ls.ide.completion.catalogue import Catalogue
from metadata_ls.ide.completion.operators import prepare
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.indexing import Indexer
from metadata_ls.lsp.loader_facts import LoaderFacts
from metadata_ls.lsp.scheduling import drive, in_background

# Only this many documents keep their list of operators to complete, as each takes megabytes.
_MOST_KEPT = 4
_REST_SECONDS = 0.3


class Catalogues:
    def __init__(
        self, indexer: Indexer, facts: LoaderFacts, pause: Callable[[], Awaitable[None]]
    ) -> None:
        """`pause` is awaited between steps of the work, so that the editor's requests go first."""
        self._indexer = indexer
        self._facts = facts
        self._pause = pause
        self._kept: dict[OpenDocument, Catalogue] = {}
        """Each document's list of operators to complete. The most recently used comes last."""
        self._preparing: asyncio.TimerHandle | asyncio.Task[None] | None = None

    def of(self, document: OpenDocument) -> Catalogue:
        self.note_work_in(document)
        return self._kept[document]

    def note_work_in(self, document: OpenDocument) -> None:
        self._kept[document] = self._kept.pop(document, Catalogue())
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        self.prepare_later()

    def forget(self, document: OpenDocument) -> None:
        self._kept.pop(document, None)
        self.prepare_later()

    def prepare_later(self) -> None:
        """Updates the completion lists after a short delay. Each call starts the delay anew."""
        self.stop()
        self._preparing = asyncio.get_running_loop().call_later(_REST_SECONDS, self._start)

    def stop(self) -> None:
        if self._preparing:
            self._preparing.cancel()

    def _start(self) -> None:
        self._preparing = in_background(self._facts.retry(self._prepare))

    async def _prepare(self) -> None:
        for document, catalogue in reversed(list(self._kept.items())):
            await drive(document.file.count_types(), self._pause)
            index = await self._indexer.ready(thorough=False)
            if document.is_served:
                steps = prepare(document.file, index.others(document.file), catalogue)
                await drive(steps, self._pause)

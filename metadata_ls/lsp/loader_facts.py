"""Waiting for facts about loaders, which another process works out while the server goes on."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.scheduling import in_background
from metadata_ls.netron.loader import MissingFact
from metadata_ls.netron.loader.fact_table import FactTable, Question
from metadata_ls.workspace.fact_process import FactProcess, Request
from metadata_ls.workspace.workspace import Workspace

_T = TypeVar("_T")
# The child answers in turn, and a usual fact can take it a tenth of a second. The facts that a
# keystroke or request needs just after a check should not wait behind that.
_REST_SECONDS = 0.3


class LoaderFacts:
    def __init__(self, workspace: Workspace, process: FactProcess) -> None:
        self._disk = workspace
        self._process = process
        self._thread = ThreadPoolExecutor(1, "loader facts")
        self._fetches: dict[tuple[FactTable, Question], asyncio.Task[None]] = {}
        self._table_numbers: WeakKeyDictionary[FactTable, int] = WeakKeyDictionary()
        self._start_folder: list[Path] = []
        with suppress(FileNotFoundError):
            self._start_folder.append(Path.cwd())
        self._counter = itertools.count()

    @property
    def project_folders(self) -> tuple[Path, ...]:
        """The folders in which the user's cache must not lie, since others write their content."""
        return *self._start_folder, *self._disk.index.roots

    def fetch(self, missing: MissingFact) -> asyncio.Future[None]:
        """Starts at once to put the answer into its table. Cancelling the result stops nothing."""
        table, question = missing.table, missing.question
        if (table, question) not in self._fetches:
            number = self._table_numbers.setdefault(table, next(self._counter))
            request = Request(number, table.address, question, self.project_folders)
            answer = asyncio.wrap_future(self._thread.submit(self._process.ask, request))
            self._fetches[table, question] = in_background(self._enter(table, question, answer))
        return asyncio.shield(self._fetches[table, question])

    async def _enter(self, table: FactTable, question: Question, answer: Awaitable[object]) -> None:
        try:
            table.answers[question] = await answer
        finally:
            del self._fetches[table, question]
        # The answer may have been the record of a framework that we do not know.
        self._disk.update_open_documents()

    async def retry(
        self, work: Callable[[], Awaitable[_T]], about: OpenDocument | None = None
    ) -> _T:
        """Repeats the work until it misses no fact, so it must have no effect before its lookups.

        Raises OutdatedError if the document that it is about changes meanwhile.
        """
        version = about.version if about else 0
        while True:
            try:
                if about:
                    about.file.loader.require_record()
                return await work()
            except MissingFact as missing:
                arrival = self.fetch(missing)
            await arrival
            if about:
                about.require_version(version)

    def start_reading(self, path: Path | None) -> None:
        """Has the loader of a file that is being opened parsed while the file itself is."""
        loaders = self._disk.loaders(path)
        loader = loaders.loader(loaders.framework_name(path.name if path else ""))
        for missing in loader.missing_basic_facts():
            self.fetch(missing)

    async def prepare(self, document: OpenDocument) -> None:
        """Fetches at leisure what the first completion or hover would have to wait for."""

        async def look_up() -> None:
            document.file.loader.look_up_usual_facts()

        await asyncio.sleep(_REST_SECONDS)
        await self.retry(look_up)

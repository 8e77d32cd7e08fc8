"""Fetches analyses of the loaders' JavaScript from a child process, without blocking the server."""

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
# The analysis that only prepares for completion and hover starts after this delay. The child
# process handles one request at a time, so it would otherwise hold up the diagnostics.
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
        """The user's projects. A cache inside one is not trusted, as its author could forge it."""
        return *self._start_folder, *self._disk.index.roots

    def fetch(self, missing: MissingFact) -> asyncio.Future[None]:
        """Asks the child process a question about a loader, and stores the answer when it comes.

        Cancelling the returned future does not stop that.
        """
        table, question = missing.table, missing.question
        self._ask(table, [question])
        return asyncio.shield(self._fetches[table, question])

    def _ask(self, table: FactTable, wanted: list[Question]) -> None:
        """Sends questions about a loader to the child process, except those already under way."""
        questions = tuple(question for question in wanted if (table, question) not in self._fetches)
        if not questions:
            return
        number = self._table_numbers.setdefault(table, next(self._counter))
        request = Request(number, table.address, questions, self.project_folders)
        answers = asyncio.wrap_future(self._thread.submit(self._process.ask, request))
        arrival = in_background(self._store_answers(table, questions, answers))
        for question in questions:
            self._fetches[table, question] = arrival

    async def _store_answers(
        self, table: FactTable, questions: tuple[Question, ...], answers: Awaitable[list[object]]
    ) -> None:
        try:
            table.answers.update(zip(questions, await answers, strict=True))
        finally:
            for question in questions:
                del self._fetches[table, question]
        # For a framework that we do not know, an answer may tell how its loader looks up entries,
        # which changes how the open documents are read.
        self._disk.update_open_documents()

    async def retry(
        self, work: Callable[[], Awaitable[_T]], about: OpenDocument | None = None
    ) -> _T:
        """Runs `work`, and each time it raises MissingFact, awaits that analysis and starts again.

        So `work` must have no side effect before it asks about a loader. Raises OutdatedError if
        the document `about` changes meanwhile.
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
        """Has the child process start analysing a file's loader, while the file is being parsed."""
        loaders = self._disk.loaders(path)
        loader = loaders.loader(loaders.framework_name(path.name if path else ""))
        self._ask(loader.facts, loader.facts.missing(loader.basic_questions()))

    async def prepare(self, document: OpenDocument) -> None:
        """Analyses the document's loader in advance, so the first completion or hover is quick."""

        async def look_up() -> None:
            document.file.loader.look_up_usual_facts()

        await asyncio.sleep(_REST_SECONDS)
        await self.retry(look_up)

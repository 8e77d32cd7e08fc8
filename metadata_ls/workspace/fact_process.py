"""Analyses the JavaScript of Netron's loaders in a child process of the language server.

A thread would not do: parsing and analysing hold Python's global lock, and would stall requests.
The two processes exchange pickles over the child's standard input and output, which nothing else
can write to. The child ends as soon as its input closes, so it never outlives the server.
"""

import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn

from metadata_ls.netron.loader.fact_table import LoaderAddress, Question
from metadata_ls.netron.loader.reading.sources import FolderSources, Sources
from metadata_ls.workspace.fact_finder import FactFinder
from metadata_ls.workspace.store import encode, open_store

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
# The syntax trees of a loader take up to 50 MB, so the child keeps only the latest ones.
_MOST_KEPT_LOADERS = 4
_log = logging.getLogger(__name__)


class Request(NamedTuple):
    table_number: int
    """The server uses a new number once the loader's files change, so the child rereads them."""
    address: LoaderAddress
    questions: tuple[Question, ...]
    project_folders: tuple[Path, ...]
    """The user's cache is not trusted if it lies in one of these folders, which others write."""


class FactProcess:
    """Starts the child process that analyses loaders, and sends it the server's questions."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        # A failure to start is ignored here, since `ask` tries again and logs it.
        with suppress(OSError):
            self._child = _start_child()

    def ask(self, request: Request) -> list[Any]:
        """Sends questions to the child process, and waits for their answers.

        Only one thread may call this.
        """
        # The child may have been killed while it was idle, so a new one gets a second try.
        for _ in range(2):
            try:
                return self._exchange(request)
            except (OSError, EOFError, pickle.UnpicklingError):
                self._discard_child()
        _log.error("Cannot analyse the loader in %s", request.address.folder)
        sources = Sources(FolderSources(_refuse), request.address.name, request.address.record_name)
        return [question.answer_from(sources) for question in request.questions]

    def _exchange(self, request: Request) -> list[Any]:
        self._child = self._child or _start_child()
        assert self._child.stdin and self._child.stdout
        _send(request, self._child.stdin)
        answers: list[Any] = pickle.load(self._child.stdout)
        return answers

    def _discard_child(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            with suppress(OSError, ValueError):
                child.communicate()


def _refuse(_: str) -> NoReturn:
    raise OSError(0, "the process that reads it has failed")


def _start_child() -> subprocess.Popen[bytes]:
    """Starts the child process.

    It never imports from the current folder, so that no Python file of the user's project is run.
    """
    search_path = [entry for entry in sys.path if os.path.isabs(entry)]
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START, *search_path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parent,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _send(message: object, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def serve() -> NoReturn:
    """Runs in the child process, and answers the server's questions about loaders."""

    @lru_cache(maxsize=_MOST_KEPT_LOADERS)
    def finder_for(_table_number: int, folder: Path, projects: tuple[Path, ...]) -> FactFinder:
        if store := open_store([folder, *projects]):
            store.prune()
        return FactFinder(folder, store)

    # Ctrl+C in a terminal is ignored, since this process ends anyway when the server does.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=[requests], daemon=True).start()
    _warm_up()
    while True:
        number, address, questions, projects = requests.get()
        finder = finder_for(number, address.folder, projects)
        answers = [finder.answer(address, question) for question in questions]
        with suppress(BrokenPipeError):
            _send(answers, sys.stdout.buffer)
        finder.save()


def _warm_up() -> None:
    """Does the slow imports and set-up in advance, so that the first answer comes sooner."""
    empty_files = FolderSources(lambda _: b"")
    _ = empty_files.categories, Sources(empty_files, "any", "").usage
    open_store([])
    encode(None)


def _receive(requests: "queue.SimpleQueue[Request]") -> NoReturn:
    """Queues the server's requests, and exits this process as soon as its input closes.

    This runs on its own thread, so that the process exits even in the middle of a long analysis.
    """
    try:
        with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
            while True:
                requests.put(pickle.load(stream))
    finally:
        os._exit(0)

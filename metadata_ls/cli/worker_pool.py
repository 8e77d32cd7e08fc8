"""Checks many files in parallel, on several cores."""

import os
import signal
import sys
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metadata_ls.cli.check_cache import CheckCache
from metadata_ls.cli.check_results import CheckedFile, CheckOptions
from metadata_ls.cli.console import UsageError, with_progress
from metadata_ls.cli.file_check import check_file
from metadata_ls.cli.inputs import InputFile
from metadata_ls.cli.termination import stop_if_terminated
from metadata_ls.text.files import file_size
from metadata_ls.workspace.baseline import Baseline

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# Workers are started only if the files other than the largest exceed this size. For less, starting
# them costs more than it saves.
_SMALLEST_SHARED_BYTES = 2 * 1024 * 1024
_MOST_WORKERS = 4

_Job = tuple[InputFile, Baseline | None, CheckOptions, CheckCache]


def check_files(
    files: list[InputFile], baselines: list[Baseline | None], options: CheckOptions
) -> list[CheckedFile]:
    """Returns a result for each file, in their order. Only those not in the cache are checked."""
    checked: dict[Path, CheckedFile] = {}
    jobs: list[_Job] = []
    for file, baseline in zip(files, baselines, strict=True):
        cache = CheckCache(file, baseline, options)
        if remembered := cache.result():
            checked[file.path] = remembered
        else:
            jobs.append((file, baseline, options, cache))
    sizes = {file.path: file_size(file.path) for file, *_ in jobs}
    # Only Linux gets workers: forking is unsafe elsewhere, and a fresh process is slow to start.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    if cores > 1 and sum(sizes.values()) - max(sizes.values(), default=0) > _SMALLEST_SHARED_BYTES:
        jobs.sort(key=lambda job: -sizes[job[0].path])
        results = _in_workers(jobs, min(cores, _MOST_WORKERS, len(jobs)))
    else:
        results = (check_file(*job) for job in jobs)
    with closing(results):
        for result in with_progress(results, len(jobs), "Checking"):
            checked[result.path] = result
    return [checked[file.path] for file in files]


def _in_workers(jobs: list[_Job], count: int) -> Generator[CheckedFile, None, None]:
    """Runs the jobs in forked processes, each with a pipe of its own.

    The standard library's pools share one pipe, and hang if a worker is killed as it writes.
    """
    from multiprocessing import connection, get_context

    context, waiting = get_context("fork"), list(reversed(range(len(jobs))))
    workers = []
    pipes: list[Any] = []
    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            pipes.append(ours)
            ours.send(waiting.pop())
            worker = context.Process(target=_work, args=(jobs, theirs, pipes))
            worker.start()
            workers.append(worker)
            theirs.close()
            stop_if_terminated()
        while pipes:
            pipe: Any = connection.wait(pipes)[0]
            try:
                result = pipe.recv()
                if waiting:
                    pipe.send(waiting.pop())
                else:
                    pipes.remove(pipe)
                    pipe.close()
            except (EOFError, OSError):
                raise UsageError(
                    "a worker process was killed, perhaps for lack of memory;"
                    " not all files are checked"
                ) from None
            yield result
    finally:
        for worker in workers:
            worker.terminate()
        for pipe in pipes:
            pipe.close()
        for worker in workers:
            worker.join()


def _work(jobs: list[_Job], pipe: "Connection", parents_pipes: list["Connection"]) -> None:
    """Runs in a worker. It has inherited all the jobs, so only their numbers are sent to it."""
    # Workers ignore Ctrl+C, since the parent gets it too and then ends them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        # Forking has copied the parent's ends of the pipes. While those copies are open, the worker
        # would get no end of file if the parent died, and would wait for ever.
        for inherited in parents_pipes:
            inherited.close()
        while True:
            pipe.send(check_file(*jobs[pipe.recv()]))

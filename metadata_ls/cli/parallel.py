"""Checking many files on several cores."""

import os
import sys
from collections.abc import Iterator

from metadata_ls.cli.console import with_progress
from metadata_ls.cli.file_check import Options, Outcome, check_file
from metadata_ls.cli.inputs import Input
from metadata_ls.text.files import signature
from metadata_ls.workspace.baseline import Baseline

# Below this much work beside the largest file, starting processes costs more than it saves.
_SMALLEST_SHARED_BYTES = 2 * 1024 * 1024
_MOST_PROCESSES = 4

_Job = tuple[Input, Baseline | None, Options]
_inherited: list[_Job] = []
"""In a worker: all the jobs. Forking hands them over with their workspace, which they share."""


def _do_job(index: int) -> Outcome:
    return check_file(*_inherited[index])


def check_files(
    files: list[Input], baselines: list[Baseline | None], options: Options
) -> list[Outcome]:
    """In the order of the files."""
    sizes = {item.path: (signature(item.path) or (0, 0, 0, 0))[2] for item in files}
    jobs = [(item, baseline, options) for item, baseline in zip(files, baselines, strict=True)]
    # Only Linux forks safely, and a process that starts afresh must import everything again.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    if cores > 1 and sum(sizes.values()) - max(sizes.values(), default=0) > _SMALLEST_SHARED_BYTES:
        jobs.sort(key=lambda job: -sizes[job[0].path])
        results = _in_processes(jobs, min(cores, _MOST_PROCESSES))
    else:
        results = (check_file(*job) for job in jobs)
    outcomes = {outcome.path: outcome for outcome in with_progress(results, len(jobs), "Checking")}
    return [outcomes[item.path] for item in files]


def _in_processes(jobs: list[_Job], count: int) -> Iterator[Outcome]:
    from concurrent.futures import ProcessPoolExecutor, as_completed
    from multiprocessing import get_context

    try:
        pool = ProcessPoolExecutor(count, get_context("fork"), _inherited.extend, (jobs,))
    except (OSError, NotImplementedError):
        # Some sandboxes have no semaphores.
        yield from (check_file(*job) for job in jobs)
        return
    try:
        for future in as_completed([pool.submit(_do_job, index) for index in range(len(jobs))]):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)

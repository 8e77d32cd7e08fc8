"""Runs long work in short slices, so that the server can read messages in between."""

import asyncio
import gc
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from metadata_ls.text.steps import Steps

_T = TypeVar("_T")
_SLICE_SECONDS = 0.004
_log = logging.getLogger(__name__)
_tasks: set[asyncio.Task[None]] = set()


async def _let_others_run() -> None:
    await asyncio.sleep(0)


async def drive(steps: Steps[_T], pause: Callable[[], Awaitable[None]] = _let_others_run) -> _T:
    """Runs a generator to its end and returns its result, awaiting `pause` every few ms."""
    deadline = time.perf_counter() + _SLICE_SECONDS
    try:
        while True:
            next(steps)
            if time.perf_counter() > deadline:
                await pause()
                deadline = time.perf_counter() + _SLICE_SECONDS
    except StopIteration as stop:
        result: _T = stop.value
        return result
    finally:
        steps.close()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pauses the garbage collector during parsing, which makes many objects but no cycles."""
    gc.disable()
    try:
        yield
    finally:
        # Freezing and unfreezing moves the new objects to the collector's oldest generation, which
        # it seldom scans.
        gc.freeze()
        gc.unfreeze()
        gc.enable()


def in_background(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """Starts a task that nobody need await. If it fails, that is logged and the server runs on."""
    task = asyncio.ensure_future(work)
    _tasks.add(task)
    task.add_done_callback(_finished)
    return task


def _finished(task: asyncio.Task[None]) -> None:
    _tasks.discard(task)
    if not task.cancelled() and (error := task.exception()):
        _log.error("Background work failed", exc_info=error)

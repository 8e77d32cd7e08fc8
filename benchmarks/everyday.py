"""Times starting, opening, typing and checking on Netron's own files."""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.commands import check_rows, fill_row, rewrite_rows
from benchmarks.editor import OURS, PEER, Server
from benchmarks.plan import Plan, in_turns
from benchmarks.tables import Row, comparison, megabytes
from benchmarks.typist import slower_median, typist_for
from benchmarks.workspaces import MLIR, TFLITE, Subject

_IDLE_SECONDS = 2


class _Session(NamedTuple):
    keystroke_to: dict[str, float]
    peak_memory: int


def _type(server: Server, workspace: Path, subject: Subject, rounds: int) -> _Session:
    with typist_for(server, workspace, subject) as typist:
        typist.open()
        typist.wait_for_index()
        timings = {
            "diagnostics": [typist.fault(typist.misspelt_key) for _ in range(rounds)],
            "category completion": typist.category_completions(rounds),
            "key completion": typist.key_completions(rounds),
            "hover": [typist.hover() for _ in range(rounds)],
        }
        return _Session(
            {answer: slower_median(times) for answer, times in timings.items()},
            typist.editor.connection.memory(peak=True),
        )


def _start_and_open(server: Server, workspace: Path) -> tuple[float, float]:
    with typist_for(server, workspace, MLIR) as typist:
        return typist.editor.start_seconds, typist.open()


def _open_and_rest(server: Server, workspace: Path) -> None:
    """Fills the server's cache, as an earlier day's work in the editor would have."""
    with typist_for(server, workspace, MLIR) as typist:
        typist.editor.diagnostics(typist.document, typist.document.opening())
        time.sleep(_IDLE_SECONDS)


def _start_to_diagnostics(server: Server, workspace: Path) -> tuple[float]:
    with typist_for(server, workspace, TFLITE) as typist:
        return (typist.open_since_start(),)


def _first_and_later_completion(workspace: Path) -> tuple[float, float]:
    with typist_for(OURS, workspace, TFLITE) as typist:
        typist.open()
        typist.wait_for_index()
        time.sleep(_IDLE_SECONDS)
        first, *later = (typist.operator_completion() for _ in range(6))
        return first, median(later)


def _keystroke_rows(label: str, ours: _Session, peer: _Session, target: float) -> list[Row]:
    return [
        Row(f"{label}: keystroke to {answer}", seconds, peer.keystroke_to[answer], target)
        for answer, seconds in ours.keystroke_to.items()
    ]


def run(workspace: Path, plan: Plan) -> Iterator[str]:
    servers = OURS, PEER
    our_mlir, peer_mlir = (_type(server, workspace, MLIR, plan.rounds) for server in servers)
    our_tflite, peer_tflite = (_type(server, workspace, TFLITE, plan.rounds) for server in servers)
    with tempfile.TemporaryDirectory() as cache:
        returning = OURS._replace(cache=cache)
        _open_and_rest(returning, workspace)
        trials = [partial(_start_and_open, server, workspace) for server in (*servers, returning)]
        (our_start, first_open), (peer_start, peer_open), (_, later_open) = in_turns(
            trials, plan.starts
        )
    [our_first], [peer_first] = in_turns(
        [partial(_start_to_diagnostics, server, workspace) for server in servers], plan.starts
    )
    memory = our_mlir.peak_memory, peer_mlir.peak_memory
    rows = [
        *_keystroke_rows("mlir (9.4 MB)", our_mlir, peer_mlir, 0.02),
        Row("mlir: open to first diagnostics, empty cache", first_open, peer_open, 1.2),
        Row("mlir: open to first diagnostics, opened before", later_open, peer_open, 1.2),
        Row("mlir: peak memory, with the whole index built", *memory, 0.4, megabytes),
        *_keystroke_rows("tflite (37 kB)", our_tflite, peer_tflite, 1.0),
        Row("Start to the `initialize` reply", our_start, peer_start, 4.0),
        Row("tflite: start of the process to first diagnostics", our_first, peer_first, 1.7),
        *check_rows(workspace, plan),
    ]
    yield comparison("Everyday work", rows)
    [completions] = in_turns([partial(_first_and_later_completion, workspace)], plan.starts)
    rows = [
        Row("First operator completion after a rest, against a later one", *completions, 2.0),
        *rewrite_rows(workspace, plan),
        fill_row(workspace, plan),
    ]
    yield comparison("Against our own", rows, ("This", "That"))

"""Measures how time and memory grow with a file or a workspace ten times the usual size."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.editor import OURS, PEER, Server
from benchmarks.plan import NoAnswerError, Plan, in_turns
from benchmarks.tables import Row, comparison, megabytes
from benchmarks.typist import slower_median, typist_for
from benchmarks.workspaces import GROWTH, MLIR, with_large_mlir, with_many_files

_KEYSTROKE_TARGET = 0.1


class _Figures(NamedTuple):
    opening: float
    indexing: float
    """Gives the seconds from the first diagnostics until Go to Definition first answers."""
    peak_memory: float
    diagnostics: float
    hover: float


def _session(server: Server, workspace: Path, rounds: int) -> _Figures:
    with typist_for(server, workspace, MLIR) as typist:
        opening = typist.open()
        started = time.perf_counter()
        typist.wait_for_index()
        indexing = time.perf_counter() - started
        diagnostics = slower_median([typist.fault(typist.misspelt_key) for _ in range(rounds)])
        hover = slower_median([typist.hover() for _ in range(rounds)])
        memory = typist.editor.connection.memory(peak=True)
    return _Figures(opening, indexing, memory, diagnostics, hover)


def _growth_rows(label: str, large: _Figures, usual: _Figures) -> list[Row]:
    return [
        Row(f"{label}: open to first diagnostics", large.opening, usual.opening, GROWTH),
        Row(f"{label}: building the index", large.indexing, usual.indexing),
        Row(f"{label}: peak memory", large.peak_memory, usual.peak_memory, GROWTH, megabytes),
        Row(f"{label}: keystroke to diagnostics", large.diagnostics, usual.diagnostics),
        Row(f"{label}: keystroke to hover", large.hover, usual.hover),
    ]


def _peer_rows(label: str, ours: _Figures, workspace: Path, plan: Plan) -> list[Row]:
    peer: dict[str, float | str]
    try:
        peer = _session(PEER, workspace, plan.slow_rounds)._asdict()
    except NoAnswerError as error:
        peer = dict.fromkeys(_Figures._fields, str(error).splitlines()[0])
    target = _KEYSTROKE_TARGET
    return [
        Row(f"{label}: keystroke to diagnostics", ours.diagnostics, peer["diagnostics"], target),
        Row(f"{label}: keystroke to hover", ours.hover, peer["hover"], target),
        Row(f"{label}: open to first diagnostics", ours.opening, peer["opening"]),
        Row(f"{label}: peak memory", ours.peak_memory, peer["peak_memory"], unit=megabytes),
    ]


def run(workspace: Path, plan: Plan) -> Iterator[str]:
    workspaces = {
        "94 MB file": with_large_mlir(workspace.with_name("large")),
        "450 files": with_many_files(workspace.with_name("many")),
    }
    folders = [workspace, *workspaces.values()]
    trials = [partial(_session, OURS, folder, plan.slow_rounds) for folder in folders]
    usual, *larger = (_Figures(*figures) for figures in in_turns(trials, plan.starts))
    ours = dict(zip(workspaces, larger, strict=True))
    growth = [row for label in ours for row in _growth_rows(label, ours[label], usual)]
    yield comparison("Growth at ten times the size", growth, ("Ten times", "Usual size"))
    rows = [row for name in ours for row in _peer_rows(name, ours[name], workspaces[name], plan)]
    yield comparison("Against the peer at ten times the size", rows)

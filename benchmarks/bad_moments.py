"""Times the edits that are hardest for a server that parses incrementally."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.document import Document, Edit
from benchmarks.editor import OURS, PEER, Server
from benchmarks.plan import Plan, require
from benchmarks.tables import Row, comparison
from benchmarks.typist import Round, medians, slower_median, typist_for
from benchmarks.workspaces import MLIR, TOP_OF_MLIR

Figures = dict[str, float]
_MOST_ROUNDS_WHILE_INDEXING = 100


def _unclosed(server: Server, workspace: Path, rounds: int) -> Figures:
    figures = {}
    with typist_for(server, workspace, TOP_OF_MLIR) as typist:
        typist.open()
        # This hover only waits until the index is built, so that indexing is not timed below.
        typist.editor.ask_at("hover", typist.document, typist.entry.after('"name": "'))
        value = typist.entry.after('"name": ')
        for name, character in (("quote", '"'), ("brace", "{"), ("bracket", "[")):
            typed, undone = medians(
                [typist.fault(Edit(value, "", character)) for _ in range(rounds)]
            )
            figures[f"Unclosed {name} near the top: typed, to diagnostics"] = typed
            figures[f"Unclosed {name} near the top: removed, to diagnostics"] = undone
    return figures


def _one_line(server: Server, workspace: Path, rounds: int) -> Figures:
    text = re.sub(r"\n *", "", Document(workspace / MLIR.file_name).text)
    with typist_for(server, workspace, MLIR, text) as typist:
        opening = typist.open()
        typist.wait_for_index()
        timings = {
            "diagnostics": [typist.fault(typist.misspelt_key) for _ in range(rounds)],
            "completion": typist.category_completions(rounds),
            "hover": [typist.hover() for _ in range(rounds)],
        }
    return {"On one line: open to first diagnostics": opening} | {
        f"On one line: keystroke to {answer}": slower_median(times)
        for answer, times in timings.items()
    }


def _while_indexing(server: Server, workspace: Path, rounds: int) -> Figures:
    """Times keystrokes right after opening, while our server still builds its index."""
    timings: list[Round] = []
    with typist_for(server, workspace, MLIR) as typist:
        typist.open()
        while not typist.editor.connection.has_finished_progress and len(timings) < (
            _MOST_ROUNDS_WHILE_INDEXING if server.has_index else rounds
        ):
            timings.append(typist.fault(typist.misspelt_key))
    require(timings, "the index was complete before the first keystroke")
    with typist_for(server, workspace, MLIR) as typist:
        typist.open()
        hover = typist.hover().typed
    with typist_for(server, workspace, MLIR) as typist:
        typist.open()
        completion = typist.category_completions(1)[0].typed
    return {
        "While the index builds: keystroke to diagnostics": slower_median(timings),
        "While the index builds: the slowest such keystroke": max(map(max, timings)),
        "While the index builds: first keystroke to completion": completion,
        "While the index builds: first keystroke to hover": hover,
    }


def _whole_text(server: Server, workspace: Path, rounds: int) -> Figures:
    faulty = Document(workspace / MLIR.file_name)
    with typist_for(server, workspace, MLIR) as typist:
        typist.open()
        typist.wait_for_index()
        faulty.apply(typist.misspelt_key)
        texts = {"one letter": faulty.text, "every line": faulty.text.replace("\n  ", "\n\t")}
        return {
            f"Whole text sent, {difference} changed, to diagnostics": slower_median(
                [typist.whole_text(text) for _ in range(rounds)]
            )
            for difference, text in texts.items()
        }


def run(workspace: Path, plan: Plan) -> Iterator[str]:
    rows = []
    for measure in (_unclosed, _one_line, _while_indexing, _whole_text):
        ours, peer = (measure(server, workspace, plan.slow_rounds) for server in (OURS, PEER))
        rows += [Row(label, seconds, peer[label]) for label, seconds in ours.items()]
    yield comparison("Bad moments in mlir", rows)

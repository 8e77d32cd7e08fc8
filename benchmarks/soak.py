"""Edits at random for a long time, to show that memory stays flat and no finding goes stale."""

import random
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.document import Document, Edit, Place
from benchmarks.editor import OURS, Editor
from benchmarks.plan import Plan, require
from benchmarks.tables import Row, comparison, duration, megabytes, table
from benchmarks.typist import typist_for
from benchmarks.workspaces import MLIR

_BURST = 10
"""This many edits are made in a row, and then undone one by one."""
_SAMPLES = 10
_PAUSE_SECONDS = 3
_FLAT = 1.1
_CHARACTERS = 'abcXY01 _.é😀"\\,:{}[]\n'
_HALF_TYPED = (
    '{ "name": "Half',
    '{\n    "name": "Draft",\n    "category": "',
    '"attributes": [ { "name": ',
    '"category": "Activ",\n',
    '{ "name": "Whole", "category": "Layer" },\n',
    "/* ",
)


def _random_edit(document: Document, near: int, chance: random.Random) -> Edit:
    line = min(near + chance.randrange(20), len(document.lines) - 2)
    text = document.lines[line]
    place = Place(line, chance.randint(0, len(text)))
    match chance.choice(["insert", "insert", "delete", "delete line", "copy line", "half-type"]):
        case "insert":
            return Edit(place, "", chance.choice(_CHARACTERS))
        case "delete":
            return Edit(place, (text + "\n")[place.column :][: chance.randint(1, 12)], "")
        case "delete line":
            return Edit(Place(line, 0), text + "\n", "")
        case "copy line":
            return Edit(Place(line, 0), "", text + "\n")
        case _:
            return Edit(Place(line, 0), "", chance.choice(_HALF_TYPED))


def _make(editor: Editor, document: Document, edit: Edit, chance: random.Random) -> None:
    """Sends an edit, and sometimes does not wait for any answer, as in quick typing."""
    change = document.apply(edit)
    match chance.choice(["diagnostics", "hover", "completion", None, None]):
        case "diagnostics":
            editor.diagnostics(document, change)
        case str(feature):
            editor.ask_at(feature, document, edit.place.after(edit.new), change)
        case _:
            editor.connection.send(change)


def _burst(editor: Editor, document: Document, chance: random.Random) -> list[Edit]:
    near = chance.randrange(len(document.lines))
    edits = []
    for _ in range(_BURST):
        edits.append(_random_edit(document, near, chance))
        _make(editor, document, edits[-1], chance)
    return edits


def _require_as_fresh(editor: Editor, document: Document, last: Edit, workspace: Path) -> int:
    """Makes a last edit, checks the diagnostics against a fresh server's, and counts them."""
    final = editor.diagnostics(document, document.apply(last)).result
    with Editor(OURS, workspace) as fresh:
        expected = fresh.diagnostics(document, document.opening()).result
    require(final == expected, "the final diagnostics differ from those of a fresh open")
    return len(final)


def run(workspace: Path, plan: Plan) -> Iterator[str]:
    chance = random.Random(0)
    interval = plan.soak_edits // _SAMPLES
    count = 0
    slowest = (0.0, 0)
    with typist_for(OURS, workspace, MLIR) as typist:
        editor, document = typist.editor, typist.document
        usual = editor.diagnostics(document, document.opening()).result
        typist.wait_for_index()
        # The server prepares its completion lists in the user's first pause. That takes memory
        # once, and is no growth, so the pause is made now and not by chance later.
        time.sleep(_PAUSE_SECONDS)
        memory = {0: editor.connection.memory()}
        deadline = time.monotonic() + plan.soak_seconds
        while count < plan.soak_edits and (started := time.monotonic()) < deadline:
            first, *later = _burst(editor, document, chance)
            for edit in reversed(later):
                _make(editor, document, edit.undone(), chance)
            restored = editor.diagnostics(document, document.apply(first.undone())).result
            count += 2 * _BURST
            require(restored == usual, f"stale diagnostics after {count:,} edits, at {first.place}")
            slowest = max(slowest, (time.monotonic() - started, first.place.line + 1))
            if count % interval == 0:
                memory[count] = editor.connection.memory()
        memory[count] = editor.connection.memory()
        # These edits are not undone, so that the final comparison is made on a damaged text.
        _burst(editor, document, chance)
        found = _require_as_fresh(editor, document, _random_edit(document, 0, chance), workspace)
    yield table(
        "Memory during a long session in mlir",
        ["Edits", "Resident memory"],
        ([f"{edits:,}", megabytes(size)] for edits, size in memory.items()),
    )
    yield (
        f"The final {found:,} diagnostics equal those of a fresh open. The slowest {2 * _BURST}"
        f" edits, near line {slowest[1]:,}, took {duration(slowest[0])}."
    )
    require(
        count == plan.soak_edits,
        f"only {count:,} of {plan.soak_edits:,} edits were made in {plan.soak_seconds} s",
    )
    growth = Row("Resident memory", memory[count], memory[interval], _FLAT, megabytes)
    yield comparison("Growth", [growth], (f"{count:,} edits", f"{interval:,} edits"))

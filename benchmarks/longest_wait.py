"""Measures the longest time that any request waits after an awkward edit in a large file."""

import json
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.document import Edit
from benchmarks.editor import OURS, PEER
from benchmarks.plan import Plan, in_turns, require
from benchmarks.tables import Row, comparison
from benchmarks.typist import Typist, slower_median, typist_for
from benchmarks.workspaces import MLIR, ONNX, PYTORCH, Subject

TARGET = 0.25
_PAUSE_SECONDS = 0.01
# Work that an edit sets off can begin late, so requests go on for this long after each edit.
_WATCH_SECONDS = 0.6
_WATCH_SECONDS_AFTER_PASTE = 3

# These keys belong to other frameworks, so judging them takes an analysis of the loader.
_FOREIGN_ENTRY = {
    "name": "pasted.operator",
    "identifier": 7,
    "operator": 7,
    "size": "1",
    "value": 1,
    "inputs": [{"name": "x", "list": True, "option": "variadic", "typeAttr": "T"}],
    "operands": [{"name": "x", "type": "AnyType", "length": 1}],
    "attributes": [{"name": "axis", "type": "Mode", "visible": False, "label": "a"}],
}
# Each pair is a new entry's text before and after the place where completion is requested.
_COMPLETIONS = (
    ('"name": "', '"'),
    ('"name": "new.operator", "', '"'),
    ('"name": "new.operator", "category": "', '"'),
    ('"name": "new.operator", "attributes": [{ "name": "a", "type": "', '" }]'),
)


def _longest_hover(typist: Typist, edit: Edit, seconds: float) -> float:
    """Makes the edit, and then asks again and again, as a user who moves the pointer does."""
    editor, document = typist.editor, typist.document
    place = typist.entry.after('"')
    waits = [editor.ask_at("hover", document, place, document.apply(edit)).seconds]
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        time.sleep(_PAUSE_SECONDS)
        waits.append(editor.ask_at("hover", document, place).seconds)
    return max(waits)


def _paste(typist: Typist) -> float:
    keys = json.dumps(_FOREIGN_ENTRY)[1:]
    edit = Edit(typist.entry, "", f"{keys}, {{ ")
    return max(
        _longest_hover(typist, edit, _WATCH_SECONDS_AFTER_PASTE),
        _longest_hover(typist, edit.undone(), _WATCH_SECONDS),
    )


def _open_brackets(typist: Typist) -> float:
    value = typist.entry.after('"name": ')
    edits = [Edit(value, "", text) for text in ("[", "{", "[[", '"', "/*")]
    edits += [edit.undone() for edit in reversed(edits)]
    return max(_longest_hover(typist, edit, _WATCH_SECONDS / 2) for edit in edits)


def _first_completions(typist: Typist) -> float:
    editor, document = typist.editor, typist.document
    waits, offered = [], 0
    for before, after in _COMPLETIONS:
        edit = Edit(typist.entry, "", f"{before}{after} }}, {{ ")
        place = typist.entry.after(before)
        answer = editor.ask_at("completion", document, place, document.apply(edit))
        offered += bool(answer.result and answer.result["items"])
        waits += [answer.seconds, _longest_hover(typist, edit.undone(), _WATCH_SECONDS / 2)]
    require(offered == len(_COMPLETIONS), "a completion was empty")
    return max(waits)


def _waits(workspace: Path, subject: Subject) -> list[float]:
    """Each run has a fresh server, since a stall often comes only the first time."""
    with typist_for(OURS, workspace, subject) as typist:
        typist.open()
        typist.wait_for_index()
        return [_first_completions(typist), _paste(typist), _open_brackets(typist)]


def run(workspace: Path, plan: Plan) -> Iterator[str]:
    with typist_for(PEER, workspace, MLIR) as typist:
        typist.open()
        keystroke = slower_median([typist.fault(typist.misspelt_key) for _ in range(plan.rounds)])
    subjects = (MLIR, PYTORCH, ONNX)
    trials = [partial(_waits, workspace, subject) for subject in subjects]
    moments = ("a first completion", "a paste with foreign keys", "open brackets")
    rows = [
        Row(f"{subject.file_name}: {moment}", seconds, keystroke, TARGET)
        for subject, waits in zip(subjects, in_turns(trials, plan.slow_rounds), strict=True)
        for moment, seconds in zip(moments, waits, strict=True)
    ]
    yield comparison("The longest wait, against the peer's keystroke in mlir", rows)

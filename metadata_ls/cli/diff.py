"""Unified diffs, worked out from the edits: difflib alone takes minutes on a large file."""

import re
import sys
from collections.abc import Iterator
from difflib import unified_diff

from metadata_ls.text.display import printable
from metadata_ls.text.edits import Edit, apply_edits, in_order

_CONTEXT = 3
_MOST_LINES_TO_ALIGN = 1500
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_HUNK = re.compile(r"([-+])([0-9]+)")


def print_diff(name: str, text: str, edits: list[Edit]) -> None:
    diff = f"--- {printable(name)}\n+++ {printable(name)}\n" + "".join(_hunks(text, edits))
    # As bytes, so that the file's own line ends and encoding survive.
    sys.stdout.flush()
    sys.stdout.buffer.write(diff.encode("utf-8", "backslashreplace"))
    sys.stdout.buffer.flush()


def _hunks(text: str, edits: list[Edit]) -> Iterator[str]:
    done = lines_before = growth = 0
    for start, end, group in _neighbourhoods(text, edits):
        lines_before += text.count("\n", done, start)
        old = _LINE.findall(text, start, end)
        new = _LINE.findall(apply_edits(text[start:end], (edit.shifted(-start) for edit in group)))
        shifts = {"-": lines_before, "+": lines_before + growth}
        for line in _compared(old, new):
            if line.startswith("@@"):
                yield _renumbered(line, shifts)
            else:
                yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
        done, growth = start, growth + len(new) - len(old)


def _renumbered(header: str, shifts: dict[str, int]) -> str:
    return _HUNK.sub(lambda match: f"{match[1]}{int(match[2]) + shifts[match[1]]}", header)


def _compared(old: list[str], new: list[str]) -> list[str]:
    if max(len(old), len(new)) <= _MOST_LINES_TO_ALIGN:
        return list(unified_diff(old, new, n=_CONTEXT))[2:]
    shared = min(len(old), len(new), _CONTEXT)
    head = next((n for n in range(shared) if old[n] != new[n]), shared)
    room = min(len(old) - head, len(new) - head, _CONTEXT)
    tail = next((n for n in range(room) if old[-1 - n] != new[-1 - n]), room)
    return [
        f"@@ -1,{len(old)} +1,{len(new)} @@\n",
        *(" " + line for line in old[:head]),
        *("-" + line for line in old[head : len(old) - tail]),
        *("+" + line for line in new[head : len(new) - tail]),
        *(" " + line for line in old[len(old) - tail :]),
    ]


def _neighbourhoods(text: str, edits: list[Edit]) -> Iterator[tuple[int, int, list[Edit]]]:
    """Runs of whole lines that hold edits and their context."""
    start = end = 0
    group: list[Edit] = []
    for edit in in_order(edits):
        if not group or end < len(text):
            first, last = edit.start, edit.end
            for _ in range(_CONTEXT + 1):
                first = text.rfind("\n", 0, max(first, 0))
                last = text.find("\n", last) + 1 or len(text)
            if group and first + 1 > end:
                yield start, end, group
                group = []
            start, end = start if group else first + 1, last
        group.append(edit)
    if group:
        yield start, end, group

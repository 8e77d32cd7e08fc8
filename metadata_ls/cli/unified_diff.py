"""Prints a list of edits as a unified diff.

Only the lines around the edits are compared, since difflib takes minutes on a whole large file.
"""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence

from metadata_ls.cli.console import print_lines
from metadata_ls.text.display import printable
from metadata_ls.text.edits import Edit, apply_edits, in_order

_CONTEXT = 3
_STYLES = {"-": "red", "+": "green", "@": "cyan"}
_MOST_LINES_TO_ALIGN = 1500
_LINE = r"[^\n]*\n|[^\n]+"

_Change = tuple[str, int, int, int, int]
"""One step of a difflib comparison: a kind such as "replace", then old and new line ranges."""


def print_diff(name: str, text: str, edits: list[Edit]) -> None:
    diff = f"--- {printable(name)}\n+++ {printable(name)}\n" + "".join(_hunks(text, edits))
    if sys.stdout.isatty():
        lines = re.split("\r?\n", diff)[:-1]
        print_lines([(printable(line.expandtabs()), _STYLES.get(line[:1], ""))] for line in lines)
    else:
        # The diff is written as bytes, so that the file's own line ends survive and `patch` accepts
        # it.
        sys.stdout.flush()
        sys.stdout.buffer.write(diff.encode("utf-8", "backslashreplace"))
        sys.stdout.buffer.flush()


def _hunks(text: str, edits: list[Edit]) -> Iterator[str]:
    done = lines_before = growth = 0
    for start, end, group in _neighbourhoods(text, edits):
        lines_before += text.count("\n", done, start)
        old = re.findall(_LINE, text[start:end])
        edited = apply_edits(text[start:end], (edit.shifted(-start) for edit in group))
        new = re.findall(_LINE, edited)
        for hunk in _compared(old, new):
            (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
            removed = _range(lines_before + old_start, old_end - old_start)
            added = _range(lines_before + growth + new_start, new_end - new_start)
            yield f"@@ -{removed} +{added} @@\n"
            for kind, old_start, old_end, new_start, new_end in hunk:
                yield from _marked(" " if kind == "equal" else "-", old[old_start:old_end])
                if kind != "equal":
                    yield from _marked("+", new[new_start:new_end])
        done, growth = start, growth + len(new) - len(old)


def _range(lines_before: int, length: int) -> str:
    return f"{lines_before + bool(length)},{length}"


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield mark + (line if line.endswith("\n") else line + "\n\\ No newline at end of file\n")


def _compared(old: list[str], new: list[str]) -> Iterable[Sequence[_Change]]:
    # Every `check` imports this module, but only `--diff` needs difflib, which is slow to import.
    from difflib import SequenceMatcher

    shared = min(len(old), len(new))
    room = min(shared, _CONTEXT)
    tail = next((n for n in range(room) if old[-1 - n] != new[-1 - n]), room)
    room = min(shared - tail, _CONTEXT)
    head = next((n for n in range(room) if old[n] != new[n]), room)
    old_end, new_end = len(old) - tail, len(new) - tail
    if max(len(old), len(new)) > _MOST_LINES_TO_ALIGN:
        middle = ("replace", head, old_end, head, new_end)
        return [
            [("equal", 0, head, 0, head), middle, ("equal", old_end, len(old), new_end, len(new))]
        ]
    # The unchanged lines before and after the edits are replaced by unique numbers, so that difflib
    # cannot match them with other lines. JSON has many identical lines, such as `},`. A wrong match
    # could leave a hunk with too few context lines, and `patch` would misplace it.
    before, after = range(head), range(head, head + tail)
    return SequenceMatcher(
        None, [*before, *old[head:old_end], *after], [*before, *new[head:new_end], *after]
    ).get_grouped_opcodes(_CONTEXT)


def _neighbourhoods(text: str, edits: list[Edit]) -> Iterator[tuple[int, int, list[Edit]]]:
    """Yields each group of nearby edits, with the range of its lines and their context."""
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

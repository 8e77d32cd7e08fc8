"""Describes changes to a text as replaced ranges, and applies and combines them."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str

    def shifted(self, distance: int) -> "Edit":
        return Edit(self.start + distance, self.end + distance, self.text)


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Sorts edits by position. Insertions at the same place keep their order."""
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Returns the text with the edits made. Raises ValueError if two of them overlap."""
    pieces: list[str] = []
    done = 0
    for edit in in_order(edits):
        if edit.start < done:
            raise ValueError(f"edits overlap at offset {edit.start}")
        pieces += text[done : edit.start], edit.text
        done = edit.end
    pieces.append(text[done:])
    return "".join(pieces)


def narrowed(old: str, new: str, start: int = 0) -> list[Edit]:
    """Returns a list with the smallest edit that turns `old` into `new`, or an empty list.

    `start` is the offset at which `old` stands in the file.
    """
    if old == new:
        return []
    head = _shared_start(old, new)
    # Do not start or end the edit inside a CRLF, since no line and column names that place.
    if head > 0 and old.startswith("\r\n", head - 1):
        head -= 1
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    if 0 < tail < len(old) and old.startswith("\r\n", len(old) - tail - 1):
        tail -= 1
    return [Edit(start + head, start + len(old) - tail, new[head : len(new) - tail])]


def _shared_start(left: str, right: str) -> int:
    length = min(len(left), len(right))
    differing = (index for index in range(length) if left[index] != right[index])
    return next(differing, length)


def compose(first: list[Edit], between: str, second: list[Edit]) -> list[Edit]:
    """Returns edits of the original text that have the effect of `first` followed by `second`.

    `between` is the text after the edits in `first`. The offsets in `second` refer to that text.
    """
    # Each tuple describes one edit: its start and end in `between`, the change in length (for an
    # edit of `first`), and the edit itself (for an edit of `second`).
    steps: list[tuple[int, int, int, Edit | None]] = [
        (edit.start, edit.end, 0, edit) for edit in in_order(second)
    ]
    shift = 0
    for edit in in_order(first):
        growth = len(edit.text) - (edit.end - edit.start)
        steps.append((edit.start + shift, edit.end + shift + growth, growth, None))
        shift += growth
    steps.sort(key=lambda step: step[:2])
    combined = []
    shift = index = 0
    while index < len(steps):
        start = end = steps[index][0]
        origin, inner = start - shift, []
        while index < len(steps) and steps[index][0] <= end:
            _, stop, growth, later = steps[index]
            end, shift, index = max(end, stop), shift + growth, index + 1
            if later:
                inner.append(later.shifted(-start))
        combined.append(Edit(origin, end - shift, apply_edits(between[start:end], inner)))
    return combined

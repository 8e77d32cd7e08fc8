"""Replacements in a text."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str

    def shifted(self, distance: int) -> "Edit":
        return Edit(self.start + distance, self.end + distance, self.text)


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """By position; insertions at one place keep their order."""
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """The text after edits that do not overlap."""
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
    """The one edit, if any, that turns old into new without touching their equal ends."""
    if old == new:
        return []
    head = _shared_start(old, new)
    # A position between CR and LF cannot be sent to an editor.
    head -= head > 0 and old.startswith("\r\n", head - 1)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    tail -= 0 < tail < len(old) and old.startswith("\r\n", len(old) - tail - 1)
    return [Edit(start + head, start + len(old) - tail, new[head : len(new) - tail])]


def _shared_start(left: str, right: str) -> int:
    differing = (i for i, (one, other) in enumerate(zip(left, right, strict=False)) if one != other)
    return next(differing, min(len(left), len(right)))


def compose(first: list[Edit], between: str, second: list[Edit]) -> list[Edit]:
    """Edits to the original text that do both rounds; ``between`` is the text after the first."""
    # Each step: its span in the text between, its growth if of the first round, else the edit.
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
            inner += [later.shifted(-start)] if later else []
        combined.append(Edit(origin, end - shift, apply_edits(between[start:end], inner)))
    return combined

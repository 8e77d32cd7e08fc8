"""Works out which number a line of a file will have after some edits."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from metadata_ls.text.buffer import TextBuffer
from metadata_ls.text.edits import Edit, in_order
from metadata_ls.text.positions import count_line_ends


def lines_after(buffer: TextBuffer, edits: Iterable[Edit], lines: Iterable[int]) -> list[int]:
    """Maps line numbers, counted from 0, to their numbers after the edits.

    A line that an edit replaces is mapped to the line where that edit starts.
    """
    ordered = in_order(edits)
    growths = (
        count_line_ends(edit.text) - count_line_ends(buffer.slice(edit.start, edit.end))
        for edit in ordered
    )
    shifts = list(accumulate(growths, initial=0))
    result = []
    for line in lines:
        offset = buffer.line_start(line)
        done = bisect_right(ordered, offset, key=lambda edit: edit.end)
        if done < len(ordered):
            offset = min(offset, ordered[done].start)
        result.append(buffer.position(offset).line + shifts[done])
    return result

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from metadata_ls.cli import unified_diff as diff
from metadata_ls.text.edits import Edit, apply_edits


@st.composite
def edited_texts(draw):
    """Makes texts with many identical lines, where a diff can easily match the wrong ones."""
    lines = st.lists(st.sampled_from(["a\n", "b\n", "c\n", "a"]), max_size=30).map("".join)
    text = draw(lines)
    cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
    spans = zip(cuts[::2], cuts[1::2], strict=False)
    return text, [Edit(start, end, draw(lines)[:6]) for start, end in spans]


def patched(text, patch):
    """Applies a diff as strictly as `patch`: a hunk short of context must end the file."""
    lines, result, done = text.splitlines(keepends=True), [], 0
    for header, body in re.findall(r"@@ (.*) @@\n((?:[-+ \\].*\n)*)", patch):
        rows = re.findall(r"([-+ ])(.*(?=\n\\)|.*\n)(?:\n\\.*\n)?", body)
        old, new = ([line for mark, line in rows if mark != other] for other in "+-")
        start, length, new_start, new_length = map(int, re.findall(r"\d+", header))
        start -= bool(length)
        result += lines[done:start]
        assert (length, new_start - bool(new), new_length) == (len(old), len(result), len(new))
        assert start >= done and lines[start : start + length] == old
        result, done = result + new, start + length
        assert done == len(lines) or [mark for mark, _ in rows[-3:]] == [" "] * 3
    return "".join(result + lines[done:])


@pytest.mark.parametrize("most_lines", [0, 1500])
@given(case=edited_texts())
@example(case=("x\ny\nz\na\nb\nc\nd\na\nb\nc\ne\n", [Edit(6, 14, "")]))
def test_the_diff_applies(most_lines, case):
    text, edits = case
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(diff, "_MOST_LINES_TO_ALIGN", most_lines)
        assert patched(text, "".join(diff._hunks(text, edits))) == apply_edits(text, edits)

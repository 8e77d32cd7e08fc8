"""Detects how a file is laid out, so that edits can follow its indentation and spacing."""

import re
from collections import Counter
from typing import NamedTuple

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.choices import Style
from metadata_ls.text.positions import LINE_END

Padding = tuple[str, str, str]
"""The three gaps in a one-line list such as `[ 1, 2 ]`: after `[`, after commas, before `]`."""

SPACED: Padding = (" ", " ", " ")
TIGHT: Padding = ("", " ", "")
WIDE: Padding = ("   ", "   ", " ")
"""Netron's formatting script accidentally writes some nested lists as `[   1,   2 ]`.

Our formatter leaves such lists alone, to avoid needless diffs, but never pads a list that way
itself.
"""

_QUICK_SAMPLE = 64 * 1024
THOROUGH_SAMPLE = 2 * 1024 * 1024

_ENTRY_START = r"[\r\n]([ \t]*)\{(?:[ \t]*[\r\n]+([ \t]*)[^\s}])?"
_INLINE_LIST = r'": \[(?<=[^\\]": \[)( *)[^\s\]{]'
_UP_TO_COMMENT = r'(?:[^{}"/]++|"(?:[^"\\]++|\\.)*+")*+/'
_INLINE_CONTENT = {
    Style.BRACELESS_INLINE: r"[^{}/]*+\}",
    Style.NAME_AND_TYPE_INLINE: r'\s*+"name": "[^"]*+",\s*+"type": "[^"]*+"\s*+\}',
}


class Layout(NamedTuple):
    style: Style
    indent: str = "  "
    newline: str = "\n"
    list_padding: Padding = SPACED
    line_entry_indent: str | None = None
    """The indentation before each entry, in a file with one entry per line. Otherwise None."""

    def line(self, level: int) -> str:
        return self.newline + self.indent * level


def detect_layout(file: MetadataFile, sample_size: int = _QUICK_SAMPLE) -> Layout:
    """Detects the indentation, line ends and spacing that most of a file's entries have.

    Where the text does not decide, the style of Netron's own file for this framework is used. An
    overlay, which is a file of additions to another metadata file, follows that other file instead.
    """
    document = file.document
    sample = document.buffer.slice(0, sample_size)
    usual = detect_layout(file.base) if file.base else Layout(file.framework.writing.style)
    entry_indents: Counter[str] = Counter()
    line_entry_indents: Counter[str] = Counter()
    indents = Counter({usual.indent: 0})
    in_sample = document.segment_at(sample_size).index + 1
    entries = document.segments[1 : min(len(document.segments) - 1, in_sample, 200)]
    entry_start = re.compile(_ENTRY_START)
    for entry in entries:
        origin = document.origin(entry)
        if match := entry_start.match(sample, _line_break(sample, origin, origin + entry.start)):
            outer, inner = match[1], match[2] or ""
            entry_indents[outer] += 1
            if not LINE_END.search(sample, origin + entry.start, origin + entry.end):
                line_entry_indents[outer] += 1
            indents.update(unit for unit in (outer, inner[len(outer) :]) if unit)
    depth = len(entry_indents.most_common(1)[0][0]) if entry_indents else 0
    style = _style(sample, depth, usual.style)
    line_entry_indent = None
    if 2 * line_entry_indents.total() > len(entries):
        line_entry_indent = line_entry_indents.most_common(1)[0][0]
    indent = indents.most_common(1)[0][0]
    return Layout(style, indent, usual_newline(sample), _padding(sample, style), line_entry_indent)


def _line_break(text: str, start: int, end: int) -> int:
    return max(text.rfind("\n", start, end), text.rfind("\r", start, end), start)


def _style(sample: str, entry_depth: int, usual: Style) -> Style:
    member = rf"[ \t]{{{entry_depth + 1},}}+\{{[ \t]*+"
    if usual in _INLINE_CONTENT:
        # These styles write only simple objects on one line, such as `{ "name": "x", "type": "T"
        # }`. So the file departs from the style only if such simple objects take several lines too.
        # The first search is a quick pre-check, since a pattern that starts with a brace is faster
        # than one that starts with a line end.
        ending = rf"\{{[ \t]*+[\r\n]{_INLINE_CONTENT[usual]}"
        is_expanded = re.search(ending, sample) and re.search(
            rf"[\r\n]{member}[\r\n]{_INLINE_CONTENT[usual]}", sample
        )
        is_inline = is_expanded and re.search(rf"[\r\n]{member}[^}}\r\n]", sample)
        return Style.EXPANDED if is_expanded and not is_inline else usual
    # Count how many lists have their objects on one line each, and how many spread them out. Only a
    # list's first object is counted, so that one long list does not decide the style. An object
    # with a comment is skipped, since it could not be written on one line anyway.
    members = re.findall(rf"\[[ \t]*+(?:\r\n|\r|\n){member}(?!{_UP_TO_COMMENT})([^}}])", sample)
    expanded = members.count("\n") + members.count("\r")
    inline = len(members) - expanded
    if inline == expanded:
        return usual
    return Style.COMPACT if inline > expanded else Style.EXPANDED


def usual_newline(sample: str) -> str:
    """Returns the line end that the text has most often."""
    both = sample.count("\r\n")
    counts = {"\n": sample.count("\n") - both, "\r\n": both, "\r": sample.count("\r") - both}
    return max(counts, key=counts.__getitem__)


def _padding(sample: str, style: Style) -> Padding:
    if style is Style.BRACELESS_INLINE:
        return TIGHT
    gaps = re.findall(_INLINE_LIST, sample)
    return TIGHT if 2 * gaps.count("") > len(gaps) else SPACED

"""Supports completion in a new file, where the first entry must also add the `[` and `]`."""

import re
from typing import NamedTuple

from metadata_ls.ide.proposals.insertion import Insertion
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.layout import Layout
from metadata_ls.text.positions import Span

_LONGEST_NEW_FILE = 200
_FIRST_KEYSTROKES = r"""(?P<lead>[ \t\[{]*["']?)(?P<word>[\w.:]*)["']?[ \t\]}]*"""


class Start(NamedTuple):
    """The one line typed so far in a new file, such as `[{"Re`. Completion replaces all of it."""

    span: Span
    lead: str
    """The brackets and the quote that were typed before the name."""
    typed: str
    """The part of the operator's name that stands before the cursor."""
    has_line_end: bool

    def insertion(self, layout: Layout) -> Insertion:
        closing = layout.newline + "]" + ("" if self.has_line_end else layout.newline)
        return Insertion(self.span, "[" + layout.line(1), closing, typed_lead=self.lead)


def start_at(file: MetadataFile, offset: int) -> Start | None:
    """Returns the line typed so far in a new file, such as `[{"Re`, or None in any other file."""
    buffer = file.document.buffer
    if len(buffer) > _LONGEST_NEW_FILE:
        return None
    text, line = buffer.text, buffer.position(offset).line
    start, end = buffer.line_start(line), buffer.line_end(line)
    match = re.compile(_FIRST_KEYSTROKES).fullmatch(text, start, end)
    if not match or text[:start].strip() or text[end:].strip():
        return None
    lead, typed = match["lead"][: offset - start], text[match.start("word") : offset]
    return Start(Span(start, end), lead, typed[: len(match["word"])], end < len(text))

"""The first entry of a file that is empty but for its first keystrokes."""

import re
from dataclasses import dataclass

from metadata_ls.ide.completion.insertion import Insertion
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.layout import Layout
from metadata_ls.text.positions import Span

_LONGEST = 200
_FIRST_KEYSTROKES = re.compile(r"""(?P<lead>[ \t\[{]*["']?)(?P<word>[\w.:]*)["']?[ \t\]}]*""")


@dataclass(frozen=True)
class Start:
    """The only line of the file."""

    span: Span
    lead: str
    typed: str
    is_ended: bool

    def insertion(self, layout: Layout) -> Insertion:
        closing = layout.newline + "]" + ("" if self.is_ended else layout.newline)
        return Insertion(self.span, "[" + layout.line(1), closing, typed_lead=self.lead)


def start_at(file: MetadataFile, offset: int) -> Start | None:
    buffer = file.document.buffer
    if len(buffer) > _LONGEST:
        return None
    text, line = buffer.text, buffer.position(offset).line
    start, end = buffer.line_start(line), buffer.line_end(line)
    match = _FIRST_KEYSTROKES.fullmatch(text, start, end)
    if not match or text[:start].strip() or text[end:].strip():
        return None
    lead, typed = match["lead"][: offset - start], text[match.start("word") : offset]
    return Start(Span(start, end), lead, typed[: len(match["word"])], end < len(text))

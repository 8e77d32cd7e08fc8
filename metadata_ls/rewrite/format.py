"""Formats a file with the indentation and line breaks that most of its entries already have."""

from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.layout import THOROUGH_SAMPLE, Layout, detect_layout
from metadata_ls.rewrite.soundness import require_sound
from metadata_ls.rewrite.spacing import respace
from metadata_ls.syntax.document import Document
from metadata_ls.syntax.segment import Role
from metadata_ls.text.buffer import TextBuffer
from metadata_ls.text.edits import Edit, apply_edits, compose, narrowed
from metadata_ls.text.positions import LINE_END, Span
from metadata_ls.text.steps import Steps

# An entry that needs more whitespace edits than this gets one large edit instead, since editors
# take minutes to apply many thousands of small edits.
_MOST_EDITS_PER_ENTRY = 12
_MOST_PASSES = 4


def format_edits(file: MetadataFile, within: Span | None = None) -> Steps[list[Edit]]:
    """Formats the whole file, or the entries that touch a span.

    Raises RefusedError if the file is malformed.
    """
    require_sound(file)
    layout = detect_layout(file, THOROUGH_SAMPLE)
    edits = more = yield from _respaced(file.document, layout, within)
    # The formatting style is detected from the file's own text, so formatting an inconsistent file
    # can change which style is detected. Repeat until the style stays the same, so that formatting
    # the result again changes nothing.
    for _ in range(_MOST_PASSES):
        if within or not more:
            break
        text = apply_edits(file.document.buffer.text, more)
        file = yield from file.copy_with((yield from Document.parse_in_steps(TextBuffer(text))))
        used, layout = layout, detect_layout(file, THOROUGH_SAMPLE)
        if layout == used:
            break
        more = yield from _respaced(file.document, layout, None)
        edits = compose(edits, text, more)
    return edits


def _respaced(document: Document, layout: Layout, within: Span | None) -> Steps[list[Edit]]:
    edits: list[Edit] = []
    if not document.entries:
        return edits
    for segment in document.segments[1:]:
        span = document.span(segment)
        if within and (span.end <= within.start or span.start >= max(within.end, within.start + 1)):
            continue
        text = document.text(segment)
        if segment.role is Role.TAIL:
            text = text[: segment.end]
        indent = layout.line_entry_indent
        is_one_line = not LINE_END.search(text, segment.start, segment.end)
        if indent is not None and is_one_line and segment.role is Role.ENTRY:
            # In a file with one entry per line, the author may have aligned the keys in columns. So
            # fix the whitespace around the entry, and leave the whitespace inside it alone.
            around = respace(text, layout._replace(indent=indent))
            local = [edit for edit in around if not segment.start < edit.end < segment.end]
        else:
            local = respace(text, layout)
        if len(local) > _MOST_EDITS_PER_ENTRY:
            local = narrowed(text, apply_edits(text, local))
        edits += (edit.shifted(document.origin(segment)) for edit in local)
        yield
    return edits

"""Formatting a file in its own layout."""

from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.layout import THOROUGH_SAMPLE, detect_layout
from metadata_ls.rewrite.soundness import require_sound
from metadata_ls.rewrite.spacing import respace
from metadata_ls.syntax.segment import Role
from metadata_ls.text.edits import Edit, apply_edits, narrowed
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import Steps

# Editors apply edits one by one, which takes minutes for a file that was on one line.
_MOST_EDITS_PER_ENTRY = 12


def format_edits(file: MetadataFile, within: Span | None = None) -> Steps[list[Edit]]:
    """For the whole file, or the entries that touch a span. Raises RefusedError."""
    require_sound(file)
    document = file.document
    if len(document.segments) == 2:
        return []
    layout = detect_layout(file, THOROUGH_SAMPLE)
    edits: list[Edit] = []
    for segment in document.segments[1:]:
        span = document.span(segment)
        if within and (span.end <= within.start or span.start >= max(within.end, within.start + 1)):
            continue
        text = document.text(segment)
        if segment.role is Role.TAIL:
            text = text[: segment.end]
        local = respace(text, layout)
        if len(local) > _MOST_EDITS_PER_ENTRY:
            local = narrowed(text, apply_edits(text, local))
        edits += (edit.shifted(document.origin(segment)) for edit in local)
        yield
    return edits

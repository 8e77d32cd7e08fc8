"""What a rewrite must not lose: words, comments and entries."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from metadata_ls.syntax.document import Document
from metadata_ls.syntax.segment import Role, Segment
from metadata_ls.syntax.tree import ProblemKind
from metadata_ls.text.display import shown
from metadata_ls.text.positions import Span

Content = Counter[str]
"""Words, whole comments, and ENTRY once for each entry."""

ENTRY = "an entry"

# Any sign counts as a word, except JSON's own and a backslash that only JSON5 needs.
_WORD = re.compile(r"""\\\\|\\(?!['\r\n\u2028\u2029])|\w+|[^][{},:"'\\\s\w\x00-\x1f]""")
_WORD_AFTER_ESCAPE = re.compile(r"\\(?:[bfnrt]|u00[01][0-9a-f])(\w+)")


class Drop(NamedTuple):
    """What a rewrite says that it drops, and where."""

    offset: int
    content: Content


def words_in(text: str) -> Content:
    words = Counter(_WORD.findall(text))
    if doubled := words.pop("\\\\", 0):
        words["\\"] += doubled
    return words


def content_of(document: Document, span: Span) -> Content:
    content = words_outside(document, span, ProblemKind.COMMENT)
    content.update(
        document.buffer.slice(*comment) for comment in _spans(document, span, ProblemKind.COMMENT)
    )
    for segment in _segments(document, span):
        is_within = span.start <= document.span(segment).start < span.end
        is_sound = segment.role is Role.ENTRY and not segment.broken
        if is_within and is_sound and isinstance(document.value(segment), dict):
            content[ENTRY] += 1
    return content


def words_outside(document: Document, span: Span, *kinds: ProblemKind) -> Content:
    """The words of a span, without those where the text has such a problem."""
    pieces, start = [], span.start
    for skipped in _spans(document, span, *kinds):
        pieces.append(document.buffer.slice(start, skipped.start))
        start = skipped.end
    pieces.append(document.buffer.slice(min(start, span.end), span.end))
    return words_in(" ".join(pieces))


def lost_from(wanted: Content, document: Document, span: Span) -> Content:
    """What the span lacks of the wanted content."""
    lost = wanted - content_of(document, span)
    if lost:
        # A raw tab that has become `\t` runs into the word after it.
        lost -= Counter(_WORD_AFTER_ESCAPE.findall(document.buffer.slice(*span)))
    return lost


def described(lost: Content) -> str:
    if ENTRY in lost:
        return ENTRY
    longest = max(lost, key=len)
    return f"the {'comment' if longest.startswith(('//', '/*')) else 'word'} {shown(longest)}"


def _segments(document: Document, span: Span) -> list[Segment]:
    first, last = document.segment_at(span.start), document.segment_at(span.end)
    return document.segments[first.index : last.index + 1]


def _spans(document: Document, span: Span, *kinds: ProblemKind) -> Iterator[Span]:
    """Of the problems that start within the span."""
    for segment in _segments(document, span):
        origin = document.origin(segment)
        first, stop = (
            bisect_left(segment.problems, offset - origin, key=lambda one: one.span.start)
            for offset in span
        )
        for problem in segment.problems[first:stop]:
            if problem.kind in kinds:
                yield problem.span.shifted(origin)

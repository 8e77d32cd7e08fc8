"""Turning a proposal into a finished edit, with its quotes, commas and line breaks."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.rewrite.layout import Layout
from metadata_ls.syntax.segment import Role
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import Span

CARET = "\0"
"""Where the cursor lands. JSON text cannot hold this character."""


class ItemKind(Enum):
    KEY = auto()
    VALUE = auto()
    CATEGORY = auto()
    TYPE = auto()
    ENUM_MEMBER = auto()
    OPERATOR = auto()
    MEMBER = auto()
    SKELETON = auto()


@dataclass(slots=True)
class Proposal:
    label: str
    kind: ItemKind
    text: str
    """JSON to put in place of the token, possibly with a CARET."""
    detail: str = ""
    documentation: str = ""

    @property
    def plain_text(self) -> str:
        return self.text.replace(CARET, "")

    @property
    def snippet(self) -> str | None:
        if CARET not in self.text:
            return None
        return re.sub(r"[\\$]", r"\\\g<0>", self.text).replace(CARET, "$1")


@dataclass(frozen=True)
class Insertion:
    """What all proposals at one cursor share."""

    span: Span
    """On one line, and around the cursor."""
    prefix: str = ""
    suffix: str = ""
    comma: Edit | None = None
    """The comma that the previous sibling needs, where it does not touch the span."""
    typed_lead: str = ""
    """What the span starts with that is no part of a name, for the editor's filter."""


def insertion_at(cursor: Cursor, layout: Layout | None = None, level: int = 1) -> Insertion | None:
    """With a layout, the text gets a line of its own. None if nothing fits on one line."""
    buffer, span, prefix = cursor.file.document.buffer, cursor.span, ""
    value = cursor.pair.value if cursor.pair and cursor.spot is Spot.VALUE else None
    if value and cursor.token is None:
        if value.is_container:
            return None
        span = Span(cursor.offset, value.end + cursor.origin)
        prefix = buffer.slice(cursor.offset, value.start + cursor.origin)
    if prefix.strip():
        return None
    if cursor.pair and cursor.spot is Spot.VALUE and cursor.pair.colon is None:
        span, prefix = Span(cursor.pair.key.end + cursor.origin, span.end), ": "
    covered = buffer.slice(*span)
    if "\n" in covered or "\r" in covered:
        return None
    before = buffer.slice(max(span.start - 200, 0), span.start)
    following = buffer.slice(span.end, span.end + 200)
    after = following.lstrip(" \t")[:1]
    gap = len(following) - len(following.lstrip(" \t"))
    if not prefix and before.endswith((":", ",")) and layout is None:
        prefix = " " if cursor.token is None else ""
    comma_at, needs_comma = _commas(cursor, span)
    suffix = "," if needs_comma else ""
    if layout:
        head = before.rstrip(" \t")
        if head.endswith(("\r", "\n")):
            prefix = (layout.indent * level)[len(before) - len(head) :]
        else:
            prefix = layout.line(level)
        if after in ("{", "]"):
            indent = layout.indent * (level - (after == "]"))
            suffix += layout.newline + indent[gap:]
    elif needs_comma and after == '"' and not gap:
        suffix += " "
    comma = None if comma_at is None else Edit(comma_at, comma_at, ",")
    if comma and comma.start == span.start:
        prefix, comma = "," + (prefix or " "), None
    lead = re.match(r"""[ \t]*["']?""", covered)
    return Insertion(span, prefix, suffix, comma, lead[0] if lead else "")


def _commas(cursor: Cursor, span: Span) -> tuple[int | None, bool]:
    """Where a comma is missing before the span, and whether one is missing after it."""
    parent = cursor.parent
    if parent is None:
        return _commas_between_entries(cursor)
    start, end = span.shifted(-cursor.origin)
    if cursor.pair:
        start, end = cursor.pair.key.start, max(end, cursor.pair.span.end)
    siblings = parent.child_spans()
    previous = next((one for one in reversed(siblings) if one.end <= start), None)
    following = next((one for one in siblings if one.start >= end), None)
    comma_at = None
    if previous and not any(previous.end <= comma < start for comma in parent.commas):
        comma_at = previous.end + cursor.origin
    only_renames = cursor.spot is Spot.KEY and cursor.pair and cursor.pair.colon is not None
    if following is None or only_renames:
        return comma_at, False
    return comma_at, not any(end <= comma < following.start for comma in parent.commas)


def _commas_between_entries(cursor: Cursor) -> tuple[int | None, bool]:
    document, segment = cursor.file.document, cursor.segment
    has_comma = segment.role is Role.ENTRY and document.text(segment).endswith(",")
    is_last = segment.index >= len(document.segments) - 2
    if cursor.token is None and cursor.offset > document.span(segment).start:
        return document.span(segment).end, not has_comma and not is_last
    previous = document.segments[segment.index - 1]
    comma_at = None
    if previous.role is Role.ENTRY and not document.text(previous).endswith(","):
        comma_at = document.span(previous).end
    if cursor.token is None:
        return comma_at, segment.role is Role.ENTRY
    return comma_at, not has_comma and not is_last

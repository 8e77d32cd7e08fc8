"""Works out the commas, colons, brackets and line breaks that a completion item needs."""

import re
from copy import copy
from typing import NamedTuple

from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.ide.proposals.rendering import CARET, Proposal
from metadata_ls.rewrite.layout import Layout, detect_layout
from metadata_ls.rewrite.spacing import lay_out
from metadata_ls.syntax.segment import Role
from metadata_ls.syntax.tree import Kind, Node
from metadata_ls.text.buffer import TextBuffer
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import LINE_END, Span, line_start

_BLANKS = " \t"
_NEARBY = 500
_LEAD = r"""[ \t{]*["']?"""


class Insertion(NamedTuple):
    """The text that a completion replaces, and the commas and line breaks that go around it."""

    span: Span
    """The range to replace. The protocol demands that it is on one line and contains the cursor."""
    prefix: str = ""
    suffix: str = ""
    comma: Edit | None = None
    """An edit that adds a comma after the previous item, if that place lies outside `span`."""
    typed_lead: str = ""
    """The spaces, brace or quote typed before the word, such as the `{"` of `{"Con`.

    Editors filter items by all of the replaced text, so each item's filter text must start with it.
    """

    def around(self, proposal: Proposal) -> Proposal:
        """Returns the completion item with the punctuation that it needs before and after it."""
        if not self.prefix and not self.suffix:
            return proposal
        suffix = self.suffix
        # The caret goes after the item's comma, but before a closing bracket or line break, ready
        # for the next item.
        if (after_comma := suffix.removeprefix(",")) and not proposal.places_caret:
            suffix = suffix.removesuffix(after_comma) + CARET + after_comma
        return proposal._replace(text=self.prefix + proposal.text + suffix)

    def filter_text(self, proposal: Proposal) -> str:
        """Returns the item's `filterText`. An editor lists the item if the typing matches it."""
        quote = self.typed_lead[-1] if self.typed_lead.endswith(('"', "'")) else ""
        return self.typed_lead + proposal.label + quote


def line_before(buffer: TextBuffer, offset: int) -> str:
    """Returns the text from the line's start to the offset, or its last 500 characters."""
    return LINE_END.split(buffer.slice(max(offset - _NEARBY, 0), offset))[-1]


def line_after(buffer: TextBuffer, offset: int) -> str:
    return LINE_END.split(buffer.slice(offset, offset + _NEARBY))[0]


def leading_blanks(text: str) -> str:
    return text[: len(text) - len(text.lstrip(_BLANKS))]


def own_indent(cursor: Cursor, local: int) -> str | None:
    """Returns the indentation of the token at offset `local` of the cursor's entry.

    Returns None if the token is not the first thing on its line.
    """
    text = cursor.file.document.text(cursor.segment)
    start = line_start(text, local)
    return text[start:local] if start and not text[start:local].strip() else None


def for_list_item(cursor: Cursor) -> Insertion | None:
    """Works out the text to replace, and the commas to add, for a string or number in a list."""
    return _finished(cursor, _in_line(cursor, cursor.span, ""))


def for_value(cursor: Cursor) -> Insertion | None:
    """Works out the text to replace for a key's value.

    Returns None if the present value is a list or an object, or is on another line.
    """
    buffer, span, prefix = cursor.file.document.buffer, cursor.span, ""
    assert cursor.pair
    if (value := cursor.pair.value) and cursor.token is None:
        span = Span(cursor.offset, value.end + cursor.origin)
        prefix = buffer.slice(cursor.offset, value.start + cursor.origin)
        if value.is_container or prefix.strip():
            return None
    if cursor.pair.colon is None:
        span, prefix = Span(cursor.pair.key.end + cursor.origin, span.end), ": "
    return _finished(cursor, _in_line(cursor, span, prefix))


def for_key(cursor: Cursor) -> Insertion | None:
    """Works out where a new key goes. It gets its own line if the object's other keys do."""
    parent, span = cursor.parent, cursor.span
    assert parent
    if cursor.pair and cursor.pair.colon is not None:
        return _finished(cursor, _in_line(cursor, span))
    level = len(cursor.parent_path) + 1
    if new_braces := _new_brackets(cursor):
        return _finished(cursor, _first_key(cursor, new_braces, detect_layout(cursor.file), level))
    others = [pair.key.start for pair in parent.pairs if pair is not cursor.pair]
    indent = own_indent(cursor, others[0] if others else span.start - cursor.origin)
    if indent is None:
        return _finished(cursor, _in_line(cursor, span))
    if others:
        newline, outer = _break_and_indent(cursor, parent, others[0])
    else:
        layout = detect_layout(cursor.file)
        newline, outer, indent = layout.newline, layout.indent * level, layout.indent * (level + 1)
    return _finished(cursor, _on_own_line(cursor, newline, indent, outer))


def _break_and_indent(cursor: Cursor, parent: Node, key_start: int) -> tuple[str, str]:
    """Returns the line ending (LF or CRLF) used before a key, and the indentation of its object."""
    document = cursor.file.document
    text = document.text(cursor.segment)
    start = line_start(text, key_start)
    newline = "\r\n" if text.endswith("\r\n", 0, start) else text[start - 1]
    return newline, leading_blanks(line_before(document.buffer, parent.start + cursor.origin))


def _first_key(cursor: Cursor, braces: Node, layout: Layout, level: int) -> Insertion:
    """Works out how to insert the first key into a `{}` that the user has just typed.

    The braces get the line breaks and indentation that the file's other objects have.
    """
    outer = _on_container(cursor, braces)
    is_item = outer.spot is not Spot.VALUE
    sample = lay_out('{"name": 0, "type": 0}', layout, level, is_item)
    opening, closing = sample[: sample.index('"')], sample[sample.rindex("0") + 1 :]
    if not is_item:
        return _filling(cursor, braces, opening[1:], closing)
    place = _as_item(outer, layout, level)
    # A comma is needed if another object follows. `_as_item` can miss that: while the new `{` is
    # unclosed, the parser takes the following object to be inside it.
    following = cursor.file.document.buffer.slice(outer.span.end, outer.span.end + _NEARBY)
    if following.lstrip().startswith("{") and not place.suffix.startswith(","):
        closing += ","
    return place._replace(prefix=place.prefix + opening, suffix=closing + place.suffix)


def for_object(cursor: Cursor, layout: Layout, level: int) -> Insertion | None:
    """Works out how to insert a whole object into a list. `level` is its depth, 1 for an entry."""
    return _finished(cursor, _as_item(cursor, layout, level))


def _as_item(cursor: Cursor, layout: Layout, level: int) -> Insertion:
    if brackets := _new_brackets(cursor):
        return _filling(cursor, brackets, layout.line(level), layout.line(level - 1) + "]")
    return _on_own_line(cursor, layout.newline, layout.indent * level, layout.indent * (level - 1))


def _in_line(cursor: Cursor, span: Span, prefix: str = "") -> Insertion:
    buffer = cursor.file.document.buffer
    if not prefix and cursor.token is None and line_before(buffer, span.start).endswith((":", ",")):
        prefix = " "
    comma, needs_comma = _commas(cursor, span)
    suffix = ""
    if needs_comma:
        suffix = ", " if line_after(buffer, span.end).startswith('"') else ","
    return Insertion(span, prefix, suffix, comma)


def _on_own_line(cursor: Cursor, newline: str, indent: str, closer_indent: str) -> Insertion:
    buffer = cursor.file.document.buffer
    start, end = cursor.span
    before, after = line_before(buffer, start), line_after(buffer, end)
    comma, needs_comma = _commas(cursor, cursor.span)
    suffix = "," if needs_comma else ""
    following = after.lstrip(_BLANKS)[:1]
    is_last = following in ("]", "}")
    if is_last or following in ("{", '"'):
        suffix += newline + (closer_indent if is_last else indent)
    if following != "/":
        end += len(leading_blanks(after))
    if before.strip():
        start, prefix = start - (len(before) - len(before.rstrip(_BLANKS))), newline + indent
    elif indent.startswith(before) and not is_last:
        prefix = indent[len(before) :]
    else:
        # The indentation before the cursor is replaced too. If it stayed, the editor would add it
        # to every further line of the inserted snippet.
        start, prefix = start - len(before), indent
    return Insertion(Span(start, end), prefix, suffix, comma)


def _new_brackets(cursor: Cursor) -> Node | None:
    """Returns the list or object around the cursor if the user has only just opened it.

    That means it has no items yet, and its closing bracket is missing or directly follows.
    """
    parent, buffer = cursor.parent, cursor.file.document.buffer
    items_being_typed = 0 if cursor.token is None else 1
    if parent is None or len(parent.child_spans()) > items_being_typed:
        return None
    start, end = cursor.span
    if buffer.slice(parent.start + 1 + cursor.origin, start).strip(_BLANKS):
        return None
    after, closer = line_after(buffer, end), "}" if parent.kind is Kind.OBJECT else "]"
    if parent.open_until is None and after.lstrip(_BLANKS).startswith(closer):
        return parent
    if after.strip():
        return None
    # The parser may have paired a new opening bracket with the closing bracket of an outer list or
    # object. That shows in the closing bracket being indented less.
    lines = (line_before(buffer, offset) for offset in parent.span.shifted(cursor.origin))
    opener_indent, closer_indent = (len(leading_blanks(line)) for line in lines)
    if parent.open_until is not None or closer_indent < opener_indent:
        unclosed = copy(parent)
        unclosed.end = end - cursor.origin
        return unclosed
    return None


def _filling(cursor: Cursor, container: Node, after_opener: str, closing: str) -> Insertion:
    """Works out how to insert the first item into a list or object that was just opened.

    The closing bracket is written too, followed by a comma if one is needed.
    """
    span = container.span.shifted(cursor.origin)
    comma, needs_comma = _commas(_on_container(cursor, container), span)
    suffix = closing + ("," if needs_comma else "")
    return Insertion(Span(span.start + 1, span.end), after_opener, suffix, comma)


def _on_container(cursor: Cursor, container: Node) -> Cursor:
    """Returns a cursor that stands on the given list or object as a whole, instead of inside it."""
    path, tree = cursor.parent_path, cursor.file.document.tree(cursor.segment)
    if not path:
        return Cursor(cursor.file, cursor.offset, Spot.ENTRY, cursor.segment, token=container)
    parent, pair = tree.find(path[:-1]), tree.find_pair(path)
    spot = Spot.ITEM if isinstance(path[-1], int) else Spot.VALUE
    return cursor._replace(
        spot=spot, parent_path=path[:-1], parent=parent, pair=pair, token=container
    )


def _finished(cursor: Cursor, insertion: Insertion) -> Insertion | None:
    """Adds to an Insertion the spaces, brace or quote that the user typed before the word.

    Returns None if the Insertion would replace several lines, which editors do not allow.
    """
    covered = cursor.file.document.buffer.slice(*insertion.span)
    if LINE_END.search(covered):
        return None
    if insertion.comma and insertion.comma.start == insertion.span.start:
        insertion = insertion._replace(prefix="," + (insertion.prefix or " "), comma=None)
    lead = re.match(_LEAD, covered[: max(cursor.offset - insertion.span.start, 0)])
    return insertion._replace(typed_lead=lead[0] if lead else "")


def _commas(cursor: Cursor, span: Span) -> tuple[Edit | None, bool]:
    """Checks the commas on both sides of the item that will be written at `span`.

    Returns an edit that adds the comma before the item (None if it is there already), and whether a
    comma is missing after the item.
    """
    if cursor.parent:
        offset, is_missing_after = _commas_inside(cursor, cursor.parent, span)
    else:
        offset, is_missing_after = _commas_between_entries(cursor)
    return None if offset is None else Edit(offset, offset, ","), is_missing_after


def _commas_inside(cursor: Cursor, parent: Node, span: Span) -> tuple[int | None, bool]:
    start, end = span.shifted(-cursor.origin)
    if cursor.pair:
        start, end = cursor.pair.key.start, max(end, cursor.pair.span.end)
    siblings = parent.child_spans()
    previous = next((sibling for sibling in reversed(siblings) if sibling.end <= start), None)
    following = next((sibling for sibling in siblings if sibling.start >= end), None)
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

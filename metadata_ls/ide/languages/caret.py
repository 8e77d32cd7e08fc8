"""Locates the cursor inside a JSON string that holds an MLIR format or a PyTorch signature."""

from functools import cached_property

from metadata_ls.embedded.reading import Reading, Token
from metadata_ls.embedded.source_map import SourceMap
from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.netron.languages.language import EntryString
from metadata_ls.syntax.tree import Kind, Node
from metadata_ls.syntax.values import unfinished_text
from metadata_ls.text.positions import Span


class Caret:
    """A cursor inside a string that has its own syntax, such as a PyTorch signature."""

    def __init__(self, cursor: Cursor, string: EntryString, source: SourceMap) -> None:
        self.cursor = cursor
        self.string = string
        self.source = source
        """Maps offsets in the string's value to offsets in the file."""

    @property
    def offset(self) -> int:
        return self.source.to_value(self.cursor.offset)

    @cached_property
    def reading(self) -> Reading:
        return self.cursor.file.language.parse(self.string, self.cursor.body)

    @cached_property
    def token(self) -> Token | None:
        return self.reading.token_at(self.offset)

    @property
    def token_span(self) -> Span:
        """Returns the file range of the word or sign at the cursor, or else of the whole string."""
        return self.source.span(self.token.span) if self.token else self.cursor.span


def caret_in_string(cursor: Cursor) -> Caret | None:
    """Returns the cursor's place in a signature, assembly format or MLIR type, or else None."""
    language = cursor.file.language
    if not language.has_strings:
        return None
    cursor = _in_unclosed_string(cursor) or cursor
    token = cursor.token
    if cursor.spot is not Spot.VALUE or not token or token.kind is not Kind.STRING:
        return None
    if not language.holds_string(cursor.body, cursor.path):
        return None
    text = cursor.file.document.text(cursor.segment)
    is_after_string = cursor.offset == cursor.span.end and not _is_unclosed(text, token)
    if cursor.offset == cursor.span.start or is_after_string:
        return None
    string = EntryString(cursor.path, token.value)
    return Caret(cursor, string, SourceMap(text, token, cursor.origin))


def _is_unclosed(text: str, string: Node) -> bool:
    return bool(unfinished_text(text[string.start + 1 : string.end]) == string.value)


def _in_unclosed_string(cursor: Cursor) -> Cursor | None:
    """Returns a cursor inside the string that the user is typing, if that lacks its closing quote.

    In `"f(int a, ` the JSON parser ends the string before the comma, so the cursor seems to be
    outside it. Here the string is extended up to the cursor.
    """
    if cursor.token or not cursor.parent or not cursor.segment.broken:
        return None
    local, text = cursor.offset - cursor.origin, cursor.file.document.text(cursor.segment)
    for pair in cursor.parent.pairs:
        node = pair.value
        if not node or node.kind is not Kind.STRING or node.end >= local:
            continue
        if _is_unclosed(text, node) and not text[node.end : local].strip(" ,:"):
            typed = unfinished_text(text[node.start + 1 : local])
            token = Node(Kind.STRING, node.start, local, typed)
            return cursor._replace(spot=Spot.VALUE, pair=pair, token=token)
    return None

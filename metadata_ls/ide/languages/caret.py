"""The cursor as an offset in a string that holds a language."""

from dataclasses import dataclass, replace
from functools import cached_property

from metadata_ls.embedded.reading import Reading, Token
from metadata_ls.embedded.source_map import SourceMap
from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.netron.languages.mlir import FORMAT_KEY, NAMED_LISTS, EntryString, Language
from metadata_ls.syntax.tree import Kind, Node
from metadata_ls.syntax.values import unfinished_text
from metadata_ls.text.positions import Span


@dataclass
class Caret:
    cursor: Cursor
    string: EntryString
    source: SourceMap
    """To offsets in the file."""

    @property
    def offset(self) -> int:
        return self.source.to_value(self.cursor.offset)

    @cached_property
    def reading(self) -> Reading:
        return self.string.parse(self.cursor.body)

    @cached_property
    def token(self) -> Token | None:
        return self.reading.token_at(self.offset)

    @property
    def token_span(self) -> Span:
        """In the file; without a token, the whole string."""
        return self.source.span(self.token.span) if self.token else self.cursor.span


def caret_in_string(cursor: Cursor) -> Caret | None:
    framework = cursor.file.framework
    if not (framework.has_signatures or framework.constraint_types):
        return None
    cursor = _in_unclosed_string(cursor) or cursor
    token, language = cursor.token, _language(cursor)
    if not language or not token or token.kind is not Kind.STRING:
        return None
    text = cursor.file.document.text(cursor.segment)
    is_after_string = cursor.offset == cursor.span.end and not _is_unclosed(text, token)
    if cursor.offset == cursor.span.start or is_after_string:
        return None
    string = EntryString(language, cursor.path, token.value)
    return Caret(cursor, string, SourceMap(text, token, cursor.origin))


def _language(cursor: Cursor) -> Language | None:
    if cursor.spot is not Spot.VALUE:
        return None
    if cursor.file.framework.has_signatures:
        return Language.SIGNATURE if cursor.on_operator_name else None
    if cursor.path == cursor.body.path(FORMAT_KEY):
        return Language.ASSEMBLY_FORMAT
    member = cursor.member
    if (
        member
        and member.list_name in (*NAMED_LISTS, "traits")
        and cursor.path == member.path("type")
    ):
        return Language.CONSTRAINT
    return None


def _is_unclosed(text: str, string: Node) -> bool:
    return bool(unfinished_text(text[string.start + 1 : string.end]) == string.value)


def _in_unclosed_string(cursor: Cursor) -> Cursor | None:
    """A string without its closing quote is taken to end before blanks, commas and colons.

    While one is being typed, those before the cursor belong to it.
    """
    if cursor.token or not cursor.parent or not cursor.segment.broken:
        return None
    local, text = cursor.offset - cursor.origin, cursor.file.document.text(cursor.segment)
    for pair in cursor.parent.pairs:
        node = pair.value
        if not node or node.kind is not Kind.STRING or node.end >= local:
            continue
        if _is_unclosed(text, node) and not text[node.end : local].strip(" ,:"):
            token = replace(node, end=local, value=unfinished_text(text[node.start + 1 : local]))
            return replace(cursor, spot=Spot.VALUE, pair=pair, token=token)
    return None

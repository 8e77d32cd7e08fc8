"""Answers the requests for colours inside signatures, assembly formats and constraints."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lsprotocol import types

from metadata_ls.embedded.reading import Part
from metadata_ls.ide.languages.tokens import entry_tokens
from metadata_ls.lsp.client import dig
from metadata_ls.lsp.documents import OpenDocument
from metadata_ls.lsp.handlers.adapters import on_document
from metadata_ls.lsp.protocol import Json
from metadata_ls.lsp.server import MetadataServer
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.positions import LINE_END, count_line_ends, line_start
from metadata_ls.text.steps import Steps

MOST_TOKENS = 50_000
"""The most tokens in one answer, which covers PyTorch's file and about a fifth of MLIR's."""

_TYPES = {
    Part.NAMESPACE: "namespace",
    Part.OPERATOR: "function",
    Part.OVERLOAD: "property",
    Part.TYPE: "type",
    Part.ALIAS: "typeParameter",
    Part.ARGUMENT: "parameter",
    Part.CONSTANT: "keyword",
    Part.NUMBER: "number",
    Part.STRING: "string",
    Part.MARK: "operator",
    Part.DIRECTIVE: "keyword",
    Part.CUSTOM: "function",
    Part.MEMBER: "variable",
    Part.LITERAL: "string",
    Part.ENUMERANT: "enumMember",
}
LEGEND = list(dict.fromkeys(_TYPES.values()))


class _Encoded(NamedTuple):
    """One entry's semantic tokens. Their positions are relative, so they outlast edits above it."""

    first_start: int
    last_start: int
    numbers: list[int]
    """The protocol's five numbers per token, without the first token's line and column."""


_ENCODED: WeakKeyDictionary[Segment, _Encoded | None] = WeakKeyDictionary()


def register(server: MetadataServer) -> None:
    names = LEGEND
    if server.client.is_neovim:
        # Neovim's completion plugin blink.cmp puts `()` after a word that is coloured as a
        # function, so Neovim gets the token type "macro" instead.
        names = ["macro" if name == "function" else name for name in LEGEND]
    legend = types.SemanticTokensLegend(token_types=names, token_modifiers=[])
    server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, legend)(_range)
    # An editor can opt out of tokens for the whole file. In a large file they cover only a part,
    # and the rest would stay uncoloured, since VS Code then stops asking for the visible range.
    if dig(server.client.options, "tokensByRangeOnly") is not True:
        server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, legend)(_full)


@on_document
async def _full(server: MetadataServer, document: OpenDocument, _: object) -> Json:
    """Colours the whole file or, if it has too many tokens, the entries nearest the user."""
    await server.wait_for_urgent_work()
    segments = document.file.document.segments
    middle = document.file.document.segment_at(document.focus).index
    outwards = zip_longest(segments[middle:], reversed(segments[:middle]))
    return await document.run(_tokens(document, filter(None, chain.from_iterable(outwards))))


@on_document
async def _range(
    _server: MetadataServer, document: OpenDocument, params: types.SemanticTokensRangeParams
) -> Json:
    text, span = document.file.document, document.span(params.range)
    document.focus = span.start
    first, last = (text.segment_at(offset).index for offset in span)
    return await document.run(_tokens(document, iter(text.segments[first : last + 1])))


def _tokens(document: OpenDocument, segments: Iterator[Segment]) -> Steps[Json]:
    entries: dict[Segment, _Encoded] = {}
    room = 5 * MOST_TOKENS
    for segment in segments if document.file.language.has_strings else ():
        if segment not in _ENCODED:
            _ENCODED[segment] = _encoded(document, segment)
            yield
        if encoded := _ENCODED[segment]:
            room -= len(encoded.numbers) + 2
            if room < 0:
                break
            entries[segment] = encoded
    text, data, line, column = document.file.document, [], 0, 0
    for segment in sorted(entries, key=lambda segment: segment.index):
        origin, encoded = text.origin(segment), entries[segment]
        first = text.buffer.position(origin + encoded.first_start, document.encoding)
        data += [first.line - line, first.column - (column if first.line == line else 0)]
        data += encoded.numbers
        line, column = text.buffer.position(origin + encoded.last_start, document.encoding)
        yield
    return {"data": data}


def _encoded(document: OpenDocument, segment: Segment) -> _Encoded | None:
    if not (operator := document.file.operator(segment)):
        return None
    text, width = document.file.document.text(segment), document.encoding.width
    starts: list[int] = []
    numbers: list[int] = []
    for (start, end), part in entry_tokens(document.file, operator):
        # A token that spans lines, as JSON5 strings can, is skipped, since the protocol forbids it.
        if LINE_END.search(text, start, end):
            continue
        if starts:
            gap = text[starts[-1] : start]
            numbers += [count_line_ends(gap), width(gap[line_start(gap, len(gap)) :])]
        numbers += [width(text[start:end]), LEGEND.index(_TYPES[part]), 0]
        starts.append(start)
    return _Encoded(starts[0], starts[-1], numbers) if starts else None

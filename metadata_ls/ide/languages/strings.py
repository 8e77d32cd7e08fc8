"""Holds the hover and completion code that MLIR formats and PyTorch signatures share."""

import re
from collections.abc import Iterable

from metadata_ls.embedded.reading import Token
from metadata_ls.ide.languages.caret import Caret
from metadata_ls.ide.languages.features import Offer
from metadata_ls.ide.markup import Markup
from metadata_ls.ide.proposals.insertion import Insertion
from metadata_ls.ide.proposals.rendering import Proposal
from metadata_ls.text.display import shortened
from metadata_ls.text.positions import LINE_END, Span

_LONGEST_WORD = 200


def word_around(caret: Caret, letter: str) -> Span:
    """Returns the range of the word at the cursor, including a `$` before it, as in `$input`.

    `letter` is a regular expression that matches one character of a word.
    """
    text, offset = caret.string.text, caret.offset
    typed = re.match(rf"{letter}*\$?", text[max(offset - _LONGEST_WORD, 0) : offset][::-1])
    rest = re.match(rf"{letter}*", text[offset : offset + _LONGEST_WORD])
    return Span(offset - (typed.end() if typed else 0), offset + (rest.end() if rest else 0))


def offer_for_word(caret: Caret, word: Span, proposals: Iterable[Proposal]) -> Offer | None:
    """Prepares completion items to replace one word inside a JSON string.

    Their text is escaped for JSON. Returns None if the word spans lines, as a completion may not.
    """
    cursor = caret.cursor
    span = caret.source.span(word)
    span = Span(min(span.start, cursor.offset), max(span.end, cursor.offset))
    if LINE_END.search(cursor.file.document.buffer.slice(*span)):
        return None
    items = []
    for proposal in proposals:
        # The characters \0 and \1 only mark where the cursor goes after insertion, so everything
        # but them is escaped.
        text = re.sub(r"[^\0\1]+", lambda part: caret.source.spelt(part[0]), proposal.text)
        items.append(proposal._replace(text=text))
    return Offer(Insertion(span), items)


def titled(token: Token, meaning: str, markup: Markup) -> str:
    """Returns hover text of the form "**token** · meaning", or "" if `meaning` is empty."""
    title = markup.strong(markup.code(shortened(token.text, 80)))
    return f"{title} · {markup.sentence(meaning.rstrip('.') + '.')}" if meaning else ""

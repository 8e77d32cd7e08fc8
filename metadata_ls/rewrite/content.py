"""Checks that a rewrite keeps every string, number, comment and bracket, in its order.

This module has its own tokenizer, so that a bug in the parser or in the code that rewrites strings
cannot also hide the loss that it causes.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from metadata_ls.netron.file import MetadataFile
from metadata_ls.syntax.values import json5_number, json5_text
from metadata_ls.text.display import shown
from metadata_ls.text.positions import Span

_TOKEN = (
    r"(?s)"
    r""""(?:[^"\\\r\n]++|\\\r\n|\\.)*+"|'(?:[^'\\\r\n]++|\\\r\n|\\.)*+'|[][{}]"""
    r"|//[^\r\n\u2028\u2029]*+|/\*.*?(?:\*/|\Z)"
    r"""|[^][{},:"'/\s\ufeff]++(?:\s*+:)?"""
)
# In an entry with a syntax error we cannot tell where strings end, so the old and new text are
# compared character by character. This pattern skips the characters that a syntax fix may add,
# escape or remove, such as commas and quotes.
_CHARACTER = r"""[^,"'\\\s\ufeff\x00-\x1f]"""
_ESCAPE_OR_BACKSLASH = r"""(\\(?:["'\\/bfnrt\r\n\u2028\u2029]|u[0-9a-fA-F]{4}))|\\"""


def any_token(_: str) -> bool:
    return True


def is_comment(token: str) -> bool:
    return token.startswith(("//", "/*"))


class Drop(NamedTuple):
    """Names text that an edit changes or removes on purpose.

    Edits are refused if they lose any string, number or comment that no `Drop` allows them to.
    """

    span: Span
    covers: Callable[[str], bool] = any_token
    """Says for each token (string, number, comment, bracket) in the span whether it may go."""
    only_moves: bool = False
    """True if the tokens in the span may change places, as in sorting, but must all be kept."""


def value_of(token: str, is_json5: bool) -> str:
    """Normalises a token, so that forms like `'a'`, `a:` and `"\\u0061"` compare as equal."""
    if is_comment(token):
        return token
    if token.endswith(":"):
        text = token[:-1].rstrip()
    elif token.startswith(('"', "'")):
        text = token[1:-1]
    else:
        number = json5_number(token)
        return (number and number[1]) or token
    if "\\" not in text:
        return f'"{text}"'
    if not is_json5:
        # In a `.json` file, a backslash that starts no valid escape, as in `\alpha`, is meant
        # literally. Double it so that the string can be decoded.
        text = re.sub(_ESCAPE_OR_BACKSLASH, lambda match: match[1] or "\\\\", text)
    try:
        return f'"{json5_text(text)}"'
    except ValueError:
        return token


def values_in(text: str, is_json5: bool) -> list[str]:
    return [value_of(token, is_json5) for token in re.findall(_TOKEN, text)]


class Content:
    """Records the tokens in a part of a file, to check that a rewrite loses none of them."""

    def __init__(self, file: MetadataFile, span: Span, drops: Iterable[Drop]) -> None:
        document = file.document
        first, last = document.segment_at(span.start), document.segment_at(span.end - 1)
        segments = document.segments[first.index : last.index + 1]
        self._is_broken = any(segment.broken for segment in segments)
        self._pattern = re.compile(_CHARACTER if self._is_broken else _TOKEN)
        self._is_json5 = file.is_json5
        self._text = document.buffer.slice(*span)
        self._drops = [drop._replace(span=drop.span.shifted(-span.start)) for drop in drops]

    def loss_in(self, new_text: str) -> str | None:
        """Describes a token that the new text has lost or reordered, or returns None."""
        in_order, moved = self._kept_tokens()
        new_tokens = self._pattern.findall(new_text)
        lost = _first_lost(in_order, moved, new_tokens)
        if lost is None:
            return None
        if self._is_broken:
            return f"the character {shown(lost)}"
        # A token may only be spelt differently, as `'a'` and `"a"` are, so compare the decoded
        # values before reporting a loss. Decoding is slow, which is why it is not done first.
        lost = _first_lost(self._values(in_order), self._values(moved), self._values(new_tokens))
        return None if lost is None else _described(lost)

    def _values(self, tokens: list[str]) -> list[str]:
        return [value_of(token, self._is_json5) for token in tokens]

    def _kept_tokens(self) -> tuple[list[str], list[str]]:
        """Returns the old tokens that the new text must keep in order, and those it may reorder."""
        if not self._drops:
            return self._pattern.findall(self._text), []
        matches = list(self._pattern.finditer(self._text))
        dropped: set[int] = set()
        moved: set[int] = set()
        for drop in self._drops:
            first = bisect_right(matches, drop.span.start, key=re.Match.end)
            stop = bisect_left(matches, drop.span.end, key=re.Match.start)
            covered = (index for index in range(first, stop) if drop.covers(matches[index][0]))
            (moved if drop.only_moves else dropped).update(covered)
        named = dropped | moved
        return (
            [match[0] for index, match in enumerate(matches) if index not in named],
            [matches[index][0] for index in sorted(moved - dropped)],
        )


def _first_lost(in_order: list[str], moved: list[str], new_tokens: list[str]) -> str | None:
    if not moved and in_order == new_tokens:
        return None
    if missing := Counter(in_order + moved) - Counter(new_tokens):
        return next(iter(missing))
    # `in` consumes the iterator, so this checks the order and allows new tokens between the old.
    remaining = iter(new_tokens)
    return next((token for token in in_order if token not in remaining), None)


def _described(value: str) -> str:
    if is_comment(value):
        return f"the comment {shown(value)}"
    if value.startswith('"'):
        return f"the string {shown(value[1:-1])}"
    return f"the {'bracket' if value in '[]{}' else 'value'} {shown(value)}"

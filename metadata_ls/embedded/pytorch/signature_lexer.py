"""Splits a PyTorch signature into words, numbers, strings and punctuation, as Netron does."""

import re
from typing import NamedTuple

from metadata_ls.embedded.reading import Part, Token
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.positions import Span

_LEXEME = lazy_pattern(
    r"""(?P<mark>\.\.\.|->|[():.\[\],=?!*|])|(?P<word>[A-Za-z_][A-Za-z0-9_]*+)"""
    r"""|(?P<number>[0-9-][0-9.e-]*+)"""
    r"""|(?P<string>(?P<quote>["'])(?:\\["'\\]|(?!(?P=quote)).)*+(?P<closer>(?P=quote))?)"""
    r"""|(?P<stray>[^ ])""",
    re.DOTALL,
)


class Lexeme(NamedTuple):
    kind: str
    """The kind of token, such as "word" or "number". For punctuation it is the text, such as "->".
    """
    start: int
    end: int
    text: str

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def _lexemes(text: str, start: int) -> list[Lexeme]:
    lexemes = []
    for match in _LEXEME.finditer(text, start):
        kind = match["mark"] or str(match.lastgroup)
        if kind == "string" and not match["closer"]:
            kind = "open string"
        lexemes.append(Lexeme(kind, *match.span(), match[0]))
    return [*lexemes, Lexeme("end", len(text), len(text), "")]


class SignatureLexer:
    def __init__(self, text: str, start: int, tokens: list[Token]) -> None:
        """Splits `text` from the offset `start` on. As the parser moves over a word and names its
        role, such as type or argument, the word is appended to `tokens` for highlighting.
        """
        self._lexemes = _lexemes(text, start)
        self._index = 0
        self._tokens = tokens
        self.next = self.last = self._lexemes[0]

    def peek(self) -> Lexeme:
        return self._lexemes[min(self._index + 1, len(self._lexemes) - 1)]

    def advance(self, part: Part | None = None) -> Lexeme:
        self.last, self.next = self.next, self.peek()
        self._index += 1
        if part:
            self._tokens.append(Token(part, self.last.span, self.last.text))
        return self.last

    def skip(self, kind: str, part: Part | None = None) -> bool:
        if self.next.kind != kind:
            return False
        self.advance(part)
        return True

    def pass_parentheses(self) -> None:
        """Skips the parentheses after an unknown type, as in `Union(int, str)`."""
        depth = 0
        while self.next.kind != "end":
            depth += {"(": 1, ")": -1}.get(self.advance().kind, 0)
            if not depth:
                return

    def recover(self) -> None:
        """Skips to the end of the current argument, so that parsing goes on after an error."""
        while self.next.kind not in (",", "->", "end"):
            if self.next.kind == ")" and self.peek().kind in ("->", "end"):
                return
            self.advance()

"""Reads the tokens of JSON and JSON5, and guesses where a missing quote belongs."""

import json
import re

from metadata_ls.syntax.backslashes import has_bare_backslash, literal_spelling
from metadata_ls.syntax.tree import Kind, Node, Problem, ProblemKind
from metadata_ls.syntax.values import (
    json5_number,
    json5_text,
    strict_number,
    to_token,
    unfinished_text,
)
from metadata_ls.text.display import shown
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.positions import LINE_END, Span, line_start

JSON5_SPACES = "\v\f\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
BLANKS = lazy_pattern(r"[ \t\r\n]*")
_LINE_COMMENT = r"//[^\r\n\u2028\u2029]*"
COMMENT = rf"{_LINE_COMMENT}|/\*(?s:.*?)\*/"

_TRIVIA = lazy_pattern(
    rf"{_LINE_COMMENT}|/\*|(?P<space>[{JSON5_SPACES}]+)"
    r"|(?<![^\r\n])(?P<marker><{7}|={7}|\|{7}|>{7})[^\r\n]*"
)
_TRIVIA_START = lazy_pattern(rf"[/<=|>{JSON5_SPACES}]")
_NEXT_MARKER = lazy_pattern(r"[\r\n](<{7}|={7}|\|{7}|>{7})[^\r\n]*")
_STRING_BODY = {
    quote: lazy_pattern(rf"(?:[^{quote}\\\r\n]++|\\\r\n|\\(?s:.))*+") for quote in "\"'"
}
_WORD = lazy_pattern(rf"(?:[^ \t\r\n,:\[\]{{}}\"'/{JSON5_SPACES}]++|/(?![/*])|::)++")
_MAY_FOLLOW_TOKEN = lazy_pattern(rf"[ \t\r\n,:\]}}/{JSON5_SPACES}]|\Z")
_UP_TO_QUOTE = lazy_pattern(r'(?:[^"\\\r\n]++|\\.)*+')
_CLOSING_QUOTE = lazy_pattern(r'"[ \t]{0,80}+(?:(?P<ends_line>,?[\r\n]|\Z)|[,:\]}])')
_END_OF_VALUE = lazy_pattern(rf"[ \t{JSON5_SPACES}]*+(?:[,\]}}/\r\n]|\Z)")
_LONGEST_UNOPENED_STRING = 4000
_LIST_SUFFIX = lazy_pattern(r"(?<=\w)(?:\[\]?)+")
_REST_OF_KEY = lazy_pattern(r'\w{1,80}"[ \t]{0,8}:')
_LITERALS = {"true": True, "false": False, "null": None}
_BARE_BACKSLASH = "A string with a bare backslash"
_LOOK_AROUND = 8192
# The end of a `/*` comment or of a git merge conflict is sought only this many characters ahead.
_LONGEST_SKIP = 256 * 1024


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.furthest = 0
        """The furthest offset that the scanner has read. An edit up to there may change the result,
        so the text must then be parsed again.
        """
        self.errors = 0
        self._problems: dict[tuple[ProblemKind, int], Problem] = {}
        self._line_of_last_error = Span(0, -1)

    @property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(sorted(self._problems.values(), key=lambda problem: problem.span))

    def note(
        self, kind: ProblemKind, start: int, end: int, detail: str = "", strict: str | None = None
    ) -> None:
        self._problems[kind, start] = Problem(kind, Span(start, end), detail, strict)

    def error(self, start: int, end: int, detail: str, strict: str | None = None) -> None:
        """Records a syntax error, unless the line already has an error, of which this is probably a
        side effect. `strict` is the text that would correct it, if that is known.
        """
        self.errors += 1
        if not self._line_of_last_error.start <= start <= self._line_of_last_error.end:
            self.note(ProblemKind.SYNTAX, start, end, detail, strict)
            line_end = LINE_END.search(self.text, start)
            self._line_of_last_error = Span(
                line_start(self.text, start), line_end.start() if line_end else len(self.text)
            )

    def look(self, offset: int) -> None:
        """Records that the text up to this offset has had an influence on the parse."""
        self.furthest = max(self.furthest, offset)

    def peek(self) -> str:
        """Skips blanks and comments, and returns the next character, or "" at the text's end."""
        while True:
            self.at = _end_of(BLANKS, self.text, self.at)
            if not (_TRIVIA_START.match(self.text, self.at) and self._skip_trivia()):
                self.look(self.at)
                return self.text[self.at : self.at + 1]

    def _skip_trivia(self) -> bool:
        self.look(self.at + 7)
        match = _TRIVIA.match(self.text, self.at)
        if not match:
            return False
        start, self.at = match.span()
        if match["space"]:
            self.note(ProblemKind.JSON5, start, self.at, f"The blank {shown(match[0][0])}", " ")
        elif match["marker"]:
            self._conflict(match)
        elif match[0] == "/*":
            self._block_comment(start)
        else:
            self.note(ProblemKind.COMMENT, start, self.at, "A comment", "")
        return True

    def _block_comment(self, start: int) -> None:
        """Skips a `/* */` comment. If the `*/` is missing, only the rest of the line is skipped, so
        that the entries below are still read.
        """
        limit = start + _LONGEST_SKIP
        closer = self.text.find("*/", self.at, limit)
        self.look(limit if closer < 0 else closer + 2)
        if closer < 0:
            self.error(start, self.at, "This comment is never closed with `*/`")
            line_end = LINE_END.search(self.text, self.at, limit)
            self.at = line_end.start() if line_end else self.at
        else:
            self.at = closer + 2
            self.note(ProblemKind.COMMENT, start, self.at, "A comment", "")

    def _conflict(self, marker: re.Match[str]) -> None:
        if marker[0][0] in "=|":
            # In a git merge conflict, read only our side and skip from `=======` to `>>>>>>>`. Both
            # sides in a row are seldom valid JSON, and would cause more errors.
            limit = self.at + _LONGEST_SKIP
            closing = _NEXT_MARKER.search(self.text, self.at, limit)
            if closing and marker[0][0] == "|" and closing[1][0] == "=":
                closing = _NEXT_MARKER.search(self.text, closing.end(), limit)
            self.look(closing.end() if closing else limit)
            self.at = closing.end() if closing and closing[1][0] == ">" else self.at
        self.note(ProblemKind.CONFLICT, *marker.span(), marker["marker"])

    def scalar(self, as_key: bool = False) -> Node:
        """Reads the next string or unquoted word. A word such as `true` or `12` stays plain text
        until the caller, who knows if it is a key or a value, passes it to `interpret_word`.
        """
        start = self.at
        if self.text[start] in "\"'":
            node = self._string(as_key)
        else:
            word = _WORD.match(self.text, start)
            end = word.end() if word else start + 1
            node = Node(Kind.WORD, start, end, self.text[start:end])
        self.at = node.end
        self.look(node.end + 1)
        return node

    def interpret_word(self, node: Node, as_key: bool) -> None:
        """Decides if an unquoted word is a JSON5 key, a number, `true`, `false`, `null` or a string
        that lacks its opening quote, and updates the node. Any other word is an error.
        """
        self.at = node.end
        word = node.value
        if as_key and self.followed_by_colon() and (name := _identifier(word)):
            node.value = name
            self.note(ProblemKind.JSON5, *node.span, "A key without quotes", to_token(name))
        elif not (self.lacks_opening_quote(node, as_key) or (not as_key and self._literal(node))):
            if not as_key and (brackets := _LIST_SUFFIX.match(self.text, node.end)):
                node.end = self.at = brackets.end()
                node.value += brackets[0]
                self.look(node.end + 1)
            wanted = "a key in quotes" if as_key else "a value"
            meant = {"true": "true", "false": "false", "null": "null", "none": "null"}
            strict = None if as_key else meant.get(word.lower())
            self.error(*node.span, f"Expected {wanted}, found {shown(word, 30)}", strict)

    def followed_by_colon(self) -> bool:
        here = self.at
        found = self.peek() == ":"
        self.at = here
        return found

    def indentation(self, offset: int) -> tuple[int, bool] | None:
        """Returns the width of the line's indentation, and whether only blanks precede the offset.

        Returns None if no line break is found shortly before the offset, as in minified JSON.
        """
        floor = max(offset - _LOOK_AROUND, 0)
        start = line_start(self.text, offset, floor)
        if start == floor:
            return None
        first = _end_of(BLANKS, self.text, start)
        return first - start, first == offset

    def _literal(self, node: Node) -> bool:
        word = node.value
        if word in _LITERALS:
            node.value = _LITERALS[word]
        elif (number := strict_number(word)) is not None:
            node.value = number
        elif relaxed := json5_number(word):
            node.value = relaxed[0]
            self.note(ProblemKind.JSON5, *node.span, f"The number {word[:30]}", relaxed[1])
        else:
            return False
        node.kind = Kind.LITERAL
        return True

    def lacks_opening_quote(self, node: Node, as_key: bool) -> bool:
        """True if an unquoted word starts a string that lacks its opening quote, as in `Conv 2D"`.

        In that case the error is recorded, and the node is extended to cover the whole string.
        """
        word, text = node.value, self.text
        is_literal = not as_key and (word in _LITERALS or json5_number(word))
        if is_literal and self._value_ends_here():
            return False
        match = _UP_TO_QUOTE.match(text, node.start, node.start + _LONGEST_UNOPENED_STRING)
        end = match.end() if match else node.start
        self.look(end + 100)
        if not (quote := _CLOSING_QUOTE.match(text, end)):
            return False
        # In `abc, "next"` the quote opens the next string, and does not close `abc, `. The same
        # goes for a quote after `:`, `[` or `{`, except at the end of a line, as in `See below:"`.
        body = text[node.start : end]
        ends_with_colon = body.endswith(":") and quote["ends_line"] is not None
        if body.rstrip().endswith((",", ":", "[", "{")) and not ends_with_colon:
            return False
        node.kind, node.end, node.value = Kind.STRING, end + 1, body
        self.at = node.end
        self.error(*node.span, "This string has no opening quote", f'"{body}"')
        return True

    def _value_ends_here(self) -> bool:
        self.look(self.at + 80)
        return _END_OF_VALUE.match(self.text, self.at, self.at + 80) is not None

    def _string(self, as_key: bool) -> Node:
        text, start = self.text, self.at
        quote = text[start]
        end = _end_of(_STRING_BODY[quote], text, start + 1)
        self.look(end + 2)
        body = text[start + 1 : end]
        closed = text.startswith(quote, end)
        if closed and _MAY_FOLLOW_TOKEN.match(text, end + 1):
            return self._closed_string(start, end + 1)
        # Check whether the apparent closing quote really opens the next string, as in `"a, "b"`.
        own = _without_swallowed_syntax(body, as_key)
        self.look(end + 100 if closed else end)
        if closed and own == body and not _REST_OF_KEY.match(text, end + 1):
            return self._closed_string(start, end + 1)
        node = Node(Kind.STRING, start, start + 1 + len(own), unfinished_text(own))
        self.error(*node.span, "This string has no closing quote", quote + own + quote)
        return node

    def _closed_string(self, start: int, end: int) -> Node:
        token = self.text[start:end]
        node = Node(Kind.STRING, start, end, token[1:-1])
        if token[0] == '"':
            if "\\" not in token and token.isprintable():
                return node
            try:
                node.value = json.loads(token)
            except ValueError:
                detail = "A string with a raw control character or an escape that JSON lacks"
            else:
                return node
        else:
            detail = "A string in single quotes"
        body = node.value
        try:
            node.value = json5_text(body)
        except ValueError:
            self.note(ProblemKind.BACKSLASH, start, end, _BARE_BACKSLASH)
            return node
        if has_bare_backslash(body):
            self.note(ProblemKind.BACKSLASH, start, end, _BARE_BACKSLASH, to_token(node.value))
        else:
            self.note(ProblemKind.JSON5, start, end, detail, literal_spelling(body).token)
        return node


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _identifier(word: str) -> str | None:
    try:
        name = json5_text(word) if "\\u" in word else word
    except ValueError:
        return None
    return name if re.sub("[$\u200c\u200d]", "_", name).isidentifier() else None


def _without_swallowed_syntax(body: str, as_key: bool) -> str:
    """Guesses the intended content of a string that lacks its closing quote.

    Such a string runs on into the JSON punctuation after it, so `a },` is trimmed to `a`.
    """
    if as_key and ":" in body:
        return body.partition(":")[0]
    end = len(body.rstrip(" \t,:[]{}"))
    # Keep closing brackets that are part of the string itself, as in `int32[]` or `ffn.{N}`.
    if brackets := _LIST_SUFFIX.match(body, end):
        return body[: brackets.end()]
    for opener, closer in ("[]", "{}"):
        if body.startswith(closer, end) and body.count(opener, 0, end) > body.count(closer, 0, end):
            return body[: end + 1]
    return body[:end]

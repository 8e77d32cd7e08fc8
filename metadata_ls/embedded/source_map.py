r"""Converts between offsets in a decoded JSON string and offsets in the file.

The two differ after each escape: `\n` is one character in the string, but two in the file.
"""

from bisect import bisect_left, bisect_right

from metadata_ls.syntax.tree import Node
from metadata_ls.syntax.values import to_token
from metadata_ls.text.edits import Edit
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.positions import Span

# Matches one backslash escape. An escaped surrogate pair decodes to one character, and a JSON5 line
# continuation to none.
_ESCAPE = lazy_pattern(
    r"\\(?:u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}"
    r"|x[0-9a-fA-F]{2}|(?P<continuation>\r\n|[\r\n\u2028\u2029])|.)"
)


class SourceMap:
    def __init__(self, text: str, string: Node, origin: int = 0) -> None:
        """`string` is a node parsed from `text`, and `origin` is that text's offset in the file."""
        spelling = text[string.start : string.end]
        self._quote = spelling[0] if spelling[0] in "\"'" else ""
        self._length = len(string.value)
        # `_in_value[i]` in the decoded string is the same place as `_in_source[i]` in the file.
        # There is one such pair for the start of the string, and one for the end of each escape.
        self._in_value = [0]
        self._in_source = [origin + string.start + len(self._quote)]
        self._escape_starts: list[int] = []
        body = spelling[len(self._quote) :]
        # Look for escapes only if decoding changed the text. A string with a syntax error is not
        # decoded, and keeps its backslashes.
        if not body.startswith(string.value) or len(body) > self._length + 1:
            done = 0
            for escape in _ESCAPE.finditer(body):
                width = 0 if escape["continuation"] else 1
                self._in_value.append(self._in_value[-1] + escape.start() - done + width)
                self._in_source.append(self._in_source[0] + escape.end())
                self._escape_starts.append(self._in_source[0] + escape.start())
                done = escape.end()

    def to_source(self, offset: int) -> int:
        index = bisect_right(self._in_value, offset) - 1
        return self._in_source[index] + offset - self._in_value[index]

    def to_value(self, offset: int) -> int:
        """Maps an offset in the JSON text to the nearest offset in the decoded string."""
        index = max(bisect_right(self._in_source, offset) - 1, 0)
        if index < len(self._escape_starts):
            offset = min(offset, self._escape_starts[index])
        return min(max(self._in_value[index] + offset - self._in_source[index], 0), self._length)

    def span(self, span: Span) -> Span:
        start = self.to_source(span.start)
        # JSON5 lets a string go on in the next line after a backslash. If such a line break
        # directly follows the span, end the span before the backslash.
        index = bisect_left(self._in_value, span.end)
        if index < len(self._in_value) and self._in_value[index] == span.end:
            return Span(start, max(start, self._in_source[index]))
        return Span(start, self.to_source(span.end))

    def edit(self, edit: Edit) -> Edit:
        """Turns an edit of the decoded string into an edit of the file, escaping the new text."""
        return Edit(*self.span(Span(edit.start, edit.end)), self.spelt(edit.text))

    def spelt(self, text: str) -> str:
        escaped = to_token(text)[1:-1]
        return escaped.replace("'", "\\'") if self._quote == "'" else escaped

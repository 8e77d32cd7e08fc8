"""Finds where an entry ends in JSON with syntax errors.

Without this, one missing `}` or `]` would turn all the following entries into part of that entry.
"""

import json
import re

from metadata_ls.syntax.parser import Parser, Skimmer, TooDeepError
from metadata_ls.syntax.scanner import Scanner
from metadata_ls.syntax.segment import Role, Segment
from metadata_ls.syntax.tree import Kind, Node, Problem, ProblemKind
from metadata_ls.syntax.values import decode_plain
from metadata_ls.text.files import BOM
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.positions import Span, line_start

# An entry with a missing `]` would reach to the end of the file, so the search for an entry's end
# is limited. It stops this many characters after the line where, judging by the indentation, the
# next entry starts.
_OVERRUN = 32 * 1024
# The search for an entry's end may go this far in two cases: while the text is valid JSON, which is
# quick to read, and when the indentation does not show where the next entry starts.
_LONG_OVERRUN = 256 * 1024
# The search for the end of an unindented entry may go this far. Without indentation, a line that
# starts with `{` may just as well be inside the entry as be the next entry.
_UNINDENTED_OVERRUN = 1024 * 1024
_TITLE_ROOM = 4096
# The search for an entry's end hurries over valid JSON after this many characters. Most entries are
# shorter, and so need not be parsed a second time.
_USUAL_ENTRY_LENGTH = 2048
_USUAL_INDENTATION = 2

_FIRST_KEY_LINE = lazy_pattern(r'\{[ \t]*+(?:\r\n|\r|\n)([ \t]{0,200})"')
_LFS_POINTER = lazy_pattern(
    r"(version https://git-lfs\S{0,99})(?:\s{1,2}\w\S{0,99} \S{1,99}){0,20}"
)
_TEXT = lazy_pattern(r"[^][{},/<=>|]*")
# These patterns find where the JSON begins if other text, such as a pasted file name, precedes it.
# The first pattern looks for a bracket at the start or end of a line, or for `[{`. If it finds
# none, the second takes any `[`.
_TITLE_END = (
    lazy_pattern(r"(?<=[\r\n])[ \t]*+(?=[\[{])|(?=\[[ \t]*[\r\n{])"),
    lazy_pattern(r"(?=\[)"),
)


class WindowTooShortError(Exception):
    """Raised if the given slice of the file ends within an entry. Retry with a longer slice."""


class SegmentReader:
    """Parses one entry, or the text before the first entry or after the last, even if it has
    errors.

    `window` is a slice of the file that starts with that text. `rest` is the number of characters
    from there to the end of the file.
    """

    def __init__(self, window: str, rest: int) -> None:
        self._text = window
        self._rest = rest
        self._complete = len(window) == rest
        self._parser = Parser(window)

    def head(self) -> Segment:
        """Reads the text up to and including the file's `[`, or else up to its first value."""
        parser = self._parser
        if self._text.startswith(BOM):
            parser.note(ProblemKind.BYTE_ORDER_MARK, 0, 1, strict="")
            parser.at = 1
        char = parser.peek()
        if not char:
            parser.note(ProblemKind.EMPTY, 0, 0)
        elif pointer := _LFS_POINTER.match(self._text, parser.at):
            parser.note(ProblemKind.LFS_POINTER, *pointer.span(1))
            parser.at = pointer.end()
            parser.look(parser.at + _TITLE_ROOM)
        elif char not in "[{":
            self._skip_title()
        start = parser.at
        parser.at += self._text.startswith("[", start)
        return self._finish(Segment(Role.HEAD, parser.at, start, parser.at))

    def _skip_title(self) -> None:
        parser, start = self._parser, self._parser.at
        parser.look(start + _TITLE_ROOM)
        for pattern in _TITLE_END:
            if match := pattern.search(self._text, start, start + _TITLE_ROOM):
                title = self._text[start : match.end()].rstrip()
                if not title.startswith('"') or "\n" in self._text[start : match.end()]:
                    parser.note(ProblemKind.TITLE, start, start + len(title), title, "")
                    parser.at = match.end()
                    return

    def entry_or_tail(self) -> Segment:
        parser = self._parser
        try:
            while (char := parser.peek()) and self._is_stray(char):
                parser.skip_stray()
            return self._tail(closed=bool(char)) if char in ("", "]") else self._entry()
        except TooDeepError as error:
            problem = Problem(ProblemKind.NESTING, Span(error.offset, error.offset + 1))
            return Segment(Role.TAIL, self._rest, 0, 0, plain=False, problems=(problem,))

    def _is_stray(self, char: str) -> bool:
        if char == "]":
            return not self._parser.ends_the_file()
        if char == "[":
            return self._token_after(self._parser.at + 1) == "{" and not self._list_is_an_item()
        return char in ",:}"

    def _list_is_an_item(self) -> bool:
        """True if this `[` between entries opens a nested list with its own `]`, as in `[[{}],
        {}]`, and False if it is a stray bracket.
        """
        start = self._parser.at
        try:
            end = decode_plain(self._text, start)[1]
        except ValueError as error:
            if self._ran_out(error) and not self._complete and len(self._text) < _LONG_OVERRUN:
                raise WindowTooShortError from None
            self._parser.look(min(getattr(error, "pos", start), len(self._text) - 1))
            node = self._read(
                Skimmer(self._text[: start + _OVERRUN], start), start, start + _OVERRUN
            )
            if node.open_until is not None or node.end >= start + _OVERRUN:
                return False
            end = node.end
        return self._token_after(end) in (",", "]")

    def _token_after(self, offset: int) -> str:
        probe = Scanner(self._text)
        probe.at = offset
        following = probe.peek()
        self._parser.look(probe.furthest)
        return following

    def _tail(self, closed: bool) -> Segment:
        parser, start = self._parser, self._parser.at
        parser.at += closed
        if parser.peek():
            parser.error(parser.at, parser.at + 1, "There is text after the closing `]`")
        return self._finish(Segment(Role.TAIL, self._rest, start, start + closed))

    def _entry(self) -> Segment:
        parser, start = self._parser, self._parser.at
        try:
            value, end = decode_plain(self._text, start)
        except ValueError as error:
            return self._irregular_entry(start, error)
        if not isinstance(value, dict) and self._token_after(end) not in ("", ",", "]"):
            return self._irregular_entry(start, None)
        parser.at = end
        return self._with_comma(Segment(Role.ENTRY, end, start, end, value))

    def _irregular_entry(self, start: int, error: ValueError | None) -> Segment:
        next_entry = self._next_entry_by_indentation(start)
        parser, node = self._parse_alone(start, next_entry, error)
        parser.text = self._text
        parser.furthest = self._parser.furthest
        errors_before = self._parser.errors
        self._parser = parser
        segment = Segment(Role.ENTRY, node.end, start, node.end, node.value, plain=False)
        if not node.is_container and self._token_after(node.end) not in ("", ",", "]"):
            parser.missing_comma(node.end)
        if parser.errors > errors_before:
            segment.broken_tree = node
            if node.is_container:
                self._skip_rest_of_entry(next_entry)
            else:
                self._skip_prose()
        return self._with_comma(segment)

    def _parse_alone(
        self, start: int, next_entry: int | None, error: ValueError | None
    ) -> tuple[Parser, Node]:
        """Parses an entry with a fresh parser, and returns both the parser and the entry's tree.

        If the entry lacks a closing bracket, it is cut off where the next entry seems to start.
        """
        limit = getattr(error, "pos", start) + _LONG_OVERRUN
        if next_entry is not None:
            limit = next_entry + _OVERRUN
        if self._ran_out(error):
            if not self._complete and not self._has_searched_enough(start, next_entry):
                raise WindowTooShortError
            self._parser.look(len(self._text) - 1)
            if next_entry is not None:
                return self._parse(start, next_entry)
            limit = start + _LONG_OVERRUN
        parser = Skimmer(self._text[:limit], start + _USUAL_ENTRY_LENGTH)
        node = self._read(parser, start, limit)
        reached_limit = parser.furthest >= limit
        cut = None
        if next_entry is not None:
            runs_on = node.open_until is not None and node.end > next_entry
            cut = next_entry if reached_limit or runs_on else None
        elif reached_limit and self._ran_out(error):
            cut = _start_of_longest_open_list(node)
        # Stopping at the search limit causes one syntax error even in a valid but huge entry. So
        # the entry counts as unclosed, and is cut short, only if it has a second error.
        elif reached_limit and parser.errors > self._parser.errors + 1:
            cut = _start_of_longest_open_list(node) or limit
        if cut or reached_limit:
            return self._parse(start, cut)
        return self._parse(start, limit) if parser.has_skimmed else (parser, node)

    def _has_searched_enough(self, start: int, next_entry: int | None) -> bool:
        """True if so much text was searched for the entry's end that it counts as unclosed."""
        if next_entry is None:
            return False
        is_indented = self._text[:start].endswith((" ", "\t"))
        is_list = self._text[start] == "["
        return len(self._text) > (_LONG_OVERRUN if is_indented or is_list else _UNINDENTED_OVERRUN)

    def _ran_out(self, error: ValueError | None) -> bool:
        """True if JSON decoding failed only because the slice of the file ended too soon."""
        margin = 0 if self._complete else len("false")
        return isinstance(error, json.JSONDecodeError) and (
            error.pos >= len(self._text) - margin or error.msg.startswith("Unterminated")
        )

    def _parse(self, start: int, limit: int | None) -> tuple[Parser, Node]:
        parser = Parser(self._text[:limit])
        return parser, self._read(parser, start, limit)

    def _read(self, parser: Parser, start: int, limit: int | None) -> Node:
        """Reads the entry at `start` with a fresh parser, which has the text up to `limit`."""
        while parser.peek() and parser.at < start:
            parser.skip_stray()
        node = parser.entry()
        self._parser.look(parser.furthest)
        cut_short = limit is not None and limit <= len(self._text)
        if parser.furthest >= len(self._text) and not self._complete and not cut_short:
            raise WindowTooShortError
        return node

    def _next_entry_by_indentation(self, start: int) -> int | None:
        """Guesses where an entry ends: before the next `{` or `]` indented less than its keys."""
        depth = (self._parser.indentation(start) or (-1, False))[0]
        if first_key := _FIRST_KEY_LINE.match(self._text, start):
            self._parser.look(first_key.end())
            # If the keys are indented just like the entry's `{`, indentation cannot show its end.
            if len(first_key[1]) == max(depth, 0):
                return None
            # Someone may have just typed the `{` or the first key without indenting it. So use
            # whichever of the two is indented more.
            depth = max(len(first_key[1]) - (depth != 0), depth)
        elif depth <= 0:
            # Assume the usual indentation if the entry starts in the first column or mid-line.
            depth = _USUAL_INDENTATION
        match = re.compile(rf"(?:\r\n|\r|\n)[ \t]{{0,{depth}}}[{{\]]").search(self._text, start)
        if not match and not self._complete and len(self._text) < _OVERRUN:
            raise WindowTooShortError
        self._parser.look(match.end() if match else len(self._text) - 1)
        return match.start() if match else None

    def _skip_rest_of_entry(self, next_entry: int | None) -> None:
        """Skips the text up to the next entry, after a surplus `}` has closed this entry too early.

        Each of the entry's remaining keys would otherwise be reported as another error.
        """
        parser, end = self._parser, self._parser.at
        if next_entry is None or end >= next_entry:
            return
        leftover = self._text[end:next_entry]
        content = leftover.lstrip(" \t\r\n,")
        first = next_entry - len(content)
        on_same_line = content.startswith("{") and line_start(self._text, first) <= end
        if content and not on_same_line and not content.startswith(("/", "<", "=")):
            parser.at = end + len(leftover.rstrip(" \t\r\n,"))

    def _skip_prose(self) -> None:
        """Skips plain words between entries, so that a sentence there gives only one error."""
        parser = self._parser
        if match := _TEXT.match(self._text, parser.at):
            parser.look(match.end())
            parser.at += len(match[0].rstrip(" \t\r\n"))

    def _with_comma(self, segment: Segment) -> Segment:
        parser = self._parser
        end = parser.at
        while parser.peek() == "}":
            parser.skip_stray()
            end = parser.at
        if parser.peek() == ",":
            end = parser.at = parser.at + 1
            if parser.peek() == "]" and parser.ends_the_file() and not segment.broken:
                parser.note(ProblemKind.JSON5, end - 1, end, "A trailing comma", "")
        elif parser.peek() not in ("", "]") and not parser.errors:
            parser.missing_comma(end)
        segment.length = end
        return self._finish(segment)

    def _finish(self, segment: Segment) -> Segment:
        parser = self._parser
        if parser.furthest >= len(self._text) and not self._complete:
            raise WindowTooShortError
        # The parser has looked ahead, and may have noted problems in the next entry. Drop those,
        # since they are found again when that entry is parsed.
        segment.problems = tuple(
            problem
            for problem in parser.problems
            if problem.span.start < segment.length or problem.kind is ProblemKind.EMPTY
        )
        if segment.role is Role.HEAD or parser.errors or _has_conflict(parser.problems):
            segment.lookahead = max(parser.furthest + 1 - segment.length, 1)
        return segment


def _start_of_longest_open_list(entry: Node) -> int | None:
    lists = [
        node
        for _, node in entry.walk()
        if node.kind is Kind.ARRAY and node.open_until is not None and node.items
    ]
    return max(lists, key=lambda node: len(node.items)).start + 1 if lists else None


def _has_conflict(problems: tuple[Problem, ...]) -> bool:
    return any(problem.kind is ProblemKind.CONFLICT for problem in problems)

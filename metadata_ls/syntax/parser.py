"""Parses one entry's JSON even if it has syntax errors, so that one typo gives only one error."""

import sys
from functools import lru_cache

from metadata_ls.syntax.scanner import Scanner
from metadata_ls.syntax.tree import MAX_NESTING, Kind, Node, Pair, ProblemKind
from metadata_ls.syntax.values import decode_plain
from metadata_ls.text.patterns import lazy_pattern

_FIRST_KEY = lazy_pattern(r'\{\s{0,200}"([^"\r\n]{0,200})"')
_MORE_SCALARS = lazy_pattern(r'(?:\s*+,\s*+(?:"[^"\r\n]*+"|"[^"\r\n}]*+|[\w.+-]++)?)*+\s*+')
_REST_OF_BARE_NAME = lazy_pattern(r":[\w.:]{0,200}+(?=[ \t]{0,80}+(?:[,\]\r\n]|\Z))")
_OBJECT_GOES_ON = lazy_pattern(r'\s*+(?:\}|,\s*+")')
_MARKDOWN_LINK = lazy_pattern(r'\[[^][\'"/\r\n]{1,200}\]\(')
_OPENERS = lazy_pattern(rf"(?:[\[{{][ \t\r\n]*+){{1,{MAX_NESTING}}}+")
_LOOK_AHEAD = 4096
# Skimming is given up after this many failures, as in a JSON5 file, since each of them costs time.
_MOST_FAILED_SKIMS = 50

# The parser recurses about five calls deep for each level of nested JSON. Python's default limit
# would stop it before it reaches `MAX_NESTING` levels.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + 10 * MAX_NESTING))


class TooDeepError(Exception):
    def __init__(self, offset: int) -> None:
        self.offset = offset
        """The offset of the bracket that exceeds the nesting limit."""


class Parser(Scanner):
    """Builds a syntax tree from JSON that may have errors.

    Where a bracket is missing, it guesses the place from the indentation and from the keys nearby.
    """

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._enclosing: list[Node] = []

    def entry(self) -> Node:
        """Parses the value at the current token, which must not be a comma or closing bracket."""
        return self._element(None) or Node(Kind.WORD, self.at, self.at)

    def missing_comma(self, after: int) -> None:
        self.error(after - 1, after, "A comma is missing after this", self.text[after - 1] + ",")

    def skip_stray(self) -> None:
        char = self.text[self.at]
        if char in ",:" or not self.errors:
            self.error(self.at, self.at + 1, f"Unexpected `{char}`", "" if char == "," else None)
        self.at += 1

    def ends_the_file(self) -> bool:
        """True if the `]` at the current offset closes the file's array, and False if it is a stray
        bracket with more entries after it.
        """
        probe = Scanner(self.text)
        probe.at = self.at + 1
        following = probe.peek()
        self.look(probe.furthest)
        is_indented = (self.indentation(self.at) or (0, False))[0] > 0
        if following and (following in ",{}]" or is_indented):
            return not self._more_follows(probe)
        return True

    def _more_follows(self, probe: Scanner) -> bool:
        probe.at += 1
        more = bool(probe.peek())
        self.look(probe.furthest)
        return more

    def _container(self) -> Node:
        kind = Kind.OBJECT if self.text[self.at] == "{" else Kind.ARRAY
        self.at += 1
        return self._read_children(Node(kind, self.at - 1, self.at))

    def _read_children(self, node: Node) -> Node:
        if len(self._enclosing) + 2 > MAX_NESTING:
            raise TooDeepError(node.start)
        self._enclosing.append(node)
        is_object = node.kind is Kind.OBJECT
        closer = "}" if is_object else "]"
        separated = not node.items
        while (char := self.peek()) != closer:
            if char == "," and not separated:
                node.commas.append(self.at)
                self.at += 1
                separated = True
            elif char and char in ",:":
                self.skip_stray()
            elif char and (self._read_pair if is_object else self._read_item)(node, separated):
                separated = False
            else:
                self._leave_unclosed(node, closer)
                break
        else:
            if separated and node.commas:
                comma = node.commas[-1]
                self.note(ProblemKind.JSON5, comma, comma + 1, "A trailing comma", "")
            node.end = self.at = self.at + 1
        self._enclosing.pop()
        if is_object:
            node.value = {pair.key.value: pair.value.value for pair in node.pairs if pair.value}
        else:
            node.value = [item.value for item in node.items]
        return node

    def _leave_unclosed(self, node: Node, closer: str) -> None:
        node.open_until = self.at
        # The bracket is missing, so this list or object ends with its last item. Go back there,
        # because a comma after that item belongs to the enclosing list or object.
        self.at = node.end
        if not self.errors:
            culprit = self._unclosed_child(node) or node
            name = "object" if culprit.kind is Kind.OBJECT else "list"
            closer = "}" if culprit.kind is Kind.OBJECT else "]"
            end = max([culprit.start + 1, *(span.end for span in culprit.child_spans()[-1:])])
            self.error(end - 1, end, f"A `{closer}` is missing after this, to close the {name}")

    def _unclosed_child(self, node: Node) -> Node | None:
        """Finds the inner list or object that really lacks the closing bracket, or returns None.

        If an inner object lacks its `}`, it takes the outer object's, and the outer one seems to be
        at fault. The sign is a `}` that is indented less than the line of the `{` that it closes.
        """
        child = node.pairs[-1].value if node.pairs else next(reversed(node.items), None)
        if (
            child
            and child.kind is node.kind
            and self._compare_indentation(child.end - 1, child.start) == -1
        ):
            return self._unclosed_child(child) or child
        return None

    def _compare_indentation(self, offset: int, anchor: int) -> int | None:
        """Returns 1, 0 or -1 as the line at `offset` is indented more than, as much as, or less
        than the line at `anchor`.

        Returns None if indentation tells nothing, because other text precedes `offset` on its line
        or neither line is indented.
        """
        own, other = self.indentation(offset), self.indentation(anchor)
        if not own or not other or not own[1] or own[0] == other[0] == 0:
            return None
        return (own[0] > other[0]) - (own[0] < other[0])

    def _read_item(self, node: Node, separated: bool) -> bool:
        """Reads one item of a list. Returns False if the next text belongs outside the list."""
        if self.text[self.at] == "}":
            return False
        item = self._element(node)
        if item is None:
            return False
        if not separated:
            self.missing_comma(node.end)
        node.items.append(item)
        node.end = item.end
        return True

    def _element(self, array: Node | None) -> Node | None:
        start = self.at
        if self.text[start] in "{[":
            return self._container()
        node = self.scalar()
        if array is None and node.kind is Kind.WORD:
            self._take_rest_of_name(node)
        if not self.followed_by_colon():
            return self._as_value(node)
        self.at = start
        if array is None or self._opens_member(array, node):
            return self._unopened_object(node)
        return None

    def _take_rest_of_name(self, word: Node) -> None:
        """Extends an unquoted word between two entries over the colons that follow it.

        Someone who types `program:gather` there means an operator's name, not a key and a value.
        """
        if self.text.startswith(":", word.end):
            self.look(word.end + 300)
        if rest := _REST_OF_BARE_NAME.match(self.text, word.end):
            word.value += rest[0]
            word.end = self.at = rest.end()

    def _opens_member(self, array: Node, key: Node) -> bool:
        """Decides why a `"key":` stands directly in a list. Returns True if the `{` before the key
        is missing, and False if the list should have been closed with `]` before it.
        """
        if (depth := self._compare_indentation(key.start, array.start)) is not None:
            return depth > 0
        if not array.items or _first_key(array.items[-1]) == key.value:
            return True
        return array.items[-1].kind is Kind.OBJECT and self._would_be_a_value("[{", key.start)

    def _unopened_object(self, key: Node) -> Node:
        self.error(*key.span, "A `{` is missing before this key")
        return self._read_children(Node(Kind.OBJECT, key.start, key.start))

    def _as_value(self, node: Node) -> Node:
        if node.kind is Kind.WORD:
            self.interpret_word(node, as_key=False)
        return node

    def _read_pair(self, node: Node, separated: bool) -> bool:
        """Reads one key and value. Returns False if the next text belongs outside the object."""
        char = self.text[self.at]
        last = node.pairs[-1] if node.pairs else None
        if last and last.value and self._continues_list(node, last.value, char):
            self._unopened_list(node, last, last.value)
        elif char == "]":
            if self._is_inside_a_list() or self.ends_the_file():
                return False
            self.skip_stray()
            node.end = self.at
        elif char in "{[":
            anchor = node.pairs[0].key.start if node.pairs else node.start
            if char == "{" and self._compare_indentation(self.at, anchor) != 1:
                self._refuse_deep_run(node.start)
                return False
            self.error(self.at, self.at + 1, f"Expected a key in quotes, found `{char}`")
            node.end = self._container().end
        else:
            if not separated:
                self.missing_comma(node.end)
            pair = self._pair()
            node.pairs.append(pair)
            node.end = pair.span.end
        return True

    def _refuse_deep_run(self, start: int) -> None:
        """Raises TooDeepError if the text at `start` is a run like `{{{…` that exceeds the limit.

        The usual depth check misses that, as error recovery reads the braces as separate objects.
        """
        if run := _OPENERS.match(self.text, start):
            self.look(run.end())
            if run[0].count("{") + run[0].count("[") == MAX_NESTING:
                raise TooDeepError(start + len(run[0].rstrip(" \t\r\n")) - 1)

    def _is_inside_a_list(self) -> bool:
        return any(node.kind is Kind.ARRAY for node in self._enclosing)

    def _continues_list(self, node: Node, previous: Node, char: str) -> bool:
        """True if the value just read seems to be the first item of a list whose `[` is missing, as
        in `"inputs": {...}, {...}]`.
        """
        if previous.kind is Kind.ARRAY or previous.open_until is not None:
            return False
        if char == "]":
            if (depth := self._compare_indentation(self.at, node.start)) is not None:
                return depth > 0
            return not self._is_inside_a_list() and not self.ends_the_file()
        if previous.kind is not Kind.OBJECT:
            more = _MORE_SCALARS.match(self.text, previous.end, previous.end + _LOOK_AHEAD)
            end = more.end() if more else previous.end
            self.look(end)
            # A `]` after the values suggests a missing `[`. But if the `]` starts a line and is
            # indented no more than this object, it closes the list that contains the object.
            return self.text.startswith("]", end) and self._compare_indentation(
                end, node.start
            ) in (None, 1)
        if char != "{":
            return False
        if (depth := self._compare_indentation(self.at, node.start)) is not None:
            return depth > 0
        self.look(self.at + 500)
        following = _FIRST_KEY.match(self.text, self.at)
        return following is not None and following[1] == _first_key(previous)

    def _unopened_list(self, node: Node, pair: Pair, first: Node) -> None:
        self.error(*pair.key.span, "A `[` is missing after this key")
        self.at = first.end
        array = Node(Kind.ARRAY, first.start, first.end)
        array.items.append(first)
        pair.value = self._read_children(array)
        node.end = pair.value.end

    def _pair(self) -> Pair:
        key = self.scalar(as_key=True)
        if key.kind is Kind.WORD:
            self.interpret_word(key, as_key=True)
        pair = Pair(key)
        if self.peek() == ":":
            pair.colon = self.at
            self.at += 1
        else:
            self.error(*key.span, "A colon is missing after this key")
        end = pair.span.end
        pair.value = self._pair_value(pair)
        if pair.value is None:
            self.at = end
            self.error(end - 1, end, "A value is missing after this")
        return pair

    def _pair_value(self, pair: Pair) -> Node | None:
        char = self.peek()
        start = self.at
        if char in ",:]}":
            return None
        if char == "[" and self.text[start + 1 : start + 2].isalpha():
            self.look(start + 300)
            node = Node(Kind.WORD, start, start + 1, char)
            if _MARKDOWN_LINK.match(self.text, start) and self.lacks_opening_quote(node, False):
                return node
        if char in "{[":
            outside = (
                pair.colon is None and self._compare_indentation(start, pair.key.start) is not None
            )
            return None if outside else self._container()
        node = self.scalar()
        if not self.followed_by_colon():
            return self._as_value(node)
        depth = self._compare_indentation(start, pair.key.start)
        if depth is None and node.kind is Kind.WORD and self.lacks_opening_quote(node, False):
            return node
        self.at = start
        if pair.colon is None:
            return None
        if depth == 1 or (depth is None and self._would_be_a_value("{", start)):
            return self._unopened_object(node)
        return None

    def _would_be_a_value(self, openers: str, start: int) -> bool:
        """Tests a guess at missing brackets: True if putting `openers`, such as `[{`, before the
        text at `start` gives a valid JSON value, after which the enclosing object goes on or ends.
        """
        text = openers + self.text[start : start + _LOOK_AHEAD]
        self.look(min(start + _LOOK_AHEAD, len(self.text)))
        try:
            return _OBJECT_GOES_ON.match(text, decode_plain(text, 0)[1]) is not None
        except ValueError:
            return False


class Skimmer(Parser):
    """A parser that only has to find where an entry ends, and so hurries over valid JSON.

    An entry that lacks a bracket seems to run on through hundreds of others. After `skims_from`,
    each valid list or object is read by Python's decoder, and gets a node without children.
    """

    def __init__(self, text: str, skims_from: int) -> None:
        super().__init__(text)
        self.has_skimmed = False
        self._skims_from = skims_from
        self._failures = 0

    def _container(self) -> Node:
        start = self.at
        if start <= self._skims_from or self._failures >= _MOST_FAILED_SKIMS:
            return super()._container()
        try:
            value, self.at = decode_plain(self.text, start)
        except ValueError:
            self._failures += 1
            return super()._container()
        self.has_skimmed = True
        self.look(self.at - 1)
        return Node(Kind.OBJECT if isinstance(value, dict) else Kind.ARRAY, start, self.at, value)


def _first_key(node: Node) -> str | None:
    if node.pairs:
        return str(node.pairs[0].key.value)
    return next(iter(node.value), None) if isinstance(node.value, dict) else None


@lru_cache(maxsize=32)
def parse(text: str, start: int) -> Node:
    """Returns the syntax tree of the value that starts at an offset."""
    parser = Parser(text)
    parser.at = start
    return parser.entry()

"""Lists the values, types and literals that a valid MLIR assembly format reads, with offsets.

The parser in `assembly_format` checks a format's syntax. This outline serves the checks that come
after that, such as whether each operand is read exactly once.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from metadata_ls.embedded.reading import MAX_DEPTH
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.positions import Span

_PIECE = lazy_pattern(
    r"""`[^`]*+`|"[^"]*+"|\$\w++|[()^|,]"""
    r"|(?P<directive>[\w-]++)(?:(?<=custom|oilist)\s*+<[^<>]*+>)?(?P<list>\s*+\()?",
    re.ASCII,
)
_DIRECTIVES_WITHOUT_LIST = (
    *("attr-dict", "attr-dict-with-keyword", "prop-dict"),
    *("operands", "results", "regions", "successors"),
)
_TYPE_DIRECTIVES = ("type", "functional-type")
# These parts of an assembly format match no text in a model. They are the format's own punctuation,
# and three literals that only tell MLIR's printer where to put blanks and line breaks.
_STRUCTURE = frozenset(("(", ")", "^", "|", ",", "``", "` `", "`\\n`"))


class Element(NamedTuple):
    """A `$name`, a literal with its backticks, or the name of a directive."""

    text: str
    start: int
    nesting: tuple[str, ...]
    """The keywords whose parentheses enclose this element, outermost first. An optional group
    `(...)?` has no keyword and counts as "". So `$a` in `(type($a)^)?` has `("", "type")`.
    """
    position: int
    """Counts the elements that come before this one within the same brackets."""

    @property
    def directive(self) -> str:
        """The directive of which this element is an argument: `type` for `$a` in `type($a)`."""
        return self.nesting[-1] if self.nesting and self.nesting[-1] != "oilist" else ""

    @property
    def is_conditional(self) -> bool:
        """True inside `(...)?` or `oilist(...)`, whose text a model may leave out."""
        return "" in self.nesting or "oilist" in self.nesting

    @property
    def is_first(self) -> bool:
        """True for the first element of an optional part, such as `to` in ``(`to` $a^)?``.

        Netron looks for that element in a model to decide whether the part is present.
        """
        return self.position == 0 and self.is_conditional and not self.directive

    @property
    def is_in_custom(self) -> bool:
        return "custom" in self.nesting

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.text))


class Brackets:
    """A bracketed part of an assembly format: the arguments in `type($a)`, the optional group
    `($a^)?`, or one of the clauses in `oilist(a | b)`.
    """

    def __init__(self, directive: str, start: int, nesting: tuple[str, ...] = ()) -> None:
        self.directive = directive
        """The word before the brackets, such as `type`. An optional group `(...)?` has none."""
        self.start = start
        self.end = 0
        self.elements: list[Element] = []
        """The `$name`s, literals and directives in these brackets, but not in nested ones."""
        self.anchors: list[int] = []
        """The offset of each `^` in these brackets. In `($a^)?`, the `^` says that the group is
        written only if the operator has an `a`.
        """
        self.nesting = nesting
        """The words before the enclosing brackets and before these: `("custom", "type")` for the
        inner brackets of `custom<X>(type($a))`.
        """

    def inner(self, directive: str, start: int) -> "Brackets":
        return Brackets(directive, start, nesting=(*self.nesting, directive))


class Outline:
    def __init__(self) -> None:
        self.values: list[Element] = []
        """The `$name`s, and the directives such as `attr-dict`, whose values the format reads."""
        self.types: list[Element] = []
        """The `$name`s, and the words `operands` and `results`, whose types the format reads."""
        self.literals: list[Element] = []
        """The format's keywords and punctuation in backticks, without those that mean a blank."""
        self.brackets: list[Brackets] = []
        self.directives: set[str] = set()


@lru_cache(maxsize=16)
def outline_of(text: str) -> Outline:
    """Lists the values, types and literals in an assembly format that has no syntax errors.

    The result is cached, so the caller must not change it.
    """
    outline = Outline()
    enclosing = [Brackets("", 0)]
    for match in _PIECE.finditer(text):
        directive, opens_list = match.groups()
        piece, start, innermost = directive or match[0], match.start(), enclosing[-1]
        if piece not in _STRUCTURE:
            is_call = bool(opens_list) and piece not in _DIRECTIVES_WITHOUT_LIST
            _add_element(outline, innermost, piece, start, is_call)
            if directive:
                outline.directives.add(directive)
            if is_call:
                enclosing.append(innermost.inner(piece, start))
            elif opens_list:
                enclosing.append(innermost.inner("", match.end() - 1))
        elif piece == "^":
            innermost.anchors.append(start)
        elif piece == "(":
            enclosing.append(innermost.inner("", start))
        elif (piece == ")" and innermost.nesting) or (
            piece == "|" and innermost.directive == "oilist"
        ):
            innermost.end = match.end()
            outline.brackets.append(enclosing.pop())
            if piece == "|":
                enclosing.append(enclosing[-1].inner("oilist", start))
        if len(enclosing) > MAX_DEPTH + 2:
            # The parser already reports nesting this deep, and going on would take quadratic time.
            break
    return outline


def _add_element(
    outline: Outline, brackets: Brackets, text: str, start: int, is_call: bool
) -> None:
    element = Element(text, start, brackets.nesting, len(brackets.elements))
    brackets.elements.append(element)
    # Record only what reads text from a model. A call like `type(` does so through its arguments,
    # and a quoted string or anything in `ref(...)` is merely passed to a custom directive.
    if is_call or text[0] == '"' or "ref" in brackets.nesting:
        return
    if text[0] == "`":
        outline.literals.append(element)
    elif brackets.directive in _TYPE_DIRECTIVES:
        outline.types.append(element)
    else:
        outline.values.append(element)

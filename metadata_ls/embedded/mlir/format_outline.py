"""What a sound assembly format reads from a model's text, and where in the format it says so.

The parser in `assembly_format` tells whether a format is well written. The outline serves the
questions that come after that, such as whether each operand is read exactly once.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from metadata_ls.embedded.reading import MAX_DEPTH
from metadata_ls.text.positions import Span

_PIECE = re.compile(
    r"""`[^`]*+`|"[^"]*+"|\$\w++|[()^|,]"""
    r"|(?P<directive>[\w-]++)(?:(?<=custom|oilist)\s*+<[^<>]*+>)?(?P<list>\s*+\()?",
    re.ASCII,
)
_DIRECTIVES_WITHOUT_LIST = re.compile(
    r"attr-dict|attr-dict-with-keyword|prop-dict|operands|results|regions|successors"
)
_TYPE_DIRECTIVES = ("type", "functional-type")
_BLANK_LITERALS = ("``", "` `", "`\\n`")
# Enough for Netron's MLIR file, in which most formats occur several times.
_REMEMBERED = 8192


class Element(NamedTuple):
    """A `$name`, a literal with its backticks, or the name of a directive."""

    text: str
    start: int
    directive: str = ""
    """The directive among whose arguments it stands, if any."""
    is_conditional: bool = False
    """True inside an optional group or an oilist, which a model may leave out."""
    is_first: bool = False
    """True for the element by which Netron decides whether a model has such an optional part."""
    is_in_custom: bool = False

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.text))


@dataclass(slots=True)
class Brackets:
    """The arguments of a directive, an optional group, or one clause of an oilist."""

    directive: str
    """Empty for a group."""
    start: int
    end: int = 0
    elements: list[Element] = field(default_factory=list)
    """Those that stand directly inside."""
    anchors: list[int] = field(default_factory=list)


@dataclass(slots=True)
class Outline:
    values: list[Element] = field(default_factory=list)
    """The members, and the directives such as `attr-dict`, whose values are read."""
    types: list[Element] = field(default_factory=list)
    """The members, and the words `operands` and `results`, whose types are read."""
    literals: list[Element] = field(default_factory=list)
    """Without those that only stand for blanks."""
    brackets: list[Brackets] = field(default_factory=list)
    directives: set[str] = field(default_factory=set)


@lru_cache(maxsize=_REMEMBERED)
def outline_of(text: str) -> Outline:
    """Only reliable if the parser finds no slip in the format. Callers share the result."""
    outline = Outline()
    enclosing = [Brackets("", 0)]
    for match in _PIECE.finditer(text):
        if len(enclosing) > MAX_DEPTH + 2:
            break  # The parser refuses such a format, and going on would take quadratic time.
        piece, start, innermost = match["directive"] or match[0], match.start(), enclosing[-1]
        if piece == "^":
            innermost.anchors.append(start)
        elif piece == "(":
            enclosing.append(Brackets("", start))
        elif piece in (")", "|") and len(enclosing) > 1:
            if piece == ")" or innermost.directive == "oilist":
                innermost.end = match.end()
                outline.brackets.append(enclosing.pop())
            if piece == "|" and innermost.directive == "oilist":
                enclosing.append(Brackets("oilist", start))
        elif piece not in (")", "|", ",", *_BLANK_LITERALS):
            if match["directive"]:
                outline.directives.add(piece)
            takes_list = match["list"] and not _DIRECTIVES_WITHOUT_LIST.fullmatch(piece)
            _note(outline, enclosing, piece, start, bool(takes_list))
            if takes_list:
                enclosing.append(Brackets(piece, start))
            elif match["list"]:
                enclosing.append(Brackets("", match.end() - 1))
    return outline


def _note(
    outline: Outline, enclosing: list[Brackets], text: str, start: int, is_call: bool
) -> None:
    around = [brackets.directive for brackets in enclosing[1:]]
    directive = around[-1] if around and around[-1] != "oilist" else ""
    is_conditional = "" in around or "oilist" in around
    is_first = is_conditional and not directive and not enclosing[-1].elements
    element = Element(text, start, directive, is_conditional, is_first, "custom" in around)
    enclosing[-1].elements.append(element)
    # `ref` only hands on what has been read before.
    if is_call or text[0] == '"' or "ref" in around:
        return
    if text[0] == "`":
        outline.literals.append(element)
    elif directive in _TYPE_DIRECTIVES:
        outline.types.append(element)
    else:
        outline.values.append(element)

"""Defines the result of parsing a string: its tokens and its mistakes, at offsets in the string."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.positions import Span

MAX_DEPTH = 64
# Matches whitespace as JavaScript defines it, which differs slightly from Python's `\s`.
BLANK = r"[\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]"
_MOST_SLIPS = 50
_MOST_REPAIRS_TRIED = 4


class Part(Enum):
    """The role that a token plays in its string, by which it is coloured and explained."""

    NAMESPACE = auto()
    OPERATOR = auto()
    OVERLOAD = auto()
    TYPE = auto()
    ALIAS = auto()
    ARGUMENT = auto()
    CONSTANT = auto()
    NUMBER = auto()
    STRING = auto()
    MARK = auto()
    """Punctuation with a meaning of its own, such as `?`, `^` or `->`."""
    DIRECTIVE = auto()
    CUSTOM = auto()
    """The token is the directive's name in MLIR's `custom<...>`."""
    MEMBER = auto()
    """The name of an operand, attribute or the like, without its `$` or quotes."""
    LITERAL = auto()
    ENUMERANT = auto()


class Token(NamedTuple):
    part: Part
    span: Span
    text: str


class SlipKind(Enum):
    SYNTAX = auto()
    UNKNOWN_WORD = auto()
    """The string has a type or directive that this Netron lacks, but another release may know."""
    UNKNOWN_CLASS = auto()
    DEFAULT = auto()
    REPEATED_NAME = auto()
    UNDECLARED_NAME = auto()
    TOO_DEEP = auto()


class Effect(IntEnum):
    """The ways in which Netron reacts to a mistake in a string, from mild to grave."""

    IGNORES = auto()
    TOLERATES = auto()
    """Netron does not throw, but understands the string differently than its author meant."""
    THROWS_ON_USE = auto()
    """Netron's parser passes the string, but the code that acts on the result throws."""
    THROWS = auto()


class Slip(NamedTuple):
    kind: SlipKind
    effect: Effect
    span: Span
    message: str
    """Says what is wrong in the string, as a sentence without its full stop."""
    repair: Edit | None = None
    word: str = ""
    """Holds the name or word in the string that is wrong."""


class TooDeepError(Exception):
    def __init__(self, span: Span) -> None:
        message = f"Brackets are nested more than {MAX_DEPTH} deep here"
        self.slip = Slip(SlipKind.TOO_DEEP, Effect.IGNORES, span, message)


@dataclass
class Reading:
    tokens: list[Token] = field(default_factory=list)
    slips: list[Slip] = field(default_factory=list)
    """Every mistake that the parser met, including side effects of others, which `causes` drops."""

    def token_at(self, offset: int) -> Token | None:
        """Finds the token at the offset, or else one that ends there. A `$` counts as part of the
        name after it.
        """
        touched = None
        for token in self.tokens:
            start = token.span.start - 1 if token.part is Part.MEMBER else token.span.start
            is_after_name = touched and touched.part is Part.MEMBER and token.part is Part.MARK
            if start <= offset <= token.span.end and not is_after_name:
                touched = token
        return touched


def insertion(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)


def causes(text: str, parse: Callable[[str], Reading]) -> list[Slip]:
    """Returns the mistakes in a string, without those that are side effects of another.

    A missing bracket or backtick causes more errors in the text after it. So a mistake's repair is
    tried: errors that go away are dropped, and that mistake takes on the worst of their effects.
    """
    slips = sorted(parse(text).slips, key=lambda slip: slip.span.start)
    if too_deep := [slip for slip in slips if slip.kind is SlipKind.TOO_DEEP]:
        return too_deep
    repairs = [(slip, slip.repair) for slip in slips if slip.repair and _is_structural(slip)]
    best: list[Slip] | None = None
    for cause, repair in repairs[:_MOST_REPAIRS_TRIED]:
        rest = parse(apply_edits(text, [repair])).slips
        if len(rest) >= len(slips) or any(map(_derails, rest)):
            continue
        messages = {slip.message for slip in rest}
        kept = [slip for slip in slips if slip is not cause and slip.message in messages]
        gone = [slip for slip in slips if slip is cause or slip.message not in messages]
        found = [cause._replace(effect=max(slip.effect for slip in gone)), *kept]
        found.sort(key=lambda slip: slip.span.start)
        if not rest:
            return found
        if best is None or len(found) < len(best):
            best = found
    return _gravest(_apart(_without_consequences(best or slips)))


def _is_structural(slip: Slip) -> bool:
    return slip.kind in (SlipKind.SYNTAX, SlipKind.UNKNOWN_WORD)


def _derails(slip: Slip) -> bool:
    return slip.kind is SlipKind.SYNTAX and slip.effect is Effect.THROWS


def _without_consequences(slips: list[Slip]) -> list[Slip]:
    """Drops the mistakes after the worst syntax error, since they may only be its side effects."""
    syntax = [
        slip for slip in slips if slip.kind is SlipKind.SYNTAX and slip.effect > Effect.IGNORES
    ]
    if not syntax:
        return slips
    gravest = max(syntax, key=lambda slip: slip.effect)
    index = slips.index(gravest)
    before = [slip for slip in slips[:index] if slip.kind is not SlipKind.SYNTAX]
    return [*before, gravest, *(slip for slip in slips[index:] if slip.effect > gravest.effect)]


def _apart(slips: list[Slip]) -> list[Slip]:
    """Keeps only the worst of adjacent mistakes, such as the halves of a word cut by a blank."""
    kept: list[Slip] = []
    end = 0
    for slip in sorted(slips, key=lambda slip: slip.span.start):
        are_words = bool(kept) and _is_whole_word(kept[-1]) and _is_whole_word(slip)
        if not kept or slip.span.start > (end if are_words else end + 1):
            kept.append(slip)
        elif slip.effect > kept[-1].effect:
            kept[-1] = slip
        end = slip.span.end
    return kept


def _is_whole_word(slip: Slip) -> bool:
    """True if the mistake is an undeclared `$name`, or a misspelling of a known word."""
    if slip.kind is SlipKind.UNKNOWN_WORD:
        return slip.repair is not None and slip.repair.text[:1].isalpha()
    return slip.kind is SlipKind.UNDECLARED_NAME


def _gravest(slips: list[Slip]) -> list[Slip]:
    return sorted(slips, key=lambda slip: -slip.effect)[:_MOST_SLIPS]

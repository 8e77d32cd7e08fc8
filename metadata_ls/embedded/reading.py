"""Defines what the parsers of PyTorch signatures and MLIR strings return: tokens and mistakes.

All offsets count from the start of the parsed string, not of the file.
"""

from collections.abc import Callable
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.positions import Span

MAX_DEPTH = 64
# Matches whitespace as JavaScript defines it, which differs slightly from Python's `\s`.
BLANK = r"[\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]"
_MOST_MISTAKES = 50
_MOST_REPAIRS_TRIED = 4


class Part(Enum):
    """What a token is, such as a type or an argument. This decides its colour and hover text."""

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


class MistakeKind(Enum):
    SYNTAX = auto()
    UNKNOWN_WORD = auto()
    """The string names a type or keyword that this release of Netron lacks, though another release
    may know it.
    """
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
    """Netron parses the string without an error, but throws later, when a model needs it."""
    THROWS = auto()


class Mistake(NamedTuple):
    kind: MistakeKind
    effect: Effect
    span: Span
    message: str
    """Says what is wrong in the string, as a sentence without its full stop."""
    repair: Edit | None = None
    word: str = ""
    """The offending word, such as the `lhs` of an undeclared `$lhs`, or else an empty string."""


class TooDeepError(Exception):
    def __init__(self, span: Span) -> None:
        message = f"Brackets are nested more than {MAX_DEPTH} deep here"
        self.mistake = Mistake(MistakeKind.TOO_DEEP, Effect.IGNORES, span, message)


class Reading:
    """What a parser has found in one string, such as a PyTorch signature."""

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.mistakes: list[Mistake] = []
        """Every error that the parser met, even those that only follow from an earlier error."""

    def token_at(self, offset: int) -> Token | None:
        """Returns the token that contains the offset or ends at it, as for a cursor after a word.

        On the `$` of MLIR's `$lhs`, it returns the token `lhs`.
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


def causes(text: str, parse: Callable[[str], Reading]) -> list[Mistake]:
    """Returns the mistakes in a string, without those that are only side effects of another.

    One missing bracket causes more errors in the text after it. So we apply a mistake's suggested
    repair and parse again. The errors that vanish are dropped, and the repaired mistake is rated as
    severe as the worst of them.
    """
    mistakes = sorted(parse(text).mistakes, key=lambda mistake: mistake.span.start)
    if too_deep := [mistake for mistake in mistakes if mistake.kind is MistakeKind.TOO_DEEP]:
        return too_deep
    repairs = [
        (mistake, mistake.repair)
        for mistake in mistakes
        if mistake.repair and _is_structural(mistake)
    ]
    best: list[Mistake] | None = None
    for cause, repair in repairs[:_MOST_REPAIRS_TRIED]:
        rest = parse(apply_edits(text, [repair])).mistakes
        if len(rest) >= len(mistakes) or any(map(_stops_netron_parsing, rest)):
            continue
        messages = {mistake.message for mistake in rest}
        kept = [
            mistake for mistake in mistakes if mistake is not cause and mistake.message in messages
        ]
        gone = [
            mistake for mistake in mistakes if mistake is cause or mistake.message not in messages
        ]
        found = [cause._replace(effect=max(mistake.effect for mistake in gone)), *kept]
        found.sort(key=lambda mistake: mistake.span.start)
        if not rest:
            return found
        if best is None or len(found) < len(best):
            best = found
    return _worst_first(_without_adjacent(_without_consequences(best or mistakes)))


def _is_structural(mistake: Mistake) -> bool:
    return mistake.kind in (MistakeKind.SYNTAX, MistakeKind.UNKNOWN_WORD)


def _stops_netron_parsing(mistake: Mistake) -> bool:
    return mistake.kind is MistakeKind.SYNTAX and mistake.effect is Effect.THROWS


def _without_consequences(mistakes: list[Mistake]) -> list[Mistake]:
    """Drops the mistakes after the worst syntax error, since they may only be its side effects."""
    syntax = [
        mistake
        for mistake in mistakes
        if mistake.kind is MistakeKind.SYNTAX and mistake.effect > Effect.IGNORES
    ]
    if not syntax:
        return mistakes
    worst = max(syntax, key=lambda mistake: mistake.effect)
    index = mistakes.index(worst)
    before = [mistake for mistake in mistakes[:index] if mistake.kind is not MistakeKind.SYNTAX]
    return [
        *before,
        worst,
        *(mistake for mistake in mistakes[index:] if mistake.effect > worst.effect),
    ]


def _without_adjacent(mistakes: list[Mistake]) -> list[Mistake]:
    """Keeps only the worst of mistakes that touch each other, since they have one cause.

    For example, a stray blank in `attr-di ct` makes two unknown words.
    """
    kept: list[Mistake] = []
    end = 0
    for mistake in sorted(mistakes, key=lambda mistake: mistake.span.start):
        are_words = bool(kept) and _is_whole_word(kept[-1]) and _is_whole_word(mistake)
        if not kept or mistake.span.start > (end if are_words else end + 1):
            kept.append(mistake)
        elif mistake.effect > kept[-1].effect:
            kept[-1] = mistake
        end = mistake.span.end
    return kept


def _is_whole_word(mistake: Mistake) -> bool:
    """True if the mistake is an undeclared `$name`, or a misspelling of a known word."""
    if mistake.kind is MistakeKind.UNKNOWN_WORD:
        return mistake.repair is not None and mistake.repair.text[:1].isalpha()
    return mistake.kind is MistakeKind.UNDECLARED_NAME


def _worst_first(mistakes: list[Mistake]) -> list[Mistake]:
    return sorted(mistakes, key=lambda mistake: -mistake.effect)[:_MOST_MISTAKES]

"""Parses PyTorch signatures, such as `aten::add(Tensor self, *, Scalar alpha=1) -> Tensor`."""

import re
from collections.abc import Container, Iterator
from enum import Enum, auto
from typing import NoReturn

from metadata_ls.embedded.pytorch.signature_lexer import SignatureLexer
from metadata_ls.embedded.pytorch.signature_name import before_arguments
from metadata_ls.embedded.pytorch.signature_repairs import DASHES, unused_alias_sets
from metadata_ls.embedded.pytorch.torch_types import (
    BASE_TYPES,
    CLASS_PREFIX,
    CLASSES,
    CONTAINERS,
    ITEM_SORTS,
    KEY_SORTS,
    NAMED_NUMBERS,
    OTHER_SPELLINGS,
    Sort,
    Type,
    class_meant_by,
    default_refusal,
    fits,
)
from metadata_ls.embedded.reading import (
    MAX_DEPTH,
    Effect,
    Mistake,
    MistakeKind,
    Part,
    Reading,
    Token,
    TooDeepError,
    insertion,
)
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.positions import Span
from metadata_ls.text.spelling import nearest

_NAME = lazy_pattern(r"\s*+([^\s:.]*+)([\s:]*+)([^\s:.]*+)(?:\.(\S*+))?\s*+")
_IDENTIFIER = lazy_pattern(r"[A-Za-z_][A-Za-z0-9_]*")
_NUMBER = lazy_pattern(r"-?[0-9]+(?:\.[0-9]*)?(?:e-?[0-9]+)?")
_FIRST_TYPE = lazy_pattern(rf"(?:{'|'.join(BASE_TYPES)})(?=[ ?\[])|\)")
_SIZE = lazy_pattern(r"[0-9]{1,9}\.?")
_CONSTANTS = {"true": "True", "false": "False", "none": "None", "null": "None"}
# Only this many mistakes per signature get a spelling suggestion, because finding one is slow.
_MOST_GUESSES = 20
_UNKNOWN_TYPE = Type(Sort.UNKNOWN)


class Wanted(Enum):
    TYPE = auto()
    ARGUMENT_NAME = auto()
    DEFAULT = auto()
    ARROW = auto()
    OTHER = auto()


class Argument:
    """An argument of a signature, or a result, which is written in the same way."""

    def __init__(self, span: Span, is_keyword_only: bool = False) -> None:
        self.span = span
        self.is_keyword_only = is_keyword_only
        self.type_text = ""
        self.type = _UNKNOWN_TYPE
        self.name = ""
        self.name_span: Span | None = None
        self.default = ""
        self.is_written = False
        """True if the operator changes this tensor in place, as `Tensor(a!)` says."""


class Signature(Reading):
    def __init__(self) -> None:
        super().__init__()
        self.arguments: list[Argument] = []
        self.results: list[Argument] = []
        self.takes_more = False
        """True if the arguments end with `...`, which stands for any number of further ones."""
        self.returns_more = False
        self.wanted: Wanted | None = None
        """If the signature ends too early, what should come next, so completion can offer it."""


class _AbandonedError(Exception):
    """Raised when the rest of an argument cannot be read, to go on with the next argument."""


def parse_signature(text: str, more_types: Container[str] = ()) -> Signature:
    """Parses a PyTorch signature as Netron would, and notes each mistake in it.

    `more_types` are type names to accept besides Netron's own, because the user's fork knows them.
    """
    parser = _Parser(text, more_types)
    try:
        parser.whole()
    except TooDeepError as error:
        parser.found.mistakes.append(error.mistake)
    return parser.found


class _Parser(SignatureLexer):
    def __init__(self, text: str, more_types: Container[str]) -> None:
        self.text = text
        self.more_types = more_types
        self.found = Signature()
        self.head = before_arguments(text)
        super().__init__(text, len(self.head), self.found.tokens)
        self.argument = Argument(Span(0, 0))
        self.unknown_in: Argument | None = None
        """The latest argument whose type is unknown, such as `List<int> sizes`. Further syntax
        errors in that argument are not reported, since the wrong type most likely caused them.
        """
        self.unused_sets: Iterator[str] | None = None

    def whole(self) -> None:
        self.name()
        if not self.skip("("):
            return
        self.found.takes_more = self.list_of(self.found.arguments)
        self.want(Wanted.ARROW)
        if not self.skip("->", Part.MARK):
            self.missing_arrow()
        if self.skip("...", Part.MARK):
            self.found.returns_more = True
        elif self.skip("("):
            self.found.returns_more = self.list_of(self.found.results)
        else:
            self.item(self.found.results)
        self.rest()
        self.repeated_names()

    def name(self) -> None:
        head, whole = self.head, Span(0, len(self.head))
        parts = _NAME.fullmatch(head)
        repair: Edit | None
        if parts:
            kinds = {1: Part.NAMESPACE if parts[2] else Part.OPERATOR, 3: Part.OPERATOR}
            for group, part in {**kinds, 4: Part.OVERLOAD}.items():
                if parts[group]:
                    self.found.tokens.append(Token(part, Span(*parts.span(group)), parts[group]))
        lacks_opener = self.text.count("(") < self.text.count(")")
        if "::" not in head:
            message = "A signature needs `::` between its namespace and its operator"
            if parts and ":" in parts[2]:
                repair = Edit(*parts.span(2), "::")
                self.mistake(Span(*parts.span(2)), message, repair, Effect.THROWS_ON_USE)
            else:
                self.mistake(whole, message, effect=Effect.THROWS_ON_USE)
        elif not parts and lacks_opener and (first_type := _FIRST_TYPE.search(head)):
            message = "This signature has no `(` to begin its arguments"
            repair = insertion(first_type.start(), "(")
            self.mistake(Span(*first_type.span()), message, repair, Effect.THROWS_ON_USE)
        elif self.next.kind == "end":
            message = "This signature has no arguments in parentheses, and no results"
            self.mistake(whole, message, effect=Effect.THROWS_ON_USE)
        elif parts and not _is_sound_name(parts):
            message = "No model names an operator so; the form is namespace::operator.overload"
            repair = Edit(*parts.span(2), "::") if parts[2] != "::" else None
            self.mistake(whole, message, repair, Effect.TOLERATES)

    def list_of(self, items: list[Argument]) -> bool:
        """Parses the arguments or results after a `(`, and appends them to `items`.

        Returns True if they end with `...`, which allows any number of further ones.
        """
        are_arguments, is_keyword_only, has_more = items is self.found.arguments, False, False
        if self.skip(")"):
            return False
        while True:
            if has_more:
                self.mistake(self.last.span, "Nothing may follow `...`", Edit(*self.last.span, ""))
            if are_arguments and self.skip("*", Part.MARK):
                is_keyword_only = True
            elif self.skip("...", Part.MARK):
                has_more = True
            else:
                self.item(items, is_keyword_only)
            if self.skip(")"):
                return has_more
            if self.skip(","):
                continue
            if self.next.kind in ("->", "end"):
                self.missing("`)`", ")")
                return has_more
            self.missing("`,` or `)`", ",")
            if self.next.kind not in ("word", "*", "..."):
                self.recover()
                if not self.skip(","):
                    self.skip(")")
                    return has_more

    def item(self, items: list[Argument], is_keyword_only: bool = False) -> None:
        start = self.next.start
        argument = self.argument = Argument(Span(start, start), is_keyword_only=is_keyword_only)
        try:
            argument.type = self.sized_type()
            argument.type_text = self.text[start : self.last.end]
            items.append(argument)
            self.name_and_default(is_result=items is self.found.results)
        except _AbandonedError:
            self.recover()
        argument.span = Span(start, max(start, self.last.end))

    def name_and_default(self, is_result: bool) -> None:
        argument = self.argument
        self.want(Wanted.OTHER if is_result else Wanted.ARGUMENT_NAME)
        if self.skip("word", Part.ARGUMENT):
            argument.name, argument.name_span = self.last.text, self.last.span
        elif not is_result:
            self.abandon("the argument's name")
        if not is_result and self.skip("="):
            start = self.next.start
            self.default(argument.type)
            argument.default = self.text[start : self.last.end]

    def sized_type(self) -> Type:
        """Parses an argument's type, including a list size at its end, as in `int[2]`.

        Netron allows a size only on the outermost list, so nested types are parsed without one.
        """
        found = self.type(0)
        if self.skip("["):
            found = found.within(Sort.LIST)
            if self.skip("number", Part.NUMBER):
                size = self.last.text
                found = found._replace(is_sized=bool(_SIZE.fullmatch(size) and float(size)))
                if not _SIZE.fullmatch(size):
                    message = f"The size {shown(size)} is no whole number"
                    self.mistake(self.last.span, message, effect=Effect.TOLERATES)
            self.expect("]")
            self.alias()
            if self.skip("?", Part.MARK):
                found = found.within(Sort.OPTIONAL)
        return found

    def type(self, depth: int) -> Type:
        if depth > MAX_DEPTH:
            raise TooDeepError(self.last.span)
        self.want(Wanted.TYPE)
        if self.skip("("):
            while not self.skip(")"):
                self.type(depth + 1)
                self.skip(",")
            found = Type(Sort.OTHER)
        elif self.next.kind != "word":
            self.abandon("a type", is_after_comma=self.last.kind == ",")
        elif self.next.text in CONTAINERS:
            found = self.container(depth)
        elif self.next.text == "__torch__" or (
            self.next.text == "torch" and self.peek().kind == "."
        ):
            found = self.custom_class()
        else:
            found = self.base_type()
            if self.unknown_in is self.argument and self.next.kind == "(":
                self.pass_parentheses()
            self.alias()
        while True:
            if self.next.kind == "[" and self.peek().kind == "]":
                self.advance()
                self.advance()
                found = found.within(Sort.LIST)
                self.alias()
            elif self.skip("?", Part.MARK):
                found = found.within(Sort.OPTIONAL)
            else:
                return found

    def base_type(self) -> Type:
        word = self.advance(Part.TYPE)
        if word.text in BASE_TYPES:
            return Type(BASE_TYPES[word.text].sort)
        if word.text not in self.more_types:
            likely = OTHER_SPELLINGS.get(word.text) or self.guess(
                word.text, *BASE_TYPES, *CONTAINERS
            )
            if likely and word.text.lower() == f"{likely.lower()}s":
                likely += "[]"
            if self.next.kind == "!" or (self.next.kind == ")" and self.peek().kind == "word"):
                likely = _split_after_type(word.text, "(")
            elif not likely and self.next.kind in (",", ")", "="):
                likely = _split_after_type(word.text, " ")
            repair = Edit(*word.span, likely) if likely else None
            message = f"Netron knows no type {shown(word.text)}"
            self.mistake(word.span, message, repair, kind=MistakeKind.UNKNOWN_WORD)
            self.unknown_in = self.argument
        return _UNKNOWN_TYPE

    def container(self, depth: int) -> Type:
        name = self.advance(Part.TYPE).text
        self.expect("(")
        start = self.next.start
        first = self.type(depth + 1)
        if name == "Dict":
            if first.sort not in (*KEY_SORTS, Sort.UNKNOWN):
                key = Span(start, self.last.end)
                self.mistake(
                    key, f"A Dict cannot have {shown(self.text[start : key.end])} as its key"
                )
            self.expect(",")
            self.type(depth + 1)
        self.expect(")")
        if name == "Dict":
            self.alias()
        return Type(Sort.OTHER)

    def custom_class(self) -> Type:
        words = [self.advance()]
        while len(words) < 5 and self.skip("."):
            self.want(Wanted.TYPE)
            if self.next.kind != "word":
                break
            words.append(self.advance())
        span, name = Span(words[0].start, self.last.end), ".".join(word.text for word in words)
        self.found.tokens.append(Token(Part.TYPE, span, name))
        if name in CLASSES or name in self.more_types:
            return Type(Sort.OTHER)
        likely = class_meant_by(name)
        repair = Edit(*span, likely) if likely else None
        if len(words) < 5 or not name.startswith(CLASS_PREFIX):
            if name.startswith("torch.") and words[-1].text in BASE_TYPES:
                repair = Edit(*span, words[-1].text)
            self.mistake(span, f"A class is written {CLASS_PREFIX}namespace.Name", repair)
        elif likely:
            message = f"Netron defines no class {shown(name.removeprefix(CLASS_PREFIX))}"
            self.mistake(span, message, repair, kind=MistakeKind.UNKNOWN_CLASS)
        return Type(Sort.OTHER)

    def alias(self) -> None:
        """Reads an alias annotation, as in `Tensor(a!)`, `Tensor(a|b)` or `Tensor(a -> *)`."""
        if self.next.kind == "!" and self.unknown_in is not self.argument:
            self.bare_write_mark()
            return
        if not self.skip("("):
            return
        self.alias_sets(may_write=True)
        if self.skip("->", Part.MARK):
            self.alias_sets(may_write=False)
        self.expect(")")

    def bare_write_mark(self) -> None:
        """Reports `Tensor!`, PyTorch's short form for a tensor that is changed in place.

        Netron knows only the long form `Tensor(a!)`, so that is suggested, with an unused letter.
        """
        mark = self.advance(Part.MARK)
        self.argument.is_written = True
        self.unused_sets = self.unused_sets or unused_alias_sets(self.text)
        name = next(self.unused_sets, None)
        repair = Edit(*mark.span, f"({name}!)") if name else None
        message = "Netron reads `!` only after the name of an alias set, as in Tensor(a!)"
        self.mistake(mark.span, message, repair, kind=MistakeKind.UNKNOWN_WORD)

    def alias_sets(self, may_write: bool) -> None:
        while True:
            is_name = self.next.kind in ("word", "*")
            # In `Tensor(a!)`, Netron takes any token in the place of `a`, even punctuation. So such
            # a token is reported as a mild mistake below, and parsing goes on.
            is_taken = self.next.kind not in ("stray", "end")
            if not (is_name or (is_taken and self.peek().kind in ("!", "|", "->", ")"))):
                self.abandon("the name of an alias set, as in Tensor(a!)")
            name = self.advance(Part.ALIAS)
            if not is_name:
                message = f"{shown(name.text)} is read as the name of an alias set"
                repair = insertion(name.start, "a") if name.kind == "!" else None
                self.mistake(name.span, message, repair, Effect.TOLERATES)
            if may_write and self.skip("!", Part.MARK):
                self.argument.is_written = True
            if not self.skip("|", Part.MARK):
                return

    def default(self, of: Type) -> None:
        self.want(Wanted.DEFAULT)
        start = self.next.start
        is_list = self.skip("[")
        constants = []
        if not is_list or self.next.kind != "]":
            constants.append(self.constant())
            while is_list and self.skip(","):
                constants.append(self.constant())
        if is_list:
            self.expect("]")
        span = Span(start, self.last.end)
        if of.sort is Sort.UNKNOWN or None in constants:
            return
        kinds = [kind for kind in constants if kind]
        if refusal := default_refusal(of, is_list, kinds):
            self.bad_default(span, refusal, Effect.THROWS)
        elif not all(fits(of, kind) for kind in kinds):
            self.bad_default(span, "The default {default} is no {type}", Effect.TOLERATES)

    def bad_default(self, span: Span, message: str, effect: Effect) -> None:
        argument, written = self.argument, self.text[span.start : span.end]
        type_end, repair = argument.span.start + len(argument.type_text), None
        if written == "None":
            repair = insertion(type_end, "?")
        elif argument.type.sort is Sort.LIST and argument.type.inner in ITEM_SORTS:
            repair = None if written.startswith("[") else Edit(*span, f"[{written}]")
        message = message.format(default=shown(written), type=shown(argument.type_text))
        self.mistake(span, message, repair, effect, MistakeKind.DEFAULT)

    def constant(self) -> str | None:
        """Parses one value in an argument's default, such as the `1` in `stride=[1, 1]`.

        Returns its kind, such as "integer" or "string", or None if Netron cannot read the value.
        """
        if self.skip("string", Part.STRING):
            return "string"
        if self.skip("number", Part.NUMBER):
            number = self.last
            if _NUMBER.fullmatch(number.text):
                return "integer" if number.text.lstrip("-").isdigit() else "fraction"
            message = f"{shown(number.text)} is no number"
            self.mistake(number.span, message, None, Effect.TOLERATES, MistakeKind.DEFAULT)
            return "integer"
        if self.next.kind == "." and self.peek().kind == "number":
            point, digits = self.advance(), self.advance(Part.NUMBER)
            span, repair = Span(point.start, digits.end), insertion(point.start, "0")
            message = "Netron reads no number that starts with its point"
            self.mistake(span, message, repair, kind=MistakeKind.DEFAULT)
            return None
        if self.next.kind != "word":
            self.abandon("a default")
        word = self.advance(Part.CONSTANT)
        if word.text in ("True", "False", "None"):
            return word.text
        likely = self.constant_meant_by(word.text)
        message = f"A default is a number, a string, True, False or None, not {shown(word.text)}"
        self.mistake(
            word.span,
            message,
            Edit(*word.span, likely) if likely else None,
            kind=MistakeKind.DEFAULT,
        )
        return None

    def constant_meant_by(self, word: str) -> str | None:
        sorts = self.argument.type.sort, self.argument.type.inner
        if word in NAMED_NUMBERS and Sort.INTEGER in sorts:
            return str(NAMED_NUMBERS[word])
        likely = _CONSTANTS.get(word.lower()) or self.guess(word, "True", "False", "None")
        if Sort.TEXT in sorts and not (likely == "None" and Sort.OPTIONAL in sorts):
            return f'"{word}"'
        return likely

    def missing_arrow(self) -> None:
        self.unknown_in = None
        if self.next.kind == "end":
            self.missing("`->` and the results", " -> ()")
            return
        start = self.last.end
        while self.next.kind not in ("word", "(", "...", "end"):
            self.advance()
        span = Span(start, self.next.start)
        written = self.text[start : span.end].strip(" ")
        message = "Expected `->` before the results" + (
            f", found {shown(written)}" if written else ""
        )
        place = span if written else self.last.span
        self.mistake(place, message, Edit(*span, " -> "))

    def rest(self) -> None:
        if self.next.kind == "end":
            return
        span = Span(self.next.start, len(self.text))
        repair = Edit(self.last.end, span.end, "")
        results = self.found.results
        if self.next.kind == "stray":
            self.mistake(self.next.span, _stray_character_message(self.next.text), repair)
            return
        if len(results) == 1 and self.next.kind == "," and results[0].span.end == self.last.end:
            start = results[0].span.start
            is_closed = self.text.count(")", start) > self.text.count("(", start)
            repair = Edit(start, span.end, f"({self.text[start:]}" + ("" if is_closed else ")"))
        message = f"{shown(self.text[span.start :], 30)} stands after the results, and is not read"
        self.mistake(span, message, repair, Effect.TOLERATES)

    def repeated_names(self) -> None:
        seen = set()
        for argument in self.found.arguments:
            if argument.name in seen and argument.name_span:
                message = f"An earlier argument is also called {shown(argument.name)}"
                self.mistake(
                    argument.name_span, message, None, Effect.TOLERATES, MistakeKind.REPEATED_NAME
                )
            seen.add(argument.name)

    def expect(self, mark: str) -> None:
        if not self.skip(mark):
            self.missing(f"`{mark}`", mark)
            if self.next.kind not in ("word", ",", ")", "?"):
                raise _AbandonedError

    def want(self, wanted: Wanted) -> None:
        if self.next.kind == "end" and self.found.wanted is None:
            self.found.wanted = wanted

    def missing(self, wanted: str, text: str = "", repair: Edit | None = None) -> None:
        self.want(Wanted.OTHER)
        found = self.next
        if self.unknown_in is self.argument:
            return
        if found.kind == "stray":
            meant = " " if found.text.isspace() else "-" if found.text in DASHES else ""
            self.mistake(found.span, _stray_character_message(found.text), Edit(*found.span, meant))
        elif found.kind == "open string":
            word = re.match(r".[^,)]*", found.text, re.DOTALL)
            end = found.start + (word.end() if word else 1)
            repair = insertion(end, found.text[0])
            self.mistake(Span(found.start, end), "This string has no closing quote", repair)
        else:
            repair = insertion(self.last.end, text) if text else repair
            if found.kind == "end":
                self.mistake(
                    self.last.span, f"The signature ends where {wanted} should follow", repair
                )
            else:
                self.mistake(found.span, f"Expected {wanted}, found {shown(found.text)}", repair)

    def abandon(self, wanted: str, is_after_comma: bool = False) -> NoReturn:
        surplus = self.last if is_after_comma and self.next.kind in (",", ")") else self.next
        self.missing(wanted, repair=Edit(*surplus.span, ""))
        raise _AbandonedError

    def guess(self, word: str, *known: str) -> str | None:
        return nearest(word, known) if len(self.found.mistakes) < _MOST_GUESSES else None

    def mistake(
        self,
        span: Span,
        message: str,
        repair: Edit | None = None,
        effect: Effect = Effect.THROWS,
        kind: MistakeKind = MistakeKind.SYNTAX,
    ) -> None:
        self.found.mistakes.append(Mistake(kind, effect, span, message, repair))


def _is_sound_name(parts: re.Match[str]) -> bool:
    words = [parts[1], parts[3]] if parts[4] is None else [parts[1], parts[3], parts[4]]
    return parts[2] == "::" and all(map(_IDENTIFIER.fullmatch, words))


def _split_after_type(word: str, mark: str) -> str | None:
    """Inserts `mark` after the type that begins a word: `Tensorself` becomes `Tensor self`."""
    types = [name for name in BASE_TYPES if len(name) > 2 and word.startswith(name)]
    name = max(types, key=len, default=None)
    return name + mark + word[len(name) :] if name else None


def _stray_character_message(char: str) -> str:
    return f"A signature cannot hold the character {shown(char)}"

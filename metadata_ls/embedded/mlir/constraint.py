"""Parses MLIR constraints, such as `OptionalAttr<Mode{up|down}>`, and traits, such as
`AllTypesMatch<['a', 'b']>`.

Netron only requires a name at the start, and valid fields after the `;` in an enum. It skips any
text that it does not know, so we too accept C++ code in the arguments.
"""

import re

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

_LEXEME = lazy_pattern(
    r"""(?P<name>(?:[\w-]++|::)++)|(?P<string>"(?:\\.|[^"])*+"|'(?:\\.|[^'])*+')"""
    r"""|(?P<open>["'].*)|[<>]=|[<>={}\[\](),|;]""",
    re.ASCII | re.DOTALL,
)
_WORD = lazy_pattern(r"\w++", re.ASCII)
_STRING_END = lazy_pattern(r"[,\]}>]")
_CLOSERS = {"<": ">", "[": "]", "{": "}", "(": ")"}
NAMING_TRAITS = {"AllTypesMatch": None, "TypesMatchWith": 2}
"""Maps the traits that name operands or results in quotes, as `AllTypesMatch<['a', 'b']>` does, to
the number of leading strings that are such names. None means that all their strings are.
"""
WRAPPERS = (
    *("OptionalAttr", "OptionalProp", "ConfinedAttr", "TypeAttrOf", "DefaultValuedAttr"),
    *("DefaultValuedOptionalAttr", "DefaultValuedProp", "DefaultValuedEnumAttr"),
)
"""Constraints that wrap another, as in `OptionalAttr<I32Attr>`. Netron reads the attribute by the
inner constraint, and throws if there is none.
"""
TRAITS = {
    "SameOperandsAndResultType": "",
    "AllTypesMatch": "<['', '']>",
    "TypesMatchWith": "<'', '', '$_self'>",
    "FirstAttrDerivedResultType": "",
    "AttrSizedOperandSegments": "",
    "IsolatedFromAbove": "",
}
"""Maps each MLIR trait that Netron acts on to a template for its arguments."""
MEANINGS = {
    "Variadic": "Any number of values, parted by commas in a model",
    "VariadicOfVariadic": "Any number of groups of values, each in parentheses in a model",
    "Optional": "One value or none",
    "OptionalAttr": "An attribute that may be absent; Netron reads it by the type inside",
    "DefaultValuedAttr": "Netron reads the attribute by the type inside, and ignores the default",
    "ConfinedAttr": "Netron reads the attribute by the type inside, and ignores the conditions",
    "SameOperandsAndResultType": "A result without a type has the first operand's",
    "AllTypesMatch": "A result without a type has that of another member named here",
    "TypesMatchWith": "The type of one named member follows from the other's, by the third string",
    "FirstAttrDerivedResultType": "A result without a type has the first attribute's",
    "AttrSizedOperandSegments": "Netron adds the attribute operandSegmentSizes to the node",
    "IsolatedFromAbove": "The operator's regions cannot use values from outside them",
}


class Constraint(Reading):
    def __init__(self) -> None:
        super().__init__()
        self.name = ""
        self.has_arguments = False
        """True if Netron finds an argument in the constraint, as in `Variadic<I32>`. It finds none
        in `Variadic<I32`, because it keeps an argument only once a `,` or `>` has ended it.
        """
        self.is_closed = True


def parse_constraint(text: str) -> Constraint:
    parser = _Parser(text)
    try:
        parser.constraint()
    except TooDeepError as error:
        parser.found.mistakes = [error.mistake]
    # Report only the worst mistake, since one wrong bracket makes the later ones pair up wrongly.
    parser.found.mistakes = sorted(parser.found.mistakes, key=lambda mistake: -mistake.effect)[:1]
    return parser.found


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.found = Constraint()
        self.lexemes = list(_LEXEME.finditer(text))
        self.index = 0
        self.open: list[re.Match[str]] = []
        self.strings = self.angles = self.squares = 0

    def constraint(self) -> None:
        first = self.peek()
        if not first or first.lastgroup not in ("name", "open"):
            self.no_name(first)
            return
        self.found.name = first[0]
        self.step()
        if (opener := self.peek()) and opener[0] in ("<", "{"):
            self.step()
        while self.open and self.peek():
            self.step()
        if self.open:
            self.found.is_closed = False
            self.unclosed(self.open[-1], len(self.text.rstrip()))
        elif rest := self.peek():
            span = Span(rest.start(), len(self.text))
            message = (
                f"{shown(self.text[span.start :], 30)} follows the constraint, and is not read"
            )
            repair = Edit(*span, "") if not self.text[span.start :].strip(">]}) ") else None
            self.mistake(span, message, repair)
        if opener and opener[0] == "<" and not self.found.has_arguments:
            # Netron ignores the argument in `Name<...` if the `>` is missing. So a mistake inside
            # that argument cannot make Netron throw, and is rated milder.
            self.found.mistakes = [
                mistake._replace(effect=Effect.TOLERATES) for mistake in self.found.mistakes
            ]

    def no_name(self, first: re.Match[str] | None) -> None:
        inner = self.text.strip().strip("<>[]{}()'\"")
        if inner and self.text.lstrip().startswith("["):
            # Square brackets around a constraint mean a list of such values, closed or not.
            inner = f"Variadic<{self.text.strip()[1:].removesuffix(']')}>"
        repair = Edit(0, len(self.text), inner) if inner else None
        if first and first[0] == "<" and self.text.count("<") > self.text.count(">"):
            repair = Edit(*first.span(), "")
        span = Span(*first.span()) if first else Span(0, len(self.text))
        self.mistake(span, "A constraint must begin with a name", repair, Effect.THROWS)

    def step(self) -> None:
        lexeme = self.lexemes[self.index]
        self.index += 1
        mark, span = lexeme[0], Span(*lexeme.span())
        innermost = self.open[-1][0] if self.open else ""
        if lexeme.lastgroup == "name":
            part = Part.ENUMERANT if innermost == "{" else Part.TYPE
            is_number = mark.lstrip("-")[:1].isdigit()
            self.found.tokens.append(Token(Part.NUMBER if is_number else part, span, mark))
        elif lexeme.lastgroup == "string":
            self.string(span)
        elif lexeme.lastgroup == "open":
            self.open_string(lexeme)
            if (word := _WORD.match(self.text, span.start + 1)) and self.names_member():
                self.found.tokens.append(Token(Part.MEMBER, Span(*word.span()), word[0]))
        elif mark in _CLOSERS:
            self.open.append(lexeme)
            if len(self.open) > MAX_DEPTH:
                raise TooDeepError(span)
        elif mark in _CLOSERS.values():
            self.close(lexeme)
        elif mark == ";" and innermost == "{" and self.is_in_enum():
            self.fields()
        self.count_as_netron_does(mark)

    def count_as_netron_does(self, mark: str) -> None:
        """Notes whether this token ends an argument of `Name<...>` in Netron's eyes.

        Netron counts only `<>` and `[]` to find the arguments, and ignores other brackets.
        """
        self.angles += {"<": 1, ">": -1}.get(mark[0], 0)
        self.squares += {"[": 1, "]": -1}.get(mark, 0)
        if not self.squares and (mark[0], self.angles) in ((",", 1), (">", 0)):
            self.found.has_arguments |= self.lexemes[self.index - 2][0] not in ("<", ",")

    def names_member(self) -> bool:
        """True if the trait's next string argument names an operand, result or attribute."""
        most = NAMING_TRAITS.get(self.found.name, 0)
        return most is None or self.strings < most

    def string(self, span: Span) -> None:
        if self.names_member():
            span, part = Span(span.start + 1, span.end - 1), Part.MEMBER
        else:
            part = Part.STRING
        self.strings += 1
        self.found.tokens.append(Token(part, span, self.text[span.start : span.end]))

    def open_string(self, lexeme: re.Match[str], effect: Effect = Effect.TOLERATES) -> None:
        closer = _STRING_END.search(self.text, lexeme.start() + 2)
        end = closer.start() if closer else len(self.text)
        repair = insertion(end, lexeme[0][0])
        self.mistake(Span(lexeme.start(), end), "This string has no closing quote", repair, effect)

    def close(self, closer: re.Match[str]) -> None:
        expected = [_CLOSERS[opener[0]] for opener in self.open]
        # Inside parentheses, ignore a `>` that closes no `<`: it is C++, as in `a > b` or `a->b`.
        is_in_code = ")" in expected and closer[0] == ">" != expected[-1]
        if is_in_code:
            return
        if closer[0] not in expected:
            span = Span(*closer.span())
            self.mistake(span, f"`{closer[0]}` closes nothing", Edit(*span, ""))
            return
        while expected.pop() != closer[0]:
            self.unclosed(self.open.pop(), closer.start())
        self.open.pop()

    def unclosed(self, opener: re.Match[str], end: int) -> None:
        closer = _CLOSERS[opener[0]]
        message = f"This `{opener[0]}` is never closed with `{closer}`"
        self.mistake(Span(*opener.span()), message, insertion(end, closer))

    def is_in_enum(self) -> bool:
        """True if the open `{` lists an enum's values, and not C++ code or a default value."""
        brace = self.open[-1].start()
        is_named = self.text[max(brace - 80, 0) : brace].rstrip()[-1:] not in ",<[()"
        return is_named and all(opener[0] in "<[" for opener in self.open[:-1])

    def fields(self) -> None:
        """Reads the fields that follow the `;` in an enum, such as `separator='|'`."""
        seen = {"enumerants": ""}
        while True:
            semicolon = self.lexemes[self.index - 1]
            ahead = self.lexemes[self.index : self.index + 4]
            shape = [lexeme.lastgroup or lexeme[0] for lexeme in ahead]
            if shape[:3] != ["name", "=", "string"] or shape[3:] not in ([";"], ["}"]):
                repair = insertion(ahead[2].end(), "}") if shape[1:3] == ["=", "string"] else None
                message = "After `;` an enum takes a field such as separator='|', and then `}`"
                if shape[2:] == ["open"]:
                    self.open_string(ahead[2], Effect.THROWS)
                self.mistake(Span(*semicolon.span()), message, repair, Effect.THROWS)
                return
            name, _, value, follower = ahead
            if name[0] in seen:
                message = f"This enum already has the field {shown(name[0])}"
                # Offer to delete the repeated field only if both have the same value.
                is_copy = seen[name[0]] == value[0]
                repair = Edit(semicolon.start(), value.end(), "") if is_copy else None
                self.mistake(Span(*name.span()), message, repair, Effect.THROWS)
            seen.setdefault(name[0], value[0])
            self.found.tokens.append(Token(Part.ARGUMENT, Span(*name.span()), name[0]))
            self.found.tokens.append(Token(Part.STRING, Span(*value.span()), value[0]))
            self.index += 3
            if follower[0] == "}":
                return
            self.index += 1

    def peek(self) -> re.Match[str] | None:
        return self.lexemes[self.index] if self.index < len(self.lexemes) else None

    def mistake(
        self, span: Span, message: str, repair: Edit | None, effect: Effect = Effect.TOLERATES
    ) -> None:
        self.found.mistakes.append(Mistake(MistakeKind.SYNTAX, effect, span, message, repair))

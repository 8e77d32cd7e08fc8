"""Parses MLIR assembly formats, which describe how an operator is written in a model's text.

An example is ``$lhs `,` $rhs attr-dict `:` type($result)``.
"""

import re
from collections.abc import Collection, Mapping

from metadata_ls.embedded.mlir.directives import (
    DIRECTIVES,
    IN_LISTS,
    NOT_IMPLEMENTED,
    PUNCTUATION,
    READ_BY_NAME,
    WITH_LIST,
)
from metadata_ls.embedded.reading import (
    BLANK,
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

_BLANKS = lazy_pattern(f"{BLANK}*+")
_NAME = lazy_pattern(r"\w*+", re.ASCII)
_WORD = lazy_pattern(r"[\w-]*+", re.ASCII)
_LONE_VARIABLE = lazy_pattern(r"\$\w++(?! *[,)])", re.ASCII)
_MODEL_TOKEN = rf"(?:[A-Za-z_][\w$.]*+|{PUNCTUATION})"
_SOUND_LITERAL = lazy_pattern(rf"{_MODEL_TOKEN}|| |\\n", re.ASCII)
_FIRST_TOKEN = lazy_pattern(rf"{_MODEL_TOKEN}|\\n|", re.ASCII)
_LAST_TOKEN = lazy_pattern(rf"{_MODEL_TOKEN}\Z", re.ASCII)
_OILIST_MARK = lazy_pattern(r"[()|]")
_BARE_PUNCTUATION = ":)[]{}<>,=|"
_MOST_GUESSES = 20

Members = Mapping[str, Collection[str]]
"""Maps each list of an MLIR entry to the names in it, as in `{"operands": {"lhs", "rhs"}}`."""


class AssemblyFormat(Reading):
    def __init__(self) -> None:
        super().__init__()
        self.read_directly: set[str] = set()
        """The names that the format uses bare, as in `$lhs`, and not as in `type($lhs)`."""
        self.typed: set[str] = set()
        """The operand and result names that the format uses inside `type(...)`."""
        self.open_at_end: str | None = None
        """The directive or backtick left open at the end of the format: `type` for `type($a`."""


def parse_format(
    text: str, members: Members, directives: Collection[str] = DIRECTIVES
) -> AssemblyFormat:
    """Parses an MLIR assembly format as Netron would, and notes each mistake in it.

    `directives` are the keywords, such as `attr-dict`, that the user's Netron knows. The default is
    those of Netron 9.3.8.
    """
    parser = _Parser(text, members, directives)
    try:
        parser.elements()
    except TooDeepError as error:
        parser.found.mistakes.append(error.mistake)
    return parser.found


class _Parser:
    def __init__(self, text: str, members: Members, directives: Collection[str]) -> None:
        self.text = text
        self.members = members
        self.directives = directives
        self.found = AssemblyFormat()
        self.at = 0
        self.end = len(text)
        self.depth = 0
        self.open_groups = 0
        self.lacks_backtick = text.count("`") % 2 == 1
        self.worst_effect = Effect.THROWS
        """The worst that a mistake at the current offset can do to Netron. It is milder inside
        `oilist(...)`, whose clauses Netron parses only when a model uses the operator.
        """

    def elements(self) -> None:
        while self.next():
            self.element()

    def element(self, in_group: bool = False) -> None:
        char, start = self.char(), self.at
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooDeepError(Span(start, start + 1))
        if char == "(":
            self.open_groups += 1
            self.group()
            self.open_groups -= 1
        elif char == "`":
            self.literal()
        elif char == "$":
            self.found.read_directly.add(self.variable(None))
            self.anchor()
        elif self.skip("^", Part.MARK):
            if not in_group:
                message = "An anchor belongs in the first part of an optional group"
                self.mistake(start, message, Edit(start, self.at, ""), Effect.THROWS_ON_USE)
        elif word := self.take(_WORD):
            self.directive(word, start)
        else:
            self.stray(char)
        self.depth -= 1

    def anchor(self) -> None:
        if self.skip("^", Part.MARK) and not self.open_groups:
            message = "This anchor stands in no optional group, which MLIR requires"
            self.mistake(self.at - 1, message, Edit(self.at - 1, self.at, ""), Effect.IGNORES)

    def stray(self, char: str) -> None:
        start, self.at = self.at, self.at + 1
        if char == ")" and self.skip("?"):
            self.mistake(start, "This `)?` ends a group that no `(` has begun")
            return
        if self.char() == "`" and self.lacks_backtick:
            repair = insertion(start, "`")
        elif char in _BARE_PUNCTUATION and char != ")":
            repair = Edit(start, self.at, f"`{char}`")
        else:
            repair = Edit(start, self.at, "")
        if char in _BARE_PUNCTUATION:
            message = f"{shown(char)} lacks backticks, and is read as text that a model must have"
            self.mistake(
                start, message, repair, Effect.TOLERATES if char == ")" else Effect.IGNORES
            )
        else:
            self.mistake(start, f"{shown(char)} cannot stand here", repair)

    def group(self) -> None:
        start = self.at
        anchors = self.parenthesised(in_group=True)
        if anchors is None:
            return
        end = self.at
        self.next()
        if self.skip("?", Part.MARK):
            if not anchors:
                message = "This optional group has no anchor `^`, which MLIR requires"
                self.mistake(start, message, None, Effect.IGNORES, end=start + 1)
        elif self.skip(":", Part.MARK):
            if self.next() == "(" and self.parenthesised(in_group=False) is not None:
                self.next()
                self.skip("?", Part.MARK)
        else:
            message = "A group must end with `)?`, or go on with `: (...)?`"
            self.mistake(end - 1, message, insertion(end, "?"), Effect.THROWS_ON_USE, end=end)

    def parenthesised(self, in_group: bool) -> bool | None:
        """Parses the parentheses of an optional group such as `($a^)?`.

        Returns whether they contain the `^` that MLIR requires, or None if the `)` is missing.
        """
        start, self.at = self.at, self.at + 1
        first_token, question = len(self.found.tokens), None
        while (char := self.next()) not in (")", ""):
            if char == "?":
                question = self.at
                break
            self.element(in_group)
        if not self.skip(")"):
            repair = None if question is None else insertion(question, ")")
            if self.text.startswith("`", start + 1) and self.lacks_backtick:
                repair = insertion(start, "`")
            self.mistake(start, "This group is never closed with `)?`", repair, end=start + 1)
            self.skip("?", Part.MARK)
            return None
        return any(token.text == "^" for token in self.found.tokens[first_token:])

    def literal(self) -> None:
        start = self.at
        closer = self.text.find("`", start + 1, self.end)
        if closer >= 0 and _SOUND_LITERAL.fullmatch(self.text, start + 1, closer):
            self.at = closer + 1
            self.token(Part.LITERAL, start)
            return
        self.at += 1
        token = self.take(_FIRST_TOKEN)
        repair, span = insertion(self.at, "`"), Span(start, self.at)
        message = "This literal has no closing backtick"
        if not token and (last := _LAST_TOKEN.search(self.text, max(start - 80, 0), start)):
            repair, span = insertion(last.start(), "`"), Span(last.start(), start + 1)
            message = "This literal has no opening backtick"
        if closer < 0:
            self.note_open_at_end("`")
        else:
            self.at = closer + 1
        self.token(Part.LITERAL, start)
        if closer < 0:
            self.mistake(span.start, message, repair, end=span.end)
        elif self.lacks_backtick:
            self.mistake(span.start, message, repair, Effect.TOLERATES, end=span.end)
        else:
            content = self.text[start + 1 : closer]
            message = f"The literal {shown(content, 30)} is not one keyword or punctuation mark"
            repair = Edit(start, self.at, " ".join(f"`{word}`" for word in content.split()))
            self.mistake(start, message, repair, Effect.TOLERATES)

    def variable(self, directive: str | None) -> str:
        dollar, self.at = self.at, self.at + 1
        self.token(Part.MARK, dollar)
        name = self.take(_NAME)
        self.token(Part.MEMBER, dollar + 1)
        lists = [key for key, names in self.members.items() if name in names]
        if directive == "type":
            self.found.typed.add(name)
        if directive is None and not any(key in READ_BY_NAME for key in lists):
            effect = Effect.THROWS
        elif directive == "enum" and "attributes" not in lists:
            effect = Effect.THROWS_ON_USE
        elif not lists and name not in ("operands", "results"):
            effect = Effect.TOLERATES
        else:
            return name
        if not name:
            repair = None if directive else Edit(dollar, self.at, "")
            self.mistake(dollar, "A name must follow `$`", repair, effect)
        elif not lists:
            message = f"This entry declares no member {shown(name)}"
            self.mistake(dollar, message, None, effect, MistakeKind.UNDECLARED_NAME, word=name)
        elif directive:
            self.mistake(
                dollar, f"enum needs an attribute, and {shown(name)} is none", None, effect
            )
        else:
            message = f"{shown(name)} is a result, of which only the type can be written"
            self.mistake(dollar, message, Edit(dollar, self.at, f"type(${name})"), effect)
        return name

    def directive(self, word: str, start: int) -> None:
        self.token(Part.DIRECTIVE, start)
        if word not in self.directives:
            word = self.unknown_directive(word, start)
        elif word not in DIRECTIVES and self.char() == "(":
            word = "qualified"
        if word in NOT_IMPLEMENTED:
            message = f"Netron cannot read an operator by the directive {shown(word)} here"
            self.mistake(start, message, None, Effect.THROWS_ON_USE)
        if word == "custom":
            self.custom_name()
        if word in WITH_LIST:
            self.argument_list(word, start)
            if word != "enum":
                self.anchor()
        elif word == "oilist":
            self.oilist()
        elif word in ("struct", "ref") and self.expect("("):
            while self.next() not in (")", ""):
                self.element()
                self.skip(",")
            self.expect(")")

    def unknown_directive(self, word: str, start: int) -> str:
        """Reports an unknown keyword, such as `tpye`. Returns a known keyword with similar syntax,
        or "", so that the caller can parse the arguments without reporting more errors.
        """
        message, likely = f"Netron knows no directive {shown(word)}", None
        if self.char() == "`" and self.lacks_backtick:
            self.mistake(start, "This literal has no opening backtick", insertion(start, "`"))
            return ""
        if any(word in names for names in self.members.values()):
            repair = Edit(start, self.at, f"${word}")
        elif self.may_guess() and (likely := nearest(word, sorted(self.directives))):
            repair = Edit(start, self.at, likely)
        else:
            repair = Edit(start, self.at, f"`{word}`")
        is_plain = self.char() not in ("(", "<") and _SOUND_LITERAL.fullmatch(word)
        self.mistake(
            start, message, repair if likely or is_plain else None, kind=MistakeKind.UNKNOWN_WORD
        )
        return likely or {"(": "qualified", "<": "custom"}.get(self.char(), "")

    def custom_name(self) -> None:
        if not self.expect("<"):
            self.take(_NAME)
            self.skip(">")
            return
        start = self.at
        self.take(_NAME)
        self.note_open_at_end("custom<")
        if self.char() != ">":
            closer = self.text.find(">", start, self.end)
            # In `custom<Name`, Netron takes all text up to any later `>` for the name. It then
            # throws on a model, because no custom directive of that name exists.
            message = "The name of a custom directive must end with `>`"
            effect = Effect.THROWS if closer < 0 else Effect.THROWS_ON_USE
            self.mistake(start - 1, message, insertion(self.at, ">"), effect)
            if closer >= 0:
                self.at = closer + 1
            return
        self.token(Part.CUSTOM, start)
        self.at += 1

    def argument_list(self, directive: str, start: int) -> None:
        """Parses the arguments of a keyword, such as the `($a)` in `type($a)`.

        Like Netron, it accepts any names, strings and balanced parentheses between the commas.
        """
        name_end = self.at
        if self.next() != "(":
            message = f"{shown(directive)} lacks its arguments in parentheses"
            repair = insertion(name_end, "(")
            if alone := _LONE_VARIABLE.match(self.text, self.at, self.end):
                repair = Edit(name_end, alone.end(), f"({alone[0]})")
            self.mistake(start, message, repair, Effect.TOLERATES, end=name_end)
            return
        opener, self.at = self.at, self.at + 1
        found, inside = self.found, [directive]
        is_complete, last_end, word = False, self.at, ""
        # The first place where two arguments have no comma between them, as in `type($a $b`: its
        # offset, and how many tokens and mistakes preceded it. If the `)` turns out to be missing,
        # we suggest it there.
        run_on: tuple[int, int, int] | None = None
        while inside:
            char, here = self.next(), self.at
            if is_complete and char not in ",)" and not (char == "(" and word) and not run_on:
                run_on = last_end, len(found.tokens), len(found.mistakes)
            if char == "(":
                self.at += 1
                inside.append(word)
                is_complete = False
                if len(inside) + self.depth > MAX_DEPTH:
                    raise TooDeepError(Span(here, self.at))
            elif char == ")" or (char == "," and len(inside) == 1):
                self.at += 1
                if len(inside) == 1 and not is_complete and (char == "," or here > opener + 1):
                    self.empty_argument(here, last_end - 1, opener)
                is_complete = char == ")"
                if is_complete:
                    inside.pop()
            elif self.argument(char, inside[-1]):
                is_complete = True
            else:
                self.note_open_at_end(inside[-1])
                self.unclosed_list(opener, char, run_on or (last_end, len(found.tokens), None))
                return
            word = self.text[here : self.at] if char.isalpha() else ""
            last_end = self.at
        if run_on:
            message = "These arguments run into each other, and are read as one"
            repair = insertion(
                run_on[0], "," if directive in ("custom", "functional-type") else ")"
            )
            self.mistake(run_on[0] - 1, message, repair, Effect.TOLERATES, end=run_on[0] + 1)

    def argument(self, char: str, directive: str) -> bool:
        start = self.at
        if char == "$":
            self.variable(directive)
        elif char == '"' and (closer := self.text.find('"', start + 1, self.end)) >= 0:
            self.at = closer + 1
            self.token(Part.STRING, start)
        elif word := self.take(_WORD):
            self.token(Part.DIRECTIVE, start)
            if word not in IN_LISTS and (word in DIRECTIVES or word not in self.directives):
                likely = nearest(word, IN_LISTS) if self.may_guess() else None
                if any(word in names for names in self.members.values()):
                    likely = f"${word}"
                repair = Edit(start, self.at, likely) if likely else None
                message = f"{shown(word)} is neither a directive nor a `$name`"
                self.mistake(start, message, repair, Effect.TOLERATES, MistakeKind.UNKNOWN_WORD)
        return self.at > start

    def empty_argument(self, here: int, before: int, opener: int) -> None:
        comma = here if self.text[here] == "," else before
        if comma != opener:
            self.mistake(comma, "An argument is missing", Edit(comma, comma + 1, ""), end=comma + 1)

    def unclosed_list(self, opener: int, char: str, resume: tuple[int, int, int | None]) -> None:
        here = self.at
        self.at, tokens, mistakes = resume
        del self.found.tokens[tokens:]
        if mistakes is not None:
            del self.found.mistakes[mistakes:]
        message = "This list is never closed with `)`"
        self.mistake(opener, message, insertion(self.at, ")"), end=opener + 1)
        if char and char != "`":
            message = f"{shown(char)} cannot stand among a directive's arguments"
            self.mistake(here, message, Edit(here, here + 1, ""), end=here + 1)

    def oilist(self) -> None:
        if self.next() == "<":
            self.at += 1
            char, start = self.next(), self.at
            if char:
                self.element()
            written = self.text[start : self.at]
            is_literal = char == "`" and written not in ("``", "` `", "`\\n`")
            if not is_literal and not (char and char in _BARE_PUNCTUATION):
                self.mistake(start - 1, "The separator of an oilist must be a literal")
            self.next()
            self.expect(">")
            self.next()
        opener = self.at
        if not self.expect("("):
            return
        # Netron splits `oilist(a | b)` into clauses by counting parentheses and cutting at each
        # `|`, even those between backticks. Do the same, to find the errors that Netron would meet.
        depth, ends = 1, []
        for mark in _OILIST_MARK.finditer(self.text, self.at, self.end):
            depth += {"(": 1, ")": -1, "|": 0}[mark[0]]
            if mark[0] == "|" or not depth:
                ends.append(mark.start())
            if not depth:
                break
        else:
            ends.append(self.end)
            message = "This oilist is never closed with `)`"
            self.mistake(opener, message, None, Effect.TOLERATES, end=opener + 1)
        outer = self.end, self.worst_effect
        for end in ends:
            self.end, self.worst_effect = end, Effect.THROWS_ON_USE
            self.elements()
            self.end, self.worst_effect = outer
            self.skip("|", Part.MARK)
        self.skip(")")

    def char(self) -> str:
        return self.text[self.at] if self.at < self.end else ""

    def next(self) -> str:
        """Moves past any blanks, and returns the character that follows them."""
        self.take(_BLANKS)
        return self.char()

    def take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.at, self.end)
        taken = match[0] if match else ""
        self.at += len(taken)
        return taken

    def skip(self, char: str, part: Part | None = None) -> bool:
        if self.char() != char:
            return False
        self.at += 1
        if part:
            self.token(part, self.at - 1)
        return True

    def expect(self, char: str) -> bool:
        if self.skip(char):
            return True
        start = self.at
        is_after_blank = self.next() == char
        repair = Edit(start, self.at, "") if is_after_blank else insertion(start, char)
        self.mistake(start - 1, f"`{char}` must follow here", repair, end=start)
        return self.skip(char)

    def note_open_at_end(self, what: str) -> None:
        if (what == "`" or self.at == len(self.text)) and self.found.open_at_end is None:
            self.found.open_at_end = what

    def may_guess(self) -> bool:
        """True if a spelling suggestion may be sought. That is slow, so many errors end it."""
        return len(self.found.mistakes) < _MOST_GUESSES

    def token(self, part: Part, start: int) -> None:
        self.found.tokens.append(Token(part, Span(start, self.at), self.text[start : self.at]))

    def mistake(
        self,
        start: int,
        message: str,
        repair: Edit | None = None,
        effect: Effect = Effect.THROWS,
        kind: MistakeKind = MistakeKind.SYNTAX,
        *,
        end: int | None = None,
        word: str = "",
    ) -> None:
        span = Span(start, min(self.at if end is None else end, len(self.text)))
        self.found.mistakes.append(
            Mistake(kind, min(effect, self.worst_effect), span, message, repair, word)
        )

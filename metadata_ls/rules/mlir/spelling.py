"""Reports typos in MLIR traits and type wrappers, such as `Varaidic<...>`, which Netron ignores."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject
from metadata_ls.embedded.mlir.constraint import TRAITS, WRAPPERS, parse_constraint
from metadata_ls.embedded.mlir.format_outline import outline_of
from metadata_ls.embedded.reading import Effect, Mistake, MistakeKind, Part, Token
from metadata_ls.netron.languages.mlir import FORMAT_KEY, dialect_of
from metadata_ls.netron.operator import Member
from metadata_ls.rules.mlir.result_types import INFERRING_TRAITS, failure_of_untyped_result
from metadata_ls.rules.shared.mistakes import CheckedString
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.positions import Span
from metadata_ls.text.spelling import letters, nearest

_EXAMPLE = """[
  {
    "name": "func.return",
    "operands": [{ "name": "values", "type": "%s<AnyType>" }],
    "assemblyFormat": "$values attr-dict `:` type($values)"
  }
]"""
MISSPELT_CONSTRAINT = Rule(
    "misspelt-constraint",
    Severity.ERROR,
    "An MLIR trait, or a type wrapper such as `Variadic<...>`, looks misspelt.",
    """Netron treats an unknown wrapper as a plain type, and ignores an unknown trait. An operand is
    then not variadic or optional, or a result's type is not inferred. That is an error if the
    entry's `assemblyFormat` depends on it, and otherwise a warning. A name is accepted if the
    loader beside the file mentions it, or if it adds a word or a number to a known name.""",
    bad=_EXAMPLE % "Varaidic",
    good=_EXAMPLE % "Variadic",
    framework="mlir",
)

_VALUE_WRAPPERS = ("Variadic", "VariadicOfVariadic", "Optional")
_KNOWN_NAMES = {
    "operands": _VALUE_WRAPPERS,
    "results": _VALUE_WRAPPERS,
    "attributes": (
        *WRAPPERS,
        *("DefaultValuedStrAttr", "DefaultValuedOptionalStrAttr", "DefaultValuedEnumProp"),
        *("TypedArrayAttrBase", "AnyAttrOf"),
    ),
    "regions": ("VariadicRegion",),
    "successors": ("VariadicSuccessor",),
    "traits": tuple(TRAITS),
}
# A name with at least this many letters is still recognised with two typos, not just one.
_LONG_NAME = 16
_MOST_NAMES = 50
_FIRST_NAME = lazy_pattern(r"\A\s*+(\w++)")
_WRAPPING_NAME = lazy_pattern(r"\b(\w++)\s*+<")
_WRAPPED_ENUM = lazy_pattern(r"\s*+\w++<\w++\{")


def check_spelling(subject: Subject) -> Iterator[Finding]:
    for member in subject.members:
        if "<" not in member.type and member.list_name != "traits":
            continue  # A type without `<` has no wrapper such as `Variadic` to misspell.
        for token, likely in _misspelt_names(member.list_name, member.type):
            if not subject.loader.mentions(token.text):
                yield _finding(subject, member, token, likely)


@lru_cache(maxsize=8192)
def _misspelt_names(list_name: str, constraint: str) -> tuple[tuple[Token, str], ...]:
    """Finds a misspelt trait, or misspelt names before a `<`, each with the name that was meant."""
    if list_name not in _KNOWN_NAMES:
        return ()
    names = _FIRST_NAME if list_name == "traits" else _WRAPPING_NAME
    found = []
    for match in islice(names.finditer(constraint), _MOST_NAMES):
        if likely := _name_meant(match[1], _KNOWN_NAMES[list_name]):
            found.append((Token(Part.TYPE, Span(*match.span(1)), match[1]), likely))
    return tuple(found)


@lru_cache(maxsize=1024)
def _name_meant(name: str, known: tuple[str, ...]) -> str | None:
    if name in known:
        return None
    likely = nearest(name, known, 2 if len(letters(name)) >= _LONG_NAME else 1)
    if likely and likely in name:
        # An added capital, digit or word, as in `XOptional` or `AllTypesMatch2`, is taken for a
        # deliberate new name. An added small letter or a doubled initial is a typo.
        added = name.replace(likely, "", 1)
        is_stray_letter = len(added) == 1 and (added.islower() or added == likely[0])
        return likely if is_stray_letter else None
    return likely


def _finding(subject: Subject, member: Member, token: Token, likely: str) -> Finding:
    loader, name = subject.loader.mlir, subject.operator.name
    if member.list_name == "traits":
        message = f"Netron does not know the trait {shown(token.text)}, and ignores it"
        failure = failure_of_untyped_result(subject) if likely in INFERRING_TRAITS else ""
    else:
        message = f"Netron takes {shown(token.text)} for a plain type"
        is_outermost = not member.type[: token.span.start].strip()
        failure = _failure_without_wrapper(subject, member, likely) if is_outermost else ""
    if failure and (loader.lacks_dialect(dialect_of(name)) or loader.has_code_for(name)):
        failure = ""
    mistake = Mistake(
        MistakeKind.UNKNOWN_WORD,
        Effect.THROWS_ON_USE if failure else Effect.TOLERATES,
        token.span,
        message,
    )
    string = CheckedString(subject, member.path("type"), member.type, parse_constraint)
    finding = string.finding(
        MISSPELT_CONSTRAINT, mistake, failure, f"Did you mean {shown(likely)}?"
    )
    finding.fixes = [string.fix(Edit(*token.span, likely))]
    return finding


def _failure_without_wrapper(subject: Subject, member: Member, wrapper: str) -> str:
    """Says which models fail to open if `Variadic` or the like is misspelt, or returns ""."""
    outline, variable = outline_of(subject.body.text(FORMAT_KEY)), f"${member.name}"
    values = [value for value in outline.values if value.text == variable]
    is_read = any(value.directive in ("", "enum") for value in values)
    types = [typed for typed in outline.types if typed.text == variable]
    # Only the directive `type($name)` depends on whether the operand is variadic or optional.
    # `custom<...>` and `functional-type` parse types with code of their own.
    types = [typed for typed in types if typed.directive == "type" and not typed.is_in_custom]
    if wrapper.startswith("Variadic") and (is_read or types):
        return "A model that gives it several values does not open."
    if wrapper == "Optional" and any(not typed.is_conditional for typed in types):
        return "A model that leaves it out does not open."
    if member.list_name == "attributes" and is_read and _WRAPPED_ENUM.match(member.type):
        return "A model that gives it an enumerant does not open."
    return ""

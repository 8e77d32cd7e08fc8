"""Reports syntax errors in an MLIR operator's `assemblyFormat`."""

from collections.abc import Iterator
from functools import lru_cache, partial

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject
from metadata_ls.embedded.common_shapes import is_common_format
from metadata_ls.embedded.mlir.assembly_format import parse_format
from metadata_ls.embedded.mlir.directives import DIRECTIVES
from metadata_ls.embedded.reading import Effect, Mistake, MistakeKind
from metadata_ls.netron.languages.mlir import (
    FORMAT_KEY,
    dialect_of,
    member_names,
    names_by_list,
)
from metadata_ls.rules.mlir.format_invariants import check_invariants
from metadata_ls.rules.mlir.member_names import undeclared
from metadata_ls.rules.shared.mistakes import CheckedString
from metadata_ls.text.display import shown

_EXAMPLE = """[
  {
    "name": "arith.negf",
    "operands": [{ "name": "operand", "type": "FloatLike" }],
    "assemblyFormat": "%s"
  }
]"""
BAD_ASSEMBLY_FORMAT = Rule(
    "bad-assembly-format",
    Severity.ERROR,
    "An MLIR `assemblyFormat` has a mistake in its syntax, a directive, a group or an anchor.",
    """Netron parses all formats of a dialect when it loads the dialect, so one mistake stops every
    model that uses the dialect from opening. A group without `?`, or a mistake inside an `oilist`,
    throws only when a model uses the operator. The finding is a warning if Netron accepts the
    format but misreads it. It is information if it makes no difference to Netron, as with a group
    that lacks its anchor, `^`.""",
    bad=_EXAMPLE % "$operand attr_dict `:` type($operand)",
    good=_EXAMPLE % "$operand attr-dict `:` type($operand)",
    framework="mlir",
)


def check_assembly_format(subject: Subject) -> Iterator[Finding]:
    """Reports syntax errors in `assemblyFormat`, and violations of MLIR's rules for formats.

    Those rules, such as "each operand appears once", are checked only if the format parses.
    """
    if not (text := subject.body.text(FORMAT_KEY)):
        return
    names = tuple([(member.list_name, member.name) for member in subject.members])
    if _is_plainly_valid(text, names, subject.loader.mlir.directives):
        return
    string = checked_format(subject)
    yield from _report_mistakes(subject, string)
    if not any(_hides_invariants(mistake) for mistake in string.mistakes):
        yield from check_invariants(subject, text, member_names(subject.body))


# The result is cached, since half of the assembly formats in Netron's file repeat an earlier one.
@lru_cache(maxsize=4096)
def _is_plainly_valid(
    text: str, names: tuple[tuple[str, str], ...], directives: frozenset[str] | None
) -> bool:
    """True if a quick test shows that an assembly format is valid, so it needs no full parse."""
    return is_common_format(text, names_by_list(names), directives or DIRECTIVES)


def checked_format(subject: Subject) -> CheckedString:
    """Parses the entry's format, with the directives that the loader beside the file knows."""
    body, directives = subject.body, subject.loader.mlir.directives or DIRECTIVES
    parse = partial(parse_format, members=member_names(body), directives=directives)
    return CheckedString(subject, body.path(FORMAT_KEY), body.text(FORMAT_KEY), parse)


def _hides_invariants(mistake: Mistake) -> bool:
    """True if this syntax error garbles the assembly format, so further checks would mislead."""
    return mistake.kind is MistakeKind.TOO_DEEP or mistake.effect is not Effect.IGNORES


def _report_mistakes(subject: Subject, string: CheckedString) -> Iterator[Finding]:
    by_name: dict[str, list[Mistake]] = {}
    for mistake in string.mistakes:
        if mistake.kind is MistakeKind.UNDECLARED_NAME:
            by_name.setdefault(mistake.word, []).append(mistake)
        else:
            yield string.finding(BAD_ASSEMBLY_FORMAT, *_with_consequence(subject, mistake))
    for gravest, *_ in by_name.values():
        mistake, consequence = _with_consequence(subject, gravest)
        yield undeclared(subject, mistake, string.place(mistake.span), consequence)


def _with_consequence(subject: Subject, mistake: Mistake) -> tuple[Mistake, str]:
    """Returns a mistake in an assembly format with a sentence on what it does in Netron.

    The mistake is made less severe if mlir.js may never use this format: because it lacks the
    dialect, or has its own code to parse the operator.
    """
    loader, dialect = subject.loader.mlir, dialect_of(subject.operator.name)
    tolerated = mistake._replace(effect=Effect.TOLERATES)
    if mistake.effect is Effect.IGNORES:
        return mistake, "It makes no difference to Netron."
    if mistake.effect is Effect.TOLERATES:
        return mistake, "Netron loads the format, but may misread the operator in a model."
    if loader.lacks_dialect(dialect):
        return tolerated, f"Netron would throw, if its loader had the dialect {shown(dialect)}."
    if mistake.effect is Effect.THROWS:
        return mistake, f"No model that uses the dialect {shown(dialect)} opens."
    if loader.has_code_for(subject.operator.name):
        return tolerated, "Netron throws, unless the dialect's own code reads the operator."
    return mistake, "Netron throws when it comes to this in a model's text."

"""Reports assembly formats that parse but that MLIR would refuse, such as without `attr-dict`."""

from collections.abc import Iterator
from functools import partial

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject
from metadata_ls.embedded.mlir.assembly_format import Members, parse_format
from metadata_ls.embedded.mlir.format_invariants import Breach, breaches
from metadata_ls.embedded.reading import Effect, Mistake, MistakeKind
from metadata_ls.netron.languages.mlir import FORMAT_KEY, dialect_of
from metadata_ls.rules.mlir.result_types import failure_of_untyped_result
from metadata_ls.rules.shared.mistakes import CheckedString

_EXAMPLE = """[
  {
    "name": "arith.negf",
    "operands": [{ "name": "operand", "type": "FloatLike" }],
    "assemblyFormat": "%s `:` type($operand)"
  }
]"""
FORMAT_INVARIANT = Rule(
    "format-invariant",
    Severity.ERROR,
    "An MLIR `assemblyFormat` parses, but breaks a rule of MLIR, such as by omitting an operand.",
    """MLIR requires a format to have one `attr-dict`; each operand, region and successor exactly
    once; each type at most once; the right number of arguments for each directive; one anchor (`^`)
    in an optional group; and a literal at the start of each clause of an `oilist`. Netron checks
    none of this, but then fails when it reads a model. It also cannot read the literal `-`, except
    at the start of a group. The finding is an error if a model does not open, a warning if Netron
    may misread one, and information if it makes no difference.""",
    bad=_EXAMPLE % "$operand",
    good=_EXAMPLE % "$operand attr-dict",
    framework="mlir",
)
_MOST_BREACHES = 50


def check_invariants(subject: Subject, text: str, members: Members) -> Iterator[Finding]:
    """Reports where an assembly format breaks MLIR's rules, such as by leaving out an operand.

    Call this only for a format without syntax errors. A syntax error can hide an operand, which
    would then be reported a second time here.
    """
    if found := breaches(text, members):
        parse = partial(parse_format, members=members)
        string = CheckedString(subject, subject.body.path(FORMAT_KEY), text, parse)
        for breach in found[:_MOST_BREACHES]:
            yield _finding(subject, string, breach)


def _finding(subject: Subject, string: CheckedString, breach: Breach) -> Finding:
    loader, name = subject.loader.mlir, subject.operator.name
    effect, consequence = breach.effect, breach.consequence
    if breach.loses_type and (failure := failure_of_untyped_result(subject)):
        effect, consequence = Effect.THROWS_ON_USE, failure
    if effect is Effect.THROWS_ON_USE and loader.lacks_dialect(dialect_of(name)):
        effect = Effect.TOLERATES
    elif effect is Effect.THROWS_ON_USE and loader.has_code_for(name):
        effect = Effect.TOLERATES
        consequence = f"{consequence[:-1]}, unless the dialect's own code reads the operator."
    fixes = [string.fix(breach.repair)] if breach.repair else []
    remedy = f"{fixes[0].title}." if fixes else breach.remedy
    mistake = Mistake(MistakeKind.SYNTAX, effect, breach.span, breach.message)
    finding = string.finding(FORMAT_INVARIANT, mistake, consequence, remedy)
    finding.fixes = fixes
    return finding

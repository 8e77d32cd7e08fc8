"""Assembly formats that are well written, but that MLIR would refuse or Netron never reads."""

import re
from collections.abc import Iterator
from functools import partial

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject, at
from metadata_ls.embedded.mlir.assembly_format import parse_format
from metadata_ls.embedded.mlir.format_invariants import Breach, breaches
from metadata_ls.embedded.reading import Effect, Slip, SlipKind
from metadata_ls.netron.languages.mlir import FORMAT_KEY, dialect_of, member_names
from metadata_ls.rules.mlir.result_types import failure_of_untyped_result
from metadata_ls.rules.shared.fixes import did_you_mean, guess, slip_of
from metadata_ls.rules.shared.slips import CheckedString
from metadata_ls.text.display import shown

_EXAMPLE = """[
  {
    "name": "%s.negf",
    "operands": [{ "name": "operand", "type": "FloatLike" }],
    "assemblyFormat": "%s `:` type($operand)"
  }
]"""
FORMAT_INVARIANT = Rule(
    "format-invariant",
    Severity.ERROR,
    "An MLIR assembly format is well written, but cannot describe the operator's text.",
    """MLIR's generator demands one `attr-dict`, each operand, region and successor exactly once,
    each type at most once, the right number of arguments for a directive, one anchor in a group,
    and a literal at the start of each clause of an `oilist`. Netron checks none of this, and fails
    later on a model. It also cannot read the literal `-`, except at the start of a group. This is
    an error where a model does not open, a warning where Netron may misread one, and information
    where it makes no difference.""",
    bad=_EXAMPLE % ("arith", "$operand"),
    good=_EXAMPLE % ("arith", "$operand attr-dict"),
    framework="mlir",
)
UNREGISTERED_DIALECT = Rule(
    "unregistered-dialect",
    Severity.WARNING,
    "An MLIR entry has a format, but the loader beside the file does not register its dialect.",
    """Netron reads the entries of a dialect only if the table in `DialectContext` has its name.
    A model that writes the operator in its short form does not open, with or without the entry;
    the generic form, with the name in quotes, opens. It is a warning because the entry itself does
    no harm, and Netron's own file has some. The rule needs `mlir.js` beside the file.""",
    bad=_EXAMPLE % ("acme", "$operand attr-dict"),
    good=_EXAMPLE % ("arith", "$operand attr-dict"),
    framework="mlir",
    beside={
        "mlir.js": "_.DialectContext = class {\n"
        "    registry = new Map([['builtin', _.Dialect], ['arith', _.Dialect]]);\n"
        "};\n"
    },
)
_MOST_BREACHES = 50
_INITIAL = re.compile(r"(?<![a-z0-9])[a-z]")


def check_invariants(subject: Subject, text: str) -> Iterator[Finding]:
    """For a format without a slip, since a slip would also show up here as its consequences."""
    members = member_names(subject.body)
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
    slip = Slip(SlipKind.SYNTAX, effect, breach.span, breach.message)
    finding = string.finding(FORMAT_INVARIANT, slip, consequence, remedy)
    finding.fixes = fixes
    return finding


def check_dialect(subject: Subject) -> Iterator[Finding]:
    loader, name = subject.loader.mlir, subject.operator.name
    dialect = dialect_of(name)
    if "." not in name or not subject.body.text(FORMAT_KEY) or not loader.lacks_dialect(dialect):
        return
    if loader.renames(name):
        return  # A model opens, by the entry of the operator's present name.
    likely = _dialect_meant(dialect, loader.dialects)
    remedy = did_you_mean(likely, "Add it to the table in DialectContext.")
    message = (
        f"mlir.js does not register the dialect {shown(dialect)}, so Netron never reads this entry,"
        f" and a model opens only if it has the operator in the generic form. {remedy}"
    )
    path = subject.body.path("name")
    renamed = likely + name.removeprefix(dialect) if likely else None
    yield Finding(UNREGISTERED_DIALECT, at(*path), message, guess(path, renamed))


def _dialect_meant(dialect: str, registered: tuple[str, ...]) -> str | None:
    """Words that begin with another letter, such as `sync` and `async`, differ on purpose."""
    likely = slip_of(dialect, registered)
    if likely and _INITIAL.findall(likely.lower()) == _INITIAL.findall(dialect.lower()):
        return likely
    return None

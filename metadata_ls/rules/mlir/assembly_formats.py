"""MLIR assembly formats, and the names of members in them and in traits."""

from collections.abc import Iterator
from functools import partial

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject
from metadata_ls.embedded.mlir.assembly_format import parse_format
from metadata_ls.embedded.mlir.directives import DIRECTIVES
from metadata_ls.embedded.reading import Effect, Part, Slip, SlipKind, Token
from metadata_ls.netron.languages.mlir import FORMAT_KEY, dialect_of, member_names
from metadata_ls.rules.mlir.format_invariants import check_invariants
from metadata_ls.rules.mlir.member_names import undeclared
from metadata_ls.rules.shared.slips import CheckedString
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.spelling import nearest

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
    "An MLIR assembly format has a slip in its syntax, a directive, a group or an anchor.",
    """Netron parses all formats of a dialect when it loads the dialect, so one slip stops every
    model that uses the dialect. A group without `?`, or a slip inside an `oilist`, throws later,
    when a model uses the operator. What Netron reads with another meaning is a warning, and what
    makes no difference to it, such as a group without an anchor, is information.""",
    bad=_EXAMPLE % "$operand attr_dict `:` type($operand)",
    good=_EXAMPLE % "$operand attr-dict `:` type($operand)",
    framework="mlir",
)
UNREGISTERED_DIRECTIVE = Rule(
    "unregistered-directive",
    Severity.ERROR,
    "The loader beside the file does not register a `custom<...>` for the operator's dialect.",
    """Netron throws when it comes to that place in a model's text. In the few dialects where
    Netron's own file has such entries, this is a warning unless the name is a slip away from a
    registered one. The rule needs `mlir.js` beside the file, and is silent where the dialect has
    code of its own for the operator.""",
    bad=_EXAMPLE % "custom<Nope>($operand) attr-dict",
    good=_EXAMPLE % "custom<Offsets>($operand) attr-dict",
    framework="mlir",
    beside={"mlir.js": "this.registerCustomDirective('Offsets', parseOffsets);\n"},
    is_grouped=False,
)


def check_assembly_format(subject: Subject) -> Iterator[Finding]:
    text = subject.body.fields.get(FORMAT_KEY)
    if not text or not isinstance(text, str):
        return
    directives = subject.loader.mlir.directives or DIRECTIVES
    parse = partial(parse_format, members=member_names(subject.body), directives=directives)
    string = CheckedString(subject, subject.body.path(FORMAT_KEY), text, parse)
    by_name: dict[str, list[Slip]] = {}
    for slip in string.slips:
        if slip.kind is SlipKind.UNDECLARED_NAME:
            by_name.setdefault(slip.word, []).append(slip)
        else:
            yield string.finding(BAD_ASSEMBLY_FORMAT, *_judged(subject, slip))
    for gravest, *_ in by_name.values():
        slip, consequence = _judged(subject, gravest)
        yield undeclared(subject, slip, string.place(slip.span), consequence)
    if any(slip.kind is SlipKind.TOO_DEEP for slip in string.slips):
        return
    if all(slip.effect is Effect.IGNORES for slip in string.slips):
        yield from check_invariants(subject, text)
    if "custom<" in text:
        customs = {one.text: one for one in string.reading.tokens if one.part is Part.CUSTOM}
        for token in customs.values():
            yield from _unregistered(subject, string, token)


def _judged(subject: Subject, slip: Slip) -> tuple[Slip, str]:
    """The slip with the effect that it has beside this loader, and that effect in words."""
    loader, dialect = subject.loader.mlir, dialect_of(subject.operator.name)
    tolerated = slip._replace(effect=Effect.TOLERATES)
    if slip.effect is Effect.IGNORES:
        return slip, "It makes no difference to Netron."
    if slip.effect is Effect.TOLERATES:
        return slip, "Netron loads the format, but may misread the operator in a model."
    if loader.lacks_dialect(dialect):
        return tolerated, f"Netron would throw, if its loader had the dialect {shown(dialect)}."
    if slip.effect is Effect.THROWS:
        return slip, f"No model that uses the dialect {shown(dialect)} opens."
    if loader.has_code_for(subject.operator.name):
        return tolerated, "Netron throws, unless the dialect's own code reads the operator."
    return slip, "Netron throws when it comes to this in a model's text."


def _unregistered(subject: Subject, string: CheckedString, token: Token) -> Iterator[Finding]:
    loader, dialect = subject.loader.mlir, dialect_of(subject.operator.name)
    registered = loader.custom_directives(dialect)
    if not registered or token.text in registered or loader.has_code_for(subject.operator.name):
        return
    likely = nearest(token.text, registered, 1)
    message = f"The loader registers no directive {shown(token.text)} for {shown(dialect)}"
    is_known_gap = not likely and dialect in subject.framework.unfinished_dialects
    effect = Effect.TOLERATES if is_known_gap else Effect.THROWS_ON_USE
    slip = Slip(SlipKind.UNKNOWN_WORD, effect, token.span, message)
    finding = string.finding(
        UNREGISTERED_DIRECTIVE,
        slip,
        "Netron throws when it comes to this in a model's text.",
        f"Did you mean {shown(likely)}?" if likely else "Register it in mlir.js, or name another.",
    )
    if likely:
        finding.fixes = [string.fix(Edit(*token.span, likely))]
    yield finding

"""Reports `custom<...>` directives in an MLIR assembly format that the loader cannot parse."""

import re
from collections.abc import Iterator

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject
from metadata_ls.embedded.reading import Effect, Mistake, MistakeKind, Part, Token
from metadata_ls.netron.languages.mlir import FORMAT_KEY, dialect_of
from metadata_ls.rules.mlir.assembly_formats import checked_format
from metadata_ls.rules.shared.mistakes import CheckedString
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.patterns import lazy_pattern
from metadata_ls.text.spelling import nearest

_EXAMPLE = """[
  {
    "name": "arith.negf",
    "operands": [{ "name": "operand", "type": "FloatLike" }],
    "assemblyFormat": "%s"
  }
]"""
UNREGISTERED_DIRECTIVE = Rule(
    "unregistered-directive",
    Severity.ERROR,
    "An MLIR format uses a `custom<...>` directive that `mlir.js` lacks for its dialect.",
    """Netron throws when it reaches that part of the operator in a model. In the few dialects for
    which Netron's own file has such directives, this is only a warning, unless the name looks like
    a typo of a registered one. The rule needs `mlir.js` beside the file, and skips an operator that
    the dialect parses with code of its own.""",
    bad=_EXAMPLE % "custom<Nope>($operand) attr-dict",
    good=_EXAMPLE % "custom<Offsets>($operand) attr-dict",
    framework="mlir",
    beside={"mlir.js": "this.registerCustomDirective('Offsets', parseOffsets);\n"},
    is_grouped=False,
)
_NAME_IN_BRACKETS = lazy_pattern(r"<(\w*+)>", re.ASCII)


def check_custom_directives(subject: Subject) -> Iterator[Finding]:
    text, operator = subject.body.text(FORMAT_KEY), subject.operator.name
    if "custom<" not in text:
        return
    registered = subject.loader.mlir.custom_directives(dialect_of(operator))
    if not registered or set(_NAME_IN_BRACKETS.findall(text)) <= registered.keys():
        return
    string = checked_format(subject)
    if any(mistake.kind is MistakeKind.TOO_DEEP for mistake in string.mistakes):
        return
    customs = {token.text: token for token in string.reading.tokens if token.part is Part.CUSTOM}
    for name, token in customs.items():
        if name not in registered and not subject.loader.mlir.has_code_for(operator):
            yield _unregistered(subject, string, token, nearest(name, registered, 1))


def _unregistered(
    subject: Subject, string: CheckedString, token: Token, likely: str | None
) -> Finding:
    dialect = dialect_of(subject.operator.name)
    message = f"The loader registers no directive {shown(token.text)} for {shown(dialect)}"
    is_known_gap = not likely and dialect in subject.framework.types.unfinished_dialects
    effect = Effect.TOLERATES if is_known_gap else Effect.THROWS_ON_USE
    mistake = Mistake(MistakeKind.UNKNOWN_WORD, effect, token.span, message)
    finding = string.finding(
        UNREGISTERED_DIRECTIVE,
        mistake,
        "Netron throws when it comes to this in a model's text.",
        f"Did you mean {shown(likely)}?" if likely else "Register it in mlir.js, or name another.",
    )
    if likely:
        finding.fixes = [string.fix(Edit(*token.span, likely))]
    return finding

"""Reports PyTorch signatures that Netron cannot parse, or that it misreads."""

from collections.abc import Iterator

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject
from metadata_ls.embedded.common_shapes import is_common_signature
from metadata_ls.embedded.pytorch.signature import parse_signature
from metadata_ls.embedded.pytorch.signature_name import is_meant_as_signature
from metadata_ls.embedded.pytorch.signature_repairs import keeps_meaning
from metadata_ls.embedded.reading import Effect, Mistake, MistakeKind
from metadata_ls.rules.shared.mistakes import CheckedString

BAD_SIGNATURE = Rule(
    "bad-signature",
    Severity.ERROR,
    "A PyTorch signature has a mistake in its syntax, a type, an alias annotation or a default.",
    """Netron parses a signature when a model first uses the operator. If it cannot, it throws and
    that model does not open. A mistake that its parser ignores, such as text after the results, is
    a warning. So is a default of the wrong type, which only matters to a call that leaves the
    argument out. Loaders before Netron 8 do not parse signatures, so nothing is reported if such a
    loader is beside the file.""",
    bad='[\n  { "name": "aten::softmax.int(Tensor self, int64 dim) -> Tensor" }\n]',
    good='[\n  { "name": "aten::softmax.int(Tensor self, int dim) -> Tensor" }\n]',
    framework="pytorch",
)
REPEATED_ARGUMENT = Rule(
    "repeated-argument",
    Severity.WARNING,
    "Two arguments of a PyTorch signature have the same name.",
    """Netron labels a node's inputs by these names, and finds a keyword argument by its name, so it
    cannot tell the two apart.""",
    bad='[\n  { "name": "aten::mul.Tensor(Tensor self, Tensor self) -> Tensor" }\n]',
    good='[\n  { "name": "aten::mul.Tensor(Tensor self, Tensor other) -> Tensor" }\n]',
    framework="pytorch",
)


def check_signature(subject: Subject) -> Iterator[Finding]:
    name = subject.operator.name
    if not is_meant_as_signature(name) or is_common_signature(name) or subject.body.wrapped:
        return
    loader = subject.loader.torch
    path = subject.body.path("name")
    string = CheckedString(subject, path, name, lambda text: parse_signature(text, loader))
    if not string.mistakes or not loader.parses_signatures:
        return
    for mistake in string.mistakes:
        if mistake.repair and not keeps_meaning(name, mistake.repair):
            mistake = mistake._replace(repair=None)
        if mistake.kind is MistakeKind.REPEATED_NAME:
            consequence = "Netron gives both inputs one label."
            yield string.finding(REPEATED_ARGUMENT, mistake, consequence, "Rename one of them.")
        else:
            remedy = "" if "(" in name else "Write it as aten::relu(Tensor self) -> Tensor."
            yield string.finding(BAD_SIGNATURE, mistake, _consequence(mistake), remedy)


def _consequence(mistake: Mistake) -> str:
    if mistake.effect >= Effect.THROWS_ON_USE:
        return "A model that uses this operator does not open."
    if mistake.kind is MistakeKind.DEFAULT:
        return "A model whose call leaves the argument out may then match no entry, and not open."
    return "Netron does not throw on it."

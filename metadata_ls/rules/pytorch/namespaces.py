"""Reports likely typos in PyTorch namespaces, such as `atn::` for `aten::`."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from metadata_ls.checker.rule import Context, Finding, Rule, Severity, Subject
from metadata_ls.embedded.pytorch.signature import parse_signature
from metadata_ls.embedded.pytorch.signature_name import before_arguments
from metadata_ls.embedded.reading import Effect, Mistake, MistakeKind
from metadata_ls.rules.shared.mistakes import CheckedString
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import Span
from metadata_ls.text.spelling import within_one_typo

MISSPELT_NAMESPACE = Rule(
    "misspelt-namespace",
    Severity.WARNING,
    "The namespace of a PyTorch signature looks like a typo, such as `atn::` for `aten::`.",
    """Netron finds an operator by its full name, so it never finds this entry, and a model that
    needs the entry does not open. A namespace is compared with PyTorch's own, and with those that
    have five times as many entries in the file. It is accepted if it has more than two operators
    that the similar namespace lacks, or differs only by a number or a leading underscore.""",
    bad='[\n  { "name": "atn::relu(Tensor self) -> Tensor" }\n]',
    good='[\n  { "name": "aten::relu(Tensor self) -> Tensor" }\n]',
    framework="pytorch",
)
_PYTORCH_NAMESPACES = ("aten", "prim", "prims", "quantized", "quantized_decomposed", "torchvision")
_TIMES_AS_COMMON = 5
_MOST_OWN_OPERATORS = 2
# A namespace shorter than this is never suggested as a correction, because very short names such as
# `hw` and `hx` are often one letter apart by chance.
_SHORTEST_COMMON_NAME = 4


def check_namespaces(context: Context) -> Iterator[tuple[Segment, Finding]]:
    """Reports a namespace that is rare in the file, and one letter away from a common one."""
    by_name = context.file.by("name")
    names = [name for name in by_name if isinstance(name, str) and "::" in name]
    counts = Counter(name.partition("::")[0] for name in names)
    for namespace, likely in _typos(tuple(sorted(counts.items()))):
        misspelt = [name for name in names if name.startswith(f"{namespace}::")]
        own = [name for name in misspelt if likely + name.removeprefix(namespace) not in by_name]
        if len({name.partition(".")[0] for name in own}) > _MOST_OWN_OPERATORS:
            continue
        for operator in (operator for name in misspelt for operator in by_name[name]):
            if not operator.entry.broken:
                yield operator.entry, _finding(Subject(context, operator), namespace, likely)


@lru_cache(maxsize=4)
def _typos(namespaces: tuple[tuple[str, int], ...]) -> list[tuple[str, str]]:
    """Returns pairs such as ("atn", "aten"): a misspelt namespace and its correction.

    The argument lists every namespace in the file with its number of entries.
    """
    counts = dict(namespaces)
    frequent = [name for name, count in namespaces if count >= _TIMES_AS_COMMON]
    common = tuple(
        name for name in (*_PYTORCH_NAMESPACES, *frequent) if len(name) >= _SHORTEST_COMMON_NAME
    )
    typos = []
    for name, count in namespaces:
        if name in _PYTORCH_NAMESPACES or not name.isidentifier():
            continue
        for likely in within_one_typo(name, common):
            is_commoner = (
                likely in _PYTORCH_NAMESPACES or counts[likely] >= _TIMES_AS_COMMON * count
            )
            if is_commoner and not _differs_on_purpose(name, likely):
                typos.append((name, likely))
                break
    return typos


def _differs_on_purpose(name: str, other: str) -> bool:
    """True if only outer underscores or digits differ, as in `quantized` and `_quantized`."""
    return name.strip("_0123456789") == other.strip("_0123456789")


def _finding(subject: Subject, namespace: str, likely: str) -> Finding:
    name = subject.operator.name
    start = before_arguments(name).index(namespace)
    span = Span(start, start + len(namespace))
    message = f"The namespace {shown(namespace)} looks misspelt"
    mistake = Mistake(MistakeKind.UNKNOWN_WORD, Effect.TOLERATES, span, message)
    string = CheckedString(subject, subject.body.path("name"), name, parse_signature)
    consequence = "Netron finds this entry only for a model that spells it the same way."
    finding = string.finding(
        MISSPELT_NAMESPACE, mistake, consequence, f"Did you mean {shown(likely)}?"
    )
    finding.fixes = [string.fix(Edit(*span, likely))]
    return finding

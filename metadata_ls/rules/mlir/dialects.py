"""Reports MLIR entries that Netron never reads, because mlir.js does not register their dialect."""

from collections.abc import Iterator

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject, at
from metadata_ls.netron.languages.mlir import FORMAT_KEY, dialect_of
from metadata_ls.rules.shared.fixes import did_you_mean, guess, typo_of
from metadata_ls.text.display import shown
from metadata_ls.text.patterns import lazy_pattern

_EXAMPLE = """[
  {
    "name": "%s.negf",
    "operands": [{ "name": "operand", "type": "FloatLike" }],
    "assemblyFormat": "%s `:` type($operand)"
  }
]"""
UNREGISTERED_DIALECT = Rule(
    "unregistered-dialect",
    Severity.WARNING,
    "An MLIR entry has an `assemblyFormat`, but `mlir.js` does not register its dialect.",
    """Netron reads a dialect's entries only if the dialect is in the table of `DialectContext` in
    `mlir.js`. Otherwise a model that writes the operator in its short form does not open, with or
    without this entry. A model that uses MLIR's generic form, with the operator's name in quotes,
    still opens. This is only a warning because the entry itself does no harm, and Netron's own file
    has such entries. The rule needs `mlir.js` beside the file.""",
    bad=_EXAMPLE % ("acme", "$operand attr-dict"),
    good=_EXAMPLE % ("arith", "$operand attr-dict"),
    framework="mlir",
    beside={
        "mlir.js": "_.DialectContext = class {\n"
        "    registry = new Map([['builtin', _.Dialect], ['arith', _.Dialect]]);\n"
        "};\n"
    },
)
_INITIAL = lazy_pattern(r"(?<![a-z0-9])[a-z]")


def check_dialect(subject: Subject) -> Iterator[Finding]:
    loader, name = subject.loader.mlir, subject.operator.name
    dialect = dialect_of(name)
    if "." not in name or not subject.body.text(FORMAT_KEY) or not loader.lacks_dialect(dialect):
        return
    if loader.renames(name):
        # mlir.js maps this operator to another name and uses that name's entry, so models with this
        # operator still open.
        return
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
    """Finds the registered dialect of which this name is a typo.

    A different first letter, as in `sync` and `async`, is taken to be deliberate.
    """
    likely = typo_of(dialect, registered)
    if likely and _INITIAL.findall(likely.lower()) == _INITIAL.findall(dialect.lower()):
        return likely
    return None

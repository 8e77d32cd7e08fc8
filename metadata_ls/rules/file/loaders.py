"""Reports that the JavaScript beside a metadata file could not be analysed."""

from collections.abc import Iterator

from metadata_ls.checker.rule import Context, Finding, Place, Rule, Severity
from metadata_ls.netron.loader import Evidence
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.display import printable

LOADER_NOT_UNDERSTOOD = Rule(
    "loader-not-understood",
    Severity.INFORMATION,
    "metadata-ls cannot analyse the loader's JavaScript beside the file.",
    """The checks that depend on that script are skipped. Findings that the script might disprove
    say "may", and have no safe fix. One cause is a syntax error anywhere in the framework's loader
    or schema script.""",
    framework="tengine",
)


def ignores(evidence: Evidence) -> str:
    """Returns "ignores" if the loader certainly does not read a key, and else "may not read"."""
    return "ignores" if evidence is Evidence.UNREAD else "may not read"


def check_understood(context: Context) -> Iterator[tuple[Segment, Finding]]:
    """Reports the JavaScript files that the other checks needed, but could not analyse."""
    if reasons := context.loader.not_understood:
        files = "; ".join(f"{printable(name)}: {why}" for name, why in sorted(reasons.items()))
        message = (
            f"The loader beside this file is not understood ({files}). Checks that need it are"
            " left out."
        )
        yield context.file.document.head, Finding(LOADER_NOT_UNDERSTOOD, Place(), message)

"""Reports that the JavaScript beside a metadata file could not be analysed."""

from collections.abc import Iterator

from metadata_ls.checker.rule import Context, Finding, Place, Rule, Severity
from metadata_ls.netron.loader import Evidence
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.display import printable

LOADER_NOT_UNDERSTOOD = Rule(
    "loader-not-understood",
    Severity.INFORMATION,
    "The JavaScript beside the file is not understood.",
    """The checks that need it are left out. Findings that it could overrule say "may", and have no
    safe fix. A syntax error anywhere in the framework's script or schema is reported so.""",
    framework="tengine",
)


def ignores(evidence: Evidence) -> str:
    """Returns the verb that says how sure we are that the loader does not read a key."""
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

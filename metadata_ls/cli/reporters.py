"""Prints findings as text, JSON, GitHub annotations or SARIF."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from metadata_ls import __version__
from metadata_ls.checker.rule import Severity
from metadata_ls.cli.check_results import PlacedFinding
from metadata_ls.cli.console import Line, print_json_rows, print_lines
from metadata_ls.cli.inputs import shown_path
from metadata_ls.rules import manual
from metadata_ls.rules.registry import RULES
from metadata_ls.text.display import printable, well_formed

_STYLES = {
    Severity.ERROR: "bold red",
    Severity.WARNING: "bold yellow",
    Severity.INFORMATION: "bold blue",
    Severity.HINT: "bold cyan",
}


def _names(findings: list[PlacedFinding]) -> dict[Path, str]:
    return {path: shown_path(path) for path in {finding.path for finding in findings}}


def _print_text(findings: list[PlacedFinding]) -> None:
    names = _names(findings)
    print_lines(line for finding in findings for line in _text_lines(finding, names[finding.path]))


def _text_lines(finding: PlacedFinding, name: str) -> Iterator[Line]:
    style = _STYLES[finding.severity]
    yield [
        (f"{printable(name)}:{finding.start.line}:{finding.start.column}: ", "bold"),
        (f"{finding.severity.label}[{finding.code}]", style),
        (f" {printable(finding.message)}", ""),
    ]
    before, marked, after = (printable(part.replace("\t", "    ")) for part in finding.excerpt)
    if before or marked or after:
        number = f"{finding.start.line:>5}"
        yield [(f"{number} | ", "dim"), (before + marked + after, "")]
        carets = " " * _width(before) + "^" * max(_width(marked), 1)
        yield [(" " * len(number) + " | ", "dim"), (carets, style)]
    yield []


def _width(text: str) -> int:
    if text.strip("…").isascii():
        return len(text)
    visible = [char for char in text if not unicodedata.combining(char)]
    return len(visible) + sum(unicodedata.east_asian_width(char) in "WF" for char in visible)


def _print_json(findings: list[PlacedFinding]) -> None:
    print_json_rows(
        {
            "path": str(finding.path),
            "line": finding.start.line,
            "column": finding.start.column,
            "end_line": finding.end.line,
            "end_column": finding.end.column,
            "code": finding.code,
            "severity": finding.severity.label,
            "message": finding.message,
            "fixable": finding.fixable,
        }
        | _extent(finding)
        for finding in findings
    )


def _extent(finding: PlacedFinding) -> dict[str, object]:
    lines = finding.other_lines
    return {"count": 1 + len(lines), "other_lines": list(lines)} if lines else {}


def _print_github(findings: list[PlacedFinding]) -> None:
    def escaped(text: str, also: str = "") -> str:
        encoded = text.translate({ord(c): f"%{ord(c):02X}" for c in "%\r\n" + also})
        return printable(well_formed(encoded))

    names = _names(findings)
    for finding in findings:
        level = finding.severity.label if finding.severity <= Severity.WARNING else "notice"
        # The message repeats the file and line. GitHub shows only the first few annotations beside
        # the code, and for the rest the log shows nothing but the message.
        text = f"{names[finding.path]}:{finding.start.line}: {finding.message}"
        print(
            f"::{level} file={escaped(names[finding.path], ':,')},line={finding.start.line},"
            f"col={finding.start.column},endLine={finding.end.line},endColumn={finding.end.column},"
            f"title={finding.code}::{escaped(printable(text))}"
        )


def _sarif_message(text: str) -> dict[str, str]:
    """Escapes text, since SARIF reads `{0}` as a placeholder and `[text](target)` as a link."""
    text = re.sub(r"\[([^][]*)\](?=\()", r"\\[\1\\]", well_formed(text))
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _print_sarif(findings: list[PlacedFinding]) -> None:
    def level(severity: Severity) -> str:
        return severity.label if severity <= Severity.WARNING else "note"

    def uri(name: str) -> str:
        path = Path(name)
        return (
            path.as_uri()
            if path.is_absolute()
            else quote(path.as_posix(), errors="surrogateescape")
        )

    uris = {path: uri(name) for path, name in _names(findings).items()}
    rules = [
        {
            "id": rule.name,
            "shortDescription": _sarif_message(rule.summary),
            "fullDescription": _sarif_message(" ".join(rule.explanation.split())),
            "help": _sarif_message(manual.explain(rule)),
            "defaultConfiguration": {"level": level(rule.severity)},
        }
        for rule in RULES.values()
    ]
    results = [
        {
            "ruleId": finding.code,
            "level": level(finding.severity),
            "message": _sarif_message(finding.message),
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": uris[finding.path]},
                        "region": {
                            "startLine": finding.start.line,
                            "startColumn": finding.start.column,
                            "endLine": finding.end.line,
                            "endColumn": finding.end.column,
                        },
                    }
                }
            ],
        }
        for finding in findings
    ]
    driver = {"name": "metadata-ls", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    print(json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}))


REPORTERS: dict[str, Callable[[list[PlacedFinding]], None]] = {
    "text": _print_text,
    "json": _print_json,
    "github": _print_github,
    "sarif": _print_sarif,
}
MARKING_FORMATS = ("github", "sarif")
"""The output formats that GitHub shows as annotations beside the lines of a file.

In these, a problem that occurs on many lines is reported for each line, and not once with a count.
"""

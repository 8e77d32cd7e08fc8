"""Findings as text, JSON, GitHub annotations or SARIF."""

import json
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from metadata_ls import __version__
from metadata_ls.cli.console import uses_colour
from metadata_ls.cli.file_check import Item
from metadata_ls.cli.inputs import shown_path
from metadata_ls.rules.engine.registry import RULES
from metadata_ls.rules.engine.rule import Severity
from metadata_ls.text.display import printable, well_formed

_COLOURS = {Severity.ERROR: 31, Severity.WARNING: 33, Severity.INFORMATION: 34, Severity.HINT: 36}


def _names(items: list[Item]) -> dict[Path, str]:
    return {path: shown_path(path) for path in {item.path for item in items}}


def _text(items: list[Item]) -> Iterator[str]:
    coloured, names = uses_colour(), _names(items)

    def paint(text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if coloured else text

    for item in items:
        style = f"1;{_COLOURS[item.severity]}"
        place = f"{printable(names[item.path])}:{item.start.line}:{item.start.column}:"
        label = paint(f"{item.severity.label}[{item.code}]", style)
        yield f"{paint(place, '1')} {label} {printable(item.message)}"
        before, marked, after = (printable(part.replace("\t", "    ")) for part in item.excerpt)
        if before or marked or after:
            number = f"{item.start.line:>5}"
            carets = " " * _width(before) + paint("^" * max(_width(marked), 1), style)
            yield f"{paint(number + ' |', '2')} {before}{marked}{after}"
            yield f"{paint(' ' * len(number) + ' |', '2')} {carets}"
        yield ""


def _width(text: str) -> int:
    if text.strip("…").isascii():
        return len(text)
    visible = [char for char in text if not unicodedata.combining(char)]
    return len(visible) + sum(unicodedata.east_asian_width(char) in "WF" for char in visible)


def _json(items: list[Item]) -> Iterator[str]:
    rows = [
        json.dumps(
            {
                "path": well_formed(str(item.path)),
                "line": item.start.line,
                "column": item.start.column,
                "end_line": item.end.line,
                "end_column": item.end.column,
                "code": item.code,
                "severity": item.severity.label,
                "message": well_formed(item.message),
                "fixable": item.fixable,
            }
        )
        for item in items
    ]
    yield "[\n  " + ",\n  ".join(rows) + "\n]" if rows else "[]"


def _github(items: list[Item]) -> Iterator[str]:
    def escaped(text: str, also: str = "") -> str:
        return well_formed(text).translate({ord(c): f"%{ord(c):02X}" for c in "%\r\n" + also})

    names = _names(items)
    for item in items:
        level = item.severity.label if item.severity <= Severity.WARNING else "notice"
        yield (
            f"::{level} file={escaped(names[item.path], ':,')},line={item.start.line},"
            f"col={item.start.column},endLine={item.end.line},endColumn={item.end.column},"
            f"title={item.code}::{escaped(printable(item.message))}"
        )


def _sarif(items: list[Item]) -> Iterator[str]:
    def level(severity: Severity) -> str:
        return severity.label if severity <= Severity.WARNING else "note"

    def uri(name: str) -> str:
        path = Path(name)
        return (
            path.as_uri()
            if path.is_absolute()
            else quote(path.as_posix(), errors="surrogateescape")
        )

    uris = {path: uri(name) for path, name in _names(items).items()}
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": " ".join(rule.explanation.split())},
            "defaultConfiguration": {"level": level(rule.severity)},
        }
        for rule in RULES.values()
    ]
    results = [
        {
            "ruleId": item.code,
            "level": level(item.severity),
            "message": {"text": well_formed(item.message)},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": uris[item.path]},
                        "region": {
                            "startLine": item.start.line,
                            "startColumn": item.start.column,
                            "endLine": item.end.line,
                            "endColumn": item.end.column,
                        },
                    }
                }
            ],
        }
        for item in items
    ]
    driver = {"name": "metadata-ls", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    yield json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]})


REPORTERS: dict[str, Callable[[list[Item]], Iterator[str]]] = {
    "text": _text,
    "json": _json,
    "github": _github,
    "sarif": _sarif,
}

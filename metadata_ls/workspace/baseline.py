"""Reads and writes the baseline: a file that lists accepted findings, which are not reported."""

import json
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from metadata_ls.netron.schemas import violations
from metadata_ls.syntax.values import to_token
from metadata_ls.text import files
from metadata_ls.text.advice import Advice
from metadata_ls.text.display import shown
from metadata_ls.workspace.cache import Watch

FORMAT_VERSION = 1
# These are the rules of metadata-ls's first release. A baseline file does not say which release
# wrote it, so any other rule may not have existed when its findings were accepted.
_FIRST_RULES = """
    syntax-error not-strict-json text-before-json byte-order-mark wrong-encoding empty-file
    merge-conflict limit-exceeded legacy-layout unknown-key duplicate-key wrong-shape missing-name
    duplicate-operator duplicate-identifier duplicate-attribute unknown-category category-case
    stray-whitespace prose-in-name unknown-type rejected-type type-alias unresolved-type
    default-type-mismatch bad-enum-default ignored-marker slot-after-variadic dangling-reference
    unreachable-operator misspelt-name undeclared-name reader-type-mismatch
"""


class BaselineError(Exception):
    """A baseline file cannot be used. The message names the file and the cause."""


class BaselineRow(NamedTuple):
    """Identifies a finding without a line number, so that it survives other edits."""

    rule: str
    operator: str
    path: str


class Baseline:
    def __init__(self, path: Path, saved_text: str | None = None) -> None:
        self.path = path
        self.saved_text = saved_text
        """The file's text as it was read, or None if there is no file yet."""
        self.files: dict[str, Counter[BaselineRow]] = {}

    def key(self, file: Path) -> str:
        path = Path(os.path.realpath(file.parent), file.name)
        # The path stays absolute if it is on another Windows drive than the baseline.
        with suppress(ValueError):
            path = Path(os.path.relpath(path, os.path.realpath(self.path.parent)))
        return path.as_posix()

    def file(self, key: str) -> Path:
        return Path(os.path.normpath(Path(os.path.realpath(self.path.parent), key)))

    def rows(self, file: Path) -> Counter[BaselineRow]:
        return Counter(self.files.get(self.key(file), ()))

    def may_predate(self, rules: set[str]) -> list[str]:
        """Picks out the rules that may be newer than the release which wrote this baseline."""
        with_rows = {row.rule for rows in self.files.values() for row in rows}
        return sorted(rules.difference(with_rows, _FIRST_RULES.split()))

    def write(self) -> None:
        """Writes the rows sorted and one to a line, so that changes read well in a diff."""
        lines = [
            "\n    " + to_token({"file": file, **row._asdict()} | ({"count": n} if n > 1 else {}))
            for file, rows in sorted(self.files.items())
            for row, n in sorted(rows.items())
        ]
        text = f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [{",".join(lines)}\n  ]\n}}\n'
        files.replace_atomically(self.path, text, self.saved_text)


def read_baseline(path: Path, watch: Watch) -> Baseline:
    """Reads and validates a baseline file. Raises BaselineError."""
    watch.add(path)
    try:
        text = files.read(path)
        content = json.loads(text.removeprefix(files.BOM))
    except FileNotFoundError:
        raise BaselineError(
            Advice(f"the baseline {path} does not exist; ", "check --write-baseline", " makes one")
        ) from None
    except OSError as error:
        raise BaselineError(f"cannot read the baseline {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise BaselineError(f"the baseline {path} is not JSON: {error}") from None
    version = content.get("version") if isinstance(content, dict) else None
    if version is not None and version != FORMAT_VERSION:
        raise BaselineError(
            f"the baseline {path} has format version {shown(version)}, and this release reads"
            f" version {FORMAT_VERSION}; upgrade metadata-ls"
        )
    for fault in violations("baseline", content):
        place = fault.json_path.removeprefix("$").removeprefix(".") or "its top level"
        raise BaselineError(f"{path} is not a baseline file: {place} has the wrong form")
    baseline = Baseline(path, text)
    for row in content["findings"]:
        rows = baseline.files.setdefault(row["file"], Counter())
        rows[BaselineRow(row["rule"], row["operator"], row["path"])] += int(row.get("count", 1))
    return baseline

"""Defines the options for checking one file on the command line, and the result as plain data."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from metadata_ls.checker.rule import Severity
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import Position
from metadata_ls.workspace.baseline import BaselineRow


class CheckOptions(NamedTuple):
    hints: bool = False
    fix: bool = False
    diff: bool = False
    unsafe: bool = False
    lists_rows: bool = False
    """True if the result must also list each finding as a baseline file of accepted ones does."""
    marks_each: bool = False
    """True for GitHub and SARIF output, where errors and warnings are not grouped."""
    keeps_results: bool = True
    """False for standard input and temporary copies, whose results no later run could use."""


class Excerpt(NamedTuple):
    """The source line that is printed below a finding, split around the text to underline."""

    before: str = ""
    marked: str = ""
    after: str = ""


class PlacedFinding(NamedTuple):
    """Holds a finding as plain data. Lines and columns count from 1, in code points."""

    path: Path
    start: Position
    end: Position
    code: str
    severity: Severity
    message: str
    fixable: bool = False
    """True if ``--fix``, with the other flags of this run, would resolve the finding."""
    has_fix: bool = False
    excerpt: Excerpt = Excerpt()
    other_lines: tuple[int, ...] = ()
    """Similar findings that are reported together with this one are on these lines."""


@dataclass
class CheckedFile:
    path: Path
    findings: list[PlacedFinding] = field(default_factory=list)
    is_checked: bool = False
    is_another_tools: bool = False
    failure: str = ""
    notice: str = ""
    """Tells the user of something that was not done, although that is no failure."""
    fixed: int = 0
    diff: tuple[str, list[Edit]] | None = None
    accepted: int = 0
    inherited: int = 0
    stale: Counter[BaselineRow] = field(default_factory=Counter)
    rows: Counter[BaselineRow] = field(default_factory=Counter)

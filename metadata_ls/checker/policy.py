"""Decides which findings are reported, and how severe each is.

The user can set each rule's severity, and list accepted findings in a baseline file.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from metadata_ls.checker.rule import Finding, Fix, Place, Severity
from metadata_ls.checker.runner import Analysis, Findings
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.generated_files import lost_edit_note
from metadata_ls.netron.keys import WRAPPER
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.syntax.segment import Role, Segment
from metadata_ls.text.advice import Message
from metadata_ls.text.display import counted
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.baseline import Baseline, BaselineRow
from metadata_ls.workspace.config import DEFAULT_CONFIG, Config

_MOST_LINKS = 50


class Policy(NamedTuple):
    """The user's choice of which findings are reported, and with which severity."""

    config: Config = DEFAULT_CONFIG
    overrides: Mapping[str, str] = MappingProxyType({})
    """Severities from the editor's settings, which win over the configuration file."""
    baseline: Baseline | None = None
    inherited: Counter[BaselineRow] | None = None
    """The findings that an earlier git revision of the file had, which are not reported again."""


class Report(NamedTuple):
    """A finding with its final severity and position. It is valid until the file changes."""

    file: MetadataFile
    segment: Segment
    finding: Finding
    severity: Severity
    others: Sequence["Report"] = ()
    """The other reports of the same cause, if they are grouped under this one."""

    @property
    def code(self) -> str:
        return self.finding.rule.name

    @property
    def span(self) -> Span:
        origin = self.file.document.origin(self.segment)
        if self.finding.located is None:
            self.finding.located = self._locate(self.segment, self.finding.place).shifted(-origin)
        return self.finding.located.shifted(origin)

    @property
    def related(self) -> list[tuple[Span, str]]:
        if self.others:
            return [(other.span, "Also here") for other in self.others[:_MOST_LINKS]]
        return [
            (self._locate(link.segment or self.segment, link.place), link.message)
            for link in self.finding.related
        ]

    @property
    def message(self) -> str:
        """The message as a terminal shows it."""
        return str(self.unworded_message)

    @property
    def unworded_message(self) -> Message:
        """The message, with any command that it recommends still kept apart from the text.

        A terminal words that as `metadata-ls migrate`, say, and an editor as its code action.
        """
        message = self.finding.message
        if self.others:
            message = (self.finding.cause or message) + f" {self._extent()}"
        if operator := self.file.operator(self.segment):
            message += lost_edit_note(self.file, operator, self.finding.place.path)
        return message

    @property
    def occurrences(self) -> list["Report"]:
        return [self, *self.others]

    def _extent(self) -> str:
        count = len(self.occurrences)
        entries = len({report.segment for report in self.occurrences})
        where = counted(entries, "entry", "entries")
        return f"Found in {where}." if count == entries else f"Found {count:,} times in {where}."

    @property
    def fixes(self) -> list[Fix]:
        return [] if self.file.wrong_encoding else list(self.finding.fixes)

    def fix(self, unsafe: bool) -> Fix | None:
        """Returns the first fix if it may be applied without asking the user, or else None."""
        fixes = self.fixes
        if not fixes or fixes[0].is_only_offered:
            return None
        return fixes[0] if fixes[0].safe or unsafe else None

    def edits(self, fix: Fix) -> list[Edit]:
        return fix.edits(EntryEditor(self.file, self.segment))

    @property
    def row(self) -> BaselineRow:
        """The rule, operator and path, such as `inputs[x].type`, by which a baseline lists this."""
        operator = self.file.operator(self.segment)
        if not operator or self.finding.is_about_file:
            return BaselineRow(self.code, "", "")
        value: Any = self.file.document.value(self.segment)
        path = ""
        for step in self.finding.place.path:
            value = _child(value, step)
            if isinstance(step, int):
                name = value.get("name") if isinstance(value, dict) else None
                path += f"[{name if name and isinstance(name, str) else step}]"
            elif step != WRAPPER:
                path += f".{step}"
        return BaselineRow(self.code, operator.label(self.file.framework), path.removeprefix("."))

    def _locate(self, segment: Segment, place: Place) -> Span:
        document = self.file.document
        if place.span is not None or segment.role is not Role.ENTRY:
            return (place.span or Span(0, 0)).shifted(document.origin(segment))
        span = document.locate(segment, place.path, place.on_key)
        return Span(span.start, span.start + 1) if place.on_bracket else span


def _child(value: Any, step: str | int) -> Any:
    try:
        return value[step]
    except (LookupError, TypeError):
        return None


class FileReports:
    """What is reported about one file, and how many of its findings are left out."""

    def __init__(self, reports: list[Report]) -> None:
        self.reports = reports
        """The reports, in the order of their entries in the file."""
        self.accepted = 0
        """The number of findings that are left out because the baseline lists them."""
        self.stale: Counter[BaselineRow] = Counter()
        """The accepted findings that the baseline still lists, although they are gone."""
        self.inherited = 0
        """The number of further findings left out because the `--base` revision had them."""


def judge(analysis: Analysis, policy: Policy, skips_waiting: bool = False) -> Steps[FileReports]:
    """Checks a file, and applies the user's severities and accepted findings to the result."""
    findings = yield from analysis.run(policy.config, skips_waiting)
    return apply_policy(analysis.file, findings, policy)


def apply_policy(file: MetadataFile, findings: Findings, policy: Policy) -> FileReports:
    config = policy.config
    levels = {**config.rules, **dict.fromkeys(config.ignored_rules(file.path), "off")}
    levels.update(policy.overrides)
    reports = []
    for segment, finding in findings:
        level = levels.get(finding.rule.name)
        if level != "off":
            severity = Severity[level.upper()] if level else finding.severity
            reports.append(Report(file, segment, finding, severity or finding.rule.severity))
    reports.sort(key=lambda report: report.segment.index)
    listed = policy.baseline.rows(file.path) if policy.baseline and file.path else Counter()
    if not listed and not policy.inherited:
        return FileReports(reports)
    return _without_known(reports, listed, policy.inherited or Counter())


def _without_known(
    reports: list[Report], listed: Counter[BaselineRow], inherited: Counter[BaselineRow]
) -> FileReports:
    """Drops the reports that the baseline lists, or that an earlier version of the file had.

    If both know the same fault and the file has it twice, the second occurrence is still reported.
    """
    verdict = FileReports([])
    seen: Counter[BaselineRow] = Counter()
    for report in reports:
        row = report.row
        seen[row] += 1
        if seen[row] <= listed[row]:
            verdict.accepted += 1
        elif seen[row] <= inherited[row]:
            verdict.inherited += 1
        else:
            verdict.reports.append(report)
    verdict.stale = listed - seen
    return verdict

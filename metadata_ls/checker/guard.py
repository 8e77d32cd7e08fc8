"""Tries every bulk fix, migration and formatting on a copy first, and refuses it if it does harm.

The edited copy must have no new fault. It must also keep every string, number, comment and bracket
in its order, except those that the rewrite has declared it will remove (its `drops`).
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from metadata_ls.checker.rule import Finding, Rule, Rulebook, Severity
from metadata_ls.checker.runner import Analysis, Findings
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.content import Content, Drop
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.syntax.document import Document
from metadata_ls.syntax.segment import Role, Segment
from metadata_ls.text.edits import Edit, apply_edits, compose, in_order
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config

# Edits to neighbouring entries are parsed together, up to about this many characters, so that the
# server is never blocked for long.
_LONGEST_STEP = 32 * 1024


class FaultKey(NamedTuple):
    """Identifies a fault well enough to compare the faults before and after a rewrite."""

    entry: Segment | None
    """The entry in the original file, or None for a fault between entries."""
    rule: Rule
    severity: Severity


class _Region:
    """Consecutive whole entries of the file's text, with the edits that fall inside them."""

    def __init__(self, span: Span) -> None:
        self.span = span
        self.edits: list[Edit] = []

    @property
    def growth(self) -> int:
        return sum(len(edit.text) - (edit.end - edit.start) for edit in self.edits)


class TrialCopy:
    """A copy of a file on which edits are tried. Only the changed entries are checked again."""

    def __init__(self, original: Analysis, config: Config, findings: Findings) -> None:
        self.original = original.file
        self.analysis = original
        self.findings = findings
        self.edits: list[Edit] = []
        """The edits that turn the original file into this copy."""
        self._config = config
        self._new_starts: list[int] = []
        self._faults_before = self._faults()

    def apply(self, edits: list[Edit], drops: Iterable[Drop]) -> Steps[dict[Segment, str]]:
        """Edits the copy, and describes the content that each entry has lost by accident.

        `drops` lists the content that the edits are meant to remove.
        """
        if self.analysis.file is self.original:
            self.analysis = yield from self.analysis.copy()
        document = self.analysis.file.document
        regions = _regions(document, edits)
        owners = [self.origin(document.segment_at(region.span.start)) for region in regions]
        wanted = yield from _contents(self.analysis.file, regions, drops)
        self._record(edits)
        yield from _edit(self.analysis.file, regions)
        losses, shift = {}, 0
        for region, owner, content in zip(regions, owners, wanted, strict=True):
            start = region.span.start + shift
            shift += region.growth
            if lost := content.loss_in(document.buffer.slice(start, region.span.end + shift)):
                losses[owner] = lost
            yield
        self.findings = yield from self.analysis.run(self._config)
        return losses

    def _record(self, edits: list[Edit]) -> None:
        if self.edits:
            edits = compose(self.edits, self.analysis.file.document.buffer.text, edits)
        self.edits, self._new_starts, shift = in_order(edits), [], 0
        for edit in self.edits:
            self._new_starts.append(edit.start + shift)
            shift += len(edit.text) - (edit.end - edit.start)

    def origin(self, segment: Segment) -> Segment:
        """Finds the entry of the original file that became this entry of the edited copy."""
        document = self.original.document
        if segment.role is not Role.ENTRY:
            return document.head if segment.role is Role.HEAD else document.tail
        offset = self.analysis.file.document.span(segment).start
        if index := bisect_right(self._new_starts, offset):
            edit = self.edits[index - 1]
            past_edit = offset - self._new_starts[index - 1] - len(edit.text)
            offset = edit.start if past_edit < 0 else edit.end + past_edit
        return document.segment_at(offset)

    def new_faults(self) -> list[FaultKey]:
        return list(self._faults(skips_revealed=True) - self._faults_before)

    def added_rules(self) -> list[Rule]:
        """Lists the rules that find more faults in the whole file than before the edits."""
        before = Counter(fault.rule for fault in self._faults_before.elements())
        after = Counter(fault.rule for fault in self._faults(skips_revealed=True).elements())
        return list(after - before)

    def _faults(self, skips_revealed: bool = False) -> Counter[FaultKey]:
        faults: Counter[FaultKey] = Counter()
        for segment, finding in self.findings:
            severity = finding.severity or finding.rule.severity
            if severity is Severity.HINT or finding.rule.depends_on_other_entries:
                continue
            if finding.rule.judges_by_resemblance:
                continue
            if skips_revealed and self._may_have_been_hidden(segment, finding):
                continue
            span = finding.place.span
            is_between = span is not None and not segment.start <= span.start < segment.end
            entry = None if is_between else self.origin(segment)
            faults[FaultKey(entry, finding.rule, severity)] += 1
        return faults

    def _may_have_been_hidden(self, segment: Segment, finding: Finding) -> bool:
        """True if the edits may only have revealed this fault, and not caused it.

        That happens when they fix an entry's syntax error, or move its keys out of the old
        `"schema": {...}` object, since more checks then apply to the entry.
        """
        if finding.rule.betrays_bad_repair:
            return False
        involved = [segment, *(link.segment for link in finding.related if link.segment)]
        return any(self.origin(entry).broken or self.is_unwrapped(entry) for entry in involved)

    def is_unwrapped(self, segment: Segment) -> bool:
        """True if the edits have moved the entry's keys out of the old `"schema": {...}` object."""
        before = self.original.operator(self.origin(segment))
        after = self.analysis.file.operator(segment)
        return bool(before and before.wrapped and after and not after.wrapped)


def require_harmless(
    analysis: Analysis, config: Config, edits: list[Edit], drops: Sequence[Drop] = ()
) -> Steps[Analysis]:
    """Raises RefusedError if the edits, taken together, lose content or add a fault.

    Returns the analysis of the edited copy, on which further edits can build.
    """
    if not edits:
        return analysis
    trial = TrialCopy(analysis, config, (yield from analysis.run(config)))
    for entry, lost in (yield from trial.apply(edits, drops)).items():
        line = analysis.file.line(analysis.file.document.span(entry).start)
        raise RefusedError(f"the entry on line {line} would lose {lost}")
    # The edits may sort the entries, so faults are compared by their total for each rule, and not
    # entry by entry.
    if added := trial.added_rules():
        raise RefusedError(f"the result would have a new fault, {added[0].name}")
    return trial.analysis


def near_edits(analysis: Analysis, config: Config, edits: list[Edit]) -> Analysis:
    """Returns an analysis of only the entries near the edits, so that trying the edits is quick.

    It covers the edited entries, two before them and one after. In a file without syntax errors,
    the parser reads no others again after an edit.
    """
    document = analysis.file.document
    near: list[Segment] = []
    for edit in edits:
        first, last = document.segment_at(edit.start), document.segment_at(edit.end)
        near += document.segments[max(first.index - 2, 0) : last.index + 2]
    return analysis.narrowed(config, near)


def harms_entry(
    file: MetadataFile,
    entry: Segment,
    rulebook: Rulebook,
    config: Config,
    edits: list[Edit],
    drops: list[Drop],
) -> Steps[bool]:
    """True if a fix's edits make an entry lose content or gain a fault, tried on a copy.

    If the fix also edits other entries, it is not tried and the result is False.
    """
    start, end = file.document.span(entry)
    if not all(start <= edit.start and edit.end <= end for edit in edits):
        return False
    alone = yield from _entry_alone(file, entry)
    shift = len("[") - start
    edits = [edit.shifted(shift) for edit in edits]
    drops = [drop._replace(span=drop.span.shifted(shift)) for drop in drops]
    try:
        yield from require_harmless(Analysis(alone, rulebook), config, edits, drops)
    except RefusedError:
        return True
    return False


def _entry_alone(file: MetadataFile, entry: Segment) -> Steps[MetadataFile]:
    """Makes a copy of the file that holds only this entry.

    If the file extends another one (as an overlay), that other file is also cut down, to the one
    entry that this entry overrides.
    """
    text = file.document.buffer.slice(*file.document.span(entry))
    alone = yield from file.copy_with(Document.parse(f"[{text}]"))
    if file.base:
        operator = file.operator(entry)
        overridden = file.overridden(operator) if operator else None
        alone.lie_on((yield from _entry_alone(file.base, overridden.entry)) if overridden else None)
    return alone


def _regions(document: Document, edits: list[Edit]) -> list[_Region]:
    regions: list[_Region] = []
    for edit in in_order(edits):
        first = document.segment_at(edit.start)
        last = document.segment_at(max(edit.end - 1, edit.start))
        span = Span(document.origin(first), document.origin(last) + last.length)
        if regions and span.start < regions[-1].span.end:
            regions[-1].span = Span(regions[-1].span.start, span.end)
        else:
            regions.append(_Region(span))
        regions[-1].edits.append(edit)
    return regions


def _contents(
    file: MetadataFile, regions: list[_Region], drops: Iterable[Drop]
) -> Steps[list[Content]]:
    """Lists, for each region, the content that must survive the edits."""
    drops_by_region: list[list[Drop]] = [[] for _ in regions]
    for drop in drops:
        first = bisect_right(regions, drop.span.start, key=lambda region: region.span.end)
        stop = bisect_left(regions, drop.span.end, key=lambda region: region.span.start)
        for index in range(first, stop):
            drops_by_region[index].append(drop)
    contents = []
    for region, own_drops in zip(regions, drops_by_region, strict=True):
        contents.append(Content(file, region.span, own_drops))
        yield
    return contents


def _edit(file: MetadataFile, regions: list[_Region]) -> Steps[None]:
    """Applies the edits from last to first, so that the remaining offsets stay valid."""
    waiting = list(regions)
    while waiting:
        region = waiting.pop()
        (start, end), edits = region.span, list(region.edits)
        while waiting and waiting[-1].span.end == start and end - start < _LONGEST_STEP:
            region = waiting.pop()
            start, edits = region.span.start, region.edits + edits
        old = file.document.buffer.slice(start, end)
        file.apply(Edit(start, end, apply_edits(old, (edit.shifted(-start) for edit in edits))))
        yield

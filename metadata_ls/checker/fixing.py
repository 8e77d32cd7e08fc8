"""Applying many fixes at once, without those that would do harm."""

from bisect import bisect_left, insort
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from metadata_ls.checker.guard import Draft, FaultKey
from metadata_ls.checker.policy import Policy, Report, apply_policy
from metadata_ls.checker.rule import Fix, Rule, Severity
from metadata_ls.checker.runner import Analysis, Findings
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.keys import WRAPPER
from metadata_ls.rewrite.content import Drop
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.soundness import has_merge_markers
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.edits import Edit
from metadata_ls.text.steps import Steps

# One fix may uncover the next, and fixes that overlap or are suspected wait for the next round.
_MOST_ROUNDS = 50
# Each attempt that does harm narrows down its cause.
_MOST_ATTEMPTS = 10

Selection = Callable[[Report], bool]


def without_hints(report: Report) -> bool:
    return report.severity is not Severity.HINT


def with_safe_hints(report: Report) -> bool:
    """A hint is too weak a ground for a guess."""
    return without_hints(report) or report.fix(unsafe=False) is not None


class _FixKey(NamedTuple):
    """Tells a fix again in a later round or attempt, when offsets and indexes have moved."""

    entry: Segment
    rule: Rule
    title: str
    safe: bool
    where: tuple[str, ...]


def _key(entry: Segment, report: Report, fix: Fix) -> _FixKey:
    place = report.finding.place
    where = [step for step in place.path if isinstance(step, str) and step != WRAPPER]
    if place.span:
        where.append(report.file.document.buffer.slice(*report.span))
    return _FixKey(entry, report.finding.rule, fix.title, fix.safe, tuple(where))


@dataclass
class Fixed:
    analysis: Analysis
    """Of the file after the edits; the one passed in if there are none."""
    edits: list[Edit] = field(default_factory=list)
    count: int = 0
    """Of findings; one fix may put an end to several."""
    settled: set[_FixKey] = field(default_factory=set)

    @property
    def file(self) -> MetadataFile:
        return self.analysis.file

    def settles(self, report: Report) -> bool:
        """Whether the edits put an end to a report on the original, and all it stands for."""
        return all(
            (fix := one.fix(unsafe=True)) and _key(one.segment, one, fix) in self.settled
            for one in report.occurrences
        )


def fix_all(
    analysis: Analysis, policy: Policy, unsafe: bool = False, selection: Selection = without_hints
) -> Steps[Fixed]:
    """Leaves the analysed file as it is. Nothing is fixed while merge markers stand."""
    if has_merge_markers(analysis.file):
        return Fixed(analysis)
    fixer = _Fixer(analysis, policy, unsafe, selection, (yield from analysis.run(policy.config)))
    for _ in range(_MOST_ATTEMPTS):
        if fixed := (yield from fixer.attempt()):
            return fixed
    return Fixed(analysis)


@dataclass
class _Round:
    """Fixes that do not overlap."""

    edits: list[Edit] = field(default_factory=list)
    drops: list[Drop] = field(default_factory=list)
    fixes: list[_FixKey] = field(default_factory=list)
    by_entry: dict[Segment, set[_FixKey]] = field(default_factory=dict)
    offered: set[_FixKey] = field(default_factory=set)
    """Also those that were not taken."""


class _Fixer:
    """Fixes all it can; where the result does harm, it starts again without the cause."""

    def __init__(
        self,
        analysis: Analysis,
        policy: Policy,
        unsafe: bool,
        selection: Selection,
        findings: Findings,
    ) -> None:
        self._analysis = analysis
        self._policy = policy
        self._unsafe = unsafe
        self._selection = selection
        self._findings = findings
        self._reported = {(segment, finding.rule) for segment, finding in findings}
        self._is_broken = any(rule.obscures_structure for _, rule in self._reported)
        self._refused: set[_FixKey] = set()
        self._suspected_with: dict[_FixKey, frozenset[_FixKey]] = {}

    def attempt(self) -> Steps[Fixed | None]:
        """None if it did harm."""
        draft = Draft(self._analysis, self._policy.config, self._findings)
        rounds: list[_Round] = []
        # The fixes of the round in which each new fault appeared. A later round may still mend it.
        causes: dict[FaultKey, set[_FixKey]] = {}
        while (batch := (yield from self._choose(draft))).edits and len(rounds) < _MOST_ROUNDS:
            rounds.append(batch)
            if losses := (yield from draft.apply(batch.edits, batch.drops)):
                self._suspect([batch.by_entry.get(entry) or set(batch.fixes) for entry in losses])
                return None
            causes = _causes(draft.new_faults(), batch, causes)
        if causes:
            self._suspect(list(causes.values()))
            return None
        applied = [key for one in rounds for key in one.fixes]
        settled = (
            _settled(draft, rounds[0].offered, set(applied), batch.offered) if rounds else set()
        )
        return Fixed(draft.analysis, draft.edits, max(len(applied), len(settled)), settled)

    def _suspect(self, groups: list[set[_FixKey]]) -> None:
        """A sole suspect is refused. Several are tried one a round, which tells them apart."""
        for group in set(map(frozenset, groups)):
            if len(group) == 1:
                self._refused |= group
            else:
                self._suspected_with.update(dict.fromkeys(group, group))

    def _choose(self, draft: Draft) -> Steps[_Round]:
        file, batch = draft.analysis.file, _Round()
        on_trial: dict[frozenset[_FixKey], _FixKey] = {}
        for report in apply_policy(file, draft.findings, self._policy).reports:
            if not self._selection(report) or not (fix := report.fix(self._unsafe)):
                continue
            key = _key(draft.origin(report.segment), report, fix)
            batch.offered.add(key)
            suspects = self._suspected_with.get(key)
            if key in self._refused or (suspects and on_trial.get(suspects, key) != key):
                continue
            editor = EntryEditor(file, report.segment)
            edits = fix.edits(editor)
            yield
            if not edits or any(_collides(edit, batch.edits) for edit in edits):
                continue
            if editor.deletes and not self._may_delete(draft, report):
                continue
            if suspects:
                on_trial[suspects] = key
            batch.fixes.append(key)
            batch.drops += editor.drops
            for edit in edits:
                insort(batch.edits, edit)
                entry = draft.origin(file.document.segment_at(edit.start))
                batch.by_entry.setdefault(entry, set()).add(key)
        return batch

    def _may_delete(self, draft: Draft, report: Report) -> bool:
        """Not where the structure is guessed, and not to mend what another fix has caused."""
        if self._is_broken:
            return False
        was_reported = (draft.origin(report.segment), report.finding.rule) in self._reported
        return was_reported or draft.is_unwrapped(report.segment)


def _causes(
    faults: list[FaultKey], batch: _Round, earlier: dict[FaultKey, set[_FixKey]]
) -> dict[FaultKey, set[_FixKey]]:
    causes = {fault: earlier[fault] for fault in faults if fault in earlier}
    fresh = [fault for fault in faults if fault not in earlier]
    local = {
        fault: batch.by_entry[fault.entry]
        for fault in fresh
        if fault.entry is not None and fault.entry in batch.by_entry
    }
    # A fault in an untouched entry is mostly the twin of one in a touched entry.
    suspects = set().union(*local.values()) or set(batch.fixes)
    return causes | dict.fromkeys(fresh, suspects) | local


def _settled(
    draft: Draft, offered: set[_FixKey], applied: set[_FixKey], left: set[_FixKey]
) -> set[_FixKey]:
    """Those that were applied, and those whose finding another fix took along."""
    still = {(draft.origin(segment), finding.rule) for segment, finding in draft.findings}
    return {key for key in offered - left if key in applied or (key.entry, key.rule) not in still}


def _collides(edit: Edit, taken: list[Edit]) -> bool:
    index = bisect_left(taken, edit)
    for other in taken[max(index - 1, 0) : index + 1]:
        if other.start < edit.end and edit.start < other.end:
            return True
        has_insertion = edit.start == edit.end or other.start == other.end
        if has_insertion and other.start <= edit.end and edit.start <= other.end:
            return True
    return False

"""Applies many fixes at once, leaving out any that would lose content or add a fault."""

from bisect import bisect_left, insort
from collections.abc import Callable
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from metadata_ls.checker.guard import FaultKey, TrialCopy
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

# Fixes are applied in rounds, since a fix may reveal a further fault, and two fixes that edit the
# same text cannot be applied together.
_MOST_ROUNDS = 50
# If the fixes damage the file, fixing starts over without those that did the damage, at most this
# many times.
_MOST_ATTEMPTS = 10

Selection = Callable[[Report], bool]


def without_hints(report: Report) -> bool:
    return report.severity is not Severity.HINT


def with_safe_hints(report: Report) -> bool:
    """Selects all findings, except the hints whose fix would be a guess."""
    return without_hints(report) or report.fix(unsafe=False) is not None


class _FixKey(NamedTuple):
    """Identifies a fix without offsets or list indexes, which change as other fixes are applied."""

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


class Fixed:
    """The outcome of fixing a file. The file itself is unchanged, since a copy was edited."""

    def __init__(
        self,
        analysis: Analysis,
        edits: list[Edit] | None = None,
        count: int = 0,
        settled: AbstractSet[_FixKey] = frozenset(),
    ) -> None:
        self.analysis = analysis
        """The analysis of the edited copy, or of the original if there are no edits."""
        self.edits = edits or []
        self.count = count
        """The number of findings that are gone, which may be more than the number of fixes."""
        self._settled = settled

    @property
    def file(self) -> MetadataFile:
        return self.analysis.file

    def settles(self, report: Report) -> bool:
        """True if the edits resolve this report, and every similar one that is grouped with it."""
        for occurrence in report.occurrences:
            fix = occurrence.fix(unsafe=True)
            if not fix or _key(occurrence.segment, occurrence, fix) not in self._settled:
                return False
        return True


def fix_all(
    analysis: Analysis, policy: Policy, unsafe: bool = False, selection: Selection = without_hints
) -> Steps[Fixed]:
    """Works out the edits that fix a file. A file with git's `<<<<<<<` conflicts gets no edits."""
    if has_merge_markers(analysis.file):
        return Fixed(analysis)
    fixer = _Fixer(analysis, policy, unsafe, selection, (yield from analysis.run(policy.config)))
    for _ in range(_MOST_ATTEMPTS):
        if fixed := (yield from fixer.attempt()):
            return fixed
    return Fixed(analysis)


class _Round:
    """A set of fixes that do not overlap, and so can be applied together."""

    def __init__(self) -> None:
        self.edits: list[Edit] = []
        self.drops: list[Drop] = []
        self.fixes: list[_FixKey] = []
        self.by_entry: dict[Segment, set[_FixKey]] = {}
        self.offered: set[_FixKey] = set()
        """All the fixes that were available in this round, applied or not."""


class _Fixer:
    """Applies all the fixes it can. If they damage the file, it retries without those to blame."""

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
        """Applies every fix that has not been ruled out. Returns None if the result does harm."""
        trial = TrialCopy(self._analysis, self._policy.config, self._findings)
        rounds: list[_Round] = []
        # Maps each fault that the fixes have introduced to the fixes that may have caused it. Such
        # a fault only counts as harm if no later round of fixes removes it again.
        causes: dict[FaultKey, set[_FixKey]] = {}
        while (batch := (yield from self._choose(trial))).edits and len(rounds) < _MOST_ROUNDS:
            rounds.append(batch)
            if losses := (yield from trial.apply(batch.edits, batch.drops)):
                self._suspect([batch.by_entry.get(entry) or set(batch.fixes) for entry in losses])
                return None
            causes = _causes(trial.new_faults(), batch, causes)
        if causes:
            self._suspect(list(causes.values()))
            return None
        applied = [key for done in rounds for key in done.fixes]
        settled: set[_FixKey] = set()
        if rounds:
            settled = _settled(trial, rounds[0].offered, set(applied), batch.offered)
        return Fixed(trial.analysis, trial.edits, max(len(applied), len(settled)), settled)

    def _suspect(self, groups: list[set[_FixKey]]) -> None:
        """Takes groups of fixes that damaged the file, and narrows down which fix is to blame.

        A fix that is alone in its group is to blame, and is never applied again. The fixes of a
        larger group are applied one at a time in the next attempt, to see which does the damage.
        """
        for group in set(map(frozenset, groups)):
            if len(group) == 1:
                self._refused |= group
            else:
                self._suspected_with.update(dict.fromkeys(group, group))

    def _choose(self, trial: TrialCopy) -> Steps[_Round]:
        """Picks the fixes to apply next: those that are selected, allowed and do not overlap."""
        file, batch = trial.analysis.file, _Round()
        on_trial: dict[frozenset[_FixKey], _FixKey] = {}
        for report in apply_policy(file, trial.findings, self._policy).reports:
            if not self._selection(report) or not (fix := report.fix(self._unsafe)):
                continue
            key = _key(trial.origin(report.segment), report, fix)
            batch.offered.add(key)
            suspects = self._suspected_with.get(key)
            if key in self._refused or (suspects and on_trial.get(suspects, key) != key):
                continue
            editor = EntryEditor(file, report.segment)
            edits = fix.edits(editor)
            yield
            if not edits or any(_collides(edit, batch.edits) for edit in edits):
                continue
            if editor.deletes and not self._may_delete(trial, report):
                continue
            if suspects:
                on_trial[suspects] = key
            batch.fixes.append(key)
            batch.drops += editor.drops
            for edit in edits:
                insort(batch.edits, edit)
                entry = trial.origin(file.document.segment_at(edit.start))
                batch.by_entry.setdefault(entry, set()).add(key)
        return batch

    def _may_delete(self, trial: TrialCopy, report: Report) -> bool:
        """True if the report's fix may delete text.

        Nothing is deleted while syntax errors leave unclear where entries end. Nor is text deleted
        that is only faulty because of an earlier fix, since that earlier fix may be the mistake.
        """
        if self._is_broken:
            return False
        was_reported = (trial.origin(report.segment), report.finding.rule) in self._reported
        return was_reported or trial.is_unwrapped(report.segment)


def _causes(
    faults: list[FaultKey], batch: _Round, earlier: dict[FaultKey, set[_FixKey]]
) -> dict[FaultKey, set[_FixKey]]:
    """Maps each fault that fixing has introduced to the fixes that may have caused it."""
    causes = {fault: earlier[fault] for fault in faults if fault in earlier}
    fresh = [fault for fault in faults if fault not in earlier]
    local = {
        fault: batch.by_entry[fault.entry]
        for fault in fresh
        if fault.entry is not None and fault.entry in batch.by_entry
    }
    # An unedited entry usually gains a fault because a fix gave another entry the same name. So the
    # blame goes to the fixes of the edited entries that have new faults too.
    suspects = set().union(*local.values()) or set(batch.fixes)
    return causes | dict.fromkeys(fresh, suspects) | local


def _settled(
    trial: TrialCopy, offered: set[_FixKey], applied: set[_FixKey], left: set[_FixKey]
) -> set[_FixKey]:
    """Returns the fixes that were applied, and those whose finding another fix resolved."""
    still = {(trial.origin(segment), finding.rule) for segment, finding in trial.findings}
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

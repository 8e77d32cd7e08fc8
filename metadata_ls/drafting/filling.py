"""Adds missing entries and keys to metadata files without a model, for `fill` and the editors."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from metadata_ls.checker.guard import near_edits, require_harmless
from metadata_ls.checker.runner import Analysis
from metadata_ls.drafting.account import account
from metadata_ls.drafting.faults import Fault, new_faults, remove_cause
from metadata_ls.drafting.laying import filled_entry, lay_in_steps
from metadata_ls.drafting.peers import Peers
from metadata_ls.drafting.question import Question
from metadata_ls.drafting.unseen import changes_netron, is_used, safe_draft
from metadata_ls.drafting.worklist import Worklist
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.generated_files import lost_edit_note
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.soundness import RefusedError, require_sound
from metadata_ls.runtime.definitions.lookup import NO_DEFINITIONS, Definitions
from metadata_ls.text.display import counted, listed
from metadata_ls.text.edits import Edit, compose
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config

Concepts = set[str]
"""Operator names in a form that all frameworks share, so that `Relu` and `RELU` are the same.

A changed entry can affect what is proposed only for operators with the same such name.
"""


class Plan:
    """Holds the keys that `fill` intends to add to one operator's entry."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.draft = safe_draft(question)
        self.entry = filled_entry(question.file, question.written, self.draft)
        """The whole entry after filling: its existing keys and the proposed ones."""

    @property
    def label(self) -> str:
        return self.question.operator.label(self.question.file.framework)

    @property
    def is_worth_writing(self) -> bool:
        return changes_netron(self.question, self.entry)

    def avoid(self, fault: Fault) -> str | None:
        """Drops the proposed key that `check` complained of, and describes it for the user.

        Returns None if no single key is to blame.
        """
        part = remove_cause(self.draft, self.entry, fault)
        self.entry = filled_entry(self.question.file, self.question.written, self.draft)
        return part

    def lost_edit_note(self) -> str:
        file, operator = self.question.file, self.question.written
        if not operator:
            return ""
        notes = (lost_edit_note(file, operator, path) for path in self.entry.origins)
        return next(filter(None, notes), "")


class Filling:
    """Collects the edits that fill one file. They are made on a copy, never on the file itself."""

    def __init__(
        self,
        analysis: Analysis,
        config: Config,
        is_wanted: Callable[[Operator], bool] = lambda _: True,
        overrides_base: bool = False,
    ) -> None:
        """In an overlay (a file of changes to another file), only its own entries are filled.

        With `overrides_base`, the entries of the other file are filled too, by adding overriding
        entries to the overlay.
        """
        self._overrides_base = overrides_base
        self.original = analysis.file
        self._analysis, self._config, self._is_wanted = analysis, config, is_wanted
        self.edits: list[Edit] = []
        """The edits that fill the original file. They were checked to remove none of its text."""
        self.added: set[str] = set()
        self.extended: set[str] = set()
        self.remarks: dict[str, list[str]] = {}
        """The sentences for the user, by the label of the operator that they are about."""
        self.lost_edit_note = ""
        """A warning if Netron generates this file by a script that would undo our edits, or ""."""
        self.refusal: RefusedError | None = None
        """The error that keeps us from changing the file, such as invalid JSON, if there is one."""

    @property
    def file(self) -> MetadataFile:
        """The copy of the file, with all the additions made so far."""
        return self._analysis.file

    @property
    def outcome(self) -> str:
        """Counts what is written, as in "3 new entries and 1 extended entry"."""
        counts = {"new": len(self.added), "extended": len(self.extended)}
        parts = [counted(n, f"{kind} entry", f"{kind} entries") for kind, n in counts.items() if n]
        return listed(parts) or "nothing"

    def advance(self, worklist: Worklist, due: Concepts | None) -> Steps[Concepts]:
        """Runs one round of filling, and returns the names of the operators that changed.

        `due` names the operators to look at. It is None in the first round, which looks at all.
        """
        file, plans = self.file, []
        require_sound(file)
        for table in ("key", "concept"):
            yield from file.build(table)
        for question in self._questions(worklist, due):
            if is_used(question):
                plan = Plan(question)
                if plan.is_worth_writing:
                    plans.append(plan)
                elif due is None and question.written:
                    self._remark(plan, account(plan.entry, is_written=False))
            yield
        plans = yield from self._write(plans)
        for plan in plans:
            if not plan.question.written:
                self.added.add(plan.label)
            elif plan.label not in self.added:
                self.extended.add(plan.label)
            self._remark(plan, account(plan.entry))
            self.lost_edit_note = self.lost_edit_note or plan.lost_edit_note()
        return {concept for plan in plans for concept in plan.question.concepts}

    def _questions(self, worklist: Worklist, due: Concepts | None) -> Iterator[Question]:
        file = self.file
        affected = {operator for concept in due or () for operator in file.by("concept")[concept]}
        for operator in worklist.written():
            # After the first round, only entries without a category are looked at again. A category
            # is all that an entry can gain from what the previous round added to other entries.
            is_due = due is None or (operator in affected and not operator.category)
            is_within_reach = self._overrides_base or file.owns(operator.entry)
            if is_due and is_within_reach and self._is_wanted(operator):
                yield worklist.about_written(operator)
        for identity in worklist.declared():
            question = worklist.about_new(identity)
            is_due = due is None or not due.isdisjoint(question.concepts)
            is_absent = question.operator.key(file.framework) not in file.by("key")
            if is_absent and is_due and self._is_wanted(question.operator):
                yield question

    def _write(self, plans: list[Plan]) -> Steps[list[Plan]]:
        """Makes the planned additions in the copy of the file, and returns those that were made.

        A key that `check` would complain of is left out.
        """
        while plans:
            drafts = [(plan.question.written, plan.draft) for plan in plans]
            laid = yield from lay_in_steps(self.file, drafts)
            before = near_edits(self._analysis, self._config, laid.edits)
            try:
                analysis = yield from require_harmless(before, self._config, laid.edits, laid.drops)
            except RefusedError:
                faults = yield from new_faults(before, self._config, laid)
                if (leaner := self._without_causes(plans, faults)) is None:
                    raise
                plans = leaner
            else:
                self.edits = compose(self.edits, self.file.document.buffer.text, laid.edits)
                self._analysis = analysis
                break
        return plans

    def _without_causes(self, plans: list[Plan], faults: list[Fault]) -> list[Plan] | None:
        """Drops one faulty key from each planned entry. Returns None if no entry has a fault."""
        fault_by_key = {fault.entry_key: fault for fault in faults}
        leaner, has_culprit = [], False
        for plan in plans:
            if fault := fault_by_key.get(plan.question.operator.key(self.file.framework)):
                has_culprit = True
                part = plan.avoid(fault)
                reason = f"which would be reported as {fault.rule.name}"
                self._remark(plan, [f"Left out: {part or 'the whole draft'}, {reason}."])
                if not part or not plan.is_worth_writing:
                    continue
            leaner.append(plan)
        return leaner if has_culprit else None

    def _remark(self, plan: Plan, sentences: list[str]) -> None:
        for sentence in sentences:
            if sentence not in self.remarks.setdefault(plan.label, []):
                self.remarks[plan.label].append(sentence)


def fill(
    others: Mapping[Filling, Sequence[MetadataFile]], definitions: Definitions = NO_DEFINITIONS
) -> Steps[None]:
    """Fills each file until nothing is left to add. `others` gives the files it may borrow from.

    Filling goes in rounds, since a category that one entry gains may be passed on to the same
    operator in another file. So a second run of `fill` finds nothing to add.
    """
    due: Concepts | None = None
    while due is None or due:
        # Each round reads the other files as they were when it began, so that the result does not
        # depend on the order in which the files are filled.
        current = {filling.original: filling.file for filling in others}
        voters = {
            filling: [current.get(file, file) for file in files]
            for filling, files in others.items()
        }
        everyone = Peers(list({file for files in voters.values() for file in files}))
        written: Concepts = set()
        for filling, files in voters.items():
            if filling.refusal:
                continue
            try:
                worklist = Worklist(filling.file, Peers(files, everyone, definitions))
                written |= yield from filling.advance(worklist, due)
            except RefusedError as refusal:
                filling.refusal = refusal
        due = written

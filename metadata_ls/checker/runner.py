"""Runs the checks on a file, and after an edit only on the entries that changed."""

import logging
from collections.abc import Callable, Container, Iterable, Iterator
from copy import copy as shallow_copy

from metadata_ls.checker.inheritance import findings_of_override, within_overlay
from metadata_ls.checker.rule import Context, EntryCheck, Finding, Place, Rulebook, Subject
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import MissingFact
from metadata_ls.syntax.document import Change
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config

# Entries are checked in batches of up to about this size. Each check runs on a whole batch before
# the next check starts, which keeps its code in the processor's cache and saves a fifth of the
# time. Larger batches would delay the server's replies, since it only pauses between batches.
_BATCH_ENTRIES = 200
_BATCH_CHARACTERS = 192 * 1024
_log = logging.getLogger(__name__)

Findings = list[tuple[Segment, Finding]]


class Analysis:
    """Holds one file's findings, and follows its edits to know which entries need a new check."""

    def __init__(self, file: MetadataFile, rulebook: Rulebook) -> None:
        self.file = file
        self.rulebook = rulebook
        self.failed_checks: set[str] = set()
        """The names of the checks that raised an exception. The others have still run."""
        self._context: Context | None = None
        self._unchecked: dict[Segment, None] = {}
        self._waiting: dict[Segment, None] = {}
        """The entries with a check that must wait until the loader's JavaScript is analysed."""
        self._found: dict[Segment, list[Finding]] = {}
        file.observers.append(self._note)

    def copy(self) -> Steps["Analysis"]:
        """Copies the analysis and its file. Entries without findings are not checked again."""
        document = yield from self.file.document.copy()
        copy = Analysis((yield from self.file.copy_with(document)), self.rulebook)
        copy.failed_checks = self.failed_checks
        if self._context:
            # Findings are not copied, since their fixes refer to the original file. The entries
            # that had findings are checked again instead.
            segments = document.segments
            copy._context = self._context._replace(file=copy.file)
            copy._unchecked = {
                segments[segment.index]: None
                for segment in (*self._unchecked, *self._waiting, *self._found)
            }
        return copy

    def narrowed(self, config: Config, segments: Iterable[Segment]) -> "Analysis":
        """Returns an analysis that checks only these entries, and the file as a whole.

        The result does not notice later edits to the file. To try out edits, call its `copy`.
        """
        narrow = shallow_copy(self)
        narrow.start(config)
        narrow._unchecked = dict.fromkeys(segments)
        return narrow

    def _note(self, change: Change) -> None:
        for segment in change.removed:
            self._unchecked.pop(segment, None)
            self._waiting.pop(segment, None)
            self._found.pop(segment, None)
        self._unchecked.update(dict.fromkeys(change.added))

    def start(self, config: Config, known_clean: Container[Segment] = ()) -> None:
        """Forgets all findings. The entries that are known to have none will not be checked."""
        self._context = Context(self.file, self.file.loader, config)
        self._waiting, self._found = {}, {}
        segments = self.file.document.segments
        # Entries are taken from the end of this dict, so the file is checked from its top.
        self._unchecked = {
            segment: None for segment in reversed(segments) if segment not in known_clean
        }

    def entries_without_findings(self) -> list[Segment]:
        """Lists the entries in which the entry checks have found nothing."""
        others = {*self._unchecked, *self._waiting, *self._found}
        return [entry for entry in self.file.document.entries if entry not in others]

    def run(self, config: Config, skips_waiting: bool = False) -> Steps[Findings]:
        """Checks the entries that are not yet checked, and returns all findings of the file.

        The caller may abandon this generator at any `yield`. If a check must know something about
        the loader's JavaScript that is not analysed yet, this raises MissingFact, and the next run
        resumes there. With `skips_waiting`, that check is left out instead.
        """
        file = self.file
        file.loader.require_record()
        # Every entry is checked again if the configuration or the loader has changed. An edit can
        # change the loader, since a line of text above the JSON may name the file's framework.
        context = Context(file, file.loader, config)
        if context != self._context:
            self.start(config)
        self._resume_waiting()
        while self._unchecked:
            # Another run may have started meanwhile, with a newer configuration or loader.
            context = self._context or context
            missing = self._check(context, self._next_batch())
            if missing and not skips_waiting:
                raise missing
            yield
            if not skips_waiting:
                # During the pause, another run may have put aside entries that wait for the
                # loader's analysis. This run must be complete, so it takes them up again.
                self._resume_waiting()
        found = [
            (segment, finding)
            for segment, findings in self._found.items()
            for finding in findings
            # A file that is no JSON array gets one finding for that. Complaints about a whole
            # entry, such as that it is no object, would only repeat it.
            if file.document.is_array or finding.place != Place()
        ]
        for check in self.rulebook.file_checks:
            try:
                checked = check(context)
                for entry_and_finding in within_overlay(file, checked) if file.base else checked:
                    found.append(entry_and_finding)
                    # Pause after each finding, since a large paste can cause thousands.
                    yield
            except MissingFact:
                if not skips_waiting:
                    raise
            except Exception:
                self._failed(check)
            yield
        return found

    def check_ahead(self) -> Steps[None]:
        """Goes on with the unchecked entries after `run` has raised MissingFact, so that the time
        until the loader's analysis arrives is not lost.
        """
        while self._context and self._unchecked:
            self._check(self._context, self._next_batch())
            yield

    def _resume_waiting(self) -> None:
        while self._waiting:
            self._unchecked[self._waiting.popitem()[0]] = None

    def _next_batch(self) -> list[Segment]:
        batch: list[Segment] = []
        characters = 0
        while self._unchecked and len(batch) < _BATCH_ENTRIES and characters < _BATCH_CHARACTERS:
            segment, _ = self._unchecked.popitem()
            batch.append(segment)
            characters += segment.length
        return batch

    def _check(self, context: Context, batch: list[Segment]) -> MissingFact | None:
        """Runs the entry checks on a batch of entries, and stores their findings.

        Returns the MissingFact if a check has to wait for the analysis of the loader.
        """
        found: dict[Segment, list[Finding]] = {}
        subjects: list[Subject] = []
        for segment in batch:
            found[segment] = []
            if segment.problems:
                found[segment] += self.rulebook.check_text(self.file, segment)
            if (operator := self.file.operator(segment)) and not segment.broken:
                subjects.append(Subject(context, operator))
        missing = None
        for check, concerned in self._assign_checks(subjects):
            for subject in concerned:
                try:
                    for finding in check(subject):
                        found[subject.entry].append(finding)
                except MissingFact as fact:
                    missing, self._waiting[subject.entry] = fact, None
                except Exception:
                    self._failed(check)
        for subject in subjects:
            try:
                if findings := found[subject.entry]:
                    found[subject.entry] = self._revised(subject, findings)
            except MissingFact as fact:
                missing, self._waiting[subject.entry] = fact, None
                found[subject.entry] = []
        for segment, findings in found.items():
            self._found.pop(segment, None)
            if findings:
                self._found[segment] = findings
        return missing

    def _revised(self, subject: Subject, findings: list[Finding]) -> list[Finding]:
        if self.file.overridden(subject.operator):
            checks = self.rulebook.entry_checks(self.file.framework)
            working = [check for check in checks if check.__name__ not in self.failed_checks]
            findings = findings_of_override(subject, findings, working)
        self.rulebook.revise(subject, findings)
        return findings

    def _assign_checks(self, subjects: list[Subject]) -> Iterator[tuple[EntryCheck, list[Subject]]]:
        """Pairs each check with the entries to run it on, skipping those without a key it needs."""
        having = {frozenset[str](): subjects}
        for check in self.rulebook.entry_checks(self.file.framework):
            keys = self.rulebook.needed_keys.get(check, frozenset())
            if keys not in having:
                having[keys] = [
                    subject
                    for subject in subjects
                    if not subject.body.fields.keys().isdisjoint(keys)
                ]
            yield check, having[keys]

    def _failed(self, check: Callable[..., object]) -> None:
        if check.__name__ not in self.failed_checks:
            self.failed_checks.add(check.__name__)
            _log.exception("The check %s failed on %s", check.__name__, self.file.name)

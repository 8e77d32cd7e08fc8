"""Works out the edits that make Netron show some models properly. It writes no file.

`inspect --add` and the editors both use it. The work goes in rounds. Each round proposes the
entries that the models lack, tries them in Netron, applies the harmless ones to a copy of the text,
and opens the models again. That may reveal more to add, as when a model opens for the first time.
The rounds end when one adds nothing, so a second run has nothing to write.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from metadata_ls.checker.runner import Analysis
from metadata_ls.drafting.draft import WRITTEN, Draft
from metadata_ls.ide.inspection.adding import lay_harmlessly, without_faults
from metadata_ls.ide.inspection.judging import judge
from metadata_ls.ide.inspection.needs import Need, key_that_mends, needs
from metadata_ls.ide.inspection.opening import opening_drafts
from metadata_ls.ide.inspection.questions import Questions
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.add_entries import as_operator
from metadata_ls.rewrite.soundness import RefusedError, require_sound
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.runtime.driver import Driver, DriverError
from metadata_ls.runtime.failures import ModelError
from metadata_ls.runtime.gaps import Gap, Survey
from metadata_ls.runtime.survey import survey
from metadata_ls.runtime.trial import Trial
from metadata_ls.text.edits import Edit, apply_edits, compose
from metadata_ls.text.steps import finish

_MOST_ROUNDS = 100


class MendedFile:
    """The edits and entries that were worked out for one metadata file."""

    def __init__(self, original: MetadataFile) -> None:
        self.original = original
        self.edits: list[Edit] = []
        """Edits to the original text, which cause no new lint finding and break no model."""
        self.entries: dict[object, Draft] = {}
        """Each new or extended entry in full, stored under its name, module and version."""
        self.idle: dict[object, Draft] = {}
        """Proposed entries that were not added, because Netron draws the models alike without them.

        They are kept since a user may still ask for one.
        """
        self.refusal: str | None = None
        """The reason why adding entries to this file stopped early, or None if it finished."""

    def key(self, fields: dict[str, object]) -> object:
        return as_operator(self.original, fields).key(self.original.framework)

    def record(self, entry: Draft) -> None:
        """Stores a new or extended entry, along with the source that each value came from.

        If an earlier round added values to the same entry, their sources are carried over.
        """
        key = self.key(entry.fields)
        if earlier := self.entries.get(key):
            for path, claim in earlier.claims():
                if entry.origin_of(path) == WRITTEN:
                    entry.origins[path] = claim.origin
            entry.replaced |= earlier.replaced
        self.entries[key] = entry


class Mending:
    """Adds the entries that some models need to in-memory copies of the metadata files.

    The constructor does all the work, and runs Netron many times. Afterwards `questions.metadata`
    has the new texts, and `surveys` has the problems that remain in each model.
    """

    def __init__(
        self,
        driver: Driver,
        questions: Questions,
        surveys: Mapping[Path, Survey],
        stops_at_first_edit: bool = False,
    ) -> None:
        """`stops_at_first_edit` is for a caller that only asks whether there is anything to add."""
        self._stops_at_first_edit = stops_at_first_edit
        self._driver, self._questions = driver, questions
        driver.renew_search_time()
        self.surveys = dict(surveys)
        self._judged: set[str] = set()
        self.files: dict[str, MendedFile] = {}
        self.notes: list[str] = []
        """Messages for the user about proposed values that were not written, and why."""
        names = (name for surveyed in surveys.values() for name in surveyed.metadata_files)
        for name in sorted(set(filter(questions.metadata.destination, names))):
            # A file that is not a valid JSON array is skipped, as it was already reported as a load
            # error.
            with suppress(RefusedError):
                require_sound(file := questions.metadata.file(name))
                self.files[name] = MendedFile(file)
        # When one file has changed, the others are queued again, since their entries are generated
        # partly from the same operator's entry in other frameworks.
        waiting = list(self.files)
        while waiting:
            if self._mend(name := waiting.pop(0)):
                if stops_at_first_edit:
                    break
                waiting += [other for other in self.files if other not in (name, *waiting)]

    def entry(self, gap: Gap) -> Draft | None:
        """Returns the new or extended entry that fixes a problem seen in a model, or None."""
        if not gap.entry or not (mended := self.files.get(gap.file)):
            return None
        key = mended.key(gap.entry)
        entry = mended.entries.get(key) or mended.idle.get(key)
        if not entry or key not in mended.original.by("key"):
            return entry
        gained = {path[0] for path, claim in entry.claims() if claim.origin != WRITTEN}
        return entry if key_that_mends(mended.original.framework, gap.problem) in gained else None

    def _mend(self, name: str) -> bool:
        """Extends one file until its models need nothing more. Returns True if it changed."""
        mended, rounds = self.files[name], 0
        try:
            while not mended.refusal and self._round(name, mended):
                if self._stops_at_first_edit:
                    return True
                if (rounds := rounds + 1) == _MOST_ROUNDS:
                    raise RefusedError(f"it still lacks entries after {rounds} rounds")
        except (OSError, RefusedError, DriverError, ModelError) as error:
            mended.refusal = str(getattr(error, "strerror", error))
        return rounds > 0

    def _unjudged(self, file: MetadataFile, needed: list[Need]) -> list[Need]:
        """Drops the proposed entries that an earlier round has tried in Netron already.

        A proposal is tried again if the existing entry, or the number of models that open, changed.
        """
        open_count = sum(bool(surveyed.node_count) for surveyed in self.surveys.values())
        fresh = []
        for need in needed:
            written = file.body(need.written).fields if need.written else None
            case = repr((file.name, open_count, written, need.draft.fields))
            if case not in self._judged:
                self._judged.add(case)
                fresh.append(need)
        return fresh

    def _round(self, name: str, mended: MendedFile) -> bool:
        """Proposes one batch of entries, tries them in Netron, and applies the harmless ones.

        Returns False if there was nothing to apply.
        """
        metadata = self._questions.metadata
        file = metadata.file(name)
        analysis, config = Analysis(file, RULEBOOK), metadata.workspace.config(file.path)
        users = {
            model: surveyed
            for model, surveyed in self.surveys.items()
            if name in surveyed.metadata_files
        }
        opened = {model: surveyed.opened for model, surveyed in users.items() if surveyed.opened}
        trial = Trial(self._driver, opened, metadata, name)
        # Entries that a model needs in order to open are added in a round of their own, so that all
        # other entries can then be tried on every model.
        opening = opening_drafts(self._driver, metadata, name, users)
        forms, notes = without_faults(analysis, config, opening)
        drafts = [form for form in forms if form]
        if not drafts:
            drawn = [users[model] for model in opened if opened[model].error is None]
            needed = self._unjudged(file, list(needs(self._questions, name, drawn)))
            drafts, idle, further_notes = judge(analysis, config, trial, needed)
            mended.idle |= {mended.key(draft.fields): draft for draft in idle}
            notes += further_notes
        self.notes += [note for note in notes if note not in self.notes]
        laid = finish(lay_harmlessly(analysis, config, drafts))
        if not laid.edits:
            return False
        text = file.document.buffer.text
        after = metadata.with_text(name, apply_edits(text, laid.edits))
        # So far the new entries were only tried appended to the file. They are tried again at their
        # real, sorted places, since the order of entries matters to some loaders.
        if harm := trial.harm(after.entries(name)):
            raise RefusedError(harm)
        self.surveys |= {model: survey(self._driver, model, after) for model in users}
        self._questions.metadata = after
        mended.edits = compose(mended.edits, text, laid.edits) if mended.edits else laid.edits
        for draft, entry in zip(drafts, laid.entries, strict=True):
            entry.disagreements = draft.disagreements
            mended.record(entry)
        return True

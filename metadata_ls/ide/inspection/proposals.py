"""Proposes the entries that a model lacks: each is drafted, checked, and then tried in Netron."""

import json
from collections.abc import Sequence
from pathlib import Path

from metadata_ls.checker.runner import Analysis
from metadata_ls.ide.inspection.adding import faultless_forms
from metadata_ls.ide.inspection.report import Reporter
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.gaps import Gap, GapKind
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.trial import Draft, Trial
from metadata_ls.text.display import listed, shown
from metadata_ls.text.steps import finish


class Proposals:
    """Holds an entry for each operator that is missing from a file which the user edits.

    Creating it runs Netron, and may raise DriverError.
    """

    def __init__(
        self, driver: Driver, models: Sequence[Path], metadata: Metadata, gaps: Sequence[Gap]
    ) -> None:
        self._driver, self._models, self._metadata = driver, models, metadata
        self._entries: dict[str, Fields] = {}
        self.notes: list[str] = []
        """These sentences tell the user what was left out of the entries, and why."""
        missing = Gap.merged(gaps)
        for name in dict.fromkeys(gap.file for gap in missing if gap.file in metadata.edited):
            self._propose(name, [gap for gap in missing if gap.file == name])

    @property
    def entries(self) -> list[Fields]:
        return list(self._entries.values())

    def entry(self, gap: Gap) -> Fields | None:
        return self._entries.get(gap.key) if gap.is_missing else None

    def _propose(self, name: str, gaps: list[Gap]) -> None:
        # A model that does not open gets Netron's own entries first, so that there is a picture
        # with which the other drafts can be compared.
        errors = [gap for gap in gaps if gap.problem is GapKind.LOAD_ERROR]
        forms = self._faultless(name, [gap.entry for gap in errors])
        needed = {gap.key: form for gap, form in zip(errors, forms, strict=True)}
        self._entries |= needed
        gaps = [gap for gap in gaps if gap.key not in needed]
        if not gaps:
            return
        before = self._metadata
        if needed:
            before = before.with_text(name, json.dumps([*before.entries(name), *needed.values()]))
        reporter = Reporter(self._metadata)
        forms = self._faultless(name, [reporter.draft(gap).fields for gap in gaps])
        drafts = [Draft(form, gap.entry.keys()) for form, gap in zip(forms, gaps, strict=True)]
        verdicts = Trial(self._driver, self._models, before, name).judge(drafts)
        for gap, verdict in zip(gaps, verdicts, strict=True):
            self.notes += verdict.notes
            if verdict.fields:
                self._entries[gap.key] = verdict.fields

    def _faultless(self, name: str, drafts: list[Fields]) -> list[Fields]:
        """Removes the parts of drafts that `check` would report.

        This comes before the trial in Netron, so that the trial sees what will be written.
        """
        file = self._metadata.file(name)
        config = self._metadata.workspace.config(file.path)
        forms = finish(faultless_forms(Analysis(file, RULEBOOK), config, drafts))
        for draft, form in zip(drafts, forms, strict=True):
            parts = [
                "its attributes' defaults" if key in form else f"its {key}"
                for key in draft
                if draft[key] != form.get(key)
            ]
            if parts:
                self.notes.append(
                    f"Left out of {shown(draft['name'])}: {listed(parts)}."
                    " Otherwise the file would have a new fault."
                )
        return forms

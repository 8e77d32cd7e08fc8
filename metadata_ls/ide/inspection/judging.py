"""Filters drafted entries down to the parts that pass `check` and do no harm in Netron."""

from collections.abc import Sequence
from typing import NamedTuple

from metadata_ls.checker.runner import Analysis
from metadata_ls.drafting.draft import WRITTEN, Draft
from metadata_ls.drafting.laying import filled_entry
from metadata_ls.ide.inspection.adding import without_faults
from metadata_ls.ide.inspection.needs import Need, drafted_part
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.combine import combined_operators
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.trial import Candidate, Trial
from metadata_ls.workspace.config import Config


class Judged(NamedTuple):
    drafts: list[Draft]
    """The entries to write. Each is complete, and adds something to the file."""
    idle: list[Draft]
    """These new entries do no harm, but would change nothing that Netron shows."""
    notes: list[str]
    """These sentences tell the user what was left out of the entries, and why."""


def judge(analysis: Analysis, config: Config, trial: Trial, needs: Sequence[Need]) -> Judged:
    """Tries the drafts in Netron and keeps the harmless part of each. May raise DriverError."""
    file = analysis.file
    needs = [need for need in needs if not need.written or _adds_something(file, need)]
    # What `check` would report is removed first, so that Netron is run on what will be written.
    forms, notes = without_faults(analysis, config, [need.draft for need in needs])
    needs = [need._replace(draft=form) for need, form in zip(needs, forms, strict=True) if form]
    wholes = [filled_entry(file, need.written, need.draft) for need in needs]
    # Netron is given an overlay combined with its base, so an entry's place there is what counts.
    positions = {operator: position for position, operator in enumerate(combined_operators(file))}
    candidates = [_candidate(file, *pair, positions) for pair in zip(needs, wholes, strict=True)]
    kept: list[tuple[Candidate, Draft]] = []
    for candidate, whole, verdict in zip(candidates, wholes, trial.judge(candidates), strict=True):
        notes += verdict.notes
        if verdict.fields and (candidate.replaces is None or verdict.fields != candidate.base):
            kept.append((candidate._replace(fields=verdict.fields), whole))
    showing = trial.shows([candidate for candidate, _ in kept]) if kept else []
    judged = Judged([], [], notes)
    for (candidate, whole), shows in zip(kept, showing, strict=True):
        is_idle = not shows and candidate.replaces is None and "description" not in candidate.fields
        (judged.idle if is_idle else judged.drafts).append(drafted_part(whole, candidate.fields))
    return judged


def _adds_something(file: MetadataFile, need: Need) -> bool:
    entry = filled_entry(file, need.written, need.draft)
    return any(claim.origin != WRITTEN for _, claim in entry.claims())


def _candidate(
    file: MetadataFile, need: Need, whole: Draft, positions: dict[Operator, int]
) -> Candidate:
    if not need.written:
        return Candidate(whole.fields, need.identity)
    written: Fields = file.body(need.written).fields
    return Candidate(whole.fields, written, positions[need.written])

"""Keeps those parts of proposed entries that cause no lint finding and do no harm in Netron."""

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
    """The entries to write. Each is given in full, and has something that the file lacks."""
    idle: list[Draft]
    """New entries that are not worth writing, as Netron shows the models the same without them."""
    notes: list[str]
    """Messages for the user about proposed values that were dropped, and why."""


def judge(analysis: Analysis, config: Config, trial: Trial, needs: Sequence[Need]) -> Judged:
    """Opens the models in Netron with the proposed entries, and keeps the harmless part of each.

    Raises DriverError if Netron cannot be run.
    """
    file = analysis.file
    needs = [need for need in needs if not need.written or _adds_something(file, need)]
    # Values that the linter would report are removed first, so that Netron is tried with exactly
    # the entries that will be written.
    forms, notes = without_faults(analysis, config, [need.draft for need in needs])
    needs = [need._replace(draft=form) for need, form in zip(needs, forms, strict=True) if form]
    wholes = [filled_entry(file, need.written, need.draft) for need in needs]
    # If the file only adds to a base file, Netron gets the two merged into one list. An entry to
    # replace is therefore identified by its position in that merged list.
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
        draft = drafted_part(whole, candidate.fields)
        if is_idle:
            judged.idle.append(draft)
        else:
            judged.drafts.append(draft)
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

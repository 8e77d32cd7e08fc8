"""Decides how much of each draft is written: what passes `check`, and does good in Netron."""

from collections.abc import Sequence
from typing import NamedTuple

from metadata_ls.checker.runner import Analysis
from metadata_ls.drafting.draft import WRITTEN, Draft
from metadata_ls.drafting.laying import lay
from metadata_ls.ide.inspection.adding import faultless_forms
from metadata_ls.ide.inspection.needs import Need, drafted_part
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.trial import Candidate, Trial
from metadata_ls.text.display import listed, shown
from metadata_ls.workspace.config import Config


class Judged(NamedTuple):
    drafts: list[Draft]
    """Each of these holds a whole entry as it should be, and adds something to the file."""
    idle: list[Draft]
    """These new entries do no harm, but would change nothing that Netron shows."""
    notes: list[str]
    """These sentences tell the user what was left out of the entries, and why."""


def judge(analysis: Analysis, config: Config, trial: Trial, needs: Sequence[Need]) -> Judged:
    """Keeps the harmless part of each draft. May raise DriverError."""
    file = analysis.file
    needs = [need for need in needs if not need.written or _adds_something(file, need)]
    # Faults are taken out first, so that the trial in Netron sees what will be written.
    forms = faultless_forms(analysis, config, [need.draft for need in needs])
    notes = [_faulty_parts(need.draft, form) for need, form in zip(needs, forms, strict=True)]
    wholes = [
        lay(file, [(need.written, form)]).entries[0] if need.written else form
        for need, form in zip(needs, forms, strict=True)
    ]
    candidates = [_candidate(file, *pair) for pair in zip(needs, wholes, strict=True)]
    kept: list[tuple[Candidate, Draft]] = []
    for candidate, whole, verdict in zip(candidates, wholes, trial.judge(candidates), strict=True):
        notes += verdict.notes
        if verdict.fields and (candidate.replaces is None or verdict.fields != candidate.base):
            kept.append((candidate._replace(fields=verdict.fields), whole))
    showing = trial.shows([candidate for candidate, _ in kept]) if kept else []
    judged = Judged([], [], list(filter(None, notes)))
    for (candidate, whole), shows in zip(kept, showing, strict=True):
        is_idle = not shows and candidate.replaces is None and "description" not in candidate.fields
        (judged.idle if is_idle else judged.drafts).append(drafted_part(whole, candidate.fields))
    return judged


def _adds_something(file: MetadataFile, need: Need) -> bool:
    [entry] = lay(file, [(need.written, need.draft)]).entries
    return any(claim.origin != WRITTEN for _, claim in entry.claims())


def _candidate(file: MetadataFile, need: Need, whole: Draft) -> Candidate:
    if not need.written:
        return Candidate(whole.fields, need.identity)
    written: Fields = file.body(need.written).fields
    return Candidate(whole.fields, written, need.written.entry.index - 1)


def _faulty_parts(draft: Draft, form: Draft) -> str:
    """Says what had to be left out of a draft for `check` to pass it, or returns ""."""
    parts = [
        "its attributes' defaults" if key in form.fields else f"its {key}"
        for key, value in draft.fields.items()
        if value != form.fields.get(key)
    ]
    if not parts:
        return ""
    name = shown(draft.fields["name"])
    return f"Left out of {name}: {listed(parts)}. Otherwise the file would have a new fault."

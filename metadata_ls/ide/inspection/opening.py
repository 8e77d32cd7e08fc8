"""Proposes the entries that a model needs before Netron can open it at all."""

import json
from collections.abc import Mapping
from pathlib import Path

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.rewrite.add_entries import entry_for
from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.gaps import Gap, GapKind, Survey
from metadata_ls.runtime.languages.guesser import NETRONS_OWN_FILE
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.opened import Call
from metadata_ls.runtime.opening import search_entries


def opening_drafts(
    driver: Driver, metadata: Metadata, name: str, surveys: Mapping[Path, Survey]
) -> list[Draft]:
    """Proposes new entries for the file `name` that get Netron past errors in loading the models.

    All models are considered together, because an entry for one can break another: once a PyTorch
    namespace has an entry, Netron refuses every exported program that calls an operator of that
    namespace without an entry.
    """
    file = metadata.file(name)
    stated = [call for surveyed in surveys.values() for call in _stated_calls(surveyed)]
    entries = metadata.entries(name)
    drafts: list[Draft] = []
    # Exported PyTorch programs record their operators' argument names, and TorchScript models do
    # not. The former go first, so that the signatures made from them serve the latter too.
    for model, surveyed in sorted(surveys.items(), key=lambda item: not _stated_calls(item[1])):
        errors = _load_errors(name, surveyed)
        if not errors and not _stated_calls(surveyed):
            continue
        opening = None
        # No signature is searched for if an existing entry causes the load error, since a new
        # overload would only hide that entry's fault.
        if all(gap.is_missing or not entry_for(file, gap.entry) for gap in errors):
            current = entries + [draft.fields for draft in drafts]
            opened = driver.open(model, {name: json.dumps(current)})
            opening = search_entries(driver, model, metadata, name, current, opened, stated)
            if not opening and opened.error is None:
                continue
        if opening:
            for found in opening.found:
                origin = Origin(found.candidate.source, found.candidate.is_guess)
                drafts.append(Draft(dict(found.entry), origin))
        else:
            drafted = [draft.fields for draft in drafts]
            missing = [gap.entry for gap in errors if gap.is_missing and gap.entry not in drafted]
            drafts += [Draft(dict(entry), Origin(NETRONS_OWN_FILE)) for entry in missing]
    return drafts


def _load_errors(name: str, surveyed: Survey) -> list[Gap]:
    return [gap for gap in surveyed.gaps if gap.file == name and gap.problem is GapKind.LOAD_ERROR]


def _stated_calls(surveyed: Survey) -> list[Call]:
    calls = surveyed.opened.calls if surveyed.opened else ()
    return [call for call in calls if call.overload is not None]

"""Adds the entries that a model lacks, after checking that they give the file no new fault."""

from collections.abc import Iterator
from contextlib import suppress

from metadata_ls.checker.guard import require_harmless
from metadata_ls.checker.runner import Analysis
from metadata_ls.netron.operator import MEMBER_LISTS
from metadata_ls.rewrite.add_entries import addition_edits
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.text.edits import Edit
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config


def harmless_additions(
    analysis: Analysis, config: Config, entries: list[Fields]
) -> Steps[list[Edit]]:
    """Returns the edits that add the entries whole, since only that form was tried in Netron.

    Raises RefusedError if they would give the file a new fault.
    """
    edits = addition_edits(analysis.file, entries)
    yield from require_harmless(analysis, config, edits)
    return edits


def faultless_forms(
    analysis: Analysis, config: Config, entries: list[Fields]
) -> Steps[list[Fields]]:
    """Returns each entry without the drafted parts that would give the file a new fault."""
    with suppress(RefusedError):
        yield from harmless_additions(analysis, config, entries)
        return entries
    chosen = []
    for entry in entries:
        for form in _ever_leaner(entry):
            with suppress(RefusedError):
                yield from harmless_additions(analysis, config, [form])
                break
        chosen.append(form)
    return chosen


def _ever_leaner(entry: Fields) -> Iterator[Fields]:
    """Yields the entry, and then forms of it with less and less that could be at fault."""
    yield entry
    if isinstance(attributes := entry.get("attributes"), list):
        plain = [
            _without(item, "default") if isinstance(item, dict) else item for item in attributes
        ]
        yield {**entry, "attributes": plain}
        yield _without(entry, "attributes")
    yield _without(entry, *MEMBER_LISTS)


def _without(fields: Fields, *keys: str) -> Fields:
    return {key: value for key, value in fields.items() if key not in keys}

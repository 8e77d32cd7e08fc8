"""Adding a model's missing entries, under the guard that every rewrite passes."""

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
    """Adds the entries as they are, since a leaner form was not tried in Netron.

    Raises RefusedError.
    """
    edits = addition_edits(analysis.file, entries)
    yield from require_harmless(analysis, config, edits)
    return edits


def faultless_forms(
    analysis: Analysis, config: Config, entries: list[Fields]
) -> Steps[list[Fields]]:
    """Each entry without those of its prefilled parts that would be a new fault in the file."""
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
    yield entry
    if isinstance(attributes := entry.get("attributes"), list):
        plain = [_without(one, "default") if isinstance(one, dict) else one for one in attributes]
        yield {**entry, "attributes": plain}
        yield _without(entry, "attributes")
    yield _without(entry, *MEMBER_LISTS)


def _without(fields: Fields, *keys: str) -> Fields:
    return {key: value for key, value in fields.items() if key not in keys}

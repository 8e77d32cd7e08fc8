"""Lays drafts onto a file, after checking that they give it no new fault."""

from collections.abc import Iterator, Sequence

from metadata_ls.checker.guard import require_harmless
from metadata_ls.checker.runner import Analysis
from metadata_ls.drafting.draft import Draft
from metadata_ls.drafting.laying import Laid, lay
from metadata_ls.ide.inspection.needs import drafted_part
from metadata_ls.ide.inspection.report import entry_for
from metadata_ls.netron.operator import ALL_MEMBER_LISTS
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.text.steps import Steps, finish
from metadata_ls.workspace.config import Config


def lay_harmlessly(analysis: Analysis, config: Config, drafts: Sequence[Draft]) -> Steps[Laid]:
    """Lays each draft whole onto the entry with its key, or adds it if the file has none.

    Raises RefusedError if that would give the file a new fault.
    """
    file = analysis.file
    laid = lay(file, [(entry_for(file, draft.fields), draft) for draft in drafts])
    yield from require_harmless(analysis, config, laid.edits, laid.drops)
    return laid


def faultless_forms(analysis: Analysis, config: Config, drafts: Sequence[Draft]) -> list[Draft]:
    """Returns each draft without the parts that would give the file a new fault."""

    def are_harmless(tried: Sequence[Draft]) -> bool:
        try:
            finish(lay_harmlessly(analysis, config, tried))
        except RefusedError:
            return False
        return True

    if not drafts or are_harmless(drafts):
        return list(drafts)
    if half := len(drafts) // 2:
        halves = drafts[:half], drafts[half:]
        return [form for part in halves for form in faultless_forms(analysis, config, part)]
    [draft] = drafts
    forms = [drafted_part(draft, fields) for fields in _ever_leaner(draft.fields)]
    return [next((form for form in forms if are_harmless([form])), forms[-1])]


def _ever_leaner(entry: Fields) -> Iterator[Fields]:
    """Yields forms of the entry with less and less that could be at fault."""
    if attributes := entry.get("attributes"):
        yield {**entry, "attributes": [_without(member, "default") for member in attributes]}
        yield _without(entry, "attributes")
    yield _without(entry, *ALL_MEMBER_LISTS)


def _without(fields: Fields, *keys: str) -> Fields:
    return {key: value for key, value in fields.items() if key not in keys}

"""Adding a model's missing entries, under the guard that every rewrite passes."""

from metadata_ls.rewrite.add_entries import addition_edits
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.rules.engine.guard import require_harmless
from metadata_ls.rules.engine.runner import Analysis
from metadata_ls.text.edits import Edit
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config


def harmless_additions(
    analysis: Analysis, config: Config, entries: list[Fields]
) -> Steps[list[Edit]]:
    """Raises RefusedError."""
    edits = addition_edits(analysis.file, entries)
    yield from require_harmless(analysis, config, edits)
    return edits

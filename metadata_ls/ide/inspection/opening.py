"""Drafts the entries without which a model does not open."""

from pathlib import Path

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.ide.inspection.questions import Questions
from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.gaps import Gap


def opening_drafts(
    driver: Driver, questions: Questions, model: Path, errors: list[Gap]
) -> list[Draft]:
    """Returns new entries with which Netron gets further, for the load errors of one file."""
    return [Draft(dict(gap.entry), Origin("Netron's own file")) for gap in errors if gap.is_missing]

"""Tells the user what was skipped in opening a model, which might otherwise pass for checked."""

from pathlib import Path

from metadata_ls.runtime.failures import quoted
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.opened import OpenedModel
from metadata_ls.text.display import listed, shown


def omissions(model: Path, opened: OpenedModel, metadata: Metadata) -> list[str]:
    """Returns notes for the user on unused metadata files, skipped links and ignored errors."""
    notes = []
    names = list(filter(metadata.exists, opened.metadata_files))
    for name in names:
        if name not in metadata.edited:
            notes.append(f"No {name} was found here, so Netron's own was used.")
        elif others := metadata.passed_over(name):
            notes.append(
                f"{metadata.path(name)} was used, and not {listed(list(map(str, others)))}."
            )
    if opened.skipped_links:
        links = listed(list(map(shown, opened.skipped_links)))
        notes.append(f"In {model.name}, only links to files are followed. Skipped: {links}.")
    notes += [
        f"Netron carried on past an error in {model.name}: {quoted(fault)}."
        for fault in dict.fromkeys(opened.faults)
    ]
    if opened.error is None and not names:
        notes.append(f"Netron's loader for {opened.format} reads no metadata file.")
    return notes

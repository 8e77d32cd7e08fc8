"""Chooses wording and severity for faults on which Netron 9 throws, but an older one may not."""

from typing import NamedTuple

from metadata_ls.checker.rule import Context, Finding, Severity, Subject


class Throws(NamedTuple):
    words: str
    severity: Severity


def throws(checked: Subject | Context) -> Throws:
    if checked.loader.is_recent:
        return Throws("Netron throws", Severity.ERROR)
    return Throws("Netron 9 throws, and this older one may,", Severity.WARNING)


def add_throw_without_entry(checked: Subject | Context, finding: Finding) -> None:
    """Adds to a finding that Netron will throw, because it finds no entry for the operator.

    This is for faults that hide an entry from the loader, such as a misspelt name.
    """
    words, finding.severity = throws(checked)
    finding.message += f" Without its entry, {words} on a model with this operator."

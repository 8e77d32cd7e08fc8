"""Keeps the faults of Netron's own file from being reported in an overlay that extends it.

An overlay is a user's file that adds entries to one of Netron's files (its base), or overrides keys
of them. Rules check the two files merged, as Netron will see them. Findings about the base are
dropped here, so that no rule has to tell an entry's own keys from the inherited ones.
"""

from collections.abc import Hashable, Iterable, Iterator
from copy import copy
from functools import partial

from metadata_ls.checker.rule import Context, EntryCheck, Finding, Fix, LateFixes, Subject, at
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Body, entry_key
from metadata_ls.netron.overlay import changed_keys, identity_of
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.syntax.document import Document
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.values import to_token
from metadata_ls.text.display import shown
from metadata_ls.text.steps import finish


def findings_of_override(
    subject: Subject, findings: list[Finding], checks: Iterable[EntryCheck]
) -> list[Finding]:
    """For an entry that overrides one of Netron's, keeps the faults that Netron's entry lacks.

    A new fault may lie in an inherited key: an override that renames an operand breaks the assembly
    format that names it. That key is not in this file, so the entry's name is marked instead.
    Raises MissingFact if the loader's JavaScript is not analysed yet.
    """
    of_base = {_essence(finding) for finding in _findings_without_changes(subject, checks)}
    kept = []
    for finding in findings:
        key = entry_key(finding.place.path)
        if _essence(finding) in of_base:
            continue
        if subject.body.inherits(finding.place.path):
            lead = f"This override does not suit the {shown(key)} that it inherits. "
            message = lead + finding.message
            kept.append(Finding(finding.rule, at("name"), message, severity=finding.severity))
        elif any(subject.body.inherits(link.place.path) for link in finding.related):
            # No fix is offered, since it would have to edit the overlay's base file too.
            kept.append(copy(finding))
            kept[-1].fixes, kept[-1].related = (), ()
        else:
            kept.append(copy(finding))
            kept[-1].fixes = LateFixes(partial(_usable, subject, finding.fixes))
    return kept


def _findings_without_changes(subject: Subject, checks: Iterable[EntryCheck]) -> Iterator[Finding]:
    """Finds the faults that an overriding entry only inherits from Netron's original entry.

    To do so, it checks a copy of the entry in which every key has the original's value.
    """
    below, written = _overridden_body(subject).fields, subject.file.written_body(subject.operator)
    repeated = {key: below[key] for key in written.fields if key in below}
    text = to_token([identity_of(subject.framework, below) | repeated])
    file = finish(subject.file.copy_with(Document.parse(text)))
    unchanged = Subject(Context(file, subject.loader, subject.config), file.operators[0])
    for check in checks:
        yield from check(unchanged)


def _overridden_body(subject: Subject) -> Body:
    overridden = subject.file.overridden(subject.operator)
    assert overridden
    return subject.file.body(overridden)


def _essence(finding: Finding) -> Hashable:
    return finding.rule, finding.place.path, str(finding.message)


def _usable(subject: Subject, fixes: Iterable[Fix]) -> Iterator[Fix]:
    """Yields the fixes that work in an entry which overrides one of Netron's.

    A fix is left out if it edits an inherited key, which is not in this file. It is also left out
    if it removes a key, and the entry would then inherit a different value for that key.
    """
    written, below = subject.file.written_body(subject.operator), _overridden_body(subject).fields
    start, end = subject.file.document.span(subject.entry)
    for fix in fixes:
        editor = EntryEditor(subject.file, subject.entry)
        try:
            edits = fix.edits(editor)
        except KeyError:
            continue
        if all(start < edit.start and edit.end < end for edit in edits):
            after = Body(subject.framework, editor.value_after(edits))
            uncovered = (written.fields.keys() - after.fields.keys()) & below.keys()
            if changed_keys(below, {key: written.fields[key] for key in uncovered}):
                continue
        yield fix


def within_overlay(
    file: MetadataFile, findings: Iterable[tuple[Segment, Finding]]
) -> Iterator[tuple[Segment, Finding]]:
    """Drops the findings that lie in the Netron file which this one extends, and links into it."""
    for segment, finding in findings:
        if file.where_written(segment, finding.place.path)[0] is file:
            kept = copy(finding)
            kept.related = [link for link in finding.related if file.owns(link.segment or segment)]
            yield segment, kept

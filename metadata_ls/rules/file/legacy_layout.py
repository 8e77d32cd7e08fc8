"""Reports entries in the old layout, which wraps their keys in a ``schema`` object."""

from collections.abc import Iterator
from functools import partial

from metadata_ls.checker.rule import (
    Context,
    Finding,
    Fix,
    LateFixes,
    Rule,
    Severity,
    Subject,
    at_key,
)
from metadata_ls.netron.behaviour.throwing import throws_without_entry
from metadata_ls.netron.keys import WRAPPER
from metadata_ls.netron.loader import Evidence
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.rewrite.migrate import MIGRATE_ACTION, Migration, hindrance, migrate, migrate_entry
from metadata_ls.rewrite.modernise import modernise_for_loader
from metadata_ls.rules.file.json_syntax import is_safe_to_replace
from metadata_ls.rules.shared.throws import add_throw_without_entry
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.advice import Advice, Message
from metadata_ls.text.display import counted
from metadata_ls.text.edits import Edit
from metadata_ls.text.steps import finish

LEGACY_LAYOUT = Rule(
    "legacy-layout",
    Severity.WARNING,
    "An entry uses the old layout, with its keys inside a `schema` object.",
    """Since March 2021 Netron ignores everything inside `schema`, so the node has no colour, labels
    or documentation. If every entry is written this way, the file gets a single finding, which also
    covers the old key names inside. Otherwise each such entry gets its own. The fix moves the keys
    out, and is safe unless it drops something or leaves a decision to you; `metadata-ls migrate`
    lists those cases. A value on which Netron would throw is only a warning while it is inside
    `schema`. Nothing is reported if the loader beside the file is old enough to read `schema`.""",
    bad='[\n  { "name": "Relu", "schema": { "category": "Activation" } }\n]',
    good='[\n  { "name": "Relu", "category": "Activation" }\n]',
    depends_on_other_entries=True,
)

_EFFECTS = {
    Evidence.UNREAD: "Netron ignores all that is inside, so there is no colour, label or"
    " documentation",
    Evidence.UNCLEAR: "Today's Netron does not read it, but the loader beside this file may",
}


def check_layout(context: Context) -> Iterator[tuple[Segment, Finding]]:
    file = context.file
    wrapped = sorted(
        (operator.entry for operator in file.wrapped if not operator.entry.broken),
        key=lambda entry: entry.index,
    )
    if not wrapped or not (effect := _EFFECTS.get(context.loader.reads_wrapper)):
        return
    if not file.flat_count:
        count = counted(len(wrapped), "entry", "entries")
        fault = f'This file uses the retired "schema" wrapper ({count}). {effect}.'
        fixes = LateFixes(partial(_migration_fixes, context, wrapped))
        yield wrapped[0], _finding(context, wrapped, fault + Advice(" Run ", "migrate", "."), fixes)
        return
    message = f'This entry uses the retired "schema" wrapper. {effect}. Move the keys up.'
    for entry in wrapped:
        fixes = LateFixes(partial(_unwrapping_fixes, context, [entry], "this entry"))
        yield entry, _finding(context, [entry], message, fixes)


def _finding(
    context: Context, entries: list[Segment], message: Message, fixes: LateFixes
) -> Finding:
    file, finding = context.file, Finding(LEGACY_LAYOUT, at_key(WRAPPER), message, fixes)
    finding.is_about_file = not file.flat_count
    bodies = (file.body(operator) for operator in map(file.operator, entries) if operator)
    is_lost = context.loader.reads_wrapper is Evidence.UNREAD
    if is_lost and any(throws_without_entry(file.framework, body) for body in bodies):
        add_throw_without_entry(context, finding)
    return finding


def defer_errors(subject: Subject, findings: list[Finding]) -> None:
    """Lowers errors to warnings if they are inside an entry's old-style `schema` object.

    Today's Netron ignores that object, so it cannot throw on anything inside.
    """
    if not subject.body.wrapped or throws_without_entry(subject.framework, subject.body):
        return
    for finding in findings:
        is_error = (finding.severity or finding.rule.severity) is Severity.ERROR
        is_inside = finding.place.path[:1] == (WRAPPER,)
        if is_error and is_inside and subject.loader.reads_wrapper is Evidence.UNREAD:
            finding.severity = Severity.WARNING
            finding.message = "Once this entry is migrated: " + finding.message


def _migration_fixes(context: Context, entries: list[Segment]) -> list[Fix]:
    """Returns the fix for a file whose entries all keep their keys in the old `schema` object.

    The fix does all that `metadata-ls migrate` does. If that could lose text, such as a comment, it
    only converts the given entries.
    """
    file, unwrapping = context.file, _unwrapping_fixes(context, entries, "the file")
    is_lossless = all(
        is_safe_to_replace(file, segment, problem)
        for segment in file.document.segments
        for problem in segment.problems
    )
    is_whole = file.document.is_array and file.document.is_closed
    if file.is_json5 or not is_lossless or not is_whole or hindrance(file):
        return unwrapping
    return [
        fix._replace(edits=lambda editor: _edits_of(editor, finish(migrate(file))))
        for fix in unwrapping
    ]


def _edits_of(editor: EntryEditor, migration: Migration) -> list[Edit]:
    """Returns a migration's edits, after telling the editor which text it drops on purpose."""
    editor.drops += migration.drops
    editor.deletes = bool(migration.notes)
    return migration.edits


def _unwrapping_fixes(context: Context, entries: list[Segment], what: str) -> list[Fix]:
    """Returns the fix that moves keys out of the entries' `schema` objects, if that is possible."""
    file, loader, _ = context
    values = [file.document.value(entry) for entry in entries]
    plans = [modernise_for_loader(loader, value) for value in values]
    problems = [problem for entry in entries for problem in entry.problems]
    if any(plan.conflicts for plan in plans) or any(problem.strict is None for problem in problems):
        return []

    def edits(editor: EntryEditor) -> list[Edit]:
        migration, layout = Migration(), detect_layout(file)
        for entry in entries:
            migrate_entry(file, entry, modernise_for_loader, layout, migration)
        return _edits_of(editor, migration)

    title = f"Migrate {what} to the flat layout"
    if notes := sum(len(plan.notes) for plan in plans):
        title += (
            f" (drops or leaves open {counted(notes, 'thing')};"
            f' see the notes of the action "{MIGRATE_ACTION}")'
        )
    is_certain = loader.reads_wrapper is Evidence.UNREAD
    return [Fix(title, is_certain and not notes and all(entry.plain for entry in entries), edits)]

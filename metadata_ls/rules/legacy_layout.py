"""The retired ``schema`` wrapper."""

from collections.abc import Iterator
from functools import partial

from metadata_ls.netron.keys import WRAPPER
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.rewrite.migrate import Migration, migrate, migrate_entry
from metadata_ls.rewrite.modernise import modernise
from metadata_ls.rules.engine.rule import Context, Finding, Fix, LateFixes, Rule, Severity, at_key
from metadata_ls.rules.json_syntax import is_safe_to_replace
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.display import counted
from metadata_ls.text.edits import Edit
from metadata_ls.text.steps import finish

LEGACY_LAYOUT = Rule(
    "legacy-layout",
    Severity.WARNING,
    "An entry's keys are inside the retired `schema` wrapper.",
    """Since March 2021 Netron ignores all that is inside: the node has no colour, labels or
    documentation. A wholly wrapped file gets one finding, which also stands for its retired keys
    and markers; a flat file gets one for each wrapped entry. The fix is safe unless it drops
    something or leaves a decision open; `metadata-ls migrate` prints what.""",
    bad='[\n  { "name": "Relu", "schema": { "category": "Activation" } }\n]',
    good='[\n  { "name": "Relu", "category": "Activation" }\n]',
)

_EFFECT = "Netron ignores all that is inside, so there is no colour, label or documentation"


def check_layout(context: Context) -> Iterator[tuple[Segment, Finding]]:
    file = context.file
    wrapped = sorted(
        (operator.entry for operator in file.wrapped if not operator.entry.broken),
        key=lambda entry: entry.index,
    )
    if wrapped and not file.flat_count:
        count = counted(len(wrapped), "entry", "entries")
        message = (
            f'This file uses the retired "schema" wrapper ({count}).'
            f" {_EFFECT}. Run `metadata-ls migrate`."
        )
        fixes = LateFixes(partial(_migration, context, wrapped))
        yield wrapped[0], Finding(LEGACY_LAYOUT, at_key(WRAPPER), message, fixes)
        return
    message = f'This entry uses the retired "schema" wrapper. {_EFFECT}. Move the keys up.'
    for entry in wrapped:
        fixes = LateFixes(partial(_lifting, context, [entry], "this entry"))
        yield entry, Finding(LEGACY_LAYOUT, at_key(WRAPPER), message, fixes)


def _migration(context: Context, entries: list[Segment]) -> list[Fix]:
    """All that the migrate command does; where that would lose more, only the wrappers."""
    file, lifting = context.file, _lifting(context, entries, "the file")
    is_lossless = all(
        is_safe_to_replace(file, segment, problem)
        for segment in file.document.segments
        for problem in segment.problems
    )
    if file.is_json5 or not is_lossless or not (file.document.is_array and file.document.is_closed):
        return lifting
    return [
        fix._replace(edits=lambda editor: _recorded(editor, finish(migrate(file))))
        for fix in lifting
    ]


def _recorded(editor: EntryEditor, migration: Migration) -> list[Edit]:
    editor.drops += migration.drops
    editor.deletes = bool(migration.notes)
    return migration.edits


def _lifting(context: Context, entries: list[Segment], what: str) -> list[Fix]:
    file, loader, _ = context
    plans = [modernise(file.framework, loader, file.document.value(entry)) for entry in entries]
    problems = [problem for entry in entries for problem in entry.problems]
    if any(plan.conflicts for plan in plans) or any(one.strict is None for one in problems):
        return []

    def edits(editor: EntryEditor) -> list[Edit]:
        migration, layout = Migration(), detect_layout(file)
        for entry in entries:
            migrate_entry(file, entry, loader, layout, migration)
        return _recorded(editor, migration)

    title = f"Migrate {what} to the flat layout"
    if notes := sum(len(plan.notes) for plan in plans):
        title += (
            f" (drops or leaves open {counted(notes, 'thing')}; see `metadata-ls migrate --diff`)"
        )
    return [Fix(title, not notes and all(entry.plain for entry in entries), edits)]

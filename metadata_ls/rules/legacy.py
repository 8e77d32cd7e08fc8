"""The retired ``schema`` wrapper."""

from collections.abc import Iterator

from metadata_ls.netron.keys import WRAPPER
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.editor import EntryEditor
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.rewrite.migrate import Migration, migrate_entry
from metadata_ls.rewrite.modernise import modernise
from metadata_ls.rules.model import Context, Finding, Fix, Rule, Severity, at_key
from metadata_ls.syntax.splitter import Segment
from metadata_ls.text.display import counted
from metadata_ls.text.edits import Edit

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
        (operator for operator in file.wrapped if not operator.entry.broken),
        key=lambda operator: operator.entry.index,
    )
    if wrapped and not file.flat_count:
        count = counted(len(wrapped), "entry", "entries")
        message = (
            f'This file uses the retired "schema" wrapper ({count}).'
            f" {_EFFECT}. Run `metadata-ls migrate`."
        )
        fixes = _Lifting(context, wrapped, "Migrate the file to the flat layout")
        yield wrapped[0].entry, Finding(LEGACY_LAYOUT, at_key(WRAPPER), message, fixes)
        return
    message = f'This entry uses the retired "schema" wrapper. {_EFFECT}. Move the keys up.'
    for operator in wrapped:
        fixes = _Lifting(context, [operator], "Migrate this entry to the flat layout")
        yield operator.entry, Finding(LEGACY_LAYOUT, at_key(WRAPPER), message, fixes)


class _Lifting:
    """The fix, if there is one. Finding that out takes too long to do on each keystroke."""

    def __init__(self, context: Context, operators: list[Operator], title: str) -> None:
        self._context = context
        self._entries = [operator.entry for operator in operators]
        self._title = title

    def __iter__(self) -> Iterator[Fix]:
        file, loader, _ = self._context
        plans = [modernise(file.dialect, loader, file.document.value(e)) for e in self._entries]
        problems = [problem for entry in self._entries for problem in entry.problems]
        if any(plan.conflicts for plan in plans) or any(p.strict is None for p in problems):
            return
        safe = not any(plan.notes for plan in plans) and all(e.plain for e in self._entries)
        yield Fix(self._title, safe, self._edits)

    def _edits(self, editor: EntryEditor) -> list[Edit]:
        migration, layout = Migration(), detect_layout(editor.file)
        for entry in self._entries:
            migrate_entry(editor.file, entry, self._context.loader, layout, migration)
        return migration.edits

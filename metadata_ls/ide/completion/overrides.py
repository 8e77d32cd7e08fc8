"""Offers the operators of the base file while the user edits an overlay.

An overlay is a metadata file that holds only additions and changes to another, its base.
"""

import heapq

from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.proposals.rendering import CARET, ItemKind, Proposal, selected
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.netron.overlay import identity_of
from metadata_ls.rewrite.layout import Layout
from metadata_ls.rewrite.new_entry import entry_text
from metadata_ls.syntax.values import to_token
from metadata_ls.text.steps import Steps

_MOST_OVERRIDES = 200


def entries(cursor: Cursor, typed: str, layout: Layout) -> Steps[list[Proposal]]:
    """Proposes entries that override an operator of the base file, with its name and category.

    The category is selected after insertion, since that is what users most often change.
    """
    file, items = cursor.file, []
    for operator in (yield from _overridable(cursor, typed)):
        fields = identity_of(file.framework, file.body(operator).fields)
        fields["name"] = operator.lookup_name(file.framework)
        has_category = not file.language.entries_are_architectures
        text = entry_text(file, fields | ({"category": ""} if has_category else {}), layout)
        if has_category:
            category = to_token(operator.category)[1:-1]
            before, _, after = text.rpartition('""')
            text = f'{before}"{selected(category) if category else CARET}"{after}'
        label = fields["name"]
        if file.framework.is_versioned and operator.version is not None:
            label += f"@{operator.version}"
        items.append(Proposal(label, ItemKind.OPERATOR, text, _reason(file, operator)))
    return items


def names(cursor: Cursor, typed: str) -> Steps[list[Proposal]]:
    file, items = cursor.file, {}
    for operator in (yield from _overridable(cursor, typed)):
        name = operator.lookup_name(file.framework)
        items[name] = Proposal(name, ItemKind.OPERATOR, to_token(name), _reason(file, operator))
    return list(items.values())


def _reason(file: MetadataFile, operator: Operator) -> str:
    assert file.base
    module = f" ({operator.module})" if file.framework.has_modules else ""
    return f"override the entry in {file.base.name}{module}"


def _overridable(cursor: Cursor, typed: str) -> Steps[list[Operator]]:
    """Finds the base file's operators that match the typed text and are not yet overridden."""
    file, base, wanted = cursor.file, cursor.file.base, typed.lower()
    if not base:
        return []
    table = yield from base.build("name")
    matching = [name for name in map(str, table) if wanted in name.lower()]
    best = heapq.nsmallest(
        _MOST_OVERRIDES,
        matching,
        key=lambda name: (not name.lower().startswith(wanted), len(name) if wanted else 0, name),
    )
    taken = {file.overridden(other) for other in file.operators if other is not cursor.operator}
    return [
        operator
        for name in best
        for operator in sorted(table[name], key=lambda version: -version.recency)
        if operator not in taken and base.used_entry(operator.key(base.framework)) is operator
    ]

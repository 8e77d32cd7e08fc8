"""Builds the templates that completion offers for a new MLIR or PyTorch entry.

These entries have a syntax of their own, so they cannot be copied from other frameworks.
"""

import re

from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.proposals.rendering import ItemKind, Proposal, selected
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.layout import Layout
from metadata_ls.rewrite.new_entry import Fields, entry_text
from metadata_ls.syntax.values import to_token
from metadata_ls.text.display import counted

NEW_OPERATOR = "new operator"
NAME = "@name@"
"""Stands in an entry template where the operator's name goes, which the user then types over."""


def typed_part(typed: str) -> str:
    """Returns the typed text if it can be the start of an operator's name, or else "".

    Text such as "new" is taken as a search for the item labelled "new operator", not as a name.
    """
    is_name = re.fullmatch(r"[\w:.]+", typed) and not NEW_OPERATOR.startswith(typed)
    return typed if is_name else ""


def name_above(cursor: Cursor) -> str:
    """Returns the name of the entry before the cursor, or an empty string if there is none."""
    file = cursor.file
    above = file.operator(file.document.segments[max(cursor.segment.index - 1, 0)])
    return above.name if above else ""


def skeleton_proposals(
    file: MetadataFile, skeletons: dict[str, Fields], typed: str, name: str, layout: Layout
) -> list[Proposal]:
    """Turns each entry template into a completion item, with `name` as the operator's name."""
    return [
        Proposal(
            f"{typed} ({label})" if typed else label,
            ItemKind.SKELETON,
            entry_text(file, fields, layout).replace(NAME, selected(name or "name")),
            fields["name"].replace(NAME, name or "name"),
        )
        for label, fields in skeletons.items()
    ]


def name_start(start: str, rest: str, count: int) -> Proposal:
    """Proposes the start of an operator's name, such as `aten::` or `arith.`, followed by `rest`.

    `count` is the number of operators in the file that start so, and is shown beside the item.
    """
    text = f'{to_token(start)[:-1]}{rest}"'
    return Proposal(start, ItemKind.SKELETON, text, counted(count, "operator"))

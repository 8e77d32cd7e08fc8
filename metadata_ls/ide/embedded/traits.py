"""Whole traits, for an item of an MLIR entry's `traits`."""

from metadata_ls.embedded.mlir.constraint import MEANINGS, TRAITS
from metadata_ls.ide.completion.rendering import CARET, ItemKind, Proposal
from metadata_ls.ide.cursor import Cursor
from metadata_ls.rewrite.layout import Layout
from metadata_ls.rewrite.spacing import lay_out
from metadata_ls.syntax.values import to_token


def is_in_traits(cursor: Cursor) -> bool:
    return cursor.file.framework.constraint_types and cursor.parent_path == ("traits",)


def whole_traits(cursor: Cursor, layout: Layout, level: int) -> list[Proposal]:
    """Those that Netron acts on. A trait that names members may stand in an entry repeatedly."""
    present = {trait.type for trait in cursor.body.members("traits")}
    items = []
    for name, arguments in TRAITS.items():
        if name not in present:
            text = lay_out(to_token({"type": name + arguments}), layout, level, in_list=True)
            text = text.replace("''", f"'{CARET}'", 1)
            items.append(Proposal(name, ItemKind.MEMBER, text, "", MEANINGS[name], CARET in text))
    return items

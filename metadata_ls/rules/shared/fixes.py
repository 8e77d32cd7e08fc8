"""Builds the fixes that many rules share. Their edits are worked out only when needed."""

from collections.abc import Iterable

from metadata_ls.checker.rule import Fix
from metadata_ls.syntax.tree import JsonPath, Node
from metadata_ls.text.display import shown
from metadata_ls.text.spelling import letters, nearest


def change_to(path: JsonPath, value: object, safe: bool) -> Fix:
    return Fix(f"Change to {shown(value)}", safe, lambda editor: editor.set_value(path, value))


def guess(path: JsonPath, value: object | None) -> list[Fix]:
    return [] if value is None else [change_to(path, value, safe=False)]


def rename_key(path: JsonPath, name: str, safe: bool) -> Fix:
    return Fix(f"Rename to {shown(name)}", safe, lambda editor: editor.rename_key(path, name))


def remove_key(path: JsonPath, safe: bool) -> Fix:
    return Fix(f"Remove {shown(path[-1])}", safe, lambda editor: editor.remove(path))


def only_offered(fix: Fix) -> Fix:
    """Marks a fix as losing something that the author should judge, so no bulk run applies it."""
    return fix._replace(safe=False, is_only_offered=True)


def start_new_object(node: Node, index: int, what: str) -> Fix:
    return Fix(f"Start a new {what} here", False, lambda editor: editor.split_object(node, index))


def typo_of(name: str, known: Iterable[str]) -> str | None:
    """Finds the known word that differs by one letter, unless the difference looks deliberate.

    A digit is deliberate (Conv3D), and so is a letter at either end of a short word (Asin, AddN).
    """
    if not (likely := nearest(name, known, 1)):
        return None
    written, other = letters(name), letters(likely)
    if [c for c in written if c.isdigit()] != [c for c in other if c.isdigit()]:
        return None
    if written == other or len(written) > 5:
        return likely
    is_inside = written[:1] == other[:1] and written[-1:] == other[-1:]
    return likely if len(written) > 3 and (is_inside or sorted(written) == sorted(other)) else None


def did_you_mean(likely: object | None, otherwise: str) -> str:
    return otherwise if likely is None else f"Did you mean {shown(likely)}?"

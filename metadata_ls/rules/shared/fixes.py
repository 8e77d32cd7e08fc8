"""The fixes that many rules share. Their edits are only worked out when someone asks."""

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
    """For a fix that loses what the author should move, merge or choose: no bulk run takes it."""
    return fix._replace(safe=False, is_only_offered=True)


def start_new_object(node: Node, index: int, what: str) -> Fix:
    return Fix(f"Start a new {what} here", False, lambda editor: editor.split_object(node, index))


def slip_of(name: str, known: Iterable[str]) -> str | None:
    """The known word that is one slip away, unless the difference is likely to mean something.

    A number does, as in Conv3D; so does a letter at either end of a short word, as in Asin or AddN.
    """
    if not (likely := nearest(name, known, 1)):
        return None
    one, other = letters(name), letters(likely)
    if [c for c in one if c.isdigit()] != [c for c in other if c.isdigit()]:
        return None
    if one == other or len(one) > 5:
        return likely
    is_inside = one[:1] == other[:1] and one[-1:] == other[-1:]
    return likely if len(one) > 3 and (is_inside or sorted(one) == sorted(other)) else None


def did_you_mean(likely: object | None, otherwise: str) -> str:
    return otherwise if likely is None else f"Did you mean {shown(likely)}?"

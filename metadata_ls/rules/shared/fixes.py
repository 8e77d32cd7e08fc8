"""Builds the quick fixes that many rules share, such as renaming or removing a key."""

from collections.abc import Iterable

from metadata_ls.checker.rule import Fix
from metadata_ls.syntax.tree import JsonPath, Node
from metadata_ls.text.display import shown
from metadata_ls.text.spelling import letters, nearest


def change_to(path: JsonPath, value: object, safe: bool) -> Fix:
    return Fix(f"Change to {shown(value)}", safe, lambda editor: editor.set_value(path, value))


def guess(path: JsonPath, value: object | None) -> list[Fix]:
    """Returns an unsafe fix that writes the guessed value, or no fix if there is no guess."""
    return [] if value is None else [change_to(path, value, safe=False)]


def rename_key(path: JsonPath, name: str, safe: bool) -> Fix:
    return Fix(f"Rename to {shown(name)}", safe, lambda editor: editor.rename_key(path, name))


def remove_key(path: JsonPath, safe: bool) -> Fix:
    return Fix(f"Remove {shown(path[-1])}", safe, lambda editor: editor.remove(path))


def only_offered(fix: Fix) -> Fix:
    """Marks a fix as one that the editor offers, but that not even `--unsafe-fixes` applies.

    This is for fixes that delete text which the author may want to keep.
    """
    return fix._replace(safe=False, is_only_offered=True)


def start_new_object(node: Node, index: int, what: str) -> Fix:
    return Fix(f"Start a new {what} here", False, lambda editor: editor.split_object(node, index))


def typo_of(name: str, known: Iterable[str]) -> str | None:
    """Returns the known word of which `name` is a typo, or None.

    The two must differ by one letter, in a way that does not look deliberate. A different digit
    (Conv2D, Conv3D) looks deliberate, and so does a letter at either end of a short word (Sin,
    Asin).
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

"""The fixes that many rules share. Their edits are only worked out when someone asks."""

from metadata_ls.rules.model import Fix
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.display import shown


def change_to(path: JsonPath, value: object, safe: bool) -> Fix:
    return Fix(f"Change to {shown(value)}", safe, lambda editor: editor.set_value(path, value))


def guess(path: JsonPath, value: object | None) -> list[Fix]:
    return [] if value is None else [change_to(path, value, safe=False)]


def rename_key(path: JsonPath, name: str, safe: bool) -> Fix:
    return Fix(f"Rename to {shown(name)}", safe, lambda editor: editor.rename_key(path, name))


def remove_key(path: JsonPath, safe: bool) -> Fix:
    return Fix(f"Remove {shown(path[-1])}", safe, lambda editor: editor.remove(path))


def did_you_mean(likely: object | None, otherwise: str) -> str:
    return otherwise if likely is None else f"Did you mean {shown(likely)}?"

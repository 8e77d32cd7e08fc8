"""Completes JSON keys, each with an empty value of the right type, as in `"inputs": []`."""

from collections.abc import Iterator

from metadata_ls.ide.completion.values import member_type, operator_number
from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.navigation.referents import declared_type
from metadata_ls.ide.proposals.rendering import CARET, ItemKind, Proposal, selected
from metadata_ls.netron.frameworks.choices import Marker
from metadata_ls.netron.keys import WRAPPER, Key, keys_of, list_name, shape_at, usual_keys
from metadata_ls.netron.languages.gguf import SECTIONS
from metadata_ls.netron.loader import Loader
from metadata_ls.netron.operator import ATTRIBUTE_REFERENCES, MEMBER_LISTS, SLOT_LISTS
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import to_token

_EMPTY_VALUES = {
    "string": f'"{CARET}"',
    "array": f"[{CARET}]",
    "object": f"{{{CARET}}}",
    "integer": selected("0"),
    "number": selected("0"),
    "boolean": selected("true"),
}
_JSON_TYPES = {"boolean": "boolean", "int": "integer", "uint": "integer", "float": "number"}
_KEYS_WITH_PROPOSALS = {
    "name",
    "type",
    "module",
    "version",
    *MEMBER_LISTS,
    *ATTRIBUTE_REFERENCES,
    *SECTIONS,
    "tensors",
    "traits",
    "family",
}


def keys(cursor: Cursor) -> Iterator[Proposal]:
    assert cursor.parent
    present = {pair.key.value for pair in cursor.parent.pairs if pair is not cursor.pair}
    if cursor.parent_path in ((), (WRAPPER,)) and cursor.body.wrapped:
        present |= {key for key in cursor.body.fields if cursor.body.path(key) != cursor.path}
        present -= cursor.body.inherited
    has_value = cursor.pair is not None and cursor.pair.colon is not None
    for key in _readable_keys(cursor.file.loader, cursor.parent_path):
        if key.name in present:
            continue
        detail = " | ".join(key.types)
        text, leads_on = to_token(key.name), False
        if not has_value:
            value = _empty_value(cursor, key)
            text += f": {value}"
            leads_on = CARET in value and _has_proposals(cursor, key)
        yield Proposal(key.name, ItemKind.KEY, text, detail, key.description, leads_on)


def _readable_keys(loader: Loader, path: JsonPath) -> list[Key]:
    """Lists the keys to offer at a JSON path, spelt as the user's version of Netron reads them.

    For example, an old Netron gets `domain` instead of `module`.
    """
    usual, shape = usual_keys(loader.framework, path), shape_at(path)
    if not loader.is_present or not shape:
        return usual
    known, names = keys_of(shape), [key.name for key in usual]
    if shape == "operator" and not path and loader.needs_wrapper:
        names = ["name", WRAPPER]
    elif shape == "operator":
        names = [loader.spelling(name) for name in names]
    elif (side := list_name(path)) in SLOT_LISTS and shape == "slot":
        names = [name for name in names if name not in (Marker.LIST.key, Marker.OPTIONAL.key)]
        names += [marker.key for marker in (loader.variadic(side), loader.optional(side)) if marker]
    return [known[name] for name in dict.fromkeys(names)]


def _empty_value(cursor: Cursor, key: Key) -> str:
    if (number := operator_number(cursor, key)) is not None:
        return str(number)
    if key.name == "default":
        name = member_type(cursor)
        kind = "array" if name.endswith("[]") else _JSON_TYPES.get(name.rstrip("0123456789"))
    elif key.name == "version" and cursor.file.framework.lookup.text_versions:
        kind = "string"
    else:
        kind = key.types[0]
    if kind == "boolean" and key.name in ("default", "visible"):
        return selected("false")
    return _EMPTY_VALUES[kind or "string"]


def _has_proposals(cursor: Cursor, key: Key) -> bool:
    if key.name == "default":
        declared = declared_type(cursor)
        return bool(declared and declared.members)
    return key.name in _KEYS_WITH_PROPOSALS or bool(key.values) or key.types[0] == "object"

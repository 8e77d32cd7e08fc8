"""Finds the node names, such as `attn_norm`, and node types that are hard-coded in gguf.js."""

import re
from typing import TYPE_CHECKING

from metadata_ls.netron.loader.reading.script import (
    Script,
    field,
    find,
    kind,
    last_name,
    literal,
    name_of,
    parent,
    parts,
    text,
)
from metadata_ls.netron.loader.wiring import Wiring

if TYPE_CHECKING:
    from tree_sitter import Node

_NODE_NAME = r"[a-z]\w+(\.\w+)*"


def read_wiring(script: Script) -> Wiring:
    classes = {name_of(node): node for node in find(script.root, "(class)")}
    graph, context = classes.get("Graph"), classes.get("Context")
    return Wiring(_names_in(graph), _names_in(context), _attributes_in(context))


def _names_in(definition: "Node | None") -> frozenset[str]:
    strings = find(definition, "(string)") if definition else []
    names = (str(literal(string)) for string in strings if _is_looked_up(string))
    return frozenset(name for name in names if re.fullmatch(_NODE_NAME, name))


def _is_looked_up(string: "Node") -> bool:
    """True if gguf.js uses this string the way it uses a node's name: as in ``has('ssm')``,
    ``['attention', 'ssm']`` or ``layer.name === 'ssm'``.
    """
    user = parent(string)
    if kind(user) == "binary_expression":
        return "name" in (last_name(field(user, side)) for side in ("left", "right"))
    return kind(user) == "array" or kind(parent(user)) == "call_expression"


def _attributes_in(definition: "Node | None") -> dict[str, tuple[str, ...]]:
    """Finds the attributes that gguf.js shows for each type of node, from the rows of a table such
    as ``['RMS_NORM', [{ key: '...', name: 'epsilon' }]]``.
    """
    attributes = {}
    for row in find(definition, "(array (string) (array (object)))") if definition else ():
        type_name, shown = parts(row)[:2]
        attributes[str(literal(type_name))] = tuple(
            str(literal(field(pair, "value")))
            for pair in find(shown, "(pair)")
            if (literal(key := field(pair, "key")) or text(key)) == "name"
        )
    return attributes

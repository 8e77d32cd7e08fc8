"""Finds out whether pytorch.js parses signatures, and which types python.js accepts in them."""

import re

from metadata_ls.netron.loader.reading.script import (
    Script,
    enclosing,
    field,
    kind,
    last_name,
    parent,
    text,
)

_TYPE_PARSER = "parseBaseType"


def parses_signatures(loader: Script) -> bool:
    """True if pytorch.js calls ``FunctionSchema.parse``, which reads entry names as signatures."""
    holders = (parent(parent(node)) for node in loader.occurrences("FunctionSchema"))
    return any(last_name(holder) == "parse" for holder in holders)


def has_base_type(runtime: Script, name: str) -> bool:
    """Tells whether the signature parser in python.js has a ``case`` for a type of this name."""
    # python.js is large, so it is parsed only if the name is quoted near `parseBaseType`.
    data, method = runtime.data, _TYPE_PARSER.encode()
    nearby = data[data.find(method) : data.rfind(method)]
    if not re.search(f"['\"`]{re.escape(name)}['\"`]".encode(errors="replace"), nearby):
        return False
    for node in runtime.occurrences(name):
        method_name = text(field(enclosing(node, {"method_definition"}), "name"))
        if kind(parent(parent(node))) == "switch_case" and method_name == _TYPE_PARSER:
            return True
    return False

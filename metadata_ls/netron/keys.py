"""Tells which keys the JSON Schema for metadata files allows where, and which a loader uses."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from metadata_ls.netron.frameworks.choices import Marker
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.netron.schemas import JsonSchema, load_schema
from metadata_ls.syntax.tree import JsonPath

WRAPPER = "schema"
"""Old metadata files nest an entry's keys under this key: `{"name": "Add", "schema": {...}}`."""

# Netron's sidebar and documentation panel show these keys for every framework.
_SHOWN_ANYWHERE = frozenset(
    {"module", "version", "status", "summary", "examples", "references", "type_constraints"}
    | {"inputs_range", "outputs_range"}
)
# Netron never reads these keys. They are documentation, so any framework's file may have them.
_DOCUMENTATION_ONLY = frozenset(
    {"required", "minimum", "enum", "isRef", "is_vararg", "family"}
    | {"min_input", "max_input", "min_output", "max_output"}
    | {"position_encoding", "has_bias", "has_qk_norm", "has_gate", "has_sub_norm", "parallel"}
)
_FRAMEWORK_SPECIFIC = {key for framework in FRAMEWORKS.values() for key in framework.keys.own_keys}
_RENAMED = {
    "since_version": "version",
    "domain": "module",
    "package": "module",
    "support_level": "status",
}


class Key(NamedTuple):
    """A key of a metadata file, as our JSON Schema describes it."""

    name: str
    description: str
    types: tuple[str, ...]
    """Lists the JSON types that the value may have. It is empty if any value will do."""
    values: tuple[Any, ...]
    retired: bool
    holds: str | None
    """Names the kind of object that the key's value is or lists, as "attribute" for `attributes`.

    It is None if the value is plain data, such as a string.
    """


@cache
def keys_of(shape: str) -> dict[str, Key]:
    """Returns the keys that our JSON Schema allows in one kind of object.

    `shape` is a name from the schema's ``$defs``, such as "operator" or "attribute".
    """
    properties = load_schema("metadata")["$defs"][shape]["properties"]
    return {name: _key(name, schema) for name, schema in properties.items()}


@cache
def all_keys() -> frozenset[str]:
    """Returns the name of every key that our JSON Schema allows anywhere in an entry."""
    shapes = load_schema("metadata")["$defs"].values()
    return frozenset(name for shape in shapes for name in shape.get("properties", ()))


def _key(name: str, schema: JsonSchema) -> Key:
    types = schema.get("type", "object" if "$ref" in schema else ())
    reference = schema.get("items", schema).get("$ref")
    return Key(
        name,
        schema["description"],
        (types,) if isinstance(types, str) else tuple(types),
        tuple(schema.get("enum") or schema.get("examples") or ()),
        schema.get("deprecated", False),
        reference and reference.rpartition("/")[2],
    )


def shape_at(path: JsonPath) -> str | None:
    """Returns the kind of object, such as "attribute", that belongs at this path in an entry."""
    shape: str | None = "operator"
    for step in path:
        if shape and isinstance(step, str):
            key = keys_of(shape).get(step)
            shape = key.holds if key else None
    return shape


def key_at(path: JsonPath) -> Key | None:
    shape = shape_at(path[:-1]) if path else None
    return keys_of(shape).get(path[-1]) if shape and isinstance(path[-1], str) else None


def list_name(path: JsonPath) -> str:
    """Returns the key of the innermost list on a path, such as ``inputs``."""
    steps = zip(reversed(path[:-1]), reversed(path), strict=False)
    return next((str(key) for key, index in steps if isinstance(index, int)), "")


def successor(framework: Framework, name: str) -> str | None:
    """Returns today's name for a key that Netron has renamed, as ``module`` for ``domain``."""
    if name == "operator" and framework.keys.number_key == "identifier":
        return "identifier"
    return _RENAMED.get(name)


def renamed_keys(framework: Framework) -> dict[str, str]:
    return {old: new for old in (*_RENAMED, "operator") if (new := successor(framework, old))}


def is_foreign(framework: Framework, shape: str, name: str) -> bool:
    """True if the key means something to other frameworks, but nothing to this one."""
    if not framework.is_known or shape not in ("operator", "attribute", "slot"):
        return False
    if shape == "operator" and name in framework.keys.absent_keys:
        return True
    return (
        name in _FRAMEWORK_SPECIFIC
        and name not in framework.keys.own_keys
        and name not in _SHOWN_ANYWHERE
        and name not in _DOCUMENTATION_ONLY
    )


def has_effect(framework: Framework, path: JsonPath) -> bool:
    """True if this framework's loader or Netron's viewer does anything with the key."""
    key, shape = key_at(path), shape_at(path[:-1])
    if key and key.name == "identifier" and framework.keys.shows_identifier:
        return True
    if not key or not shape or key.retired or is_foreign(framework, shape, key.name):
        return False
    if key.name in _DOCUMENTATION_ONLY or key.name == "operator":
        return False
    if key.name == "identifier":
        return framework.keys.looks_up_identifier
    if shape == "attribute":
        read = {
            "default": framework.drawing.defaults.is_read,
            "visible": framework.drawing.hides_attributes,
        }
        return read.get(key.name, key.name not in ("option", "optional"))
    if shape == "slot" and framework.is_known:
        side = list_name(path)
        read = {
            "list": framework.variadic(side) is Marker.LIST,
            "optional": framework.optional(side) is Marker.OPTIONAL,
            "visible": side == "inputs" and framework.drawing.hides_inputs,
            "default": side == "inputs" and framework.members.inputs_by_name,
        }
        return read.get(key.name, True)
    return True


def usual_keys(framework: Framework, path: JsonPath) -> list[Key]:
    """Lists the keys that this framework's entries normally have in the object at `path`, such as
    `name` and `type` in an attribute. They come in the order in which they are usually written.
    """
    return _usual_keys(framework, tuple(0 if isinstance(step, int) else step for step in path))


@lru_cache(maxsize=1024)
def _usual_keys(framework: Framework, path: JsonPath) -> list[Key]:
    shape = shape_at(path)
    return [
        key
        for key in (keys_of(shape).values() if shape else ())
        if key.name in framework.keys.own_keys or _is_usual(framework, path, key)
        if not key.retired
    ]


def _is_usual(framework: Framework, path: JsonPath, key: Key) -> bool:
    shape = shape_at(path)
    if key.name in _FRAMEWORK_SPECIFIC and shape in ("operator", "attribute", "slot"):
        return False
    # Authors write an attribute's `default` and `visible` even where Netron ignores these keys.
    always = shape == "attribute" and key.name in ("default", "visible")
    return always or has_effect(framework, (*path, key.name))

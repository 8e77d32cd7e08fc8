"""The JSON Schemas in ``schemas/``, and validation against them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import value_at

if TYPE_CHECKING:
    import jsonschema_rs
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

JsonSchema = dict[str, Any]

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the schemas inside the package; a checkout has them beside it.
SCHEMA_FOLDER = (
    _PACKAGE / "schemas" if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent / "schemas"
)


@cache
def load_schema(name: str) -> JsonSchema:
    """``metadata``, ``configuration`` or ``baseline``; ``entry`` is one item of the first."""
    if name == "entry":
        definitions = load_schema("metadata")["$defs"]
        return {**definitions["entry"], "$defs": definitions}
    schema: JsonSchema = json.loads((SCHEMA_FOLDER / f"{name}.schema.json").read_bytes())
    return schema


class Violation(NamedTuple):
    path: JsonPath
    value: Any
    keyword: str
    expected: Any
    """What the schema has for the keyword."""


def violations(name: str, value: object) -> Iterator["ValidationError"]:
    """What jsonschema finds wrong with the value. It is slow to import, so only if something is."""
    # Lone surrogates do not cross into Rust.
    with suppress(ValueError):
        if _quick_validator(name).is_valid(value):
            return iter(())
    return _validator(name).iter_errors(value)  # type: ignore[arg-type]


def entry_violations(entry: Any) -> list[Violation]:
    """By jsonschema-rs, which is a hundred times faster, unless the entry has lone surrogates."""
    validator = _quick_validator("entry")
    try:
        if validator.is_valid(entry):
            return []
        places = [(one.instance_path, one.schema_path) for one in validator.iter_errors(entry)]
    except ValueError:
        return [
            Violation(tuple(one.path), one.instance, str(one.validator), one.validator_value)
            for one in _validator("entry").iter_errors(entry)
        ]
    found = []
    for path, rule in places:
        value, expected = value_at(entry, path), value_at(load_schema("entry"), rule)
        # Rust takes Infinity and NaN for null.
        if not (isinstance(value, float) and expected == "number"):
            found.append(Violation(tuple(path), value, str(rule[-1]), expected))
    return found


def prepare_validation(name: str) -> None:
    """Import the validator now."""
    _quick_validator(name)


@cache
def _quick_validator(name: str) -> "jsonschema_rs.Draft202012Validator":
    import jsonschema_rs

    return jsonschema_rs.Draft202012Validator(load_schema(name))


@cache
def _validator(name: str) -> "Validator":
    from jsonschema import Draft202012Validator
    from referencing import Registry

    # An empty registry keeps jsonschema from ever fetching a reference.
    return Draft202012Validator(load_schema(name), registry=Registry())

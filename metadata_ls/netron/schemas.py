"""Loads the JSON Schemas in ``schemas/``, and validates values against them."""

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
# The JSON Schemas are in `metadata_ls/schemas` once installed, and in `schemas` in a checkout.
SCHEMA_FOLDER = (
    _PACKAGE / "schemas" if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent / "schemas"
)


@cache
def load_schema(name: str) -> JsonSchema:
    """Loads one of our JSON Schemas: ``metadata``, ``configuration`` or ``baseline``.

    The name ``entry`` gives the part of the ``metadata`` schema that describes a single operator.
    """
    if name == "entry":
        definitions = load_schema("metadata")["$defs"]
        return {**definitions["entry"], "$defs": definitions}
    schema: JsonSchema = json.loads((SCHEMA_FOLDER / f"{name}.schema.json").read_bytes())
    return schema


class Violation(NamedTuple):
    """Describes one JSON Schema error, such as a number where `"type": "string"` is required."""

    path: JsonPath
    value: Any
    keyword: str
    expected: Any
    """Holds the keyword's value in the JSON Schema, such as "string" for `type`."""


def violations(name: str, value: object) -> Iterator["ValidationError"]:
    """Validates a value against the named JSON Schema, and returns the errors.

    The jsonschema library is slow to import, so the fast jsonschema-rs first tests for any error.
    """
    # jsonschema-rs raises ValueError on a string that is not valid Unicode. jsonschema accepts it.
    with suppress(ValueError):
        if _quick_validator(name).is_valid(value):
            return iter(())
    return _validator(name).iter_errors(value)  # type: ignore[arg-type]


def entry_violations(entry: Any) -> list[Violation]:
    """Returns the places where an entry breaks the JSON Schema for metadata files.

    It uses the jsonschema-rs library, which is a hundred times faster than jsonschema. The latter
    is needed only if a string is not valid Unicode, on which jsonschema-rs raises ValueError.
    """
    validator = _quick_validator("entry")
    try:
        if validator.is_valid(entry):
            return []
        places = [
            (error.instance_path, error.schema_path) for error in validator.iter_errors(entry)
        ]
    except ValueError:
        return [
            Violation(
                tuple(error.path), error.instance, str(error.validator), error.validator_value
            )
            for error in _validator("entry").iter_errors(entry)
        ]
    found = []
    for path, rule in places:
        value, expected = value_at(entry, path), value_at(load_schema("entry"), rule)
        # jsonschema-rs reads Infinity and NaN as null, and so wrongly says that they are not
        # numbers. Skip those errors.
        if not (isinstance(value, float) and expected == "number"):
            found.append(Violation(tuple(path), value, str(rule[-1]), expected))
    return found


def prepare_validation(name: str) -> None:
    """Builds the JSON Schema validator in advance, so that checking the first file is quicker."""
    _quick_validator(name)


@cache
def _quick_validator(name: str) -> "jsonschema_rs.Draft202012Validator":
    import jsonschema_rs

    return jsonschema_rs.Draft202012Validator(load_schema(name))


@cache
def _validator(name: str) -> "Validator":
    from jsonschema import Draft202012Validator
    from referencing import Registry

    # With an empty registry, jsonschema never downloads a schema that a `$ref` points to.
    return Draft202012Validator(load_schema(name), registry=Registry())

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
    """Loads the ``metadata``, ``configuration`` or ``baseline`` schema.

    The name ``entry`` gives the schema of one item of a metadata file.
    """
    if name == "entry":
        definitions = load_schema("metadata")["$defs"]
        return {**definitions["entry"], "$defs": definitions}
    schema: JsonSchema = json.loads((SCHEMA_FOLDER / f"{name}.schema.json").read_bytes())
    return schema


class Violation(NamedTuple):
    """A place where a value breaks one keyword of a JSON Schema."""

    path: JsonPath
    value: Any
    keyword: str
    expected: Any
    """Holds the keyword's value in the JSON Schema, such as "string" for `type`."""


def violations(name: str, value: object) -> Iterator["ValidationError"]:
    """Returns a value's JSON Schema errors. The slow jsonschema is imported only if it has any."""
    # Fall back on jsonschema if the fast validator raises ValueError, as on a lone surrogate.
    with suppress(ValueError):
        if _quick_validator(name).is_valid(value):
            return iter(())
    return _validator(name).iter_errors(value)  # type: ignore[arg-type]


def entry_violations(entry: Any) -> list[Violation]:
    """Returns the places where an entry breaks the JSON Schema for metadata files.

    It uses jsonschema-rs, which is a hundred times faster than jsonschema but rejects lone
    surrogates.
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
        # Skip the errors for Infinity and NaN, which jsonschema-rs reads as null and not as
        # numbers.
        if not (isinstance(value, float) and expected == "number"):
            found.append(Violation(tuple(path), value, str(rule[-1]), expected))
    return found


def prepare_validation(name: str) -> None:
    """Builds the validator ahead of time, so that the first check does not wait for its import."""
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

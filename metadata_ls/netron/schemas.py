"""The JSON Schemas in ``schemas/``, and validation against them."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

JsonSchema = dict[str, Any]

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the schemas inside the package; a checkout has them beside it.
_FOLDER = _PACKAGE / "schemas" if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent / "schemas"


@cache
def load_schema(name: str) -> JsonSchema:
    """``metadata``, ``configuration`` or ``baseline``; ``entry`` is one item of the first."""
    if name == "entry":
        definitions = load_schema("metadata")["$defs"]
        return {**definitions["entry"], "$defs": definitions}
    schema: JsonSchema = json.loads((_FOLDER / f"{name}.schema.json").read_bytes())
    return schema


def violations(name: str, value: object) -> Iterator["ValidationError"]:
    """What jsonschema finds wrong with the value.

    jsonschema needs over a second for the mlir file, so it only sees what jsonschema-rs, a
    hundred times faster, does not pass.
    """
    try:
        if _quick_test(name)(value):
            return iter(())
    except ValueError:
        pass  # Lone surrogates do not cross into Rust.
    return _validator(name).iter_errors(value)  # type: ignore[arg-type]


def prepare_validation(name: str) -> None:
    """Import the validators now, which takes a tenth of a second."""
    _quick_test(name)
    _validator(name)


@cache
def _quick_test(name: str) -> Callable[[Any], bool]:
    import jsonschema_rs

    return jsonschema_rs.Draft202012Validator(load_schema(name)).is_valid


@cache
def _validator(name: str) -> "Validator":
    from jsonschema import Draft202012Validator
    from referencing import Registry

    # An empty registry keeps jsonschema from ever fetching a reference.
    return Draft202012Validator(load_schema(name), registry=Registry())

"""Parameters as lsprotocol's types, forgiving what real clients get wrong."""

from enum import Enum
from functools import cache
from typing import Any, TypeVar

from cattrs import Converter
from lsprotocol import converters, types
from pygls.exceptions import JsonRpcInvalidParams

_T = TypeVar("_T")
_Change = types.TextDocumentContentChangePartial | types.TextDocumentContentChangeWholeDocument
_LARGEST_COORDINATE = 2**31 - 1


@cache
def _converter() -> Converter:
    converter = converters.get_converter()
    converter.register_structure_hook(str, _string)
    converter.register_structure_hook(types.Position, _position)
    # Clients pass on other tools' diagnostics, which we do not read and need not judge.
    converter.register_structure_hook(types.Diagnostic, lambda value, _: value)
    converter.register_structure_hook(_Change, _change)
    for kind in vars(types).values():
        if isinstance(kind, type) and issubclass(kind, Enum):
            converter.register_structure_hook(kind, _member_or_value)
    return converter


def _string(value: Any, _: type) -> str:
    """cattrs would turn a null into the text "None"."""
    if not isinstance(value, str):
        raise TypeError(f"{type(value).__name__} is no string")
    return value


def _change(value: Any, _: object) -> _Change:
    text = _string(value["text"], str)
    if (range_ := value.get("range")) is None:
        return types.TextDocumentContentChangeWholeDocument(text)
    start, end = (_position(range_[key], types.Position) for key in ("start", "end"))
    return types.TextDocumentContentChangePartial(types.Range(start, end), text)


def _position(value: Any, _: type) -> types.Position:
    line, character = (
        min(max(int(value[k]), 0), _LARGEST_COORDINATE) for k in ("line", "character")
    )
    return types.Position(line, character)


def _member_or_value(value: Any, kind: type[Enum]) -> Any:
    try:
        return kind(value)
    except ValueError:
        return value


def decode(params: Any, kind: type[_T]) -> _T:
    try:
        return _converter().structure(params, kind)
    except Exception as error:
        raise JsonRpcInvalidParams(message=f"These are no valid {kind.__name__}.") from error


def prepare(kind: type) -> None:
    """Generate the decoder now, so that the first request does not wait for it."""
    _converter().get_structure_hook(kind)

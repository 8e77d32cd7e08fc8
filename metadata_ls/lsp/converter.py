"""Converts between JSON and lsprotocol's types, forgiving what real editors get wrong."""

import json
import re
from enum import Enum
from functools import partial
from typing import Any

import attrs
from cattrs import Converter
from lsprotocol import types
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, JsonRPCResponseMessage

from metadata_ls.text.display import SURROGATE, all_well_formed

_Change = types.TextDocumentContentChangePartial | types.TextDocumentContentChangeWholeDocument
_MESSAGES = (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    types.ResponseErrorMessage,
)
_LARGEST_COORDINATE = 2**31 - 1


def with_our_hooks(converter: Converter) -> Converter:
    converter.register_structure_hook(str, _string)
    converter.register_structure_hook(types.Position, _position)
    # The diagnostics that come with a code action request are not validated. They may be from other
    # tools, and this server does not read them.
    converter.register_structure_hook(types.Diagnostic, lambda value, _: value)
    converter.register_structure_hook(_Change, _change)
    # lsprotocol would reject a whole message for an enum value that it does not know, such as a
    # newer kind of trigger. Such a value is kept as a plain number instead.
    for kind in (types.CompletionTriggerKind, types.CodeActionTriggerKind, types.FileChangeType):
        converter.register_structure_hook(kind, _member_or_value)
    converter.register_unstructure_hook(types.ServerCapabilities, _without_unset_fields)
    for message in _MESSAGES:
        converter.register_unstructure_hook(message, partial(_with_plain_data, converter))
    return converter


def _string(value: Any, _: type) -> str:
    """Accepts only a string, where cattrs would turn a null into the text "None"."""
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


def _without_unset_fields(value: Any) -> Any:
    """Converts the server's capabilities to JSON, which the cattrs library takes 10 ms to do."""
    if not attrs.has(type(value)):
        return value
    return {
        re.sub("_(.)", lambda letter: letter[1].upper(), name): _without_unset_fields(content)
        for name, content in attrs.asdict(value, recurse=False).items()
        if content is not None
    }


def sendable(data: Any, converter: Converter) -> Any:
    """Replaces each half of a UTF-16 pair that stands alone, since Neovim rejects such a message.

    The new text of an edit is left as it is, so that the user's file is not altered.
    Raises TypeError, ValueError or RecursionError if the data is no JSON.
    """

    def typed(value: Any) -> Any:
        if not attrs.has(type(value)):
            raise TypeError(f"{type(value).__name__} is no JSON")
        return converter.unstructure(value)

    text = json.dumps(
        data, ensure_ascii=False, check_circular=False, allow_nan=False, default=typed
    )
    if text.isascii() or not SURROGATE.search(text):
        return data
    return all_well_formed(json.loads(text), except_under="newText")


def _with_plain_data(converter: Converter, message: Any) -> dict[str, Any]:
    """Converts a message to JSON data without copying its result, which may be large."""
    fields = attrs.asdict(message, recurse=False)
    if fields.get("params") is None:
        fields.pop("params", None)  # JSON-RPC does not allow `"params": null`.
    else:
        fields["params"] = sendable(fields["params"], converter)
    return fields

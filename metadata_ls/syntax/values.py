"""Converts between JSON text and values, and compares values, as JavaScript does."""

import json
import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NoReturn

from metadata_ls.syntax.tree import MAX_NESTING
from metadata_ls.text.display import SURROGATE
from metadata_ls.text.patterns import lazy_pattern

STRICT_NUMBER = lazy_pattern(r"-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")
_JSON5_NUMBER = lazy_pattern(
    r"([+-]?)(?:0[xX]([0-9a-fA-F]+)|(Infinity|NaN)"
    r"|(0|[1-9][0-9]*|(?=\.[0-9]))(?:\.([0-9]*))?([eE][+-]?[0-9]+)?)"
)
_ESCAPE = lazy_pattern(r"\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|\r\n|0[0-9]?|.)", re.DOTALL)
# An integer with more digits than this is read as a float, which makes it infinite, as it is in
# JavaScript. Python's `int` would raise an error on thousands of digits.
_MAX_DIGITS = 400


class _RepeatedKeyError(ValueError):
    pos = 0
    """The offset up to which the text is valid JSON. Callers read it like `JSONDecodeError.pos`."""


def _dict_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) != len(pairs):
        raise _RepeatedKeyError
    return value


def _refuse_nan_or_infinity(word: str) -> NoReturn:
    raise ValueError(word)


_DECODER = json.JSONDecoder(
    object_pairs_hook=_dict_without_repeats, parse_constant=_refuse_nan_or_infinity
)
_DECODER_WITH_REPEATS = json.JSONDecoder(parse_constant=_refuse_nan_or_infinity)
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def decode_plain(text: str, start: int) -> tuple[Any, int]:
    """Decodes the strict JSON value at an offset, and returns it with the offset of its end.

    This uses Python's fast decoder. It raises ValueError for all that needs our own slower parser:
    syntax errors, JSON5, repeated keys, giant integers and deep nesting.
    """
    try:
        try:
            value, end = _DECODER.raw_decode(text, start)
        except _RepeatedKeyError as error:
            error.pos = _DECODER_WITH_REPEATS.raw_decode(text, start)[1]
            raise
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if (
        end - start >= 2 * MAX_NESTING
        and text.count("{", start, end) + text.count("[", start, end) >= MAX_NESTING
        and _too_deep(value)
    ):
        raise ValueError("nested too deeply")
    return value, end


def _too_deep(entry: Any) -> bool:
    level = [entry]
    for _ in range(MAX_NESTING - 1):
        level = [
            child
            for value in level
            if isinstance(value, dict | list)
            for child in (value.values() if isinstance(value, dict) else value)
        ]
        if not level:
            return False
    return any(isinstance(value, dict | list) for value in level)


def strict_number(token: str) -> int | float | None:
    match = STRICT_NUMBER.fullmatch(token)
    if not match:
        return None
    return float(token) if match[1] or match[2] or len(token) > _MAX_DIGITS else int(token)


def json5_number(token: str) -> tuple[int | float, str | None] | None:
    """Returns a JSON5 number's value and its strict JSON text, as `(16, "16")` for `0x10`."""
    match = _JSON5_NUMBER.fullmatch(token)
    if not match:
        return None
    sign, hexadecimal, word, whole, fraction, exponent = match.groups()
    sign = sign.replace("+", "")
    if word or (hexadecimal and len(hexadecimal) > _MAX_DIGITS):
        return float(sign + (word or "inf")), None
    if hexadecimal:
        strict = sign + str(int(hexadecimal, 16))
    else:
        point = "" if fraction is None else "." + (fraction or "0")
        strict = f"{sign}{whole or 0}{point}{exponent or ''}"
    value = strict_number(strict)
    return None if value is None else (value, strict)


def json5_text(body: str) -> str:
    """Decodes the content of a JSON5 string. Raises ValueError on an invalid escape."""
    text = _ESCAPE.sub(lambda match: _json5_escape(match[0]), body)
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def unfinished_text(body: str) -> str:
    """Decodes the escapes in a half-typed string. If one is invalid, the text is returned as is."""
    try:
        return json5_text(body)
    except ValueError:
        return body


@lru_cache(maxsize=4096)
def _json5_escape(escape: str) -> str:
    # The json5 library reads only 25 kB a second, so we give it single escapes such as `\x41`
    # instead of whole strings, and cache the results.
    import json5

    return str(json5.loads(f'"{escape}"'))


def to_token(value: object) -> str:
    """Writes a value as strict JSON on one line, escaping surrogates so that UTF-8 can hold it."""
    return SURROGATE.sub(lambda match: f"\\u{ord(match[0]):04x}", _ENCODER.encode(value))


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_integer(value: object) -> bool:
    return is_number(value) and (not isinstance(value, float) or value.is_integer())


def value_at(value: Any, path: Iterable[str | int]) -> Any:
    for step in path:
        value = value[step]
    return value


def is_finite(value: object) -> bool:
    """True if the value holds no NaN or infinity, which strict JSON cannot represent."""
    if isinstance(value, dict | list):
        return all(map(is_finite, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or math.isfinite(value)


def is_truthy(value: object) -> bool:
    """True if JavaScript counts the value as true, which includes empty lists and objects."""
    return isinstance(value, dict | list) or bool(value)


def same_value(left: Any, right: Any) -> bool:
    """Compares JSON values. Unlike Python's `==`, it tells ``true`` from 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same_value(left[k], right[k]) for k in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same_value, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def json_type(value: object) -> str:
    """Names the value's type as JSON Schema does."""
    if value is None:
        return "null"
    names = {bool: "boolean", str: "string", list: "array", dict: "object"}
    return names.get(type(value), "number")

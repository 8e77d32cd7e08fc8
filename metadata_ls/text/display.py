"""Makes text from a file safe and short enough to be quoted in a message."""

import json
from typing import Any

from metadata_ls.text.patterns import lazy_pattern

SURROGATE = lazy_pattern("[\ud800-\udfff]")


def printable(text: str) -> str:
    r"""Replaces invisible characters, line ends and terminal controls by escapes such as `\n`."""
    if text.isprintable():
        return text
    escaped = "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)
    return escaped.replace("\x7f", "\\u007f")


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def shown(value: object, length: int = 60) -> str:
    """Writes a value as JSON on one line, shortened to about the given length."""
    if isinstance(value, str):
        return printable(json.dumps(shortened(value, length), ensure_ascii=False))
    return printable(shortened(json.dumps(value, ensure_ascii=False), length))


def well_formed(text: str) -> str:
    """Replaces each lone surrogate with U+FFFD, since UTF-8 cannot encode it."""
    return SURROGATE.sub("\ufffd", text)


def all_well_formed(value: Any, except_under: str | None = None) -> Any:
    """Returns JSON data in which each lone surrogate, which UTF-8 cannot encode, is U+FFFD.

    The value of any key named `except_under` is left as it is.
    """
    if isinstance(value, dict):
        return {
            key: item if key == except_under else all_well_formed(item, except_under)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [all_well_formed(item, except_under) for item in value]
    return well_formed(value) if isinstance(value, str) else value


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(words: list[str], conjunction: str = "and") -> str:
    """Joins words as a sentence would, as in ``a, b and c``."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"

"""Text from a file, made fit to stand in a message."""

import json
import re
from typing import Any

SURROGATE = re.compile("[\ud800-\udfff]")


def printable(text: str) -> str:
    """With invisible characters, line ends and terminal controls written as escapes."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text).replace(
        "\x7f", "\\u007f"
    )


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def shown(value: object, length: int = 60) -> str:
    """A JSON value on one short line."""
    if isinstance(value, str):
        return printable(json.dumps(shortened(value, length), ensure_ascii=False))
    return printable(shortened(json.dumps(value, ensure_ascii=False), length))


def well_formed(text: str) -> str:
    """With U+FFFD for each lone surrogate, which UTF-8 cannot hold."""
    return SURROGATE.sub("\ufffd", text)


def all_well_formed(value: Any, except_under: str | None = None) -> Any:
    """`well_formed` for every string in JSON data, other than the values of one key."""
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
    """``a, b and c``."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"

"""Blanks and characters that cannot be seen."""

import re
import unicodedata

# Invisible, although Unicode files them under letters, marks and symbols.
_FILLERS = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    r"\U000e0100-\U000e01ef]"
)


def cleaned(text: str) -> str:
    """Without invisible characters and without blanks at the ends."""
    if text.isascii() and text.isprintable():
        return text.strip()
    kept = (
        " " if char.isspace() else char
        for char in _FILLERS.sub("", text)
        if char.isspace() or unicodedata.category(char) not in ("Cf", "Cc")
    )
    return "".join(kept).strip()

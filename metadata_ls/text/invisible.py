"""Removes the characters that a reader cannot see from a name."""

import unicodedata

from metadata_ls.text.patterns import lazy_pattern

# These characters, such as the Hangul filler and the blank Braille pattern, are invisible. They
# need a list of their own because Unicode does not class them as control characters.
_FILLERS = lazy_pattern(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    r"\U000e0100-\U000e01ef]"
)


def cleaned(text: str) -> str:
    """Returns the text without invisible characters, and without blanks at its ends."""
    if text.isascii() and text.isprintable():
        return text.strip()
    kept = (
        " " if char.isspace() else char
        for char in _FILLERS.sub("", text)
        if char.isspace() or unicodedata.category(char) not in ("Cf", "Cc")
    )
    return "".join(kept).strip()

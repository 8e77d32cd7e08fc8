"""Guesses which known word was meant by a misspelt one.

A slip is one letter added, dropped or changed, or two neighbouring letters swapped.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import distance, process

_SEPARATORS = re.compile(r"[\W_]+")


def letters(word: str) -> str:
    """Reduces a word to lower-case letters and digits, so that its style does not count."""
    return _SEPARATORS.sub("", word).lower()


@lru_cache(maxsize=64)
def _by_letters(words: tuple[str, ...]) -> dict[str, str]:
    return {letters(word): word for word in reversed(words)}


def within_one_slip(word: str, known: tuple[str, ...]) -> list[str]:
    """Lists the known words that differ by at most one letter, ignoring case and separators."""
    words = _by_letters(known)
    found = process.extract(
        letters(word[:200]), list(reversed(words)), scorer=distance.OSA.distance, score_cutoff=1
    )
    return [words[near] for near, _, _ in found]


def nearest(word: str, known: Iterable[str], most_slips: int | None = None) -> str | None:
    """Finds the most similar known word. By default, about one letter in three may differ."""
    wanted, words = letters(word[:200]), _by_letters(tuple(known))
    if most_slips is None:
        most_slips = min(max(len(wanted) // 3, len(wanted) > 2), 3)
    best = process.extractOne(
        wanted, list(reversed(words)), scorer=distance.OSA.distance, score_cutoff=most_slips
    )
    return words[best[0]] if best else None

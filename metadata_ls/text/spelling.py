"""Which known word a misspelt one was meant to be."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import distance, process

_SEPARATORS = re.compile(r"[\W_]+")


def letters(word: str) -> str:
    """Without case and separators."""
    return _SEPARATORS.sub("", word).lower()


@lru_cache(maxsize=64)
def _by_letters(words: tuple[str, ...]) -> dict[str, str]:
    return {letters(word): word for word in reversed(words)}


def within_one_slip(word: str, known: tuple[str, ...]) -> list[str]:
    """The known words, nearest first, whatever their case and separators."""
    words = _by_letters(known)
    found = process.extract(
        letters(word[:200]), list(reversed(words)), scorer=distance.OSA.distance, score_cutoff=1
    )
    return [words[near] for near, _, _ in found]


def nearest(word: str, known: Iterable[str], most_slips: int | None = None) -> str | None:
    """The closest known word within so many slips; by default about one in three letters."""
    wanted, words = letters(word[:200]), _by_letters(tuple(known))
    if most_slips is None:
        most_slips = min(max(len(wanted) // 3, len(wanted) > 2), 3)
    best = process.extractOne(
        wanted, list(reversed(words)), scorer=distance.OSA.distance, score_cutoff=most_slips
    )
    return words[best[0]] if best else None

"""Guesses which known word was meant by a misspelt one.

A typo is one letter added, dropped or changed, or two neighbouring letters swapped.
"""

from collections.abc import Iterable
from functools import lru_cache

from metadata_ls.text.patterns import lazy_pattern

_SEPARATORS = lazy_pattern(r"[\W_]+")


def letters(word: str) -> str:
    """Reduces a word to lower-case letters and digits, as `Max_Pool` to `maxpool`."""
    return _SEPARATORS.sub("", word).lower()


@lru_cache(maxsize=64)
def _by_letters(words: tuple[str, ...]) -> dict[str, str]:
    return {letters(word): word for word in reversed(words)}


def _similar_words(word: str, known: tuple[str, ...], most_typos: int) -> list[str]:
    # rapidfuzz is imported this late because that takes 12 ms, and most runs meet no typo.
    from rapidfuzz import distance, process

    words = _by_letters(known)
    found = process.extract(
        letters(word[:200]),
        list(reversed(words)),
        scorer=distance.OSA.distance,
        score_cutoff=most_typos,
    )
    return [words[near] for near, _, _ in found]


def prepare_guessing() -> None:
    """Imports rapidfuzz now, so that the first spelling suggestion does not wait for it."""
    _similar_words("", (), 0)


def within_one_typo(word: str, known: tuple[str, ...]) -> list[str]:
    """Lists the known words that are at most one typo away, ignoring case and marks like `_`."""
    return _similar_words(word, known, 1)


def nearest(word: str, known: Iterable[str], most_typos: int | None = None) -> str | None:
    """Finds the most similar known word. By default, about one letter in three may differ."""
    if most_typos is None:
        length = len(letters(word[:200]))
        most_typos = min(max(length // 3, 1), 3) if length > 2 else 0
    return next(iter(_similar_words(word, tuple(known), most_typos)), None)

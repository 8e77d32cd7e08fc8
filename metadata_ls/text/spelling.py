"""Which known word a misspelt one was meant to be."""

import re
from collections.abc import Iterable


def letters(word: str) -> str:
    """Without case and separators."""
    return re.sub(r"[\W_]+", "", word).lower()


def nearest(word: str, known: Iterable[str], most_slips: int | None = None) -> str | None:
    """The closest known word within so many slips; by default about one in three letters."""
    from rapidfuzz.distance import OSA

    wanted = letters(word[:200])
    if most_slips is None:
        most_slips = min(max(len(wanted) // 3, len(wanted) > 2), 3)
    best, fewest = None, most_slips + 1
    for candidate in known:
        if abs(len(candidate) - len(wanted)) <= most_slips + candidate.count("_") + 4:
            slips = OSA.distance(wanted, letters(candidate), score_cutoff=most_slips)
            if slips < fewest:
                best, fewest = candidate, slips
    return best

"""The same operator in other files."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from metadata_ls.netron.categories import CATEGORIES
from metadata_ls.netron.equivalence import concepts, distance
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Body, Operator, winner

_distance = lru_cache(maxsize=8192)(distance)


class Match(NamedTuple):
    file: MetadataFile
    operator: Operator

    @property
    def name(self) -> str:
        return self.operator.lookup_name(self.file.dialect)

    def body(self) -> Body:
        return self.file.body(self.operator)


def newest(file: MetadataFile, versions: list[Operator]) -> Operator:
    """Of entries with one name, in file order: the one that a current model gets."""
    if len(versions) == 1:
        return versions[0]
    dialect = file.dialect

    def rank(operator: Operator) -> tuple[bool, float]:
        at_home = operator.module == dialect.home_module
        return at_home, operator.recency if dialect.is_versioned else 0

    best = max(map(rank, versions))
    return winner(dialect, [operator for operator in versions if rank(operator) == best])


def equivalents(framework: str, name: str, files: Iterable[MetadataFile]) -> list[Match]:
    """Best match first, and only the newest version of each."""
    return _equivalents(framework, name, tuple((file, file.revision) for file in files))


# Small, because each result keeps its files alive.
@lru_cache(maxsize=4)
def _equivalents(
    framework: str, name: str, revisions: tuple[tuple[MetadataFile, int], ...]
) -> list[Match]:
    wanted = concepts(framework, name)
    matches = []
    for file, _ in revisions:
        table = file.by("concept")
        if not any(concept in table for concept in wanted):
            continue
        named: dict[str, dict[Operator, None]] = {}
        for concept in wanted:
            for operator in table[concept]:
                named.setdefault(operator.lookup_name(file.dialect), {})[operator] = None
        matches += [Match(file, newest(file, list(versions))) for versions in named.values()]
    return sorted(
        matches,
        key=lambda match: (
            _distance(framework, name, match.file.framework, match.operator.name),
            match.file.title,
            match.name,
        ),
    )


def best_of_each(matches: list[Match]) -> list[Match]:
    """The first match of each framework."""
    best: dict[str, Match] = {}
    for match in matches:
        best.setdefault(match.file.title, match)
    return list(best.values())


def category_votes(matches: Iterable[Match]) -> Counter[str]:
    """Each framework votes once, so that mlir's dialects and PyTorch's overloads do not decide."""
    voters = best_of_each([m for m in matches if m.operator.category.lower() in CATEGORIES])
    return Counter(CATEGORIES[match.operator.category.lower()].name for match in voters)


def leading_category(matches: Iterable[Match]) -> tuple[str, int] | None:
    """The category with the most votes, and their number; None on a tie."""
    top = category_votes(matches).most_common(2)
    return top[0] if top and (len(top) == 1 or top[0][1] > top[1][1]) else None

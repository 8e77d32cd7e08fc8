"""The same operator in other files."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from metadata_ls.netron.categories import CATEGORIES
from metadata_ls.netron.equivalence import concepts, distance
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.names import torchscript_name
from metadata_ls.netron.operator import Body, Member, Operator, winner

_distance = lru_cache(maxsize=8192)(distance)
_MAY_BE_TENSOR = re.compile(r"Tensor|\bAny\b|Variadic|\.\.\.")
_ALIKE = {"inputs": "operands", "outputs": "results", "operands": "inputs", "results": "outputs"}


class Match(NamedTuple):
    file: MetadataFile
    operator: Operator

    @property
    def name(self) -> str:
        return self.operator.lookup_name(self.file.framework)

    def body(self) -> Body:
        return self.file.body(self.operator)

    def members(self, list_name: str) -> list[Member]:
        """Of a list that another framework may call by another name."""
        return self.body().members(list_name, _ALIKE.get(list_name, ""))

    def is_builtin(self) -> bool:
        """TorchScript also has Python's `split` and `add`, for strings, numbers and lists."""
        name = self.operator.name
        if not torchscript_name(name):
            return False
        if "->" in name:
            types = name.partition("(")[2]
        else:
            types = " ".join(one.type for one in self.body().members("operands", "results"))
        return bool(types.strip()) and not _MAY_BE_TENSOR.search(types)


def newest(file: MetadataFile, versions: list[Operator]) -> Operator:
    """Of entries with one name, in file order: the one that a current model gets."""
    if len(versions) == 1:
        return versions[0]
    framework = file.framework

    def rank(operator: Operator) -> tuple[bool, float]:
        at_home = operator.module == framework.home_module
        return at_home, operator.recency if framework.is_versioned else 0

    best = max(map(rank, versions))
    return winner(framework, [operator for operator in versions if rank(operator) == best])


def equivalents(file: MetadataFile, operator: Operator, others: list[MetadataFile]) -> list[Match]:
    """Best match first, and only the newest version of each."""
    is_builtin = Match(file, operator).is_builtin()
    return _equivalents(file.framework_name, operator.name, is_builtin, _revisions(others))


def operators_like(name: str, files: list[MetadataFile]) -> list[Match]:
    """`equivalents` of a name that may be from any framework."""
    matches = _equivalents("", name, False, _revisions(files))
    builtins = [match for match in matches if match.is_builtin()]
    # `aten::add` is the name of a builtin, but whoever types it means the tensor operator.
    is_exact = builtins and (parts := torchscript_name(name)) and parts.overload
    return builtins if is_exact else [one for one in matches if one not in builtins] or builtins


def _revisions(files: list[MetadataFile]) -> tuple[tuple[MetadataFile, int], ...]:
    return tuple((file, file.revision) for file in files)


# Small, because each result keeps its files alive.
@lru_cache(maxsize=4)
def _equivalents(
    framework: str, name: str, is_builtin: bool, revisions: tuple[tuple[MetadataFile, int], ...]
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
                named.setdefault(operator.lookup_name(file.framework), {})[operator] = None
        matches += [Match(file, newest(file, list(versions))) for versions in named.values()]
    twin = torchscript_name(name)
    return sorted(
        (
            match
            for match in matches
            if not (is_builtin or match.is_builtin())
            or (twin and twin == torchscript_name(match.name))
        ),
        key=lambda match: (
            _distance(framework, name, match.file.framework_name, match.operator.name),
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

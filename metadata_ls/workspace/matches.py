"""Finds the operators in other frameworks' files that do the same as a given one."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from metadata_ls.embedded.pytorch.signature_name import before_arguments
from metadata_ls.netron.behaviour.categories import CATEGORIES
from metadata_ls.netron.equivalence.matching import Relation, concepts, related_concepts, relation
from metadata_ls.netron.equivalence.members import (
    SIDES,
    MemberRole,
    counterparts,
    roles,
    signature_arguments,
)
from metadata_ls.netron.equivalence.names import torchscript_name
from metadata_ls.netron.equivalence.synonyms import UNLISTED, synonyms
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Body, Member, Operator, winner
from metadata_ls.text.patterns import lazy_pattern

_T = TypeVar("_T")

MOST_PLACES = 55
"""Go to Definition offers at most this many places."""
_MAY_BE_TENSOR = lazy_pattern(r"Tensor|\bAny\b|Variadic|\.\.\.")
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
        """Returns the items of a list such as `inputs`, for which MLIR's name is `operands`."""
        return self.body().members(list_name, _ALIKE.get(list_name, ""))

    def has_signature(self) -> bool:
        return self.file.language.is_signature(self.operator.name)

    def all_members(self) -> list[Member]:
        """Lists the inputs, outputs and attributes, or the arguments of a PyTorch signature."""
        if self.has_signature():
            return signature_arguments(self.operator.name)
        return self.body().members(*SIDES)

    def roles(self) -> list[MemberRole]:
        ordered = self.has_signature() or self.file.framework.is_positional("inputs")
        return roles(self.file.framework_name, self.operator.name, self.all_members(), ordered)

    def is_extension(self) -> bool:
        """True if the operator is not from the framework's own module, but from a vendor's."""
        home = self.file.framework.lookup.home_module
        return bool(home and self.operator.module and self.operator.module != home)

    def is_builtin(self) -> bool:
        """True for a TorchScript operator that takes no tensor, such as `split` for strings."""
        name = self.operator.name
        if not torchscript_name(name):
            return False
        if "->" in name:
            types = name.removeprefix(before_arguments(name))
        else:
            types = " ".join(member.type for member in self.body().members("operands", "results"))
        return bool(types.strip()) and not _MAY_BE_TENSOR.search(types)


def newest(file: MetadataFile, versions: list[Operator]) -> Operator:
    """Picks, from entries with the same name, the one that Netron uses for a current model."""
    if len(versions) == 1:
        return versions[0]
    framework = file.framework

    def rank(operator: Operator) -> tuple[bool, float]:
        at_home = operator.module == framework.lookup.home_module
        return at_home, operator.recency if framework.is_versioned else 0

    best = max(map(rank, versions))
    return winner(framework, [operator for operator in versions if rank(operator) == best])


def _rank(match: Match, kin: Relation) -> tuple[bool, bool, tuple[int, ...], str]:
    return kin.is_catch_all, match.is_extension(), kin.distance, match.file.title


class Relatives:
    """An operator's counterparts in other files: best first, each in its newest version."""

    def __init__(self, found: list[tuple[Match, Relation]]) -> None:
        self._found = sorted(found, key=lambda pair: _rank(*pair))
        self.equivalents = [match for match, kin in self._found if not kin.is_catch_all]
        self.catch_alls = [match for match, kin in self._found if kin.is_catch_all]
        """Broader operators that have this one as a mode, as ncnn's `BinaryOp` has `Add`."""

    @property
    def everything(self) -> list[Match]:
        return self.equivalents + self.catch_alls

    def best(self) -> list[Match]:
        """Lists each framework's best match. MLIR and the like get one for each main namespace."""
        best = [match for match, _ in self._first_of_each_place(lambda match: [match])]
        return best or best_of_each(self.everything)[:MOST_PLACES]

    def best_members(self, own: Match, member: Member) -> list[tuple[Match, list[Member]]]:
        """Finds an attribute or input of `own` in the other frameworks.

        For each framework, it gives the best operator that has it, and the corresponding members.
        """
        return self._first_of_each_place(_member_finder(own, member))

    def member_everywhere(self, own: Match, member: Member) -> list[tuple[Match, Member]]:
        find = _member_finder(own, member)
        return [(match, same) for match in self.everything for same in find(match)]

    def _first_of_each_place(
        self, find: Callable[[Match], list[_T]]
    ) -> list[tuple[Match, list[_T]]]:
        first: dict[tuple[str, str], tuple[Match, list[_T]]] = {}
        served: set[str] = set()
        for match, kin in self._found:
            title = match.file.title
            if kin.place is None or (title, kin.place) in first:
                continue
            if not (kin.is_catch_all and title in served) and (found := find(match)):
                first[title, kin.place] = match, found
                served.add(title)
        return list(first.values())[:MOST_PLACES]


def _member_finder(own: Match, member: Member) -> Callable[[Match], list[Member]]:
    own_roles = own.roles()
    same = [role for role in own_roles if role.member.path() == member.path()]
    return lambda match: [
        other.member for role in same for other in counterparts(role, own_roles, match.roles())
    ]


def relatives(file: MetadataFile, operator: Operator, others: list[MetadataFile]) -> Relatives:
    is_builtin = Match(file, operator).is_builtin()
    torch_name = torchscript_name(operator.name)
    return Relatives(
        [
            (match, kin)
            for match, kin in _related(file.framework_name, operator.name, others)
            if not (is_builtin or match.is_builtin())
            or (torch_name and torch_name == torchscript_name(match.name))
        ]
    )


def equivalents(file: MetadataFile, operator: Operator, others: list[MetadataFile]) -> list[Match]:
    """Lists the other frameworks' operators that do the same as this one, and no more than that."""
    return relatives(file, operator, others).equivalents


def referred(file: MetadataFile, operator: Operator, others: list[MetadataFile]) -> list[Match]:
    """Lists the same operator in other frameworks, then those that converters replace it with."""
    found = relatives(file, operator, others).everything
    if not Match(file, operator).is_builtin():
        for name in synonyms().neighbours(concepts(file.framework_name, operator.name)):
            near = Relatives(list(_related(UNLISTED, name, others))).equivalents
            found += [match for match in near if not match.is_builtin()]
    return list(dict.fromkeys(found))


def operators_like(name: str, files: list[MetadataFile]) -> Relatives:
    """Finds the operators in all files that are equivalent to a name from any framework."""
    found = list(_related("", name, files))
    torch_name = torchscript_name(name)
    tensor_operators = [(match, kin) for match, kin in found if not match.is_builtin()]
    builtins = [
        (match, kin)
        for match, kin in found
        if torch_name and torch_name == torchscript_name(match.name) and match.is_builtin()
    ]
    # TorchScript has an `add` for tensors and others for plain numbers. Those for tensors are
    # preferred, unless the name asks for another overload, as `aten::add.int` does.
    is_exact = builtins and torch_name and torch_name.overload
    return Relatives(builtins if is_exact else tensor_operators or builtins)


def _related(
    framework: str, name: str, files: list[MetadataFile]
) -> Iterator[tuple[Match, Relation]]:
    wanted = related_concepts(framework, name)
    for file in files:
        table = file.by("concept")
        named: dict[str, dict[Operator, None]] = {}
        for concept in wanted:
            if concept in table:
                for operator in table[concept]:
                    named.setdefault(operator.lookup_name(file.framework), {})[operator] = None
        for other_name in sorted(named):
            if kin := relation(framework, name, file.framework_name, other_name):
                yield Match(file, newest(file, list(named[other_name]))), kin


def best_of_each(matches: list[Match]) -> list[Match]:
    """Keeps only the first match of each framework."""
    best: dict[str, Match] = {}
    for match in matches:
        best.setdefault(match.file.title, match)
    return list(best.values())


def category_votes(matches: Iterable[Match]) -> Counter[str]:
    """Counts the matches' categories, with one vote for each framework however many it has."""
    known = [match for match in matches if match.operator.category.lower() in CATEGORIES]
    voters = best_of_each(known)
    return Counter(CATEGORIES[match.operator.category.lower()].name for match in voters)


def leading_category(matches: Iterable[Match]) -> tuple[str, int] | None:
    """Returns the category with the most votes and their number, or None on a tie."""
    top = category_votes(matches).most_common(2)
    return top[0] if top and (len(top) == 1 or top[0][1] > top[1][1]) else None

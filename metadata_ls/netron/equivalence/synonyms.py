"""Looks up operator names in `synonyms.toml`, which lists the names that different frameworks give
to the same operator. The comment at the top of that file explains its sections.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from metadata_ls.netron.equivalence.names import spelling_key, split_name, stems, without_signature
from metadata_ls.netron.packaged import packaged_table

# This is used in place of a framework's name to look up an operator in all frameworks at once.
_ANY = "*"
# Pass this as the framework to get an operator name's usual meaning, without the exceptions that
# `synonyms.toml` lists for particular frameworks.
UNLISTED = "-"


class Meaning(NamedTuple):
    """Tells what an operator computes, by framework-neutral names such as `conv`.

    `own` names the operator itself. `with_covered` adds its special cases, such as `conv2d`.
    """

    own: tuple[str, ...]
    with_covered: tuple[str, ...]


NO_MEANING = Meaning((), ())


class Modes(NamedTuple):
    """Lists what a general operator can compute. `BinaryOp`, for example, adds, subtracts or
    multiplies, depending on one of its attributes.
    """

    concepts: frozenset[str]
    rank: int
    """Breaks the tie if two general operators can do a job, as both `BinaryOp` and `Eltwise` can
    add. The operator with the lower rank is preferred.
    """


class NamespaceRank(NamedTuple):
    """Tells how prominent a namespace is in its framework. It decides, for example, that MLIR's
    `tosa.add` is listed before `arith.addf` among the equivalents of `Add`.
    """

    place: str | None
    """The main namespace, such as PyTorch's `aten`, under which Go to Definition lists operators of
    this namespace. Only the best match under each is listed, and none if this is None.
    """
    rank: int
    is_secondary: bool


class Synonyms:
    def __init__(self, data: dict[str, Any]) -> None:
        self._follows: dict[str, str] = data["follows"]
        self._side_packages = frozenset(data["side_packages"].split())
        self.lenders: list[str] = data["lenders"].split()
        self.best_known: list[str] = data["best_known"].split()
        self._particular = {
            (framework, spelling_key(name))
            for label in data["particular"].split()
            for framework, name in _scoped(label)
        }
        frameworks = data["frameworks"]
        self._suffixes = {name: facts.get("suffix", "") for name, facts in frameworks.items()}
        self._unrelated = {
            name: frozenset(facts["unrelated"].split())
            for name, facts in frameworks.items()
            if "unrelated" in facts
        }
        self._places = [
            (name, place.split())
            for name, facts in frameworks.items()
            for place in facts.get("places", ())
        ]
        self._neighbours = [
            pair
            for name, others in data["neighbours"].items()
            for other in others.split()
            for pair in ((name, other), (other, name))
        ]
        self._read_meanings(data)
        self._read_catch_alls(data["catch_alls"])

    def _read_meanings(self, data: dict[str, Any]) -> None:
        covers = {
            spelling_key(general): [spelling_key(specific) for specific in specifics.split()]
            for general, specifics in data["general"].items()
        }
        listed: dict[tuple[str, str], list[str]] = {}
        for framework, name, concept in _entries(data):
            listed.setdefault((framework, _entry_key(name)), []).append(concept)
        self._meanings = {key: _expand(own, covers) for key, own in listed.items()}

        # If the user searches for an operator name without naming a framework, the name gets every
        # meaning that any framework gives it. So `shortcut` finds `Add`, its meaning in Darknet.
        guesses: dict[str, list[str]] = {}
        for (_, key), own in listed.items():
            if ("", key) not in listed:
                guesses.setdefault(key, [key] if key.isalnum() else []).extend(own)
        self._meanings |= {(_ANY, key): _expand(own, covers) for key, own in guesses.items()}

    def _read_catch_alls(self, catch_alls: dict[str, str]) -> None:
        self._modes: dict[tuple[str, str], Modes] = {}
        self.covering: dict[str, set[str]] = {}
        """Maps an operation, such as `add`, to the general operators, such as `BinaryOp`, that can
        be set to perform it. Both are given by their framework-neutral names.
        """
        for rank, (label, names) in enumerate(catch_alls.items()):
            covered = frozenset(
                concept
                for name in names.split()
                for concept in self.meaning(UNLISTED, name).with_covered
            )
            for framework, name in _scoped(label):
                self._modes[framework, spelling_key(name)] = Modes(covered, rank)
                own = self.meaning(framework or UNLISTED, name).own
                for concept in covered:
                    self.covering.setdefault(concept, set()).update(own)

    def neighbours(self, concepts: tuple[str, ...]) -> list[str]:
        """Returns the operators that are not the same as the given ones, but that model converters
        often substitute for them, as `FullyConnected` for `MatMul`.
        """
        return [
            other
            for name, other in self._neighbours
            if not set(concepts).isdisjoint(self.meaning(UNLISTED, name).with_covered)
        ]

    def has_operator(self, name: str) -> bool:
        """True if `synonyms.toml` lists the name as an operator that frameworks have in common."""
        return any(("", spelling_key(stem)) in self._meanings for stem in stems(name))

    def _scope(self, framework: str) -> str:
        return self._follows.get(framework, framework) or _ANY

    def has_dialect(self, framework: str) -> bool:
        """True if an MLIR dialect mirrors the framework's operators, as `tfl` does tflite's."""
        return self._scope(framework) in self._follows.values()

    def is_counterpart(self, framework: str, other_framework: str, other_name: str) -> bool:
        """True if the other operator is this framework's own operator, described in another file.

        For example, `tfl.add` in mlir-metadata.json is TFLite's `Add`.
        """
        namespace = split_name(other_name).namespace
        return self._scope(framework) == self._follows.get(namespace, self._scope(other_framework))

    def meaning(self, framework: str, name: str) -> Meaning:
        scope = self._scope(framework)
        namespace, short, _ = split_name(name)
        if not namespace:
            return self._meaning_of_short_name(scope, short)
        path = without_signature(name)
        if exact := self._meanings.get((scope, path)):
            return exact
        if self._is_unrelated(framework, namespace):
            return _only(f"{framework}/{path}")
        meaning = self._meaning_of_short_name(self._follows.get(namespace, scope), short)
        if scope == _ANY:
            # Without a framework, we cannot tell whether a prefix such as `layer.` is an MLIR
            # dialect. So `layer.Conv` matches both the MLIR operator of exactly that name and the
            # convolutions of all frameworks.
            root = namespace.partition(".")[0]
            own = [f"{owner}/{path}" for owner, roots in self._unrelated.items() if root in roots]
            return Meaning((*own, *meaning.own), (*own, *meaning.with_covered))
        return meaning

    def _meaning_of_short_name(self, scope: str, short: str) -> Meaning:
        key = ""
        for stem in stems(short):
            key = spelling_key(stem)
            if found := self._meanings.get((scope, key)) or self._meanings.get(("", key)):
                return found
        return _only(key) if key else NO_MEANING

    def _is_unrelated(self, framework: str, namespace: str) -> bool:
        if framework not in self._unrelated:
            return False
        # A name with a nested namespace, such as `torch.constant.int`, is internal to its MLIR
        # dialect, so it has no equivalent in other frameworks.
        is_nested = "." in namespace and namespace not in self._follows
        return is_nested or namespace in self._unrelated[framework]

    def modes(self, framework: str, name: str) -> Modes | None:
        """Returns the operations, such as add and multiply, that a general operator like `BinaryOp`
        can be set to perform. Returns None for an ordinary operator.
        """
        namespace, short, _ = split_name(name)
        scope = self._follows.get(namespace, self._scope(framework))
        keys = [*map(spelling_key, stems(short)), *self.meaning(framework, name).own[:1]]
        listed = (self._modes.get((owner, key)) for owner in (scope, "") for key in keys)
        return next(filter(None, listed), None)

    def is_particular(self, framework: str, name: str) -> bool:
        namespace, short, _ = split_name(name)
        scope = self._follows.get(namespace, self._scope(framework))
        return any((scope, spelling_key(stem)) in self._particular for stem in stems(short))

    def usual_suffix(self, framework: str) -> str:
        return str(self._suffixes.get(framework, ""))

    def namespace_rank(self, framework: str, namespace: str) -> NamespaceRank:
        if not namespace:
            return NamespaceRank("", 0, False)
        is_secondary = not self._side_packages.isdisjoint(namespace.split("."))
        places = [
            (rank, prefixes)
            for rank, (owner, prefixes) in enumerate(self._places, 1)
            if owner == framework
        ]
        if not places:
            return NamespaceRank("", 1, is_secondary)
        for rank, (usual, *_) in places:
            if _lies_in(namespace, usual):
                return NamespaceRank(usual, rank, is_secondary)
        for rank, (usual, *stand_ins) in places:
            if any(_lies_in(namespace, prefix) for prefix in stand_ins):
                return NamespaceRank(usual, rank, True)
        return NamespaceRank(None, len(self._places) + 1, True)


def _lies_in(namespace: str, prefix: str) -> bool:
    return prefix == "*" or f"{namespace}.".startswith(f"{prefix}.")


def _scoped(label: str) -> list[tuple[str, str]]:
    """Expands a label such as `caffe,ncnn/Slice` into (framework, name) pairs.

    A label without frameworks gives "", which stands for all of them.
    """
    frameworks, _, name = label.rpartition("/")
    return [(framework, name) for framework in frameworks.split(",")]


def _entries(data: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Yields each operator in `synonyms.toml` as (framework, name, framework-neutral name).

    The framework is "" if the name has that meaning in all frameworks.
    """
    for concept in dict.fromkeys([*data["same"], *data["general"]]):
        yield "", concept, spelling_key(concept)
    for concept, spellings in data["same"].items():
        for spelling in spellings.split():
            for framework, name in _scoped(spelling):
                yield framework, name, spelling_key(concept)
    for framework, names in data["distinct"].items():
        for name in names.split():
            yield framework, name, f"{framework}/{_entry_key(name)}"


def _entry_key(name: str) -> str:
    return name if split_name(name).namespace else spelling_key(name)


def _only(concept: str) -> Meaning:
    alone = (concept,)
    return Meaning(alone, alone)


def _expand(own: list[str], covers: dict[str, list[str]]) -> Meaning:
    reached = list(dict.fromkeys(own))
    own_concepts = tuple(reached)
    # The list grows during the loop, so the special cases of each special case are added too.
    for concept in reached:
        reached.extend(covered for covered in covers.get(concept, ()) if covered not in reached)
    return Meaning(own_concepts, tuple(reached))


@cache
def synonyms() -> Synonyms:
    return Synonyms(packaged_table("equivalence/synonyms.toml"))

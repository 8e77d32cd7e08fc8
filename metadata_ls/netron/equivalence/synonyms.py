"""Looks up what operator names mean in `synonyms.toml`, whose header explains each section."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from metadata_ls.netron.equivalence.names import spelling_key, split_name, stems, without_signature
from metadata_ls.netron.packaged import packaged_table

# Stands in for the framework when a name may come from any framework.
_ANY = "*"
# Stands in for a framework that `synonyms.toml` does not mention.
UNLISTED = "-"


class Meaning(NamedTuple):
    """What an operator name means, as framework-neutral names. `with_covered` adds the narrower
    ones, as `conv2d` for `conv`.
    """

    own: tuple[str, ...]
    with_covered: tuple[str, ...]


NO_MEANING = Meaning((), ())


class Modes(NamedTuple):
    """The jobs that a multi-mode operator, such as `BinaryOp`, can be set to do."""

    concepts: frozenset[str]
    rank: int
    """Orders multi-mode operators that can do the same job: the usual choice ranks lowest."""


class Standing(NamedTuple):
    """Ranks a namespace, such as an MLIR dialect, among those of its framework, to sort matches."""

    place: str | None
    """Names the namespace's group, from `places` in `synonyms.toml`. Go to Definition shows only
    the best match of each group.

    It is None if the namespace is in no such group.
    """
    rank: int
    is_side: bool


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

        # A name that is searched without a framework, such as `shortcut`, gets all the meanings
        # that individual frameworks give it.
        guesses: dict[str, list[str]] = {}
        for (_, key), own in listed.items():
            if ("", key) not in listed:
                guesses.setdefault(key, [key] if key.isalnum() else []).extend(own)
        self._meanings |= {(_ANY, key): _expand(own, covers) for key, own in guesses.items()}

    def _read_catch_alls(self, catch_alls: dict[str, str]) -> None:
        self._modes: dict[tuple[str, str], Modes] = {}
        self.covering: dict[str, set[str]] = {}
        """Maps a concept, such as add, to the multi-mode operators that can do it."""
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
        """Returns the names of operators that model converters substitute for the given ones."""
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

    def is_twin(self, framework: str, other_framework: str, other_name: str) -> bool:
        """True if the other operator mirrors one of this framework, as mlir's `tfl.add` does
        tflite's.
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
            # A dotted name that is searched without a framework gets both meanings: `layer.Conv`
            # may be any convolution, while `llvm.add` must still find the entry of that exact name.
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
        """Returns the jobs that a multi-mode operator can do, or None for any other operator."""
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

    def standing(self, framework: str, namespace: str) -> Standing:
        if not namespace:
            return Standing("", 0, False)
        is_side = not self._side_packages.isdisjoint(namespace.split("."))
        places = [
            (rank, prefixes)
            for rank, (owner, prefixes) in enumerate(self._places, 1)
            if owner == framework
        ]
        if not places:
            return Standing("", 1, is_side)
        for rank, (usual, *_) in places:
            if _lies_in(namespace, usual):
                return Standing(usual, rank, is_side)
        for rank, (usual, *stand_ins) in places:
            if any(_lies_in(namespace, prefix) for prefix in stand_ins):
                return Standing(usual, rank, True)
        return Standing(None, len(self._places) + 1, True)


def _lies_in(namespace: str, prefix: str) -> bool:
    return prefix == "*" or f"{namespace}.".startswith(f"{prefix}.")


def _scoped(label: str) -> list[tuple[str, str]]:
    """Expands a label such as `caffe,ncnn/Slice` into (framework, name) pairs.

    A label without frameworks gives "", which stands for all of them.
    """
    frameworks, _, name = label.rpartition("/")
    return [(framework, name) for framework in frameworks.split(",")]


def _entries(data: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Yields the framework, name and neutral name of every operator in `synonyms.toml`."""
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
    for concept in reached:  # The list grows during the loop, which makes this breadth first.
        reached.extend(covered for covered in covers.get(concept, ()) if covered not in reached)
    return Meaning(own_concepts, tuple(reached))


@cache
def synonyms() -> Synonyms:
    return Synonyms(packaged_table("equivalence/synonyms.toml"))

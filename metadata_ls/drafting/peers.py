"""Picks an operator's category and input names by a vote among other frameworks' entries for it.

A wrong label is worse than none, so a clear majority is needed. The thresholds were chosen by
hiding each of Netron's own entries and predicting it from the other files (`benchmarks/drafts.py`).
"""

from collections import Counter
from collections.abc import Container, Hashable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from metadata_ls.netron.equivalence.members import roles
from metadata_ls.netron.equivalence.synonyms import synonyms
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Member, Operator
from metadata_ls.runtime.definitions.lookup import NO_DEFINITIONS, Definitions
from metadata_ls.workspace.matches import Match, leading_category, newest

_FEWEST_VOTES = 2
_SHARE_FOR_CATEGORY = 1 / 2
_SHARE_FOR_INPUTS = 2 / 3


@lru_cache(maxsize=8192)
def slot_meaning(framework: str, operator: str, list_name: str, name: str) -> str:
    """Maps synonymous input or output names to one word, as a convolution's `W` and `filter`."""
    found = roles(framework, operator, [Member((list_name,), 0, {"name": name})], ordered=True)
    return found[0].meanings[0] if found and found[0].meanings else ""


def is_variadic(match: Match, slot: Member) -> bool:
    """True if this input or output of another framework takes any number of connections."""
    variadic = match.file.framework.variadic(slot.list_name)
    return bool(variadic and variadic.is_on(slot.fields)) or "Variadic" in slot.type


class InputList(NamedTuple):
    """The inputs, or the outputs, that one framework gives an operator, in their order."""

    names: tuple[str, ...]
    meanings: tuple[str, ...]
    ends_variadic: bool

    def fits(self, count: int | None) -> bool:
        """True if these names suit a node with `count` connections. None means any number."""
        if count is None or count == len(self.names):
            return True
        return self.ends_variadic and count > len(self.names)


class Voter:
    """One other framework's entry for an operator, which votes on its category and input names."""

    def __init__(self, match: Match) -> None:
        self.match = match

    @cached_property
    def inputs(self) -> InputList | None:
        return self.slots("inputs")

    def slots(self, side: str) -> InputList | None:
        """Returns the entry's "inputs" or "outputs", if another framework can copy their names.

        That takes plain names in the order of the node's connections, with at most the last one
        variadic.
        """
        match = self.match
        slots = match.members(side)
        names = tuple(slot.name for slot in slots)
        if not names or not all(map(str.isidentifier, names)):
            return None
        variadic = [is_variadic(match, slot) for slot in slots]
        if any(variadic[:-1]) or not match.file.framework.is_positional(side):
            return None
        framework, operator = match.file.framework_name, match.name
        meanings = tuple(slot_meaning(framework, operator, side, name) for name in names)
        return InputList(names, meanings, variadic[-1])


class Poll:
    """Counts what the frameworks that have an operator say about it. Each has one vote."""

    def __init__(self, voters: list[Voter]) -> None:
        self.voters = voters
        self._agreed: dict[tuple[str, int | None], tuple[InputList, int] | None] = {}

    @cached_property
    def category(self) -> tuple[str, int] | None:
        """The category that at least two frameworks, and at least half, give, with its votes.

        Frameworks that give no category count towards the total, since most of them leave operators
        like `Add` grey on purpose.
        """
        leader = leading_category(voter.match for voter in self.voters)
        needed = max(_FEWEST_VOTES, _SHARE_FOR_CATEGORY * len(self.voters))
        return leader if leader and leader[1] >= needed else None

    def slots(self, side: str, count: int | None) -> tuple[InputList, int] | None:
        """Returns the input or output names that two thirds of the frameworks give, and the votes.

        Only frameworks whose list suits a node with `count` connections vote, and at least two must
        agree. Lists agree if their names are synonyms, position by position. The most common
        spelling is returned.
        """
        if (side, count) not in self._agreed:
            self._agreed[side, count] = self._agreed_slots(side, count)
        return self._agreed[side, count]

    def _agreed_slots(self, side: str, count: int | None) -> tuple[InputList, int] | None:
        offered = (voter.inputs if side == "inputs" else voter.slots(side) for voter in self.voters)
        lists = [slots for slots in offered if slots and slots.fits(count)]
        groups: dict[tuple[tuple[str, ...], bool], list[InputList]] = {}
        for inputs in lists:
            groups.setdefault((inputs.meanings, inputs.ends_variadic), []).append(inputs)
        largest = max(groups.values(), key=len, default=[])
        if len(largest) < max(_FEWEST_VOTES, _SHARE_FOR_INPUTS * len(lists)):
            return None
        return Counter(largest).most_common(1)[0][0], len(largest)


class Peers:
    """The other frameworks' metadata files, with a cache of what they say about each operator."""

    def __init__(
        self,
        files: Sequence[MetadataFile],
        earlier: "Peers | None" = None,
        definitions: Definitions = NO_DEFINITIONS,
    ) -> None:
        """The cache of ``earlier`` is reused for the files that have not been edited since."""
        self.files = files
        self.definitions = definitions
        """The operator definitions that `--from-python` read from onnx, onnxruntime or torch."""
        known = earlier._voters if earlier else {}
        self._voters: dict[tuple[MetadataFile, int], dict[str, Voter | None]] = {
            state: known.get(state, {}) for state in _states(files)
        }
        self._polls: dict[tuple[str, ...], Poll] = {}
        self._counterpart_files: dict[str, list[MetadataFile]] = {}

    def is_current(self, files: Sequence[MetadataFile]) -> bool:
        """True if these are the same files, and none of them has been edited."""
        return list(self._voters) == _states(files)

    def poll(self, wanted: tuple[str, ...]) -> Poll:
        """Finds each framework's entry for an operator, so that they can vote on its content.

        `wanted` holds the operator's names in a form that all frameworks share, best match first.
        """
        if wanted not in self._polls:
            voters: dict[str, Voter] = {}
            # Names that no other file has are dropped before the search. That saves time for MLIR,
            # most of whose 10,000 operators have no equivalent elsewhere.
            shared = [concept for concept in wanted if self._is_known(concept)]
            for file in self.files if shared else ():
                for concept in shared:
                    if voter := self.voter(file, concept):
                        voters.setdefault(file.title, voter)
                        break
            self._polls[wanted] = Poll(list(voters.values()))
        return self._polls[wanted]

    def _is_known(self, concept: str) -> bool:
        return any(concept in concepts for concepts in self._concepts_of_each_file)

    @cached_property
    def _concepts_of_each_file(self) -> list[Container[Hashable]]:
        return [file.by("concept").keys() for file in self.files]

    def counterpart_files(self, framework: str) -> list[MetadataFile]:
        """Lists the other files that may describe this framework's very own operators.

        For example, MLIR's file describes TensorFlow Lite's `Add` as `tfl.add`.
        """
        if framework not in self._counterpart_files:
            self._counterpart_files[framework] = [
                file
                for file in self.files
                if file.language.types_are_constraints
                or synonyms().is_counterpart(framework, file.framework_name, "")
            ]
        return self._counterpart_files[framework]

    def voter(self, file: MetadataFile, concept: str) -> Voter | None:
        """Finds a file's entry for an operator, by the name that all frameworks share."""
        # The user may edit a file while a long request is paused. Its revision then has no cache,
        # and the entry is looked up again.
        voters = self._voters.get((file, file.revision), {})
        if concept not in voters:
            voters[concept] = _plainest(file, concept)
        return voters[concept]


def _states(files: Sequence[MetadataFile]) -> list[tuple[MetadataFile, int]]:
    return [(file, file.revision) for file in files]


def _plainest(file: MetadataFile, concept: str) -> Voter | None:
    """Picks which of a file's entries for an operator votes: the plainest name's newest version.

    If the file lacks that exact operator, a more general one votes, such as `Conv` for `Conv2D`.
    """
    distances = file.by("concept").positions(concept)
    if len(distances) < 2:
        return Voter(Match(file, next(iter(distances)))) if distances else None

    def rank(operator: Operator) -> tuple[int, int, int]:
        return distances[operator], len(operator.lookup_name(file.framework)), operator.entry.index

    name = min(distances, key=rank).name
    versions = [operator for operator in file.by("concept")[concept] if operator.name == name]
    return Voter(Match(file, newest(file, versions)))

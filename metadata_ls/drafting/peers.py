"""Picks an operator's category and input names by a vote among the other frameworks' entries.

A wrong label is worse than none, so a clear majority is needed. The thresholds were chosen by
drafting each of Netron's own entries from all the other files (`benchmarks/drafts.py`).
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
    """Returns one word for synonymous input names, such as a convolution's `W` and `filter`."""
    found = roles(framework, operator, [Member((list_name,), 0, {"name": name})], ordered=True)
    return found[0].meanings[0] if found and found[0].meanings else ""


def is_variadic(match: Match, slot: Member) -> bool:
    """True if this input or output of another framework takes any number of connections."""
    marker = match.file.framework.variadic(slot.list_name)
    return bool(marker and marker.is_on(slot.fields)) or "Variadic" in slot.type


class InputList(NamedTuple):
    """The inputs, or the outputs, that one framework gives an operator, in their order."""

    names: tuple[str, ...]
    meanings: tuple[str, ...]
    ends_variadic: bool

    def fits(self, count: int | None) -> bool:
        """True if the list can name that many connections. None stands for an unknown number."""
        if count is None or count == len(self.names):
            return True
        return self.ends_variadic and count > len(self.names)


class Voter:
    """The entry that casts one framework's vote on an operator's category and names."""

    def __init__(self, match: Match) -> None:
        self.match = match

    @cached_property
    def inputs(self) -> InputList | None:
        return self.slots("inputs")

    def slots(self, side: str) -> InputList | None:
        """Returns the entry's "inputs" or "outputs", or None if they cannot be used by position."""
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
    """A vote among the frameworks that have an operator, in which each has one voice."""

    def __init__(self, voters: list[Voter]) -> None:
        self.voters = voters
        self._agreed: dict[tuple[str, int | None], tuple[InputList, int] | None] = {}

    @cached_property
    def category(self) -> tuple[str, int] | None:
        """The category and its votes, if at least two frameworks and half of them all give it.

        Most frameworks leave arithmetic without one on purpose, so those that give none count too.
        """
        leader = leading_category(voter.match for voter in self.voters)
        needed = max(_FEWEST_VOTES, _SHARE_FOR_CATEGORY * len(self.voters))
        return leader if leader and leader[1] >= needed else None

    def slots(self, side: str, count: int | None) -> tuple[InputList, int] | None:
        """Returns the "inputs" or "outputs" that two thirds of the frameworks agree on, and the
        votes.

        Only lists that can name `count` connections vote, and at least two must agree. Lists agree
        if their names are synonyms, position by position; the commonest names are returned.
        """
        if (side, count) not in self._agreed:
            self._agreed[side, count] = self._agreed_slots(side, count)
        return self._agreed[side, count]

    def _agreed_slots(self, side: str, count: int | None) -> tuple[InputList, int] | None:
        offered = (voter.inputs if side == "inputs" else voter.slots(side) for voter in self.voters)
        lists = [slots for slots in offered if slots and slots.fits(count)]
        camps: dict[tuple[tuple[str, ...], bool], list[InputList]] = {}
        for inputs in lists:
            camps.setdefault((inputs.meanings, inputs.ends_variadic), []).append(inputs)
        largest = max(camps.values(), key=len, default=[])
        if len(largest) < max(_FEWEST_VOTES, _SHARE_FOR_INPUTS * len(lists)):
            return None
        return Counter(largest).most_common(1)[0][0], len(largest)


class Peers:
    """The other frameworks' files at one moment, with a cache of their votes on each operator."""

    def __init__(
        self,
        files: Sequence[MetadataFile],
        earlier: "Peers | None" = None,
        definitions: Definitions = NO_DEFINITIONS,
    ) -> None:
        """Reuses what ``earlier`` has worked out about the files that have not changed since."""
        self.files = files
        self.definitions = definitions
        """Holds what the frameworks themselves define, if `--from-python` has asked them."""
        known = earlier._voters if earlier else {}
        self._voters: dict[tuple[MetadataFile, int], dict[str, Voter | None]] = {
            state: known.get(state, {}) for state in _states(files)
        }
        self._polls: dict[tuple[str, ...], Poll] = {}
        self._twin_files: dict[str, list[MetadataFile]] = {}

    def is_current(self, files: Sequence[MetadataFile]) -> bool:
        """True if these are the same files, and none of them has been edited."""
        return list(self._voters) == _states(files)

    def poll(self, wanted: tuple[str, ...]) -> Poll:
        """Collects each framework's entry for an operator, given its neutral names, best first."""
        if wanted not in self._polls:
            voters: dict[str, Voter] = {}
            # Names that no file has are dropped first, which is quick for most of MLIR's 10,000
            # operators.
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

    def twin_files(self, framework: str) -> list[MetadataFile]:
        """Lists the files that may describe this framework's operators, as MLIR's has `tfl.add`."""
        if framework not in self._twin_files:
            self._twin_files[framework] = [
                file
                for file in self.files
                if file.language.types_are_constraints
                or synonyms().is_twin(framework, file.framework_name, "")
            ]
        return self._twin_files[framework]

    def voter(self, file: MetadataFile, concept: str) -> Voter | None:
        """Returns a file's entry for a framework-neutral operator name, or None if it has none."""
        # A file may be edited between two steps of the work, and is then read afresh.
        voters = self._voters.get((file, file.revision), {})
        if concept not in voters:
            voters[concept] = _plainest(file, concept)
        return voters[concept]


def _states(files: Sequence[MetadataFile]) -> list[tuple[MetadataFile, int]]:
    return [(file, file.revision) for file in files]


def _plainest(file: MetadataFile, concept: str) -> Voter | None:
    """Picks the newest version of the operator with the shortest name.

    A file without the very operator votes with one that covers it, as `Conv` covers `Conv2D`.
    """
    distances = file.by("concept").positions(concept)
    if len(distances) < 2:
        return Voter(Match(file, next(iter(distances)))) if distances else None

    def rank(operator: Operator) -> tuple[int, int, int]:
        return distances[operator], len(operator.lookup_name(file.framework)), operator.entry.index

    name = min(distances, key=rank).name
    versions = [operator for operator in file.by("concept")[concept] if operator.name == name]
    return Voter(Match(file, newest(file, versions)))

"""The operators that other frameworks have, as material for a new entry."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from metadata_ls.netron.equivalence.matching import concepts, is_private
from metadata_ls.netron.equivalence.names import short_name
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Member
from metadata_ls.text.spelling import letters
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.matches import Match, leading_category, newest

_MOST_WITNESSES = 12
_SHARE_FOR_CATEGORY = 1 / 3


@dataclass
class Known:
    """One operator, as each file that has it spells it."""

    matches: list[Match] = field(default_factory=list)

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Most used first, each with its letters."""
        names = Counter(short_name(match.operator.name) for match in self.matches)
        ranked = sorted(names, key=lambda name: (name.startswith("_"), -names[name]))
        return {name: letters(name) for name in ranked}

    @cached_property
    def category(self) -> str | None:
        """Most frameworks leave arithmetic without one, so a stray vote is not enough."""
        name, votes = leading_category(self.matches) or (None, 0)
        return name if votes >= _SHARE_FOR_CATEGORY * len(self.matches) else None

    @cached_property
    def inputs(self) -> list[tuple[Match, Member]]:
        """The inputs of the first framework with the most used list of names."""
        lists: dict[tuple[str, ...], list[Match]] = {}
        for match in self.matches[:_MOST_WITNESSES]:
            names = tuple(member.name for member in match.body().members("inputs"))
            is_usable = names and all(map(str.isidentifier, names))
            if is_usable and match.file.framework.is_positional("inputs"):
                lists.setdefault(names, []).append(match)
        usual = max(lists.values(), key=len, default=[])
        return [(match, one) for match in usual[:1] for one in match.body().members("inputs")]


def _witness(file: MetadataFile, concept: str) -> Match | None:
    """The plainest name. onnx's `Conv` stands for `Conv3D` too, but is no way to spell it."""
    operators = file.by("concept")[concept]
    for plainest in sorted(operators, key=lambda one: len(one.lookup_name(file.framework))):
        if concepts(file.framework_name, plainest.name)[0] == concept:
            versions = [one for one in operators if one.name == plainest.name]
            return Match(file, newest(file, versions))
    return None


def _witnesses(file: MetadataFile) -> Steps[dict[str, Match]]:
    found = {}
    for concept in list(map(str, (yield from file.build("concept")))):
        if not is_private(concept) and (match := _witness(file, concept)):
            found[concept] = match
        yield
    return found


class Catalogue:
    """Of the files that are others to one file. It works out again only what a change touches."""

    def __init__(self) -> None:
        self._witnesses: dict[tuple[MetadataFile, int], dict[str, Match]] = {}
        self._sources: list[tuple[MetadataFile, int]] = []
        self._known: dict[str, Known] = {}

    def known(self, others: list[MetadataFile]) -> Steps[dict[str, Known]]:
        """By concept, the most widespread first."""
        sources = [(file, file.revision) for file in others]
        if sources == self._sources:
            return self._known
        kept = {one: self._witnesses[one] for one in sources if one in self._witnesses}
        self._witnesses = kept
        matches: dict[str, list[Match]] = {}
        for source in sources:
            if source not in kept:
                kept[source] = yield from _witnesses(source[0])
            for concept, match in kept[source].items():
                matches.setdefault(concept, []).append(match)
                yield
        known = {}
        for concept in sorted(matches, key=lambda one: (-len(matches[one]), one)):
            old = self._known.get(concept)
            known[concept] = (
                old if old and old.matches == matches[concept] else Known(matches[concept])
            )
            yield
        self._sources, self._known = sources, known
        return known

    def prepare(self, others: list[MetadataFile]) -> Steps[None]:
        """Fills what the operators would otherwise work out on first use."""
        for operator in (yield from self.known(others)).values():
            _ = operator.spellings
            if len(operator.matches) > 1:
                _ = operator.category, operator.inputs
            yield

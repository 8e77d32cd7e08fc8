"""The operators that other frameworks have, as material for a new entry."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.names import short_name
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
        return {name: letters(name) for name, _ in names.most_common()}

    @cached_property
    def category(self) -> str | None:
        """Most frameworks leave arithmetic without one, so a stray vote is not enough."""
        name, votes = leading_category(self.matches) or (None, 0)
        return name if votes >= _SHARE_FOR_CATEGORY * len(self.matches) else None

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The most used list of input names."""
        lists = Counter(
            names
            for match in self.matches[:_MOST_WITNESSES]
            if match.file.dialect.is_positional("inputs")
            and (names := tuple(member.name for member in match.body().members("inputs")))
            and all(name.isidentifier() for name in names)
        )
        return next((names for names, _ in lists.most_common(1)), ())


class Catalogue:
    """Kept for as long as the other files do not change."""

    def __init__(self) -> None:
        self._sources: list[tuple[MetadataFile, int]] = []
        self._known: dict[str, Known] = {}

    def known(self, others: list[MetadataFile]) -> Steps[dict[str, Known]]:
        """By concept, the most widespread first."""
        sources = [(file, file.revision) for file in others]
        if sources != self._sources:
            known: dict[str, Known] = {}
            for file in others:
                table = yield from file.build("concept")
                for concept in list(table):
                    if versions := table[concept]:
                        plainest = min(versions, key=lambda one: len(one.lookup_name(file.dialect)))
                        same = [one for one in versions if one.name == plainest.name]
                        match = Match(file, newest(file, same))
                        known.setdefault(str(concept), Known()).matches.append(match)
                    yield
            ranked = sorted(known.items(), key=lambda item: (-len(item[1].matches), item[0]))
            self._sources, self._known = sources, dict(ranked)
        return self._known

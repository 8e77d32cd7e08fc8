"""Tests changes to entries by running Netron before and after: no node may show less than it did.

Whether a change does harm cannot be told from the entry alone. Darknet's loader hides every
attribute that an entry declares, and other loaders drop the connections for which an entry lists no
input.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import ALL_MEMBER_LISTS
from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.losses import Loss, described_losses, entries_that_show, losses_between
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.opened import OpenedModel
from metadata_ls.text.display import listed, shown

Fields = dict[str, Any]

_HIDING_KEYS = ("default", "visible", "typeAttr")
_SHAPING_KEYS = ("name", "list", "option", "numberAttr", "typeListAttr")
"""A new input or output is never tried without these keys.

They decide how many connections it takes, so without them later names would label other
connections.
"""


class Candidate(NamedTuple):
    """A new or extended entry that has not yet been tried in Netron."""

    fields: Fields
    base: Fields
    """What is never left out: the existing entry, or a new one's name, module and version."""
    replaces: int | None = None
    """The index of the existing entry that this one replaces, or None for a new entry."""


class Verdict(NamedTuple):
    fields: Fields | None
    """The proposed entry without the keys that did harm, or None if even its bare name did."""
    notes: list[str]
    """These sentences tell the user what was left out of the entry, and why."""


class _Part(NamedTuple):
    """A piece of a proposed entry that can be left out: a key, a list item, or an item's key."""

    key: str
    position: int | None = None
    member_key: str | None = None


@dataclass
class _Search:
    """Finds which additions to one entry can be kept without Netron showing less.

    The additions are tried in groups. A harmless group is kept, and a harmful one is split in half.
    """

    candidate: Candidate
    framework: Framework
    losses: Counter[Loss] = field(default_factory=Counter)
    """What Netron stops showing when the entry has only the additions kept so far."""
    kept: set[_Part] = field(default_factory=set)
    groups: list[list[_Part]] = field(default_factory=list)
    """The groups of additions that are still to be tried, starting with the first."""
    left_out: dict[_Part, Counter[Loss]] = field(default_factory=dict)

    def start(self, losses_of_base: Counter[Loss]) -> None:
        """Queues the additions in two groups: keys that hide rows, like `default`, and the rest."""
        parts = list(self._parts())
        hiding = [part for part in parts if part.member_key in _HIDING_KEYS]
        others = [part for part in parts if part.member_key not in _HIDING_KEYS]
        self.losses, self.groups = losses_of_base, [group for group in (others, hiding) if group]

    def _parts(self) -> Iterator[_Part]:
        """Yields each addition to the entry. A list item comes before the keys inside it."""
        base = self.candidate.base
        for key, value in self.candidate.fields.items():
            if key in base and base[key] == value:
                continue
            if key not in ALL_MEMBER_LISTS:
                yield _Part(key)
                continue
            written, is_positional = base.get(key, []), self.framework.is_positional(key)
            if is_positional and len(value) > len(written):
                # If Netron matches the list by position, its new items are kept or dropped
                # together, since dropping one would shift the names after it.
                yield _Part(key)
            for position, member in enumerate(value):
                if position < len(written):
                    names = _changed_keys(member, written[position])
                else:
                    names = [name for name in member if name not in _SHAPING_KEYS]
                    if not is_positional:
                        yield _Part(key, position)
                yield from (_Part(key, position, name) for name in names)

    def form(self, extra: Sequence[_Part] = ()) -> Candidate:
        """Builds the entry with the additions kept so far, and with the ``extra`` ones."""
        parts, base, entry = self.kept.union(extra), self.candidate.base, {}
        for key, value in self.candidate.fields.items():
            if key in ALL_MEMBER_LISTS and value != base.get(key):
                if (members := self._members(key, parts)) or key in base:
                    entry[key] = members
            elif _Part(key) in parts:
                entry[key] = value
            elif key in base:
                entry[key] = base[key]
        return self.candidate._replace(fields=entry)

    def _members(self, list_name: str, parts: set[_Part]) -> list[Fields]:
        members: list[Fields] = deepcopy(self.candidate.base.get(list_name, []))
        written_count = len(members)
        for position, offered in enumerate(self.candidate.fields[list_name]):
            is_new = position >= written_count
            taken = {
                key: value
                for key, value in offered.items()
                if _Part(list_name, position, key) in parts or (is_new and key in _SHAPING_KEYS)
            }
            if not is_new:
                members[position] |= taken
            elif _Part(list_name) in parts or _Part(list_name, position) in parts:
                members.append(taken)
        return members

    def advance(self, losses: Counter[Loss]) -> None:
        """Keeps, drops or splits the additions just tried, given what they made Netron hide."""
        group = self.groups.pop(0)
        new_losses = losses - self.losses
        if not new_losses:
            self.kept.update(group)
            self.losses = losses
        elif len(group) == 1:
            self.left_out[group[0]] = new_losses
        else:
            half = len(group) // 2
            self.groups[:0] = [group[:half], group[half:]]

    def verdict(self) -> Verdict:
        name, fields = shown(self.candidate.fields["name"]), self.form().fields
        if self.losses:
            return Verdict(None, [f"{name} gets no entry: {described_losses(self.losses)}."])
        if not self.left_out:
            return Verdict(fields, [])
        labels = [self._label(part) for part in self.left_out]
        if len(labels) > 4:
            labels[3:] = [f"{len(labels) - 3} more parts"]
        reason = described_losses(sum(self.left_out.values(), Counter()))
        return Verdict(fields, [f"Left out of {name}: {listed(labels)}. Otherwise {reason}."])

    def _label(self, part: _Part) -> str:
        if part.position is None:
            return f"its {part.key}"
        member = shown(self.candidate.fields[part.key][part.position].get("name"))
        if part.member_key == "visible":
            return f'the key "visible" of {member}'
        if part.member_key:
            return f"the {part.member_key} of {member}"
        return f"the {part.key.removesuffix('s')} {member}"


def _changed_keys(offered: Fields, written: Fields) -> list[str]:
    return [key for key, value in offered.items() if key not in written or written[key] != value]


class Trial:
    """Compares what Netron draws of some models as one metadata file is changed.

    Every method may raise DriverError.
    """

    def __init__(
        self, driver: Driver, models: Mapping[Path, OpenedModel], metadata: Metadata, file_name: str
    ) -> None:
        """Takes the models as they were opened with ``metadata`` and `pictures=True`.

        Models that did not open are skipped, since they cannot get worse.
        """
        self._driver, self._metadata, self._file_name = driver, metadata, file_name
        self._entries = metadata.entries(file_name)
        self._before = {model: before for model, before in models.items() if before.error is None}
        self._latest: tuple[str, dict[Path, OpenedModel]] = ("", {})

    def harm(self, entries: list[Any]) -> str | None:
        """Describes what Netron would stop showing with these entries, or returns None."""
        losses = self._losses(entries)
        return described_losses(losses) if losses else None

    def judge(self, candidates: Sequence[Candidate]) -> list[Verdict]:
        """Returns as much of each proposed entry as can be written without Netron showing less."""
        framework = self._metadata.file(self._file_name).framework
        verdicts = [Verdict(candidate.fields, []) for candidate in candidates]
        losses_of_whole = self._losses_of_each(candidates)
        searches = {
            index: _Search(candidate, framework)
            for index, candidate in enumerate(candidates)
            if losses_of_whole[index]
        }
        # Each entry is first tried without its additions, since a bare name alone may make Netron
        # show less.
        losses_of_bare = self._losses_of_each([search.form() for search in searches.values()])
        for search, losses in zip(searches.values(), losses_of_bare, strict=True):
            search.start(losses)
        # The next group of additions is tried for all entries at once, so that one run of Netron
        # serves them all.
        while unfinished := [search for search in searches.values() if search.groups]:
            forms = [search.form(search.groups[0]) for search in unfinished]
            for search, losses in zip(unfinished, self._losses_of_each(forms), strict=True):
                search.advance(losses)
        for index, search in searches.items():
            verdicts[index] = search.verdict()
        return verdicts

    def shows(self, candidates: Sequence[Candidate]) -> list[bool]:
        """Tells for each proposed entry whether it changes the box or the sidebar of any node."""
        entries, positions = self._entries_with(candidates)
        showing: set[int] = set()
        for model, after in self._opened_with(entries).items():
            showing |= entries_that_show(self._before[model], after, self._file_name)
        return [position in showing for position in positions]

    def _entries_with(self, candidates: Sequence[Candidate]) -> tuple[list[Any], list[int]]:
        """Returns the file's entries with the proposed ones in them, and the index of each."""
        entries, positions = list(self._entries), []
        for candidate in candidates:
            if candidate.replaces is None:
                positions.append(len(entries))
                entries.append(candidate.fields)
            else:
                positions.append(candidate.replaces)
                entries[candidate.replaces] = candidate.fields
        return entries, positions

    def _losses_of_each(self, candidates: Sequence[Candidate]) -> list[Counter[Loss]]:
        """Returns, for each proposed entry, what it makes Netron stop showing.

        The entries are tried together. If something vanishes and it is unclear which entry is to
        blame, each half is tried separately.
        """
        if not candidates:
            return []
        entries, positions = self._entries_with(candidates)
        losses = self._losses(entries)
        if len(candidates) == 1:
            return [losses]
        traced: list[Counter[Loss]] = [Counter() for _ in candidates]
        for loss, count in losses.items():
            if loss.entry not in positions:
                half = len(candidates) // 2
                halves = candidates[:half], candidates[half:]
                return self._losses_of_each(halves[0]) + self._losses_of_each(halves[1])
            traced[positions.index(loss.entry)][loss] = count
        return traced

    def _losses(self, entries: list[Any]) -> Counter[Loss]:
        losses: Counter[Loss] = Counter()
        for model, after in self._opened_with(entries).items():
            losses += losses_between(model, self._before[model], after, self._file_name, entries)
        return losses

    def _opened_with(self, entries: list[Any]) -> dict[Path, OpenedModel]:
        """Opens every model with these entries, unless they are the ones that were tried last."""
        text = json.dumps(entries)
        if text != self._latest[0]:
            opened = {}
            for model, before in self._before.items():
                texts = {name: self._metadata.get(name) for name in before.metadata_files}
                texts[self._file_name] = text
                opened[model] = self._driver.open(model, texts, pictures=True)
            self._latest = text, opened
        return self._latest[1]

"""Judges drafted entries by running Netron before and after: no node may be the worse for them.

Reading an entry cannot tell. Darknet's loader hides every attribute that an entry declares, and
other loaders drop the connections for which an entry has no slot. The trial knows nothing of where
a draft came from, so anything that writes entries can use it.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from metadata_ls.runtime.driver import Driver
from metadata_ls.runtime.losses import Loss, described_losses, losses_between
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.opened import OpenedModel
from metadata_ls.text.display import listed, shown

Fields = dict[str, Any]


class Draft(NamedTuple):
    """A draft is a proposed entry that has not yet been tried in Netron."""

    fields: Fields
    required: Iterable[str]
    """Netron finds the entry by these keys, so they must stay. Any other key may be left out."""


class Verdict(NamedTuple):
    fields: Fields | None
    """This is the harmless part of the draft, or None if every form of it did harm in Netron."""
    notes: list[str]
    """These sentences tell the user what was left out of the entry, and why."""


class _Part(NamedTuple):
    """A part is what may be left out of a draft: a key, an attribute, or an attribute's key."""

    key: str
    position: int | None = None
    attribute_key: str | None = None


@dataclass
class _Search:
    """Finds the harmless parts of one draft.

    A group of parts is kept whole, or else split in half.
    """

    draft: Draft
    has_positional_attributes: bool
    losses: Counter[Loss] = field(default_factory=Counter)
    """These are the losses that remain when the entry has only the parts kept so far."""
    kept: set[_Part] = field(default_factory=set)
    groups: list[list[_Part]] = field(default_factory=list)
    """These groups of parts are still to be tried, starting with the first."""
    left_out: dict[_Part, Counter[Loss]] = field(default_factory=dict)

    def parts(self) -> Iterator[_Part]:
        """Yields the draft's optional parts, each before the smaller parts inside it."""
        for key, value in self.draft.fields.items():
            if key in self.draft.required:
                continue
            yield _Part(key)
            if key == "attributes":
                for position, attribute in enumerate(value):
                    # Leaving out a positional attribute would give its place to the next.
                    if not self.has_positional_attributes:
                        yield _Part(key, position)
                    yield from (_Part(key, position, name) for name in attribute if name != "name")

    def form(self, extra: Sequence[_Part] = ()) -> Fields:
        """Builds the entry from its required keys, the kept parts and the ``extra`` parts."""
        parts = self.kept.union(extra)
        entry = {
            key: value
            for key, value in self.draft.fields.items()
            if key in self.draft.required or _Part(key) in parts
        }
        if "attributes" in entry:
            entry["attributes"] = [
                {
                    key: value
                    for key, value in attribute.items()
                    if key == "name" or _Part("attributes", position, key) in parts
                }
                for position, attribute in enumerate(entry["attributes"])
                if self.has_positional_attributes or _Part("attributes", position) in parts
            ]
            if not entry["attributes"]:
                del entry["attributes"]
        return entry

    def advance(self, losses: Counter[Loss]) -> None:
        """Keeps, drops or splits the next group of parts, given the losses that it caused."""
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
        name = shown(self.draft.fields["name"])
        if self.losses:
            return Verdict(None, [f"{name} gets no entry: {described_losses(self.losses)}."])
        if not self.left_out:
            return Verdict(self.form(), [])
        labels = [self._label(part) for part in self.left_out]
        if len(labels) > 4:
            labels[3:] = [f"{len(labels) - 3} more parts"]
        reason = described_losses(sum(self.left_out.values(), Counter()))
        return Verdict(self.form(), [f"Left out of {name}: {listed(labels)}. Otherwise {reason}."])

    def _label(self, part: _Part) -> str:
        if part.position is None:
            return f"its {part.key}"
        attribute = shown(self.draft.fields[part.key][part.position].get("name"))
        if part.attribute_key:
            return f"the {part.attribute_key} of {attribute}"
        return f"the attribute {attribute}"


class Trial:
    """Compares what Netron draws of some models as one metadata file is changed.

    Creating it and every method may raise DriverError.
    """

    def __init__(
        self, driver: Driver, models: Iterable[Path], metadata: Metadata, file_name: str
    ) -> None:
        """Draws the models with ``metadata`` for later comparison.

        Models that do not open are skipped, since they cannot get worse.
        """
        self._driver, self._metadata, self._file_name = driver, metadata, file_name
        self._entries = metadata.entries(file_name)
        opened = {model: driver.open(model, metadata, pictures=True) for model in models}
        self._before = {model: before for model, before in opened.items() if before.error is None}

    def harm(self, entries: list[Any]) -> str | None:
        """Describes what Netron would stop showing with these entries, or returns None."""
        losses = self._losses(entries)
        return described_losses(losses) if losses else None

    def judge(self, drafts: Sequence[Draft]) -> list[Verdict]:
        """Returns, for each draft, as much of it as can be added without Netron showing less."""
        is_positional = self._metadata.file(self._file_name).framework.is_positional("attributes")
        verdicts = [Verdict(draft.fields, []) for draft in drafts]
        losses_of_whole = self._losses_of_each([draft.fields for draft in drafts])
        searches = {
            index: _Search(draft, is_positional)
            for index, draft in enumerate(drafts)
            if losses_of_whole[index]
        }
        # An entry with only its required keys may cause losses too, so parts are compared with
        # that.
        losses_of_bare = self._losses_of_each([search.form() for search in searches.values()])
        for search, losses in zip(searches.values(), losses_of_bare, strict=True):
            search.losses, search.groups = losses, [list(search.parts())]
        # All searches advance together, so that one run of Netron serves them all.
        while unfinished := [search for search in searches.values() if search.groups]:
            forms = [search.form(search.groups[0]) for search in unfinished]
            for search, losses in zip(unfinished, self._losses_of_each(forms), strict=True):
                search.advance(losses)
        for index, search in searches.items():
            verdicts[index] = search.verdict()
        return verdicts

    def _losses_of_each(self, new_entries: list[Fields]) -> list[Counter[Loss]]:
        """Returns the losses that each new entry causes.

        The entries are tried together, and split in half if a loss cannot be traced to one of them.
        """
        if not new_entries:
            return []
        losses = self._losses(self._entries + new_entries)
        if len(new_entries) == 1:
            return [losses]
        first = len(self._entries)
        traced: list[Counter[Loss]] = [Counter() for _ in new_entries]
        for loss, count in losses.items():
            if loss.entry is None or loss.entry < first:
                half = len(new_entries) // 2
                halves = new_entries[:half], new_entries[half:]
                return self._losses_of_each(halves[0]) + self._losses_of_each(halves[1])
            traced[loss.entry - first][loss] = count
        return traced

    def _losses(self, entries: list[Any]) -> Counter[Loss]:
        text = json.dumps(entries)
        losses: Counter[Loss] = Counter()
        for model, before in self._before.items():
            losses += losses_between(model, before, self._opened_with(model, text), self._file_name)
        return losses

    def _opened_with(self, model: Path, text: str) -> OpenedModel:
        texts = {name: self._metadata.get(name) for name in self._before[model].metadata_files}
        return self._driver.open(model, texts | {self._file_name: text}, pictures=True)

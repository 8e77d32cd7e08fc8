"""A model's gaps, each with its place in the metadata."""

from dataclasses import dataclass
from typing import Any

from metadata_ls.ide.inspection.drafting import draft_entry
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator, winner
from metadata_ls.rewrite.add_entries import as_operator, insertion_offsets
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.gaps import Gap, GapKind
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.text.display import counted
from metadata_ls.text.positions import Span
from metadata_ls.workspace.matches import Match, agreed_category, best_of_each, equivalents


@dataclass(frozen=True)
class PlacedGap:
    gap: Gap
    file: MetadataFile
    span: Span
    """What is to be mended; for a missing entry, its sorted place."""
    detail: str

    @property
    def operator(self) -> str | None:
        """None where no one entry is to blame."""
        name = self.gap.entry.get("name")
        return self.file.framework.lookup_name(name) if isinstance(name, str) else None

    def row(self, model: str, path: str) -> dict[str, Any]:
        return {
            "model": model,
            "framework": self.file.title,
            "operator": self.operator,
            "problem": self.gap.problem.value,
            "count": len(self.gap.nodes),
            "detail": self.detail,
            "path": path,
            "line": self.file.line(self.span.start),
        }


def entry_for(file: MetadataFile, fields: Fields) -> Operator | None:
    """The entry that Netron uses for a name, and where they count, a module and version."""
    key = as_operator(file, fields).key(file.framework)
    twins = file.by("key")[key] if key is not None else []
    return winner(file.framework, twins) if twins else None


def span_to_mend(
    file: MetadataFile, operator: Operator, member: tuple[str] | tuple[str, int] | None
) -> Span:
    """The list or item that a gap names, if the entry has that list; else the entry's name."""
    body = file.body(operator)
    if member and member[0] in body.fields:
        path = (*body.path(member[0]), *member[1:])
        return file.document.locate(operator.entry, path, key=len(member) == 1)
    return file.name_span(operator)


class Reporter:
    """For the models of one run, which share the metadata."""

    def __init__(self, metadata: Metadata) -> None:
        self._metadata = metadata

    def placed(self, gaps: list[Gap]) -> list[PlacedGap]:
        """By operator, the most frequent first."""
        placed = []
        for name in dict.fromkeys(gap.file for gap in gaps):
            file = self._metadata.file(name)
            missing = [gap for gap in gaps if gap.file == name and gap.is_missing]
            offsets = insertion_offsets(file, [gap.entry for gap in missing]) if missing else []
            for gap, offset in zip(missing, offsets, strict=True):
                placed.append(PlacedGap(gap, file, Span(offset, offset), gap.detail))
            for gap in gaps:
                if gap.file == name and not gap.is_missing and (one := self._place(file, gap)):
                    placed.append(one)
        order = list(GapKind)
        return sorted(
            placed,
            key=lambda one: (-len(one.gap.nodes), one.operator or "", order.index(one.gap.problem)),
        )

    def _place(self, file: MetadataFile, gap: Gap) -> PlacedGap | None:
        operator, detail = entry_for(file, gap.entry), gap.detail
        if gap.problem is GapKind.NO_CATEGORY:
            matches = self._equivalents(gap.file, operator) if operator else []
            if not (agreed := agreed_category(matches)):
                return None
            category, votes = agreed
            frameworks = counted(len(best_of_each(matches)), "other framework")
            detail = f'It has no category; {votes} of {frameworks} give it "{category}".'
        if not operator:
            start = file.document.buffer.line_start(gap.line - 1)
            return PlacedGap(gap, file, Span(start, start), detail)
        return PlacedGap(gap, file, span_to_mend(file, operator, gap.member), detail)

    def _equivalents(self, name: str, operator: Operator) -> list[Match]:
        return equivalents(self._metadata.file(name), operator, self._metadata.others(name))

    def draft(self, gap: Gap) -> Fields:
        """A new entry for a gap that needs one. `proposals.py` decides how much of it is kept."""
        file = self._metadata.file(gap.file)
        loader = file.loader if file.loader.operators else self._metadata.running_loader(gap.file)
        matches = self._equivalents(gap.file, as_operator(file, gap.entry))
        return draft_entry(file, loader, matches, gap)

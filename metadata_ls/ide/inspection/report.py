"""Finds the line of the metadata file to edit for each problem seen when opening a model."""

from typing import Any, NamedTuple

from metadata_ls.drafting.drafter import draft_entry
from metadata_ls.drafting.question import Question
from metadata_ls.ide.inspection.questions import NAMESPACE, Questions
from metadata_ls.ide.sites import Site, operator_site
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.add_entries import entry_for, insertion_offsets
from metadata_ls.runtime.gaps import Gap, GapKind
from metadata_ls.runtime.languages.pytorch import without_guess_mark
from metadata_ls.runtime.metadata import is_readable
from metadata_ls.text.positions import Span
from metadata_ls.workspace.matches import Match


class PlacedGap(NamedTuple):
    """A problem seen in a model, such as a missing entry, and the place to edit to fix it."""

    gap: Gap
    file: MetadataFile
    span: Span
    """The text to edit. For a missing entry it is the empty span where the entry would go."""
    detail: str

    @property
    def operator(self) -> str | None:
        """Returns the name of the affected operator, or None if the problem concerns no entry."""
        name = self.gap.entry.get("name")
        if not isinstance(name, str):
            return None
        return without_guess_mark(self.file.framework.lookup_name(name))

    def row(self, model: str, path: str) -> dict[str, Any]:
        """Returns the problem as a JSON object, for `inspect --output-format json` and editors."""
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


def site_to_mend(
    file: MetadataFile, operator: Operator, member: tuple[str] | tuple[str, int] | None
) -> Site:
    """Returns the place in an entry at which a problem is reported.

    `member` names a list, as `("inputs",)`, or one of its items, as `("inputs", 2)`. If it is None,
    or the entry lacks that list, the place is the entry's name.
    """
    body = file.body(operator)
    if member and member[0] in body.fields:
        path = (*body.path(member[0]), *member[1:])
        home, entry, path = file.where_written(operator.entry, path)
        return Site(home, home.document.locate(entry, path, key=len(member) == 1))
    return operator_site(file, operator)


class GapLocator:
    """Finds where a model's problems lie in the current text of the metadata files."""

    def __init__(self, questions: Questions) -> None:
        self._questions = questions

    def placed(self, gaps: list[Gap]) -> list[PlacedGap]:
        """Finds each problem's place in its metadata file.

        The problems that affect the most nodes come first.
        """
        placed = []
        for name in dict.fromkeys(gap.file for gap in gaps):
            file = self._questions.metadata.file(name)
            missing = [gap for gap in gaps if gap.file == name and gap.is_missing]
            # New entries may be meant for an overlay (a file of additions to a base file) that does
            # not exist yet. The problem is then reported in the base file.
            is_new = file.path != self._questions.metadata.path(name)
            home = file.base if file.base and is_new else file
            offsets = insertion_offsets(home, [gap.entry for gap in missing]) if missing else []
            for gap, offset in zip(missing, offsets, strict=True):
                placed.append(PlacedGap(gap, home, Span(offset, offset), gap.detail))
            for gap in gaps:
                if gap.file == name and not gap.is_missing and (located := self._place(file, gap)):
                    placed.append(located)
        order = list(GapKind)
        return sorted(
            placed,
            key=lambda row: (-len(row.gap.nodes), row.operator or "", order.index(row.gap.problem)),
        )

    def _place(self, file: MetadataFile, gap: Gap) -> PlacedGap | None:
        operator, detail = entry_for(file, gap.entry), gap.detail
        if gap.problem is GapKind.NO_CATEGORY:
            detail = self._category_advice(gap.file, operator) if operator else ""
            if not detail:
                return None
        if not operator:
            file = file.base if file.base and is_readable(file) else file
            start = file.document.buffer.line_start(gap.line - 1)
            return PlacedGap(gap, file, Span(start, start), detail)
        return PlacedGap(gap, *site_to_mend(file, operator, gap.member), detail)

    def _category_advice(self, name: str, operator: Operator) -> str:
        """Returns a sentence that advises which category to give an entry that has none.

        Returns "" if there is nothing to report, since Netron leaves many operators grey on
        purpose.
        """
        question = self._questions.about_written(name, operator, ["category"])
        draft = draft_entry(question)
        if category := draft.fields.get("category"):
            source = draft.origin_of(("category",)).source
            return f'It has no category; it is "{category}" in {source}.'
        if "category" in question.file.body(operator).fields or not self._is_own(name, question):
            return ""
        return (
            "It has no category yet, and no source knows one. Write one here, such as"
            ' "category": "Layer", or "" to keep the node grey.'
        )

    def _is_own(self, name: str, question: Question) -> bool:
        """True for an operator that is the user's own, and not one of the framework's."""
        operator, shipped = question.operator, self._questions.shipped(name)
        if operator.key(question.file.framework) in shipped:
            return False
        if operator.name in (question.loader.operators or {}):
            return False
        if NAMESPACE.match(operator.name) or Match(question.file, operator).is_extension():
            return question.has_own_namespace
        return not question.poll.voters

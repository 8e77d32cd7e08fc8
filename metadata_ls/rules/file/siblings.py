"""Reports an entry without a category when other versions or overloads of it have one."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from metadata_ls.checker.rule import (
    Context,
    Finding,
    Fix,
    LateFixes,
    Place,
    Related,
    Rule,
    Severity,
    at,
)
from metadata_ls.netron.behaviour.categories import CATEGORIES
from metadata_ls.netron.equivalence.families import family_of
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.fill_entry import filling_edits
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.display import counted, shown
from metadata_ls.text.edits import Edit


def _versions(category: str) -> str:
    entry = '  { "name": "Relu", "module": "ai.onnx", "version": '
    return f'[\n{entry}13, "category": "Activation" }},\n{entry}14{category} }}\n]'


MISSING_CATEGORY = Rule(
    "missing-category",
    Severity.HINT,
    "Another version or overload of the operator has a category, and this one has none.",
    """Netron takes the category only from the entry that matches the model, so the same operator is
    coloured in one model and grey in the next. The fix sets the category on every version and
    overload that lacks one, and is safe if the others agree on it.
    `metadata-ls check --hints --fix` does that for a whole file.""",
    bad=_versions(""),
    good=_versions(', "category": "Activation"'),
    framework="onnx",
    is_grouped=False,
)


class SiblingCategory(NamedTuple):
    name: str
    source: Operator
    is_unanimous: bool


def lacks_category(file: MetadataFile, operator: Operator) -> bool:
    if operator.category or operator.entry.broken or not file.framework.keys.describes_operators:
        return False
    return file.owns(operator.entry) and file.body(operator).fields.get("category", "") == ""


class _CategoryVotes:
    """Counts how many versions or overloads of one operator have each category.

    One count serves all of the operator's entries, so that many overloads do not take quadratic
    time.
    """

    def __init__(self, file: MetadataFile, family: Hashable) -> None:
        self._framework = file.framework
        self._totals: Counter[str] = Counter()
        self._by_key: dict[Hashable, Counter[str]] = {}
        # Maps a category to the versions or overloads that have it, newest first. Each is stored
        # with its rank by age, in which 0 is the newest, to break ties between categories.
        self._newest: dict[str, dict[Hashable, tuple[int, Operator]]] = {}
        siblings = file.by("family with category")[family]
        for rank, sibling in enumerate(sorted(siblings, key=lambda sibling: -sibling.recency)):
            category, key = sibling.category.lower(), sibling.key(file.framework)
            if category in CATEGORIES:
                self._totals[category] += 1
                self._by_key.setdefault(key, Counter())[category] += 1
                self._newest.setdefault(category, {}).setdefault(key, (rank, sibling))

    def winner_for(self, operator: Operator) -> SiblingCategory | None:
        """Returns the commonest category among the operator's other versions and overloads.

        Duplicates of the operator itself do not count. A tie goes to the newest entry's category.
        """
        own_key = operator.key(self._framework)
        votes = self._totals - self._by_key.get(own_key, Counter())
        if not votes:
            return None
        newest = {
            category: next(found for key, found in self._newest[category].items() if key != own_key)
            for category in votes
        }
        winner = min(votes, key=lambda category: (-votes[category], newest[category][0]))
        return SiblingCategory(CATEGORIES[winner].name, newest[winner][1], len(votes) == 1)


def sibling_category(file: MetadataFile, operator: Operator) -> SiblingCategory | None:
    """Finds the valid category that most other versions or overloads of the operator have."""
    return _CategoryVotes(file, family_of(file.framework, operator)).winner_for(operator)


def uncategorised_family(file: MetadataFile, operator: Operator) -> list[Operator]:
    """Lists the operator's versions or overloads that have no category, itself among them."""
    family = file.by("family without category")[family_of(file.framework, operator)]
    return [sibling for sibling in family or [operator] if lacks_category(file, sibling)]


def category_fix(file: MetadataFile, operator: Operator, category: str, safe: bool) -> Fix:
    """Makes a fix that gives the category to every version or overload that lacks one."""
    lacking = uncategorised_family(file, operator)

    def set_category(editor: EntryEditor) -> list[Edit]:
        return filling_edits(editor, {"category": category})

    def edits(editor: EntryEditor) -> list[Edit]:
        return [edit for sibling in lacking for edit in editor.on(sibling.entry, set_category)]

    what = shown(operator.label(file.framework))
    if len(lacking) > 1:
        kind = "version" if file.framework.is_versioned else "overload"
        what += f" and {counted(len(lacking) - 1, f'other {kind}')}"
    return Fix(f'Set the category of {what} to "{category}"', safe, edits)


def check_categories(context: Context) -> Iterator[tuple[Segment, Finding]]:
    file = context.file
    families = file.by("family without category")
    for family in file.by("family with category"):
        if family not in families:
            continue
        votes = _CategoryVotes(file, family)
        for operator in families[family]:
            if lacks_category(file, operator) and (found := votes.winner_for(operator)):
                yield operator.entry, _missing(file, operator, found)


def _missing(file: MetadataFile, operator: Operator, found: SiblingCategory) -> Finding:
    source = shown(found.source.label(file.framework))
    origin = file.document.origin(operator.entry)
    return Finding(
        MISSING_CATEGORY,
        Place(("category",), span=file.name_span(operator).shifted(-origin)),
        f'This entry has no category, so its node stays grey, while {source} is "{found.name}".'
        " Give it the same.",
        LateFixes(lambda: [category_fix(file, operator, found.name, found.is_unanimous)]),
        related=[Related("Has a category", at("name"), found.source.entry)],
        cause="A version or overload lacks the category of its siblings.",
    )

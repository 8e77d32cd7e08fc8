"""Versions and overloads of one operator, which should share its category."""

from collections import Counter
from collections.abc import Iterator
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
    """Netron takes the category from the one entry that it chooses, so the same operator is
    coloured in one model and grey in the next. The fix sets it on every version and overload that
    lacks one, and is safe where the others agree. `check --hints --fix` fills a whole file.""",
    bad=_versions(""),
    good=_versions(', "category": "Activation"'),
    framework="onnx",
    is_grouped=False,
)

_BEFORE_CATEGORY = ("name", "module", "version", "identifier", "operator")


class SiblingCategory(NamedTuple):
    name: str
    source: Operator
    is_unanimous: bool


def lacks_category(file: MetadataFile, operator: Operator) -> bool:
    if operator.category or operator.entry.broken or not file.framework.describes_operators:
        return False
    return bool(file.body(operator).fields.get("category", "") == "")


def sibling_category(file: MetadataFile, operator: Operator) -> SiblingCategory | None:
    """The most used one. A duplicate is no sibling, and a misspelt category is not passed on."""
    key, family = operator.key(file.framework), family_of(file.framework, operator)
    sources = [
        one
        for one in file.by("family with category")[family]
        if one.category.lower() in CATEGORIES and one.key(file.framework) != key
    ]
    if not sources:
        return None
    sources.sort(key=lambda one: -one.recency)
    votes = Counter(one.category.lower() for one in sources)
    category = votes.most_common(1)[0][0]
    source = next(one for one in sources if one.category.lower() == category)
    return SiblingCategory(CATEGORIES[category].name, source, len(votes) == 1)


def category_fix(file: MetadataFile, operator: Operator, category: str, safe: bool) -> Fix:
    """For the operator and each sibling that has none."""
    family = file.by("family without category")[family_of(file.framework, operator)]
    lacking = [one for one in family or [operator] if lacks_category(file, one)]

    def set_category(editor: EntryEditor) -> list[Edit]:
        body = editor.body()
        path = body.path("category")
        if "category" in body.fields:
            return editor.set_value(path, category)
        beside = [body.path(key) for key in _BEFORE_CATEGORY if key in body.fields]
        anchors = [str(one[-1]) for one in beside if one[:-1] == path[:-1]]
        return editor.add_key(path, category, anchors[-1] if anchors else None)

    def edits(editor: EntryEditor) -> list[Edit]:
        return [edit for one in lacking for edit in editor.on(one.entry, set_category)]

    what = shown(operator.label(file.framework))
    if len(lacking) > 1:
        kind = "version" if file.framework.is_versioned else "overload"
        what += f" and {counted(len(lacking) - 1, f'other {kind}')}"
    return Fix(f'Set the category of {what} to "{category}"', safe, edits)


def check_categories(context: Context) -> Iterator[tuple[Segment, Finding]]:
    file = context.file
    families = file.by("family without category")
    for family in file.by("family with category"):
        for operator in families[family]:
            if lacks_category(file, operator) and (found := sibling_category(file, operator)):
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

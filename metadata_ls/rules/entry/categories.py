"""Reports categories that give a node no colour, or that are written in an unusual case."""

from collections.abc import Iterator

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject, at
from metadata_ls.netron.behaviour.categories import CATEGORIES
from metadata_ls.rules.entry.whitespace import STRAY_WHITESPACE
from metadata_ls.rules.shared.fixes import change_to, did_you_mean, guess, remove_key
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.display import listed, shown
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.spelling import nearest

UNKNOWN_CATEGORY = Rule(
    "unknown-category",
    Severity.WARNING,
    "Netron has no colour for the category.",
    """The node is drawn in the default dark grey. If Netron's `grapher.css` is beside the file, it
    decides which categories have a colour. A category that a framework uses on purpose without a
    colour, such as nnabla's `Logic`, is only a hint in that framework's file. List your own
    categories in the `extra-categories` setting.""",
    bad='[\n  { "name": "Relu", "category": "Activaton" }\n]',
    good='[\n  { "name": "Relu", "category": "Activation" }\n]',
)
CATEGORY_CASE = Rule(
    "category-case",
    Severity.INFORMATION,
    "The category has unusual capitalisation, such as `pool` for `Pool`.",
    "Netron ignores the case of a category, so this is cosmetic.",
    bad='[\n  { "name": "Pooling", "category": "pool" }\n]',
    good='[\n  { "name": "Pooling", "category": "Pool" }\n]',
)


def check_categories(subject: Subject) -> Iterator[Finding]:
    fields = subject.body.fields
    if isinstance(category := fields.get("category"), str):
        yield from _check(subject, subject.body.path("category"), category)
    for path, category in subject.file.language.inner_categories(subject.body):
        yield from _check(subject, path, category)


def _check(subject: Subject, path: JsonPath, category: str) -> Iterator[Finding]:
    coloured = subject.loader.categories or CATEGORIES
    key = category.lower()
    if key in coloured or key in subject.config.extra_categories:
        if key in CATEGORIES and category != (usual := CATEGORIES[key].name):
            message = (
                f'{shown(category)} works, as Netron ignores its case, but is usually "{usual}".'
            )
            yield Finding(CATEGORY_CASE, at(*path), message, [change_to(path, usual, safe=True)])
    elif not category:
        message = "The category is empty, which Netron takes as none. Choose one, or remove it."
        fixes = [remove_key(path, safe=True)]
        yield Finding(UNKNOWN_CATEGORY, at(*path), message, fixes, Severity.INFORMATION)
    elif cleaned(key) in coloured:
        # Netron uses the category as a CSS class name, so trailing whitespace does no harm.
        works = key.rstrip(" \t\r\n") in coloured
        effect = "the colour still applies" if works else "the node loses its colour"
        message = f"The category {shown(category)} has stray whitespace; {effect}. Remove it."
        fixes = [change_to(path, cleaned(category), safe=True)]
        severity = Severity.INFORMATION if works else None
        yield Finding(STRAY_WHITESPACE, at(*path), message, fixes, severity)
    else:
        names = [
            name.capitalize() for name in (*coloured, *sorted(subject.config.extra_categories))
        ]
        starts = (name for name in names if len(key) > 3 and key[:4] == name[:4].lower())
        likely = nearest(category, names) or next(starts, None)
        remedy = did_you_mean(likely, f"Use {listed(sorted(names), 'or')}.")
        effect = "the node gets no colour"
        if key.partition(" ")[0] in coloured:
            effect = "only its first word gives the colour"
        message = f"Unknown category {shown(category)}: {effect}. {remedy}"
        severity = Severity.HINT if key in subject.framework.writing.unstyled_categories else None
        yield Finding(UNKNOWN_CATEGORY, at(*path), message, guess(path, likely), severity)

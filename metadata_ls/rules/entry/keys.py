"""Reports keys that Netron does not read, and keys that occur twice in one object."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from metadata_ls.checker.rule import (
    Finding,
    Fix,
    Place,
    Related,
    Rule,
    Severity,
    Subject,
    at_key,
)
from metadata_ls.netron.behaviour.types import is_usual, usual_spelling
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.keys import (
    is_foreign,
    keys_of,
    list_name,
    shape_at,
    successor,
    usual_keys,
)
from metadata_ls.netron.loader import Evidence, Loader
from metadata_ls.rules.file.loaders import ignores
from metadata_ls.rules.shared.fixes import (
    did_you_mean,
    only_offered,
    remove_key,
    rename_key,
    start_new_object,
)
from metadata_ls.syntax.tree import JsonPath, Node, Pair
from metadata_ls.syntax.values import same_value
from metadata_ls.text.advice import Advice
from metadata_ls.text.display import shown
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.spelling import letters, nearest

UNKNOWN_KEY = Rule(
    "unknown-key",
    Severity.WARNING,
    "Netron does not read this key.",
    """The key is misspelt, is read only by older Netrons, is in the wrong object, or is read only
    for other frameworks. A key that the loader beside the file reads is never reported. The
    renaming fix is safe if it only removes whitespace or replaces an old key with today's, such as
    `domain` with `module`; any other suggestion is a guess. The finding is only information if
    nothing is lost, as with an empty value.""",
    bad='[\n  { "name": "Relu", "inptus": [{ "name": "x" }] }\n]',
    good='[\n  { "name": "Relu", "inputs": [{ "name": "x" }] }\n]',
)
DUPLICATE_KEY = Rule(
    "duplicate-key",
    Severity.WARNING,
    "An object has the same key twice.",
    """`JSON.parse` silently keeps the last value and drops the others. Removing the earlier key is
    safe if both values are equal. A second `name` usually means that the `}, {` between two objects
    is missing, and the fix puts it back.""",
    bad='[\n  { "name": "Relu", "category": "Layer", "category": "Activation" }\n]',
    good='[\n  { "name": "Relu", "category": "Activation" }\n]',
    betrays_bad_repair=True,
)

_SYNONYMS = {
    "attrs": "attributes",
    "params": "attributes",
    "parameters": "attributes",
    "doc": "description",
    "docs": "description",
    "value": "default",
    "dtype": "type",
    "visibility": "visible",
}
_VARIADIC_WORDS = ("variadic", "isvariadic", "repeated", "vararg", "varargs")
_WHERE_KEYS_BELONG = {
    "operator": "on the entry",
    "attribute": "on an attribute",
    "slot": "on an input or output",
}
# Netron would show nothing for these old keys even after a migration, so they are only information.
_WITHOUT_VISIBLE_EFFECT = ("support_level", "package", "bindings")
# These keys had other names in old Netrons: `module`, for example, was `domain`.
_RENAMED_KEYS = frozenset({"identifier", "module", "version"})
_MEMBER_SHAPES = {"attributes": "attribute", "inputs": "slot", "outputs": "slot"}


def unknown_key(subject: Subject, path: JsonPath, value: dict[str, Any]) -> Iterator[Finding]:
    """Reports each key of an object that neither our JSON Schema allows nor the loader reads."""
    shape = shape_at(path) or ""
    for key in value:
        if key in keys_of(shape):
            continue
        evidence = subject.loader.reads((*path, key))
        if evidence is Evidence.READ:
            continue
        likely = likely_key(subject, path, key, value)
        fixes = [remove_key((*path, key), safe=False)]
        if likely and likely not in value:
            safe = cleaned(key) == likely and evidence is Evidence.UNREAD
            fixes.insert(0, rename_key((*path, key), likely, safe))
        meant = did_you_mean(likely, _remedy_without_guess(subject, path, key))
        if likely and likely in value:
            meant = f"{shown(likely)} is here already; merge the two."
            if not same_value(value[key], value[likely]):
                fixes = [only_offered(fix) for fix in fixes]
        remedy = meant or ("Remove it." if evidence is Evidence.UNREAD else "Check the loader.")
        message = f"Unknown key {shown(key)}: Netron {ignores(evidence)} it. {remedy}"
        is_lost = evidence is Evidence.UNREAD and value[key] not in (None, "", [])
        severity = None if meant or is_lost else Severity.INFORMATION
        yield Finding(UNKNOWN_KEY, at_key(*path, key), message, fixes, severity)


def _remedy_without_guess(subject: Subject, path: JsonPath, key: str) -> str:
    if shape_at(path) == "slot" and letters(key) in _VARIADIC_WORDS:
        marker = subject.loader.variadic(list_name(path))
        return f"This loader's marker is {marker}." if marker else ""
    home = next((text for other, text in _WHERE_KEYS_BELONG.items() if key in keys_of(other)), None)
    return f"It belongs {home}." if home else ""


def likely_key(subject: Subject, path: JsonPath, key: str, value: dict[str, Any]) -> str | None:
    """Guesses which valid key was meant by an unknown one, or returns None."""
    known = keys_of(shape_at(path) or "operator")
    if key in known:
        return None
    usual = [candidate.name for candidate in usual_keys(subject.framework, path)]
    names = [*usual, *(name for name, candidate in known.items() if not candidate.retired)]
    word = letters(key)
    if likely := nearest(key, names, 0) or nearest(key, names, 1) or nearest(key, usual):
        return likely
    if "type" in known and (
        is_usual(subject.framework, key) or usual_spelling(subject.framework, key)
    ):
        return "type"
    if _SYNONYMS.get(word) in known:
        return _SYNONYMS[word]
    partial = (
        name
        for name in usual
        if name not in value and len(word) > 3
        if word.startswith(name) or word.endswith(name) or name.startswith(word)
    )
    return next(partial, None)


def check_unread_keys(subject: Subject) -> Iterator[Finding]:
    """Reports keys that only older Netrons read, or that are read only for other frameworks."""
    unread = _unread_keys(subject.framework, "operator")
    for key in unread.intersection(subject.body.fields):
        yield from _check_unread_key(subject, subject.body.path(key), subject.body.fields)
    for members in (subject.attributes, subject.slots):
        if members:
            unread = _unread_keys(subject.framework, _MEMBER_SHAPES[members[0].list_name])
            for member in members:
                if not unread.isdisjoint(member.fields):
                    for key in unread.intersection(member.fields):
                        yield from _check_unread_key(subject, member.path(key), member.fields)


@lru_cache(maxsize=256)
def _unread_keys(framework: Framework, shape: str) -> frozenset[str]:
    return frozenset(
        name
        for name, key in keys_of(shape).items()
        if name != "schema" and (key.retired or is_foreign(framework, shape, name))
    )


def _check_unread_key(
    subject: Subject, path: JsonPath, siblings: dict[str, Any]
) -> Iterator[Finding]:
    name, shape = str(path[-1]), shape_at(path[:-1]) or ""
    key = keys_of(shape).get(name)
    today = successor(subject.framework, name) if shape == "operator" else None
    is_retired = bool(key and (key.retired or today))
    if is_retired and subject.body.wrapped:
        return  # The legacy-layout rule reports this old-style entry, and its fix renames the key.
    evidence = subject.loader.reads(path)
    if evidence is Evidence.READ:
        return
    if name == "identifier" and subject.framework.keys.shows_identifier:
        message = (
            f'No {subject.framework.name} model names an operator by "identifier", and the sidebar'
            " shows it in place of the operator's name. Remove it."
        )
        yield Finding(UNKNOWN_KEY, at_key(*path), message, [remove_key(path, safe=False)])
    elif not is_retired:
        message = (
            f'The {subject.framework.name} loader {ignores(evidence)} "{name}", which is a key of'
            " other frameworks. Remove it."
        )
        severity = None if name in subject.framework.keys.absent_keys else Severity.INFORMATION
        yield Finding(UNKNOWN_KEY, at_key(*path), message, [remove_key(path, safe=False)], severity)
    elif not (today and _predates(subject.loader, name, today)):
        remedy = f'Write "{today}".' if today else Advice("", "migrate", " converts it.")
        fault = f'"{name}" is a retired key: Netron {ignores(evidence)} it. '
        fixes = []
        if today and today not in siblings:
            fixes.append(rename_key(path, today, safe=evidence is Evidence.UNREAD))
        severity = Severity.INFORMATION if name in _WITHOUT_VISIBLE_EFFECT else None
        yield Finding(UNKNOWN_KEY, at_key(*path), fault + remedy, fixes, severity)


def _predates(loader: Loader, retired: str, today: str) -> bool:
    """True if Netron's loader seems to date from before a key was renamed.

    For example, `domain` became `module`. Such a loader may read `domain`, and certainly does not
    read `module`, so the user should not be told to rename the key.
    """
    is_unclear = loader.reads((retired,)) is Evidence.UNCLEAR
    return is_unclear and loader.reads((today,)) is Evidence.UNREAD


def check_spellings(subject: Subject) -> Iterator[Finding]:
    """Reports a key such as `module` if the loader is so old that it reads `domain` instead."""
    if not subject.file.loaders.may_be_old or not subject.loader.is_present:
        return
    for key in _RENAMED_KEYS.intersection(subject.body.fields):
        path = subject.body.path(key)
        if path[-1] == key and (old := subject.loader.spelling(key)) != key:
            message = f'The {subject.loader.name} loader beside this file reads "{old}" instead.'
            fixes = [] if old in subject.body.fields else [rename_key(path, old, safe=False)]
            yield Finding(UNKNOWN_KEY, at_key(*path), message, fixes)


def check_repeated_keys(subject: Subject) -> Iterator[Finding]:
    if subject.entry.plain:
        return
    for path, node in subject.file.document.tree(subject.entry).walk():
        is_item = not path or isinstance(path[-1], int)
        if is_item and (index := node.second_object()) and not _only_name_repeats(node):
            yield _joined_objects(path, node, index)
            continue
        earlier: dict[str, int] = {}
        for index, pair in enumerate(node.pairs):
            if pair.key.value in earlier:
                yield _repeated_key(path, node, earlier[pair.key.value], pair)
            earlier[pair.key.value] = index


def _only_name_repeats(node: Node) -> bool:
    """True if an object's only repeated key is `name`, with the same value each time.

    That is a line pasted twice, rather than two objects that have run together.
    """
    names = [pair.value and pair.value.value for pair in node.pairs_named("name")]
    is_alone = len(node.pairs) - len(node.value) == len(names) - 1
    return is_alone and all(same_value(name, names[0]) for name in names)


def _joined_objects(path: JsonPath, node: Node, index: int) -> Finding:
    """Reports two objects that have run together because the `}, {` between them is missing."""
    first, second = node.pairs_named("name")[:2]
    lost, what = shown(first.value and first.value.value), "item" if path else "entry"
    message = (
        f'"name" is in this object twice, and Netron drops the earlier {lost}. If a new {what}'
        " starts here, `}, {` is missing; otherwise remove one."
    )
    fixes = [start_new_object(node, index, what)]
    if len(node.pairs) - len(node.value) == 1:
        earlier = node.pairs.index(first)
        fixes.append(
            Fix(
                'Remove the earlier "name"',
                False,
                lambda editor: editor.remove_child(node, earlier),
            )
        )
    related = [Related('The earlier "name"', Place(span=first.key.span))]
    place = Place((*path, "name"), span=second.key.span)
    return Finding(DUPLICATE_KEY, place, message, fixes, related=related)


def _repeated_key(path: JsonPath, parent: Node, earlier: int, pair: Pair) -> Finding:
    first, name = parent.pairs[earlier], shown(pair.key.value)
    lost = first.value and first.value.value
    same = same_value(lost, pair.value and pair.value.value)
    effect = "with the same value" if same else f"and Netron drops the earlier {shown(lost)}"
    removal = Fix(
        f"Remove the earlier {name}", True, lambda editor: editor.remove_child(parent, earlier)
    )
    return Finding(
        DUPLICATE_KEY,
        Place((*path, pair.key.value), span=pair.key.span),
        f"{name} is in this object twice, {effect}. Remove one.",
        [removal if same else only_offered(removal)],
        Severity.INFORMATION if same else None,
        related=[Related(f"The earlier {name}", Place(span=first.key.span))],
    )

"""Decides from its content whether a file named `*-metadata.json` is really meant for Netron.

Other tools use such names too, and their files must get no warnings.
"""

import re
from collections.abc import Iterable
from typing import Any

from metadata_ls.netron.behaviour.categories import CATEGORIES
from metadata_ls.netron.equivalence.synonyms import synonyms
from metadata_ls.netron.keys import WRAPPER, keys_of
from metadata_ls.netron.operator import MEMBER_LISTS
from metadata_ls.syntax.document import Document
from metadata_ls.text.spelling import nearest

_SAMPLED_ENTRIES = 20
_SAMPLED_MEMBERS = 5
_STRONG_SIGN = 2
# Other tools' JSON hardly ever has these keys, so a file with any of them is taken as Netron's.
_TELLING_KEYS = frozenset(
    {"assemblyFormat", "hasCustomAssemblyFormat", "type_constraints", "since_version"}
    | {"support_level", "operands", "min_input", "max_input"}
)
# These words occur in keys that describe people, pages, goods or data sets, but not operators.
_EVERYDAY_WORDS = (
    r"(?:^|[^a-z])(?:address|age|amount|artist|author|bytes|checksum|city|colou?r|column|content"
    r"|count|country|created|date|email|field|file|filename|hash|href|icon|image|label|language"
    r"|license|link|location|owner|path|phone|price|role|row|score|size|slug|src|status|symbol|tag"
    r"|text|time|timestamp|title|token|unit|updated|ur[il]|user|value|year"
    r"|anonymous|mutability|payable)s?(?![a-z])"
)
_OPERATOR_NAME = r"(?a)[A-Za-z_][\w.:]{0,99}"


def has_object_root(document: Document) -> bool:
    """True if the file is one JSON object, and not a list of entries that lacks its `[`."""
    if document.is_array or document.is_closed or len(document.segments) < 3:
        return False
    first = document.segments[1]
    is_one_of_many = first.has_comma and len(document.segments) > 3
    return isinstance(document.value(first), dict) and not is_one_of_many


def describes_something_else(document: Document, in_doubt: bool) -> bool:
    """True if most entries are plainly not operators, so the file belongs to another tool.

    Some content could be either another tool's file or a Netron file that the user has just begun:
    a single string, an object that has little more than a name, or several entries that have a
    name and one unknown key. For such content the function returns `in_doubt`.
    """
    entries = document.segments[1 : min(_SAMPLED_ENTRIES + 1, len(document.segments) - 1)]
    values = [document.value(entry) for entry in entries]
    if not entries:
        return False
    if has_object_root(document):
        likeness = _likeness(values[0])
        is_half_typed = entries[0].broken and "name" in values[0]
        return likeness < 0 or (likeness == 0 and in_doubt and not is_half_typed)
    if len(values) == 1 and isinstance(values[0], str) and not entries[0].broken:
        return in_doubt
    likenesses = [
        _item_likeness(value, entry.broken) for entry, value in zip(entries, values, strict=True)
    ]
    unlike = [value for value, likeness in zip(values, likenesses, strict=True) if likeness < 0]
    if len(unlike) <= len(values) / 2 or max(likenesses) >= _STRONG_SIGN:
        return False
    if not all(map(_may_be_new_operator, unlike)):
        return True
    has_a_sign = len(unlike) < len(values) and any(map(_has_operator_name_or_members, values))
    return in_doubt and len(values) > 1 and not has_a_sign


def _item_likeness(value: Any, is_broken: bool) -> int:
    """Scores how much an item of the file's top-level array looks like an operator.

    An item that is not an object scores -1, or 0 if it has a syntax error and may be unfinished.
    """
    if isinstance(value, dict):
        return _likeness(value)
    return 0 if is_broken else -1


def _may_be_new_operator(entry: Any) -> bool:
    """True if the entry may be an operator of a framework that we do not know: its first key is a
    plausible `name`, and at most one or two of its other keys are unknown to us.
    """
    if not isinstance(entry, dict) or WRAPPER in entry or next(iter(entry), "") != "name":
        return False
    if not isinstance(name := entry["name"], str) or not re.fullmatch(_OPERATOR_NAME, name):
        return False
    if any(entry.get(key) and _members_likeness(entry[key]) <= 0 for key in MEMBER_LISTS):
        return False
    unknown_keys = _unknown_keys(entry, keys_of("operator"))
    most_unknown_keys = 2 if _is_known_operator(entry) else 1
    return len(unknown_keys) <= most_unknown_keys and not _has_everyday_word(unknown_keys)


def _has_operator_name_or_members(entry: Any) -> bool:
    return isinstance(entry, dict) and (
        _is_known_operator(entry)
        or any(_members_likeness(entry.get(key)) > 0 for key in MEMBER_LISTS)
    )


def _is_known_operator(entry: dict[str, Any]) -> bool:
    name = entry.get("name")
    return isinstance(name, str) and synonyms().has_operator(name[:100])


def _has_everyday_word(keys: list[str]) -> bool:
    in_words = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).lower() for key in keys)
    return any(re.search(_EVERYDAY_WORDS, words) for words in in_words)


def _likeness(entry: dict[str, Any]) -> int:
    """Scores how much an entry looks like an operator: typical keys add, unknown keys subtract."""
    fields, likeness = entry, 0
    if isinstance(inner := entry.get(WRAPPER), dict):
        # Old Netron files have entries like {"name": ..., "schema": {...}}. A `name` inside the
        # `schema` object suggests another tool's file, such as the description of a database.
        if "name" in inner:
            likeness -= 1
        fields = inner | entry
    elif WRAPPER in entry:
        likeness -= 1
    unknown_keys = _unknown_keys(fields, keys_of("operator"))
    likeness -= len(unknown_keys)
    if len(unknown_keys) > 1 and _has_everyday_word(unknown_keys):
        likeness -= 1
    if "name" not in fields and likeness < 0:
        return likeness
    category, graph = fields.get("category"), fields.get("graph")
    if isinstance(category, str) and category.lower() in CATEGORIES:
        likeness += _STRONG_SIGN
    if not _TELLING_KEYS.isdisjoint(fields) or (isinstance(graph, dict) and "blocks" in graph):
        likeness += _STRONG_SIGN
    likeness += sum(_members_likeness(fields.get(name)) for name in MEMBER_LISTS)
    if likeness == -1 and WRAPPER not in entry and _is_known_operator(entry):
        return 0
    return likeness


def _members_likeness(members: Any) -> int:
    if not isinstance(members, list):
        return 0
    objects = [member for member in members[:_SAMPLED_MEMBERS] if isinstance(member, dict)]
    known = keys_of("attribute") | keys_of("slot")
    if any("name" in member and not _unknown_keys(member, known) for member in objects):
        return 1
    if any("name" not in member and _unknown_keys(member, known) for member in objects):
        return -1
    return 0


def _unknown_keys(fields: dict[str, Any], known: Iterable[str]) -> list[str]:
    """Returns the keys of a JSON object that are not in `known`.

    If the object has a `name`, a typo of a known key, such as `catgory`, counts as known.
    """
    unknown = [key for key in fields if key and key not in known]
    if "name" in fields or any(nearest(key, ["name"]) for key in unknown):
        return [key for key in unknown if not nearest(key, known)]
    return unknown

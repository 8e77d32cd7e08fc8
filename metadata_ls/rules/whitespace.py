"""Names and types that hold more than a name or a type."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

from metadata_ls.netron.framework import Framework, Marker
from metadata_ls.netron.operator import Member
from metadata_ls.rules.engine.fixes import change_to, guess, remove_key
from metadata_ls.rules.engine.rule import Finding, Fix, LateFixes, Rule, Severity, Subject, at
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.display import shown

STRAY_WHITESPACE = Rule(
    "stray-whitespace",
    Severity.WARNING,
    "A name or type has blanks at its ends, or invisible characters.",
    """Netron never trims, so `"axis "` does not match `axis`. Where the name is only a label, as
    on inputs and on tnn's attributes, the finding is information.""",
    bad='[\n  { "name": "Concat", "attributes": [{ "name": "axis " }] }\n]',
    good='[\n  { "name": "Concat", "attributes": [{ "name": "axis" }] }\n]',
)
PROSE_IN_NAME = Rule(
    "prose-in-name",
    Severity.WARNING,
    "A name or type is a phrase.",
    """Text copied from documentation, such as `"lo (hi)"` or `"a positive number"`, matches no
    attribute and is no type; nor does a name with a blank, a comma or quotes. The labels of inputs
    and outputs may be phrases.""",
    bad='[\n  { "name": "Clip", "attributes": [{ "name": "lo (hi)" }] }\n]',
    good='[\n  { "name": "Clip", "attributes": [{ "name": "lo" }, { "name": "hi" }] }\n]',
)

_OTHER_LISTS = ("constants", "operands", "results", "regions", "successors")
# Finds a blank, punctuation or anything beyond ASCII, which few names have.
_SUSPECT = re.compile(r"[^\w.*\[\]-]", re.ASCII).search
_SUSPECT_OPERATOR = re.compile(r"[^!-~]").search
_PROSE = re.compile(r"[()]|\S +\S+ +\S")
_NO_IDENTIFIER = re.compile(r"""[ ,()`'"]|:$""")
_TEMPLATE_ARGUMENTS = re.compile(r"<.*")
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)[(<].*| *\[ *\]$")
# Invisible, although Unicode files them under letters, marks and symbols.
_FILLERS = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    r"\U000e0100-\U000e01ef]"
)


def cleaned(text: str) -> str:
    """Without invisible characters and without blanks at the ends."""
    if text.isascii() and text.isprintable():
        return text.strip()
    kept = (
        " " if char.isspace() else char
        for char in _FILLERS.sub("", text)
        if char.isspace() or unicodedata.category(char) not in ("Cf", "Cc")
    )
    return "".join(kept).strip()


def is_prose_type(name: str) -> bool:
    """Blanks may stand inside a type's arguments, as in ``map(string, int64)``."""
    return " " in _TYPE_ARGUMENTS.sub("", name)


def is_sound_name(name: str) -> bool:
    """Whether a name that is looked up gets no finding here."""
    return name == cleaned(name) and not _NO_IDENTIFIER.search(name)


def check_whitespace(subject: Subject) -> Iterator[Finding]:
    body, framework = subject.body, subject.framework
    if _SUSPECT_OPERATOR(name := subject.operator.lookup_name(framework)):
        yield from _operator_name(subject, name)
    if (module := subject.operator.module) and module != cleaned(module):
        yield _stray(body.path("module"), module, framework.has_modules)
    # TableGen constraints are full of blanks and brackets; only their ends matter.
    suspect_type = _has_blank_ends if framework.constraint_types else _SUSPECT
    others = body.members(*_OTHER_LISTS) if _has_suspects(body.fields) else []
    for members in (subject.attributes, subject.slots, others):
        for member in members:
            if _SUSPECT(member.name):
                yield from _member_name(subject, member, member.name)
            if suspect_type(member.type):
                yield from _member_type(subject, member, member.type)


def _has_blank_ends(text: str) -> bool:
    return text != text.strip()


def _has_suspects(fields: dict[str, Any]) -> bool:
    """A quick look, as mlir has 30,000 such members and hardly ever a fault in one."""
    for list_name in _OTHER_LISTS:
        if list_name in fields:
            try:
                for member in fields[list_name]:
                    if _SUSPECT(member["name"]) or member["type"] != member["type"].strip():
                        return True
            except (TypeError, KeyError, AttributeError):
                return True
    return False


def _operator_name(subject: Subject, name: str) -> Iterator[Finding]:
    path = subject.body.path("name")
    if name != (clean := cleaned(name)):
        signature = subject.operator.name[len(name) :]
        # Asked when the fix is wanted, as the other entries may have changed by then.
        file = subject.file
        yield _stray(
            path, name + signature, True, clean + signature, lambda: clean in file.by("name")
        )
    elif " " in _TEMPLATE_ARGUMENTS.sub("", name):
        message = (
            f"The name {shown(name)} is a phrase, so no operator matches it. Use its real name."
        )
        yield Finding(PROSE_IN_NAME, at(*path), message)


def _member_name(subject: Subject, member: Member, name: str) -> Iterator[Finding]:
    framework, path = subject.framework, member.path("name")
    is_attribute = member.list_name == "attributes"
    looked_up = (
        framework.constraint_types
        or (is_attribute and not framework.attribute_names_are_labels)
        or not framework.is_positional(member.list_name)
    )
    if name != cleaned(name):
        body, clean = subject.body, cleaned(name)

        def is_taken() -> bool:
            return looked_up and clean in body.member_names(member.list_name)

        yield _stray(path, name, looked_up, clean, is_taken)
    elif is_attribute and "..." not in name and _is_prose_name(framework, name):
        effect = "it matches no attribute" if looked_up else "it makes a poor label"
        message = f"The name {shown(name)} is prose, so {effect}. Move the rest to the description."
        first = re.match(r"""[`'"]?([\w.-]+)(?: *\(|[`'":]$)""", name)
        severity = None if looked_up else Severity.INFORMATION
        yield Finding(PROSE_IN_NAME, at(*path), message, guess(path, first and first[1]), severity)


def _is_prose_name(framework: Framework, name: str) -> bool:
    """Two words make a fair label, and an unknown framework's names may be labels."""
    may_be_label = framework.attribute_names_are_labels or not framework.is_known
    return bool((_PROSE if may_be_label else _NO_IDENTIFIER).search(name))


def _member_type(subject: Subject, member: Member, name: str) -> Iterator[Finding]:
    framework, path = subject.framework, member.path("type")
    is_attribute = member.list_name == "attributes"
    if is_attribute and framework.accepted_types:
        return  # Any other type makes these loaders throw, which is the greater finding.
    if framework.constraint_types:
        if name != name.strip():
            yield _stray(path, name, False, name.strip())
    elif name != cleaned(name):
        is_marker = (
            framework.variadic(member.list_name) is Marker.TENSORS
            and cleaned(name) == Marker.TENSORS.content
        )
        yield _stray(path, name, is_attribute or framework.type_variables or is_marker)
    elif is_prose_type(name) and name not in subject.config.extra_types:
        message = (
            f"The type {shown(name)} is prose, so Netron only shows it as a label."
            " Use a type such as int32, and move the words to the description."
        )
        severity = None if is_attribute else Severity.INFORMATION
        yield Finding(PROSE_IN_NAME, at(*path), message, [remove_key(path, safe=False)], severity)


def _stray(
    path: JsonPath,
    text: str,
    looked_up: bool,
    clean: str | None = None,
    is_taken: Callable[[], bool] = bool,
) -> Finding:
    clean = cleaned(text) if clean is None else clean

    def fixes() -> list[Fix]:
        # A working twin would be replaced, and a blank inside the name would still not match.
        safe = not is_taken() and not (looked_up and clean.count(" ") > text.strip().count(" "))
        return [change_to(path, clean, safe)] if clean else []

    odd = next((char for char in text if char != " " and char not in clean), " ")
    what = "a stray space"
    if odd != " ":
        what = f"an invisible {unicodedata.name(odd, 'character').lower()} (U+{ord(odd):04X})"
    effect = (
        "Netron does not trim it, so it never matches" if looked_up else "it shows in the label"
    )
    return Finding(
        STRAY_WHITESPACE,
        at(*path),
        f"The {path[-1]} {shown(text)} has {what}; {effect}. Write {shown(clean)}.",
        LateFixes(fixes),
        None if looked_up else Severity.INFORMATION,
    )

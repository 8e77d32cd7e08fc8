"""Reports things that work in Netron, but that its maintainer asks contributors to change."""

import re
from collections.abc import Iterator

from metadata_ls.checker.rule import Finding, Rule, Severity, Subject, at, at_key
from metadata_ls.netron.keys import is_foreign
from metadata_ls.netron.operator import SLOT_LISTS
from metadata_ls.rules.shared.fixes import guess, remove_key
from metadata_ls.text.display import shown
from metadata_ls.text.patterns import lazy_pattern

EMPTY_LIST = Rule(
    "empty-list",
    Severity.HINT,
    "An entry has an empty list of attributes, constants, inputs or outputs.",
    """Netron's own files leave empty lists out, and its maintainer asks contributors to remove
    them. For inputs and outputs the fix is unsafe, because some loaders use labels of their own
    when the list is absent.""",
    bad='[\n  { "name": "Relu", "attributes": [] }\n]',
    good='[\n  { "name": "Relu" }\n]',
)
NUMBERED_NAME = Rule(
    "numbered-name",
    Severity.HINT,
    "An input or output is named only by its number, such as `input0`.",
    """Such a label tells no more than the position does, and Netron's maintainer asks contributors
    for readable names. Names that count from 1, as in the TOSA specification, are accepted.""",
    bad='[\n  { "name": "Add", "inputs": [{ "name": "input0" }, { "name": "input1" }] }\n]',
    good='[\n  { "name": "Add", "inputs": [{ "name": "A" }, { "name": "B" }] }\n]',
)

_LISTS = ("attributes", "constants", *SLOT_LISTS)
_FIRST_NUMBERED = lazy_pattern(r"(?:in|out)(?:puts?)?[_ ]?0", re.IGNORECASE)


def check_empty_lists(subject: Subject) -> Iterator[Finding]:
    fields = subject.body.fields
    if [] not in fields.values():
        return
    # An overlay (a file of changes to one of Netron's metadata files) may use an empty list on
    # purpose, to clear the list in Netron's entry. Such a list is not reported.
    overridden = subject.file.overridden(subject.operator)
    for key in _LISTS:
        if overridden and key in subject.file.body(overridden).fields:
            continue
        if key == "attributes" and subject.framework.drawing.needs_attribute_list:
            continue
        if fields.get(key) == [] and not is_foreign(subject.framework, "operator", key):
            path, loader = subject.body.path(key), subject.loader
            # Removing the list is unsafe if the loader is an old one, which may throw without it.
            safe = key not in SLOT_LISTS and (not loader.is_present or loader.is_recent)
            message = f'"{key}" is empty. Netron\'s own files leave such a list out; remove it.'
            yield Finding(EMPTY_LIST, at_key(*path), message, [remove_key(path, safe)])


def check_numbered_names(subject: Subject) -> Iterator[Finding]:
    for slot in subject.slots:
        side = slot.list_name
        if _FIRST_NUMBERED.fullmatch(slot.name) and subject.framework.is_positional(side):
            path, word = slot.path("name"), side.removesuffix("s")
            is_alone = len(subject.body.fields[side]) == 1
            remedy = f'Write "{word}"' if is_alone else f"Name the {side} for what they are"
            message = f"The label {shown(slot.name)} only repeats the position. {remedy}."
            yield Finding(
                NUMBERED_NAME, at(*path), message, guess(path, word if is_alone else None)
            )

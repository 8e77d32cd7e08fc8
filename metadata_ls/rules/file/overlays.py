"""Checks overlays: files of a user's own entries, which extend one of Netron's metadata files.

Netron's file is called the base. A missing base is reported, and so is anything in the overlay that
only repeats the base.
"""

from collections.abc import Iterator

from metadata_ls.checker.rule import (
    Context,
    Finding,
    Fix,
    Place,
    Rule,
    Severity,
    at,
    at_key,
)
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.netron.overlay import base_name, changed_keys, identity_keys, keys_set
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rules.shared.fixes import remove_key
from metadata_ls.syntax.segment import Segment
from metadata_ls.text.display import printable, shown

MISSING_BASE = Rule(
    "missing-base",
    Severity.INFORMATION,
    "The metadata file that an overlay extends is not found, so the overlay is checked alone.",
    """An overlay, `overlay-NAME-metadata.json`, holds your additions and changes to the
    `NAME-metadata.json` in its folder, or else to the installed Netron's. If neither can be read,
    each entry is checked without the keys that it would inherit, and no loader is consulted.""",
)
IDLE_OVERRIDE = Rule(
    "idle-override",
    Severity.HINT,
    "An overlay's entry, or one of its keys, only repeats the file that the overlay extends.",
    """This happens when a newer Netron includes your change. The repetition has no effect today,
    but would hide Netron's later changes to that key. The fix removes it.""",
    bad='[\n  { "name": "Relu", "category": "Activation" }\n]',
    good='[\n  { "name": "Relu", "category": "Layer" }\n]',
    framework="overlay-caffe",
    beside={"caffe-metadata.json": '[{ "name": "Relu", "category": "Activation" }]'},
)


def check_base(context: Context) -> Iterator[tuple[Segment, Finding]]:
    file = context.file
    if (name := base_name(file.name)) and not file.base:
        message = (
            f"This overlay is checked alone: no readable {printable(name)} lies beside it or in an"
            " installed Netron. Install the netron package, or put the file beside this one."
        )
        yield file.document.head, Finding(MISSING_BASE, Place(), message)


def check_overrides(context: Context) -> Iterator[tuple[Segment, Finding]]:
    file = context.file
    for operator in file.operators if file.base else ():
        if not operator.entry.broken and (overridden := file.overridden(operator)):
            yield from (
                (operator.entry, idle) for idle in _check_repeats(file, operator, overridden)
            )


def _check_repeats(
    file: MetadataFile, operator: Operator, overridden: Operator
) -> Iterator[Finding]:
    framework, written = file.framework, file.written_body(operator)
    own = keys_set(framework, written.fields)
    changed = changed_keys(file.body(overridden).fields, own)
    base = printable(file.home_of(overridden.entry).name)
    if not changed:
        message = f"This override changes nothing: {base} says the same. Remove it."
        fix = Fix("Remove this entry", operator.entry.plain, EntryEditor.remove_entry)
        yield Finding(IDLE_OVERRIDE, at("name"), message, [fix])
        return
    for key in own:
        if key not in changed and key not in identity_keys(framework):
            path = written.path(key)
            message = f"{shown(key)} changes nothing: {base} says the same. Remove it."
            fix = remove_key(path, safe=operator.entry.plain)
            yield Finding(IDLE_OVERRIDE, at_key(*path), message, [fix])

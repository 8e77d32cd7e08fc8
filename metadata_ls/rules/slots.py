"""Variadic and optional markers on inputs and outputs."""

from collections.abc import Iterator

from metadata_ls.netron.framework import Framework, Marker
from metadata_ls.netron.operator import Member
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.modernise import todays_marker
from metadata_ls.rules.engine.fixes import guess, remove_key
from metadata_ls.rules.engine.rule import Finding, Fix, Related, Rule, Severity, Subject, at, at_key
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.spelling import nearest

IGNORED_MARKER = Rule(
    "ignored-marker",
    Severity.WARNING,
    "This loader spells the variadic or optional marker differently, or has none.",
    """A variadic slot is marked with `"list": true`, `"option": "variadic"` or
    `"type": "Tensor[]"`, and an optional one with `"option": "optional"` or `"optional": true`.
    Each loader reads one spelling, not always the same for inputs and outputs. The finding is
    information where the slot is left out anyway.""",
    bad='[\n  { "name": "Concat", "inputs": [{ "name": "inputs", "list": true }] }\n]',
    good='[\n  { "name": "Concat", "inputs": [{ "name": "inputs", "option": "variadic" }] }\n]',
)
SLOT_AFTER_VARIADIC = Rule(
    "slot-after-variadic",
    Severity.WARNING,
    "An input or output follows a variadic one.",
    """Except in tf, a variadic slot takes all remaining connections, so the slots after it stay
    empty. There is no fix, since slots are matched by position.""",
    bad='[\n  { "name": "Pack", "inputs": [{ "name": "x", "list": true }, { "name": "n" }] }\n]',
    good='[\n  { "name": "Pack", "inputs": [{ "name": "n" }, { "name": "x", "list": true }] }\n]',
    framework="tflite",
)

_VARIADIC = (Marker.LIST, Marker.VARIADIC, Marker.TENSORS)
_OPTIONAL = (Marker.OPTION, Marker.OPTIONAL)


def check_slots(subject: Subject) -> Iterator[Finding]:
    framework = subject.framework
    if not framework.is_known:
        return
    greedy: dict[str, Member] = {}
    for slot in subject.slots:
        fields, side = slot.fields, slot.list_name
        if side in greedy:
            yield _after_variadic(greedy[side], slot)
        if framework.variadic(side) is Marker.TENSORS and _is_nearly_tensors(slot.type):
            path = slot.path("type")
            message = (
                f"The {framework.name} loader does not take {shown(slot.type)} for variadic, so the"
                ' slot gets one connection. Write "Tensor[]".'
            )
            yield Finding(IGNORED_MARKER, at(*path), message, guess(path, "Tensor[]"))
        if "list" in fields or "option" in fields or "optional" in fields or _is_tensors(slot):
            if (marker := framework.variadic(side)) and marker.is_on(fields):
                greedy.setdefault(side, slot)
            yield from _check_markers(subject, slot)


def _is_tensors(slot: Member) -> bool:
    return slot.fields.get("type") == "Tensor[]"


def _is_nearly_tensors(name: str) -> bool:
    if name == Marker.TENSORS.content or "[" not in name or name != cleaned(name):
        return False
    return not any(map(str.isdigit, name)) and nearest(name, ["Tensor"], 1) is not None


def _after_variadic(greedy: Member, slot: Member) -> Finding:
    message = (
        f"{shown(slot.name)} follows the variadic {shown(greedy.name)}, which takes all remaining"
        f" {slot.list_name}, so it stays empty. Only the last slot can be variadic."
    )
    links = [Related("The variadic slot", at(*greedy.path("name")))]
    return Finding(SLOT_AFTER_VARIADIC, at(*slot.path("name")), message, related=links)


def _check_markers(subject: Subject, slot: Member) -> Iterator[Finding]:
    framework, side = subject.framework, slot.list_name
    for markers, read in (
        (_VARIADIC, framework.variadic(side)),
        (_OPTIONAL, framework.optional(side)),
    ):
        if read and read.is_on(slot.fields):
            continue
        for marker in markers:
            if marker.is_on(slot.fields) and not _is_excused(subject, slot, marker, read):
                is_last = slot.position == len(subject.body.fields[side]) - 1
                yield _ignored(framework, slot, marker, read, is_last)


def _is_excused(subject: Subject, slot: Member, marker: Marker, read: Marker | None) -> bool:
    framework, side, loader = subject.framework, slot.list_name, subject.loader
    if subject.body.wrapped and todays_marker(framework, side, marker):
        return True  # legacy-layout stands for it.
    if marker is Marker.TENSORS and (read is None or framework.defaults.on_inputs):
        return True  # An ordinary type.
    if marker is Marker.OPTIONAL and framework.inputs_by_name:
        return True  # These are fields, which hold no position.
    if marker is Marker.OPTION and not todays_marker(framework, side, marker):
        return True  # The documentation panel prints it.
    # The loader beside the file is of a release that spelt the marker this way.
    if marker is Marker.VARIADIC and loader.mentions("variadic"):
        return Marker.VARIADIC not in framework.variadic_markers or not (
            read is None or loader.mentions(read.content if read is Marker.TENSORS else read.key)
        )
    return (
        marker is Marker.OPTION
        and Marker.OPTION not in framework.optional_markers
        and (loader.mentions("option"))
    )


def _ignored(
    framework: Framework, slot: Member, marker: Marker, read: Marker | None, is_last: bool
) -> Finding:
    side, path = slot.list_name, slot.path(marker.key)
    severity, better = None, read
    if marker in _VARIADIC:
        effect = "the slot is not made to take all remaining connections"
    elif read:
        effect = "the slot is shown even when it is empty"
    else:
        effect = "the documentation panel does not mark the slot as optional"
        severity, better = Severity.INFORMATION, Marker.OPTION
    fixes = _respelling(slot, marker, better) if better else [remove_key(path, safe=False)]
    if marker in _VARIADIC and not is_last:
        # Once it works, the marker leaves the later slots empty.
        fixes = [fix._replace(safe=False) for fix in fixes]
    remedy = f"Write {better}." if better else f"It has no variadic {side}; remove it."
    if framework.slots_name_attributes and marker in _VARIADIC:
        remedy = 'Use "numberAttr" or "typeListAttr".'
    message = f"The {framework.name} loader ignores {marker} on {side}, so {effect}. {remedy}"
    return Finding(IGNORED_MARKER, at_key(*path), message, fixes, severity)


def _respelling(slot: Member, old: Marker, new: Marker) -> list[Fix]:
    def edits(editor: EntryEditor) -> list[Edit]:
        path = slot.path(old.key)
        if new.key in slot.fields:
            return editor.remove(path) + editor.set_value(slot.path(new.key), new.content)
        if old is Marker.TENSORS:
            return editor.add_key(slot.path(new.key), new.content, after=old.key)
        return editor.rename_key(path, new.key) + editor.set_value(path, new.content)

    overwrites = slot.fields.get(new.key, "Tensor") != "Tensor"
    return [Fix(f"Write {new}", not overwrites, edits)]

"""Checks the keys, such as `"list": true`, that mark an input or output as variadic or optional.

The code calls such a key a marker, and an input or output a slot.
"""

from collections.abc import Iterator

from metadata_ls.checker.rule import Finding, Fix, Related, Rule, Severity, Subject, at, at_key
from metadata_ls.netron.frameworks.choices import OPTIONAL_MARKERS, VARIADIC_MARKERS, Marker
from metadata_ls.netron.loader import Evidence, Loader
from metadata_ls.netron.operator import Member
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.modernise import todays_marker
from metadata_ls.rules.file.loaders import ignores
from metadata_ls.rules.shared.fixes import guess, remove_key
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.spelling import nearest

IGNORED_MARKER = Rule(
    "ignored-marker",
    Severity.WARNING,
    "An input or output is marked as variadic or optional in a way that this loader ignores.",
    """A variadic input or output, which takes several connections, is marked with `"list": true`,
    `"option": "variadic"` or `"type": "Tensor[]"`. An optional one is marked with
    `"option": "optional"` or `"optional": true`. Each loader reads only one spelling, or none, and
    not always the same for inputs and outputs; the message says which to write. The finding is only
    information if it makes no difference to how the node is drawn.""",
    bad='[\n  { "name": "Concat", "inputs": [{ "name": "inputs", "list": true }] }\n]',
    good='[\n  { "name": "Concat", "inputs": [{ "name": "inputs", "option": "variadic" }] }\n]',
)
SLOT_AFTER_VARIADIC = Rule(
    "slot-after-variadic",
    Severity.WARNING,
    "An input or output follows a variadic one.",
    """Except in tf, a variadic input takes all remaining connections, so the inputs after it stay
    empty, and likewise for outputs. A modified loader might reserve connections for the later ones,
    so the message says "may" unless the loader beside the file clearly does not. There is no fix,
    because inputs and outputs are matched by position and only you know the right order.""",
    bad='[\n  { "name": "Pack", "inputs": [{ "name": "x", "list": true }, { "name": "n" }] }\n]',
    good='[\n  { "name": "Pack", "inputs": [{ "name": "n" }, { "name": "x", "list": true }] }\n]',
    framework="tflite",
)


def check_slots(subject: Subject) -> Iterator[Finding]:
    loader = subject.loader
    if not subject.framework.is_known and not loader.is_present:
        return
    variadic: dict[str, Member] = {}
    for slot in subject.slots:
        fields, side = slot.fields, slot.list_name
        if side in variadic:
            yield _after_variadic(loader, variadic[side], slot)
        if _is_nearly_tensors(slot.type) and loader.variadic(side) is Marker.TENSORS:
            path = slot.path("type")
            message = (
                f"The {loader.name} loader does not take {shown(slot.type)} for variadic, so the"
                ' slot gets one connection. Write "Tensor[]".'
            )
            yield Finding(IGNORED_MARKER, at(*path), message, guess(path, "Tensor[]"))
        if "list" in fields or "option" in fields or "optional" in fields or _is_tensors(slot):
            is_last = slot.position == len(subject.body.fields[side]) - 1
            if (
                not is_last
                and not subject.framework.members.inputs_by_name
                and _is_variadic(loader, slot)
            ):
                variadic.setdefault(side, slot)
            yield from _check_markers(subject, slot, is_last)


def _is_variadic(loader: Loader, slot: Member) -> bool:
    present = (marker for marker in VARIADIC_MARKERS if marker.is_on(slot.fields))
    return any(loader.reads_marker(slot.list_name, marker) is Evidence.READ for marker in present)


def _is_tensors(slot: Member) -> bool:
    return slot.fields.get("type") == "Tensor[]"


def _is_nearly_tensors(name: str) -> bool:
    """True if a type looks like a misspelling of `Tensor[]`, such as `tensor[]`."""
    if name == Marker.TENSORS.content or "[" not in name or name != cleaned(name):
        return False
    return not any(map(str.isdigit, name)) and nearest(name, ["Tensor"], 1) is not None


def _after_variadic(loader: Loader, variadic: Member, slot: Member) -> Finding:
    side = slot.list_name
    markers = (marker for marker in VARIADIC_MARKERS if marker.is_on(variadic.fields))
    if any(loader.gives_variadic_the_rest(side, marker) for marker in markers):
        effect = (
            f"takes all remaining {side}, so it stays empty. Only the last slot can be variadic."
        )
    else:
        effect = (
            f"may take all remaining {side} and leave it empty. Check whether the {loader.name}"
            " loader beside this file keeps connections back for later slots."
        )
    message = f"{shown(slot.name)} follows the variadic {shown(variadic.name)}, which {effect}"
    links = [Related("The variadic slot", at(*variadic.path("name")))]
    return Finding(SLOT_AFTER_VARIADIC, at(*slot.path("name")), message, related=links)


def _check_markers(subject: Subject, slot: Member, is_last: bool) -> Iterator[Finding]:
    loader, side = subject.loader, slot.list_name
    for markers, choose in (
        (VARIADIC_MARKERS, loader.variadic),
        (OPTIONAL_MARKERS, loader.optional),
    ):
        present = [marker for marker in markers if marker.is_on(slot.fields)]
        suspects = [marker for marker in present if not _is_excused(subject, slot, marker)]
        is_read = (loader.reads_marker(side, marker) is Evidence.READ for marker in present)
        if suspects and not any(is_read):
            for marker in suspects:
                if marker is not Marker.TENSORS or choose(side):
                    yield _ignored(loader, slot, marker, choose(side), is_last)


def _is_excused(subject: Subject, slot: Member, marker: Marker) -> bool:
    """True if a key such as `"list": true` should not be reported even if the loader ignores it."""
    framework, side, loader = subject.framework, slot.list_name, subject.loader
    is_retired = todays_marker(framework, side, marker) is not None
    if is_retired and subject.body.wrapped and loader.reads_wrapper is not Evidence.READ:
        return True  # The legacy-layout rule reports this old-style entry, and its fix converts it.
    if marker is Marker.TENSORS:
        # Some loaders take `"type": "Tensor[]"` to mean variadic. In others it is an ordinary type,
        # which the author need not have meant as variadic.
        return framework.drawing.defaults.on_inputs or not framework.variadic(side)
    if marker is Marker.OPTIONAL:
        # `"optional": true` does no harm if the loader finds inputs by name and not by position.
        return framework.members.inputs_by_name
    if marker is Marker.OPTION:
        # Even if the loader ignores `"option": "optional"`, Netron's documentation panel shows it.
        return not is_retired or loader.optional(side) is None
    return False


def _ignored(
    loader: Loader, slot: Member, marker: Marker, read: Marker | None, is_last: bool
) -> Finding:
    side, path = slot.list_name, slot.path(marker.key)
    evidence, is_variadic = loader.reads_marker(side, marker), marker in VARIADIC_MARKERS
    severity, better = None, read
    if is_variadic:
        effect = "the slot is not made to take all remaining connections"
    elif read:
        effect = "the slot is shown even when it is empty"
    else:
        effect = "the documentation panel does not mark the slot as optional"
        severity, better = Severity.INFORMATION, Marker.OPTION
    fixes = _marker_fixes(slot, marker, better) if better else [remove_key(path, safe=False)]
    # Making an input or output variadic is safe only if it is the last in its list, since it would
    # take the connections of the later ones. No fix is safe if the loader may read the key.
    if (is_variadic and not is_last) or evidence is Evidence.UNCLEAR:
        fixes = [fix._replace(safe=False) for fix in fixes]
    remedy = f"Write {better}." if better else f"It has no variadic {side}; remove it."
    if (
        is_variadic
        and not better
        and loader.framework.is_known
        and loader.framework.members.slots_name_attributes
    ):
        remedy = 'Use "numberAttr" or "typeListAttr".'
    consequence = f", so {effect}" if evidence is Evidence.UNREAD else ""
    lead = f"The {loader.name} loader {ignores(evidence)}"
    message = f"{lead} {marker} on {side}{consequence}. {remedy}"
    return Finding(IGNORED_MARKER, at_key(*path), message, fixes, severity)


def _marker_fixes(slot: Member, old: Marker, new: Marker) -> list[Fix]:
    def edits(editor: EntryEditor) -> list[Edit]:
        path = slot.path(old.key)
        if new.key in slot.fields:
            return editor.remove(path) + editor.set_value(slot.path(new.key), new.content)
        if old is Marker.TENSORS:
            return editor.add_key(slot.path(new.key), new.content, after=old.key)
        return editor.rename_key(path, new.key) + editor.set_value(path, new.content)

    overwrites = slot.fields.get(new.key, "Tensor") != "Tensor"
    return [Fix(f"Write {new}", not overwrites, edits)]

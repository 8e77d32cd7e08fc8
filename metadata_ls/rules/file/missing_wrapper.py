"""Reports keys outside an entry's `schema` object, where an old Netron needs them inside."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from metadata_ls.checker.rule import Context, Finding, Fix, Rule, Severity, at, at_key
from metadata_ls.netron.keys import WRAPPER, keys_of
from metadata_ls.netron.loader import Evidence, Loader
from metadata_ls.rewrite.content import Drop
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.rewrite.spacing import lay_out, on_one_line
from metadata_ls.rules.shared.fixes import remove_key
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.values import same_value
from metadata_ls.text.display import listed, shown
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import LINE_END

MISSING_WRAPPER = Rule(
    "missing-wrapper",
    Severity.WARNING,
    "The loader beside the file is old, and reads only the keys inside a `schema` object.",
    """Loaders from before March 2021 expect `{"name": ..., "schema": {...}}`. They ignore other
    keys outside `schema`, so an entry in today's layout gives its node no colour, labels or
    documentation. Some of them throw on an entry without `schema`, and then use no entry of the
    file, which makes the finding an error. The fix moves the keys inside.""",
    bad='[\n  { "name": "Relu", "category": "Activation" }\n]',
    good='[\n  { "name": "Relu", "schema": { "category": "Activation" } }\n]',
    beside={"caffe.js": "for (const item of JSON.parse(data)) types.set(item.name, item.schema);"},
)


def check_wrappers(context: Context) -> Iterator[tuple[Segment, Finding]]:
    file, loader = context.file, context.loader
    if not loader.needs_wrapper:
        return
    for entry in file.document.entries:
        fields = file.document.value(entry)
        if entry.broken or not isinstance(fields, dict):
            continue
        if WRAPPER not in fields:
            yield from ((entry, finding) for finding in _without_wrapper(loader, entry, fields))
        elif isinstance(fields[WRAPPER], dict):
            yield from ((entry, finding) for finding in _beside_wrapper(loader, entry, fields))


def _without_wrapper(loader: Loader, entry: Segment, fields: dict[str, Any]) -> Iterator[Finding]:
    read_outside = loader.keys_read_outside_wrapper or {"name"}
    lost = [key for key in fields if key not in read_outside]
    lead = f"The {loader.name} loader beside this file"
    fixes = _moving_fixes(loader, entry, lost)
    if loader.throws_without_wrapper:
        message = (
            f'{lead} throws on an entry without a "schema" wrapper, and then uses no entry of this'
            f" file. {'Wrap the keys' if lost else 'Add an empty one'}."
        )
        yield Finding(MISSING_WRAPPER, at("name"), message, fixes, Severity.ERROR)
    elif lost:
        message = (
            f'{lead} only reads what is inside a "schema" wrapper, so there is no colour, label or'
            " documentation. Wrap the keys."
        )
        yield Finding(MISSING_WRAPPER, at("name"), message, fixes)


def _beside_wrapper(loader: Loader, entry: Segment, fields: dict[str, Any]) -> Iterator[Finding]:
    if (read_outside := loader.keys_read_outside_wrapper) is None:
        return
    # A key that the loader would not read inside `schema` either is not reported here, since moving
    # it would not help. The unknown-key rule reports it.
    lost = [
        key
        for key in fields
        if key not in read_outside
        and (key in keys_of("operator") or loader.reads((key,)) is Evidence.READ)
    ]
    inner = fields[WRAPPER]
    for key in lost:
        lead = f'The {loader.name} loader beside this file drops {shown(key)} outside "schema"'
        if key not in inner:
            message = f"{lead}. Move it inside."
            fixes = _moving_fixes(loader, entry, [other for other in lost if other not in inner])
        else:
            message = f"{lead}, and uses the one inside. Remove one of the two."
            is_same = same_value(fields[key], inner[key])
            fixes = [remove_key((key,), safe=is_same)._replace(is_only_offered=not is_same)]
        yield Finding(MISSING_WRAPPER, at_key(key), message, fixes)


def _moving_fixes(loader: Loader, entry: Segment, keys: list[str]) -> list[Fix]:
    if not entry.plain:
        return []  # No fix is offered, since rewriting would lose a comment or a repeated key.
    names = listed([shown(key) for key in keys])
    title = f'Move {names} into "schema"' if keys else 'Add an empty "schema"'
    is_certain = loader.keys_read_outside_wrapper is not None
    return [Fix(title, is_certain, partial(_move_into_wrapper, keys))]


def _move_into_wrapper(keys: list[str], editor: EntryEditor) -> list[Edit]:
    """Rewrites an entry so that the given keys are inside its `schema` object, which goes last."""
    document = editor.file.document
    fields = document.value(editor.entry)
    inside = [editor.child_text((key,)) for key in keys]
    inside += [editor.child_text((WRAPPER, key)) for key in fields.get(WRAPPER, ())]
    outside = [editor.child_text((key,)) for key in fields if key not in (*keys, WRAPPER)]
    wrapper = f'"{WRAPPER}": {{{", ".join(inside)}}}'
    text = f"{{{', '.join([*outside, wrapper])}}}"
    span = document.locate(editor.entry, ())
    old_text = document.buffer.slice(*span)
    if LINE_END.search(old_text):
        text = lay_out(text, detect_layout(editor.file), 1, in_list=True)
    else:
        text = on_one_line(text, old_text)
    editor.drops.append(Drop(span, only_moves=True))
    return [Edit(*span, text)]

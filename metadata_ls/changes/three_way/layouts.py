"""Decides how the merged file is formatted, and converts each version's entries to match.

Indentation, old key names and the old nested `schema` object are decided separately, each by the
branch that changed it. So if one branch has removed the `schema` objects and the other has changed
the indentation, the merged file has both changes.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from metadata_ls.changes.three_way.versions import Three
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.choices import Style
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.keys import WRAPPER, renamed_keys
from metadata_ls.rewrite.layout import THOROUGH_SAMPLE, Layout, detect_layout
from metadata_ls.rewrite.spacing import lay_out, on_one_line
from metadata_ls.syntax.parser import parse
from metadata_ls.syntax.tree import Kind, Pair
from metadata_ls.syntax.values import to_token
from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.positions import LINE_END

Form = dict[str, bool]
"""Says which of Netron's old conventions a file follows, as in `{"schema": True}`.

"schema" is True if entries nest their keys in a `schema` object. An old key name, such as "domain",
is True if it is used in place of today's name. A convention is left out if no entry shows it either
way.
"""

_SAMPLED_ENTRIES = 200
_LIST_OF_OBJECTS = r'":\s*\[\s*\{'


def form_of(framework: Framework, entries: Iterable[object]) -> Form:
    """Finds which old conventions most of these entries follow.

    The conventions are nesting the keys in a `schema` object, and old key names such as `domain`.
    """
    flat: Counter[str] = Counter()
    wrapped: Counter[str] = Counter()
    bodies = 0
    for entry in entries:
        if isinstance(entry, dict):
            flat.update(entry.keys())
            bodies += len(entry) > 1
            if isinstance(entry.get(WRAPPER), dict):
                wrapped.update([WRAPPER, *entry[WRAPPER]])
    form = {WRAPPER: 2 * wrapped[WRAPPER] > bodies} if bodies else {}
    keys = flat + wrapped
    for retired, successor in renamed_keys(framework).items():
        if keys[retired] or keys[successor]:
            form[retired] = keys[retired] > keys[successor]
    return form


def form_changes(forms: Three[Form]) -> Three[Form]:
    """Works out how the entries of each of the three versions must be converted for the merge.

    For example, `{"schema": False}` says to move a version's keys out of the old `schema` object,
    because a branch has done so.
    """
    merged = {}
    for aspect in forms.base | forms.ours | forms.theirs:
        # If the common ancestor shows neither the old nor the new convention, assume the old. A
        # branch with the new convention then counts as having changed it, and wins.
        before = forms.base.get(aspect, True)
        ours, theirs = forms.ours.get(aspect, before), forms.theirs.get(aspect, before)
        merged[aspect] = Three(before, ours, theirs).changed
    return forms.each(
        lambda own: {aspect: merged[aspect] for aspect in own if own[aspect] != merged[aspect]}
    )


def in_form(framework: Framework, text: str, changes: Form, layout: Layout) -> str:
    """Converts an entry's text between Netron's old and new form, as `changes` says.

    That moves its keys into or out of a nested `schema` object, and renames keys such as `domain`
    and `module`. A change that would give the entry the same key twice is skipped.
    """
    if not text.startswith("{"):
        return text
    for retired, successor in renamed_keys(framework).items():
        if retired in changes:
            old, new = (successor, retired) if changes[retired] else (retired, successor)
            text = _with_key_renamed(text, old, new) if f'"{old}"' in text else text
    if WRAPPER not in changes:
        return text
    converted = _wrapped(text) if changes[WRAPPER] else _unwrapped(text)
    if converted == text:
        return text
    return lay_out(converted, layout) if LINE_END.search(text) else on_one_line(converted, text)


def _own_pairs(text: str) -> list[Pair]:
    """Returns an entry's keys and values, with a nested `schema` object replaced by its keys."""
    pairs = []
    for pair in parse(text, 0).pairs:
        if pair.key.value == WRAPPER and pair.value and pair.value.kind is Kind.OBJECT:
            pairs += pair.value.pairs
        else:
            pairs.append(pair)
    return pairs


def _with_key_renamed(text: str, old: str, new: str) -> str:
    keys = [pair.key for pair in _own_pairs(text)]
    if any(key.value == new for key in keys):
        return text
    return apply_edits(text, [Edit(*key.span, to_token(new)) for key in keys if key.value == old])


def _as_object(text: str, pairs: list[Pair]) -> str:
    return "{" + ", ".join(text[pair.span.start : pair.span.end] for pair in pairs) + "}"


def _unwrapped(text: str) -> str:
    entry = parse(text, 0).value
    wrapper = entry.get(WRAPPER)
    if not isinstance(wrapper, dict) or not entry.keys().isdisjoint(wrapper):
        return text
    return _as_object(text, _own_pairs(text))


def _wrapped(text: str) -> str:
    tree = parse(text, 0)
    name = tree.pair("name")
    inner = [pair for pair in tree.pairs if pair is not name]
    if not name or not inner or tree.pair(WRAPPER):
        return text
    return f'{_as_object(text, [name])[:-1]}, "{WRAPPER}": {_as_object(text, inner)}}}'


class Whitespace(NamedTuple):
    """How a file indents and breaks its lines. A field is None if the text does not show it."""

    indent: str | None = None
    style: Style | None = None
    is_one_line: bool | None = None
    """True if most entries take one line."""

    def overruled_by(self, other: "Whitespace") -> "Whitespace":
        aspects = zip(self, other, strict=True)
        return Whitespace._make(own if wanted is None else wanted for own, wanted in aspects)

    def suits(self, merged: "Whitespace") -> bool:
        return all(own in (None, wanted) for own, wanted in zip(self, merged, strict=True))


class Respacing:
    """Re-indents the entries of each version to the whitespace that the merged file will have."""

    def __init__(self, files: Three[MetadataFile], may_be_respaced: Three[bool]) -> None:
        layouts = files.each(lambda file: detect_layout(file, THOROUGH_SAMPLE))
        examples = files.each(_one_line_example)
        detected = Three(*map(_whitespace, files, layouts, examples))
        own = Three(
            *(
                whitespace if may_differ else whitespace.overruled_by(detected.base)
                for whitespace, may_differ in zip(detected, may_be_respaced, strict=True)
            )
        )
        aspects = (Three(*aspect) for aspect in zip(*own, strict=True))
        merged = Whitespace._make(aspect.changed_if_shown for aspect in aspects)
        layout = layouts.changed
        self.layout = layout._replace(
            indent=merged.indent or layout.indent, style=merged.style or layout.style
        )
        self._example = (examples.ours or examples.theirs) if merged.is_one_line else ""
        self.is_needed = own.each(lambda whitespace: not whitespace.suits(merged))

    def applied(self, text: str) -> str:
        return on_one_line(text, self._example) if self._example else lay_out(text, self.layout)


def _whitespace(file: MetadataFile, layout: Layout, one_line_example: str) -> Whitespace:
    if not file.document.entries:
        return Whitespace()
    if one_line_example:
        return Whitespace(is_one_line=True)
    has_members = re.search(_LIST_OF_OBJECTS, file.document.buffer.slice(0, THOROUGH_SAMPLE))
    return Whitespace(layout.indent, layout.style if has_members else None, is_one_line=False)


def _one_line_example(file: MetadataFile) -> str:
    """Returns an entry to copy the spacing from, if the file has one entry per line, or else ""."""
    document = file.document
    texts = [
        document.text(entry)[entry.start : entry.end]
        for entry in document.entries[:_SAMPLED_ENTRIES]
    ]
    short = [text for text in texts if not LINE_END.search(text)]
    return max(short, key=len) if 2 * len(short) > len(texts) else ""

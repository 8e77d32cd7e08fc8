"""Converts an old metadata file into the form that today's Netron reads.

Old files nest each entry's keys in a `schema` object, use key names such as `domain` for `module`,
or are written in JSON5.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.choices import Marker
from metadata_ls.netron.keys import WRAPPER, renamed_keys
from metadata_ls.netron.loader import Evidence, Loader
from metadata_ls.rewrite.content import Drop, value_of, values_in
from metadata_ls.rewrite.layout import THOROUGH_SAMPLE, Layout, detect_layout
from metadata_ls.rewrite.modernise import (
    Fields,
    Modernised,
    modernise,
    modernise_for_loader,
    still_read,
)
from metadata_ls.rewrite.soundness import RefusedError, require_sound
from metadata_ls.rewrite.spacing import lay_out, on_one_line
from metadata_ls.rewrite.strict import strict_drops, strict_edit, strict_spelling
from metadata_ls.syntax.segment import Role, Segment
from metadata_ls.syntax.tree import Kind, Node, ProblemKind
from metadata_ls.syntax.values import same_value, to_token
from metadata_ls.text.advice import Advice
from metadata_ls.text.display import printable, shortened, shown
from metadata_ls.text.edits import Edit, narrowed
from metadata_ls.text.positions import LINE_END
from metadata_ls.text.steps import Steps

MIGRATE_ACTION = "Migrate to the Current Layout"
"""Editors offer the migration as a code action with this title."""

# The keys and values of the old form, which a migration may remove without that counting as lost
# text.
_RETIRED_VALUES = (
    *(WRAPPER, "bindings", "src", "src_type", "status", "common", "name", "type"),
    *((marker.key, marker.content) for marker in Marker),
)


class Note(NamedTuple):
    line: int
    text: str


class Migration:
    def __init__(self) -> None:
        self.edits: list[Edit] = []
        self.notes: list[Note] = []
        """Messages that tell the user what the migration removes, and what to fix by hand."""
        self.drops: list[Drop] = []
        """The text that the edits remove on purpose. Edits that lose other text are refused."""


class _Text(str):
    token: str


class _Number(float):
    token: str


def hindrance(file: MetadataFile) -> str | None:
    """Says why the file must stay in its old form, or returns None if it can be converted.

    The reason is always that Netron's JavaScript loader in the same folder, such as `onnx.js`, is
    old too, and would not understand the converted file.
    """
    loader = file.loader
    if not file.wrapped:
        is_strict = not any(segment.problems for segment in file.document.segments)
        return _spelling_still_read(file) if is_strict else None
    if loader.is_present and loader.reads_wrapper is not Evidence.UNREAD:
        return _loader_reads(loader, f'the "{WRAPPER}" wrapper', loader.reads_wrapper)
    return None


def _spelling_still_read(file: MetadataFile) -> str | None:
    """Names an old key or type name in the file that Netron's loader script still reads, if any."""
    if not file.loader.is_present:
        return None
    for entry in file.document.entries:
        value = file.document.value(entry)
        if isinstance(value, dict) and (spelling := still_read(file.loader, value)):
            return _loader_reads(file.loader, *spelling)
    return None


def _loader_reads(loader: Loader, what: str, evidence: Evidence) -> str:
    verb = "reads" if evidence is Evidence.READ else "may read"
    return f"the {loader.name} loader beside it {verb} {what}"


def _line_of_guess(file: MetadataFile) -> int | None:
    r"""Returns the line of the first string whose backslashes are ambiguous, if there is one.

    In `"\alpha \times"`, for example, `\t` may be a tab or the start of a LaTeX command.
    """
    for segment in file.document.segments:
        for problem in segment.problems:
            if (spelling := strict_spelling(file, segment, problem)) and spelling.is_guess:
                return file.line(file.document.origin(segment) + problem.span.start)
    return None


def migrate(file: MetadataFile, force: bool = False) -> Steps[Migration]:
    """Works out the edits that convert an old file to today's form, or raises RefusedError.

    Without `force`, old keys and type names are kept if Netron's loader script for this file, such
    as `onnx.js`, still reads them.
    """
    require_sound(file)
    if not force and (why := hindrance(file)):
        raise RefusedError(Advice(f"{why}; update the loader, or use ", "migrate --force"))
    if not force and (line := _line_of_guess(file)):
        why = f"a string on line {line} has backslashes that may be text or escapes"
        remedy = "double those that are text, or accept a guess with "
        raise RefusedError(Advice(f"{why}; {remedy}", "migrate --force"))
    change = modernise if force else modernise_for_loader
    migration = Migration()
    layout = detect_layout(file, THOROUGH_SAMPLE)
    for segment in file.document.segments:
        rewritten = segment.role is Role.ENTRY and migrate_entry(
            file, segment, change, layout, migration
        )
        _make_strict(file, segment, rewritten, migration)
        yield
    if not force and (why := _spelling_still_read(file)):
        migration.notes.append(
            Note(1, f"{why}, so the entries that have it keep their old spellings")
        )
    if file.is_json5:
        migration.notes.append(Note(1, f"Netron looks for {file.name[:-1]}; rename the file"))
    migration.notes.sort(key=lambda note: note.line)
    return migration


def migrate_entry(
    file: MetadataFile,
    entry: Segment,
    change: Callable[[Loader, Fields], Modernised],
    layout: Layout,
    migration: Migration,
) -> bool:
    """Converts one old entry with `change`, and adds the edits and messages to `migration`.

    Returns False if the entry is already in today's form. Raises RefusedError if the entry gives
    one key two different values.
    """
    document = file.document
    value = document.value(entry)
    if not isinstance(value, dict):
        return False
    plan = change(file.loader, value)
    if not plan.conflicts and same_value(plan.value, value):
        return False
    line = file.line(document.locate(entry, ("name",)).start)
    name = shown(value.get("name"))
    if plan.conflicts:
        raise RefusedError(f"in {name} on line {line}, {plan.conflicts[0]}; keep one of them")
    text, tree = document.text(entry), document.tree(entry)
    strict = {
        problem.span.start: spelling.token
        for problem in entry.problems
        if (spelling := strict_spelling(file, entry, problem))
    }
    repeats = _repeated_pairs(tree)
    notes = plan.notes + [
        f"dropped the repeated {shown(key)}: {shown(lost.value)}"
        for key, lost, kept in repeats
        if not same_value(lost.value, kept)
    ]
    spelt = change(file.loader, _spelt(tree, text, strict))
    new = _dump(spelt.value)
    old = text[entry.start : entry.end]
    if layout.line_entry_indent is not None and not LINE_END.search(old):
        new = on_one_line(new, old)
    elif LINE_END.search(text, 0, entry.end):
        new = lay_out(new, layout)
    migration.edits += narrowed(old, new, document.span(entry).start)
    migration.notes += [Note(line, f"{name}: {note}") for note in notes]
    # Edits are refused if they lose or reorder text that they have not declared. Converting an
    # entry reorders its keys, so declare every value that is still somewhere in the new entry,
    # along with those that are removed on purpose.
    named = [*_RETIRED_VALUES, *renamed_keys(file.framework), *spelt.dropped]
    hidden = [text[lost.start : lost.end] for _, lost, _ in repeats]
    may_go = set(values_in("\n".join([_dump(named), *hidden, new]), file.is_json5))
    migration.drops.append(
        Drop(document.span(entry), lambda token: value_of(token, file.is_json5) in may_go)
    )
    return True


def _make_strict(file: MetadataFile, segment: Segment, rewritten: bool, into: Migration) -> None:
    for problem in segment.problems:
        span = problem.span.shifted(file.document.origin(segment))
        if not (spelling := strict_spelling(file, segment, problem)):
            raise RefusedError(
                f"{problem.detail.lower()} on line {file.line(span.start)} has no spelling in JSON"
            )
        into.drops += strict_drops(file, segment, problem)
        if spelling.is_guess:
            note = (
                f"guessed which backslashes are text: {printable(shortened(spelling.token, 400))}"
            )
            into.notes.append(Note(file.line(span.start), note))
        if problem.kind in (ProblemKind.COMMENT, ProblemKind.TITLE):
            what = "comment" if problem.kind is ProblemKind.COMMENT else "title line"
            dropped = printable(shortened(file.document.buffer.slice(*span), 400))
            into.notes.append(Note(file.line(span.start), f"dropped the {what} {dropped}"))
        if not (rewritten and segment.start <= problem.span.start < segment.end):
            edit = strict_edit(file, segment, problem)
            # The edits that delete two neighbouring comments may both cover the whitespace between
            # them. Edits must not overlap, so this edit starts where the previous edit ends.
            done = into.edits[-1].end if into.edits and into.edits[-1].start <= edit.start else 0
            into.edits.append(edit._replace(start=max(edit.start, done)))


def _repeated_pairs(tree: Node) -> list[tuple[str, Node, Any]]:
    """Finds keys that an object has twice. Lists each with its ignored and its effective value."""
    return [
        (pair.key.value, pair.value, node.value[pair.key.value])
        for _, node in tree.walk()
        for pair in node.pairs
        if pair.value and pair is not node.pair(pair.key.value)
    ]


def _spelt(node: Node, text: str, strict: dict[int, str]) -> Any:
    """Returns a JSON value whose strings and numbers also carry their source text.

    That lets the converted entry keep each spelling, so that `1.0` does not become `1`.
    """
    if node.kind is Kind.OBJECT:
        return {
            pair.key.value: _spelt(pair.value, text, strict) for pair in node.pairs if pair.value
        }
    if node.kind is Kind.ARRAY:
        return [_spelt(item, text, strict) for item in node.items]
    token = strict.get(node.start) or text[node.start : node.end]
    if isinstance(node.value, str | float) or token == "-0":
        value = _Text(node.value) if isinstance(node.value, str) else _Number(node.value)
        value.token = token
        return value
    return node.value


def _dump(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{to_token(k)}: {_dump(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_dump, value)) + "]"
    return value.token if isinstance(value, _Text | _Number) else to_token(value)

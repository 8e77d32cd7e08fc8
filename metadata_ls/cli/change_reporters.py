"""Prints what `diff` found: as text, Markdown, JSON, or a file of just the changed entries."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from metadata_ls.changes.diff import ChangedOperator, ChangeKind, Difference, Shifts, contents_of
from metadata_ls.changes.overlay import as_overlay, overlay_text
from metadata_ls.cli.console import Line, UsageError, print_json_rows, print_lines, say
from metadata_ls.cli.inputs import shown_path
from metadata_ls.ide.markup import Markup
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.overlay import EMPTY_OVERLAY
from metadata_ls.syntax.document import Document
from metadata_ls.syntax.values import is_finite
from metadata_ls.text.display import counted, listed, printable, shortened

_MARKS: dict[ChangeKind, tuple[str, str]] = {
    "added": ("+", "green"),
    "removed": ("-", "red"),
    "changed": ("~", "yellow"),
}
_VALUE_LENGTH = 70
_CONTENT_LENGTH = 120
# The Markdown report is meant to be posted on a pull request, so it stays well below GitHub's limit
# of 65,536 characters for a comment.
_MOST_MARKDOWN_BYTES = 30_000
_MOST_MARKDOWN_LINES_AN_OPERATOR = 20
_MOST_MARKDOWN_FAILURES = 10

_Quote = Callable[[str], str]
"""A quoting function escapes text from a file, so that it cannot act as markup in the output."""


class Compared(NamedTuple):
    file: MetadataFile
    """Either version of the file. It tells which framework both versions are read as."""
    old: Document
    new: Document


class ChangedFile(NamedTuple):
    path: Path
    note: str
    """The remark printed after the path: "new file", "deleted", or empty for an edited file."""
    operators: list[ChangedOperator]
    old_path: Path | None = None
    """The file's former path if it was renamed, and otherwise None."""
    compared: Compared | None = None


def _summary(changed: list[ChangedFile], failures: list[str]) -> str:
    operators = [operator for file in changed for operator in file.operators]
    if not operators:
        return "No operator differs in the other files." if failures else "No operator differs."
    kinds = Counter(operator.kind for operator in operators)
    counts = listed([f"{kinds[kind]:,} {kind}" for kind in _MARKS if kinds[kind]])
    summary = f"Operators in {counted(len(changed), 'file')}: {counts}."
    if shifting := sum(operator.shifts_positions for operator in operators):
        summary += f" Positions shift in {counted(shifting, 'operator')}."
    return summary


def _file_title(file: ChangedFile, quote: _Quote) -> str:
    if file.old_path:
        return f"{quote(shown_path(file.path))} (renamed from {quote(shown_path(file.old_path))})"
    return quote(shown_path(file.path)) + (f" ({file.note})" if file.note else "")


def _operator_title(operator: ChangedOperator, quote: _Quote) -> str:
    title = quote(operator.label) if operator.label else "an entry without a name"
    return f"{title} (shadowed by another entry)" if operator.is_shadowed else title


def _described(difference: Difference, quote: _Quote) -> str:
    old, new = (json.dumps(value, ensure_ascii=False) for value in (difference.old, difference.new))
    start = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
    if difference.kind != "changed":
        values = [old if difference.kind == "removed" else new]
    elif start > _VALUE_LENGTH * 2 // 3:
        # Long values are shown from just before the first character in which they differ.
        values = ["…" + value[start - _VALUE_LENGTH // 3 :] for value in (old, new)]
    else:
        values = [old, new]
    shown = " → ".join(quote(shortened(value, _VALUE_LENGTH)) for value in values)
    return f"{quote(difference.field)}: {shown}"


def _consequence(shifts: Shifts, quote: _Quote) -> str:
    if shifts.first[0].new is None:
        names = [quote(shift.name or '""') for shift in shifts.first]
        effect = "a variadic member takes all remaining values, which changes those of"
    else:
        names = [f"{quote(shift.name)} ({shift.old} → {shift.new})" for shift in shifts.first]
        effect = "Netron goes by position, so other values now get the labels"
    if shifts.more:
        names.append(f"{shifts.more:,} more")
    return f"{effect} {listed(names)}"


def _without_repeated_shifts(operator: ChangedOperator) -> Iterator[Difference]:
    """Yields an operator's differences, without repeating the warning that list items have moved.

    Inserting two inputs in a row moves the same later inputs, so only the second insertion keeps
    the warning.
    """
    inner = [difference for difference in operator.differences if difference.field]
    for difference, following in zip_longest(inner, inner[1:]):
        is_repeated = following and following.shifts == difference.shifts
        yield difference._replace(shifts=None) if is_repeated and difference.shifts else difference


def _text_lines(file: ChangedFile) -> Iterator[Line]:
    yield [(_file_title(file, printable), "bold")]
    for operator in file.operators:
        mark, style = _MARKS[operator.kind]
        yield [(f"  {mark} {_operator_title(operator, printable)}", style)]
        for difference in _without_repeated_shifts(operator):
            mark, style = _MARKS[difference.kind]
            yield [(f"      {mark} ", style), (_described(difference, printable), "")]
            if difference.shifts:
                consequence = _consequence(difference.shifts, printable)
                yield [("        warning: positions shift", "bold red"), (f": {consequence}.", "")]
    yield []


def _print_text(changed: list[ChangedFile], failures: list[str]) -> None:
    print_lines(line for file in changed for line in _text_lines(file))
    if changed or not failures:
        print(_summary(changed, failures))


def _markdown_item(operator: ChangedOperator, quote: _Quote, shows_contents: bool) -> str:
    lines = [f"- {operator.kind.capitalize()} {_operator_title(operator, quote)}"]
    differences = sorted(
        _without_repeated_shifts(operator), key=lambda difference: not difference.shifts
    )
    for difference in differences[:_MOST_MARKDOWN_LINES_AN_OPERATOR]:
        lines.append(f"  - {difference.kind} {_described(difference, quote)}")
        if difference.shifts:
            lines.append(f"    - **Positions shift:** {_consequence(difference.shifts, quote)}.")
    contents = list(_contents(operator, quote)) if shows_contents else []
    lines += contents[:_MOST_MARKDOWN_LINES_AN_OPERATOR]
    if (more := len(differences) + len(contents) - _MOST_MARKDOWN_LINES_AN_OPERATOR) > 0:
        lines.append(f"  - and {more:,} more")
    return "\n".join(lines)


def _contents(operator: ChangedOperator, quote: _Quote) -> Iterator[str]:
    """Yields a Markdown line for each key, attribute, input and output of an added entry."""
    for field, value in contents_of(operator):
        text = shortened(json.dumps(value, ensure_ascii=False), _CONTENT_LENGTH)
        yield f"  - {quote(field)}" + ("" if value == {} else f": {quote(text)}")


def _print_markdown(changed: list[ChangedFile], failures: list[str]) -> None:
    """Prints Markdown. Text from files goes in code spans, where links and mentions are inert."""

    def quote(text: str) -> str:
        return Markup().code(shortened(printable(text), 120))

    parts = [f"**{_summary(changed, failures)}**\n"]
    parts += [f"Not compared: {quote(failure)}\n" for failure in failures[:_MOST_MARKDOWN_FAILURES]]
    # The report is cut off at a size limit, so the riskiest changes come first: those that move
    # inputs or attributes to other positions. Newly added operators come last.
    items = sorted(
        ((file, operator) for file in changed for operator in file.operators),
        key=lambda item: (not item[1].shifts_positions, item[1].kind == "added"),
    )
    room = _MOST_MARKDOWN_BYTES - len("\n".join(parts).encode())
    sections: dict[str, list[str]] = {}
    for file, operator in items:
        # Once half of the size limit is used, added entries are only named, so that more operators
        # fit.
        item = _markdown_item(operator, quote, shows_contents=room > _MOST_MARKDOWN_BYTES // 2)
        heading = f"### {_file_title(file, quote)}\n"
        room -= len((item if heading in sections else f"{heading}\n\n{item}").encode()) + 1
        if room < 0:
            break
        sections.setdefault(heading, []).append(item)
    parts += ["\n".join([heading, *section, ""]) for heading, section in sections.items()]
    if left_out := len(items) - sum(map(len, sections.values())):
        parts.append(f"{counted(left_out, 'more operator')} left out; the text output has all.\n")
    print("\n".join(parts), end="")


def _print_json(changed: list[ChangedFile], _: list[str]) -> None:
    def strict(value: Any) -> Any:
        return value if is_finite(value) else json.dumps(value)

    print_json_rows(
        {
            "path": str(file.path),
            "operator": operator.label,
            "change": difference.kind,
            "field": difference.field or None,
            "old": strict(difference.old),
            "new": strict(difference.new),
            "shifts_positions": bool(difference.shifts),
        }
        for file in changed
        for operator in file.operators
        for difference in operator.differences
    )


def _print_overlay(changed: list[ChangedFile], failures: list[str]) -> None:
    """Prints the changes as an overlay: a metadata file with only the new and changed entries.

    Changes that such a file cannot express, such as removals, are listed on standard error.
    """
    if len(changed) > 1:
        paths = listed([shown_path(file.path) for file in changed])
        raise UsageError(f"an overlay is made from one file, but {paths} differ; name one")
    if failures:
        return
    text = EMPTY_OVERLAY
    if changed and changed[0].compared:
        file, old, new = changed[0].compared
        entries, inexpressible = as_overlay(file.framework, old, new)
        text = overlay_text(file, old, entries)
        for change in inexpressible:
            say(f"An overlay cannot express {change}.")
    sys.stdout.buffer.write(text.encode())


CHANGE_REPORTERS = {
    "text": _print_text,
    "markdown": _print_markdown,
    "json": _print_json,
    "overlay": _print_overlay,
}

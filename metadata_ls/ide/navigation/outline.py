"""Computes a file's outline, folding ranges, selection ranges and attribute-number hints."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple
from weakref import WeakKeyDictionary

from metadata_ls.ide.languages.table import features_of
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import ALL_MEMBER_LISTS, Operator
from metadata_ls.syntax.segment import Role, Segment
from metadata_ls.syntax.tree import Kind, Node
from metadata_ls.text.display import counted, printable, shortened
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import Steps

# In a file with more symbols or characters than this, the outline and the folding ranges list only
# whole entries. Editors request both after every edit, and would stall on longer lists.
MOST_SYMBOLS = 20_000
_LARGEST_FOLDED_IN_DEPTH = 1024 * 1024


class Symbol(NamedTuple):
    name: str
    detail: str
    list_name: str
    """The key of the list that holds this symbol, such as "inputs", or "" for an operator."""
    span: Span
    name_span: Span
    children: list["Symbol"]


class _EntryContents(NamedTuple):
    """The outline symbols and foldable ranges inside one entry.

    Offsets are relative to the entry's own text, so they stay valid when other entries are edited.
    """

    members: list[Symbol]
    containers: list[Span]


_CONTENTS: WeakKeyDictionary[Segment, _EntryContents] = WeakKeyDictionary()


def _contents(file: MetadataFile, entry: Segment) -> _EntryContents:
    if entry not in _CONTENTS:
        members, containers = [], []
        for path, node in file.document.tree(entry).walk():
            if node.is_container:
                containers.append(node.span)
            if len(path) > 1 and isinstance(path[-1], int) and "default" not in path:
                members += _member(str(path[-2]), path[-1], node)
        _CONTENTS[entry] = _EntryContents(members, containers)
    return _CONTENTS[entry]


def _member(list_name: str, position: int, node: Node) -> list[Symbol]:
    name = node.child("name") or node.child("type_param_str")
    if node.kind is not Kind.OBJECT or not name:
        return []
    type_name = node.value.get("type")
    detail = f"{list_name.removesuffix('s')} {type_name if isinstance(type_name, str) else ''}"
    label = _label(name.value) or f"({position})"
    return [Symbol(label, _label(detail), list_name, node.span, name.span, [])]


def _label(name: object) -> str:
    return printable(shortened(name, 200)).strip() if isinstance(name, str) else ""


def operator_symbol(file: MetadataFile, operator: Operator) -> Symbol:
    version = f"v{operator.version}" if operator.version is not None else ""
    detail = " ".join(part for part in (operator.category, operator.module, version) if part)
    name = _label(operator.lookup_name(file.framework)) or "(no name)"
    span = file.document.span(operator.entry)
    return Symbol(name, _label(detail), "", span, file.name_span(operator), [])


def outline(file: MetadataFile) -> Steps[list[Symbol]]:
    """Lists every operator, with its attributes, inputs and outputs as children.

    In a very large file the children are left out.
    """
    operators = [operator for operator in file.operators if isinstance(operator.entry.value, dict)]
    total = len(operators)
    for operator in operators:
        if total <= MOST_SYMBOLS:
            total += len(file.body(operator).members(*ALL_MEMBER_LISTS))
            yield
    symbols = []
    for operator in operators:
        symbol, origin = operator_symbol(file, operator), file.document.origin(operator.entry)
        if total <= MOST_SYMBOLS:
            for member in _contents(file, operator.entry).members:
                span, name_span = member.span.shifted(origin), member.name_span.shifted(origin)
                symbol.children.append(member._replace(span=span, name_span=name_span))
        symbols.append(symbol)
        yield
    return list(_grouped(file, symbols))


def _grouped(file: MetadataFile, symbols: list[Symbol]) -> Iterator[Symbol]:
    """Puts consecutive overloads of one operator under a common parent in the outline.

    Overloads that lie apart are not grouped, since the parent's range would cover other operators.
    """
    features = features_of(file)
    for operator, run in groupby(symbols, lambda symbol: features.outline_group(symbol.name)):
        overloads = list(run)
        if not operator or len(overloads) == 1:
            yield from overloads
        else:
            span = Span(overloads[0].span.start, overloads[-1].span.end)
            detail = counted(len(overloads), "overload")
            yield Symbol(operator, detail, "", span, overloads[0].name_span, overloads)


def folds(file: MetadataFile) -> Steps[list[Span]]:
    """Lists what can be folded: first all entries, then the lists and objects inside them."""
    document = file.document
    spans = [document.span(entry) for entry in document.entries]
    if len(document.buffer) > _LARGEST_FOLDED_IN_DEPTH:
        return spans
    for entry in document.entries:
        spans += [
            span.shifted(document.origin(entry)) for span in _contents(file, entry).containers[1:]
        ]
        yield
    return spans


def selections(file: MetadataFile, offset: int) -> list[Span]:
    """Lists ever wider spans around the offset, through which an editor expands a selection."""
    document = file.document
    segment = document.segment_at(offset)
    origin = document.origin(segment)
    spans = [Span(0, len(document.buffer))]
    node = document.tree(segment) if segment.role is Role.ENTRY else None
    local = offset - origin
    while node and node.start <= local <= node.end:
        spans.append(node.span.shifted(origin))
        if node.kind is Kind.STRING and node.start < local < node.end:
            spans.append(Span(node.start + 1, node.end - 1).shifted(origin))
        pair = next(
            (pair for pair in node.pairs if pair.span.start <= local <= pair.span.end), None
        )
        if pair:
            spans.append(pair.span.shifted(origin))
            node = pair.key if local <= pair.key.end else pair.value
        else:
            node = next((item for item in node.items if item.start <= local <= item.end), None)
    return list(dict.fromkeys(reversed(spans)))


def slot_numbers(file: MetadataFile, within: Span) -> Steps[list[tuple[int, int]]]:
    """Returns the offset and list position of each attribute, for the editor's inlay hints.

    Only frameworks such as ncnn get them, whose models identify an attribute by number.
    """
    document, numbers = file.document, []
    if not file.framework.members.attribute_names_are_labels:
        return []
    first, last = document.segment_at(within.start), document.segment_at(within.end)
    for segment in document.segments[first.index : last.index + 1]:
        if operator := file.operator(segment):
            attributes = document.tree(segment).find(file.body(operator).path("attributes"))
            for position, item in enumerate(attributes.items if attributes else ()):
                numbers.append((item.start + document.origin(segment), position))
            yield
    return [number for number in numbers if within.start <= number[0] <= within.end]

"""Sorts entries without changing which of two duplicates Netron uses."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from metadata_ls.embedded.pytorch.signature_name import signature_name
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.choices import Order
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.rewrite.soundness import require_sound
from metadata_ls.rewrite.spacing import BLANK_LINE
from metadata_ls.syntax.scanner import COMMENT
from metadata_ls.text.edits import Edit, narrowed

SortKey = Callable[[Operator], Any]

# Netron sorts many of its files with JavaScript's localeCompare, which puts punctuation in this
# order, and before all digits and letters.
_PUNCTUATION = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_COLLATION = {ord(char): rank for rank, char in enumerate(_PUNCTUATION)}
_SAME_LINE_COMMENTS = rf"(?:[ \t]*+(?:{COMMENT}))++(?=[ \t]*[\r\n])"
# Matches the text above an entry that does not move with it when sorting: whitespace, and comments
# that are followed by a blank line, since those are section headings.
_GAP = rf"(?:(?:[ \t\r\n]*+(?>{COMMENT}))+(?={BLANK_LINE}))?[ \t\r\n]*"
_PREFIX = r"\w+:(?!:)"
# A file counts as sorted if at most this share of its entries is out of order.
_MOST_DISORDER = 0.1
_NEIGHBOURS = 20


@lru_cache(maxsize=16384)
def locale_key(name: str) -> tuple[str, str]:
    """Returns a sort key that orders names as JavaScript's `localeCompare` does."""
    return name.lower().translate(_COLLATION), name.swapcase()


def _sort_key(framework: Framework, order: Order) -> SortKey:
    """Returns the function by which entries are sorted into one of the orders that Netron uses.

    Two entries for the same operator compare as equal, so sorting does not swap them.
    """

    def version(operator: Operator) -> float:
        return operator.recency if framework.is_versioned else 0

    def signatures_first(operator: Operator) -> tuple[bool, str]:
        name = operator.lookup_name(framework)
        parts = signature_name(name)
        return (False, parts.qualified) if parts else (True, name)

    keys: dict[Order, SortKey] = {
        Order.LOCALE: lambda operator: (
            locale_key(operator.lookup_name(framework)),
            version(operator),
        ),
        Order.CODE_POINT: lambda operator: (operator.lookup_name(framework), version(operator)),
        Order.ONNX: lambda operator: (f"{operator.name}:{operator.module}:", version(operator)),
        Order.SIGNATURES_FIRST: signatures_first,
    }
    return keys[order]


def _disorder(operators: list[Operator], key: SortKey) -> int:
    """Counts the entries that should come before the entry just above them."""
    return sum(left > right for left, right in pairwise(map(key, operators)))


def _own_order(framework: Framework, operators: list[Operator]) -> SortKey:
    """Returns the sort key for a file's entries.

    That is the order of Netron's own file for the framework, unless these entries are clearly
    sorted by character code, with `Z` before `a`.
    """
    usual = _sort_key(framework, framework.writing.order)
    if framework.writing.order is not Order.LOCALE:
        return usual
    plain = _sort_key(framework, Order.CODE_POINT)
    disorder = _disorder(operators, plain)
    if disorder <= _MOST_DISORDER * len(operators) and disorder < _disorder(operators, usual):
        return plain
    return usual


class KeptOrder(NamedTuple):
    key: SortKey
    is_strict: bool
    """True if not a single entry is out of order."""


def kept_order(file: MetadataFile) -> KeptOrder | None:
    """Returns the order that nearly all of the file's entries are in, or None if it is unsorted."""
    operators = file.operators
    key = _own_order(file.framework, operators)
    disorder = _disorder(operators, key)
    return KeptOrder(key, not disorder) if disorder <= _MOST_DISORDER * len(operators) else None


def sort_edits(file: MetadataFile) -> list[Edit]:
    """Returns the edits that sort all entries. Raises RefusedError if the file is malformed."""
    require_sound(file)
    operators = file.operators
    ordered = sorted(operators, key=_own_order(file.framework, operators))
    return _rearranged(file, operators, _with_duplicates_in_place(file, ordered))


def move_edits(file: MetadataFile, operator: Operator) -> list[Edit]:
    """Returns the edits that move one entry to its sorted place, if the rest is mostly sorted."""
    operators, index = file.operators, operator.entry.index - 1
    around = operators[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
    usual = _sort_key(file.framework, file.framework.writing.order)
    if not operator.name or not _disorder(around, usual):
        return []
    others = operators[:index] + operators[index + 1 :]
    key = _own_order(file.framework, others)
    in_place = _longest_run(others, key)
    if len(in_place) < 2 or len(others) - len(in_place) > _MOST_DISORDER * len(others):
        return []
    if len(_longest_run(operators, key)) > len(in_place):
        return []
    before = bisect_right(in_place, key(operator), key=key)
    place = others.index(in_place[before - 1]) + 1 if before else 0
    ordered = [*others[:place], operator, *others[place:]]
    if _with_duplicates_in_place(file, ordered) != ordered:
        return []
    require_sound(file)
    return _rearranged(file, operators, ordered)


def sorted_places(file: MetadataFile, newcomers: list[Operator]) -> dict[Operator, int]:
    """Maps each new entry, in sorted order, to the number of existing entries that go before it.

    Existing entries that are themselves out of order are disregarded. A name with a prefix, such as
    Core ML's `program:conv`, goes among the other names with that prefix.
    """
    operators = file.operators
    key = _own_order(file.framework, operators)
    in_place = _longest_run(operators, key)
    blocks = _prefixed_blocks(operators)
    places = {}
    for operator in sorted(newcomers, key=key):
        block = blocks.get(_prefix(operator))
        if block:
            run, first_place = _longest_run(block, key), block[0].entry.index - 1
        else:
            run, first_place = in_place, 0
        before = bisect_right(run, key(operator), key=key)
        places[operator] = run[before - 1].entry.index if before else first_place
    return places


def _prefix(operator: Operator) -> str:
    return match[0] if (match := re.match(_PREFIX, operator.name)) else ""


def _prefixed_blocks(operators: list[Operator]) -> dict[str, list[Operator]]:
    """Groups entries with names like `program:conv` by the prefix. Other entries are left out."""
    blocks: dict[str, list[Operator]] = {}
    for operator in operators:
        if prefix := _prefix(operator):
            blocks.setdefault(prefix, []).append(operator)
    return blocks


def _longest_run(operators: list[Operator], key: SortKey) -> list[Operator]:
    """Returns the longest subsequence of the entries that is already in sorted order."""
    last_keys: list[Any] = []
    last_of_length: list[Operator] = []
    previous: dict[Operator, Operator | None] = {}
    for operator in operators:
        length = bisect_right(last_keys, own := key(operator))
        previous[operator] = last_of_length[length - 1] if length else None
        last_keys[length : length + 1], last_of_length[length : length + 1] = [own], [operator]
    run, link = [], next(reversed(last_of_length), None)
    while link:
        run.append(link)
        link = previous[link]
    return run[::-1]


def _with_duplicates_in_place(file: MetadataFile, ordered: list[Operator]) -> list[Operator]:
    """Puts entries for the same operator back into the order that they had before sorting.

    Netron uses only the first or the last of such duplicates, so swapping them would change what it
    shows.
    """
    tables = ["key", "identifier"] if file.framework.keys.looks_up_identifier else ["key"]
    linked: dict[Operator, set[Operator]] = {}
    for table in tables:
        for clashing in file.clashes(table):
            duplicates = [duplicate for duplicate in clashing if file.owns(duplicate.entry)]
            groups = {
                id(group): group for duplicate in duplicates if (group := linked.get(duplicate))
            }
            merged = max(groups.values(), key=len, default=set())
            smaller = (group for group in groups.values() if group is not merged)
            newcomers = set(duplicates).union(*smaller)
            merged |= newcomers
            linked.update(dict.fromkeys(newcomers, merged))
    queues = {
        key: iter(sorted(group, key=lambda duplicate: duplicate.entry.index))
        for key, group in {id(group): group for group in linked.values()}.items()
    }
    return [
        next(queues[id(linked[operator])]) if operator in linked else operator
        for operator in ordered
    ]


class _Piece(NamedTuple):
    """The text of one entry, cut into the parts that move when sorting and the parts that stay.

    The entry (`body`) and a comment after it on its line (`remark`) move. The whitespace before it
    (`gap`) and the comma after it stay.
    """

    gap: str
    body: str
    comma: str
    remark: str


def _pieces(file: MetadataFile, first: int, stop: int) -> tuple[int, list[_Piece]]:
    document = file.document
    texts = [document.text(segment) for segment in document.segments[first + 1 : stop + 2]]
    remarks = [match[0] if (match := re.match(_SAME_LINE_COMMENTS, text)) else "" for text in texts]
    pieces = []
    for index, text in enumerate(texts[:-1]):
        comma = "," if text.endswith(",") else ""
        rest = text[len(remarks[index]) : len(text) - len(comma)]
        gap = match[0] if (match := re.match(_GAP, rest)) else ""
        pieces.append(_Piece(gap, rest[len(gap) :], comma, remarks[index + 1]))
    return document.origin(document.segments[first + 1]) + len(remarks[0]), pieces


def _rearranged(file: MetadataFile, old: list[Operator], new: list[Operator]) -> list[Edit]:
    moved = [index for index, operator in enumerate(new) if operator is not old[index]]
    if not moved:
        return []
    first, stop = moved[0], moved[-1] + 1
    start, pieces = _pieces(file, first, stop)
    before = "".join(map("".join, pieces))
    arrivals = [pieces[operator.entry.index - 1 - first] for operator in new[first:stop]]
    following = file.document.buffer.slice(start + len(before), start + len(before) + 80)
    next_gaps = [*(piece.gap for piece in pieces[1:]), following]
    after = []
    for place, next_gap, arrival in zip(pieces, next_gaps, arrivals, strict=True):
        # Only the entry and its comment move. The whitespace and comma stay where they were, so
        # that the last entry of the file, for instance, still has no comma.
        after += [place.gap, arrival.body, place.comma, arrival.remark]
        if "//" in arrival.remark and not next_gap.lstrip(" \t").startswith(("\r", "\n")):
            after.append(detect_layout(file).newline)
    return narrowed(before, "".join(after), start)

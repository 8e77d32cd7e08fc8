"""Chooses the completion items for the place where the cursor is."""

from typing import NamedTuple

from metadata_ls.ide.completion import keys, members, operators, overrides, values
from metadata_ls.ide.completion.catalogue import Catalogue
from metadata_ls.ide.completion.starter import start_at
from metadata_ls.ide.cursor import Cursor, Spot, cursor_at
from metadata_ls.ide.languages.caret import caret_in_string
from metadata_ls.ide.languages.features import Offer
from metadata_ls.ide.languages.table import features_of
from metadata_ls.ide.proposals import insertion
from metadata_ls.ide.proposals.insertion import Insertion
from metadata_ls.ide.proposals.rendering import Proposal
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.text.spelling import letters
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config

MOST_PROPOSALS = 300


class Completions(NamedTuple):
    insertion: Insertion
    items: list[Proposal]
    """The completion items, best first, each with the commas and line breaks that it needs."""
    depends_on_typing: bool = False
    """True if the editor must ask again as more is typed, rather than filter these items."""


def completion_cursor(file: MetadataFile, offset: int) -> Cursor | None:
    """Works out what the cursor is in, like `cursor_at`, but also in a new, nearly empty file."""
    if start_at(file, offset):
        return Cursor(file, offset, Spot.ENTRY, file.document.head)
    return None if file.is_unrelated else cursor_at(file, offset)


def has_just_closed_a_string(cursor: Cursor) -> bool:
    """True if the cursor is directly after a string's closing quote.

    Typing any `"` makes the editor ask for completions, but only an opening quote should get some.
    """
    return cursor.offset == cursor.span.end and cursor.offset - cursor.span.start > 1


def needs_other_files(cursor: Cursor) -> bool:
    if _names_an_operator(cursor):
        return features_of(cursor.file).borrows_operators(cursor)
    return cursor.spot is Spot.ITEM or (
        cursor.spot is Spot.VALUE and cursor.key in ("name", "category")
    )


def complete(
    cursor: Cursor, others: list[MetadataFile], catalogue: Catalogue, config: Config
) -> Steps[Completions | None]:
    features = features_of(cursor.file)
    yield from values.prepare(cursor)
    if caret := caret_in_string(cursor):
        if (inside := features.complete_in_string(caret)) and inside.insertion:
            return _narrowed(cursor, inside.insertion, inside.items)
        cursor = caret.cursor
    if cursor.spot is Spot.ENTRY:
        place, items = yield from _entries(cursor, others, catalogue)
    elif cursor.on_operator_name:
        place, items = yield from _operator_names(cursor, others, catalogue)
    else:
        place, items = features.complete(cursor) or _inside_entry(cursor, others, config)
    if place is None:
        return None
    items = [place.around(item) for item in items]
    if _names_an_operator(cursor):
        return Completions(place, items, depends_on_typing=True)
    return _narrowed(cursor, place, items)


def _names_an_operator(cursor: Cursor) -> bool:
    return cursor.spot is Spot.ENTRY or cursor.on_operator_name


def _entries(cursor: Cursor, others: list[MetadataFile], catalogue: Catalogue) -> Steps[Offer]:
    file, features = cursor.file, features_of(cursor.file)
    layout, start = detect_layout(file), start_at(file, cursor.offset)
    place = start.insertion(layout) if start else insertion.for_object(cursor, layout, 1)
    typed = start.typed if start else operators.typed_name(cursor)
    items = features.new_entries(cursor, typed, layout)
    if features.borrows_operators(cursor):
        items += yield from operators.entries(cursor, typed, others, catalogue, layout)
    of_base = yield from overrides.entries(cursor, typed, layout)
    # An overlay file can also override the operators of its base file. Those are many, so they go
    # below the other items until the user has typed part of a name.
    return Offer(place, of_base + items if typed else items + of_base)


def _operator_names(
    cursor: Cursor, others: list[MetadataFile], catalogue: Catalogue
) -> Steps[Offer]:
    features, place = features_of(cursor.file), insertion.for_value(cursor)
    typed = operators.typed_name(cursor)
    if features.borrows_operators(cursor):
        items = yield from operators.names(cursor, others, catalogue)
    else:
        items = features.operator_names(cursor, typed)
    of_base = yield from overrides.names(cursor, typed)
    offered = {item.label for item in of_base}
    return Offer(place, of_base + [item for item in items if item.label not in offered])


def _inside_entry(cursor: Cursor, others: list[MetadataFile], config: Config) -> Offer:
    """Proposes keys, values, attributes, inputs and outputs for a cursor inside an entry."""
    if cursor.spot is Spot.ITEM:
        if not members.is_in_member_list(cursor):
            return Offer(None, [])
        layout, level = detect_layout(cursor.file), len(cursor.parent_path) + 2
        items = members.whole_members(cursor, others, layout, level)
        return Offer(insertion.for_object(cursor, layout, level), items)
    if cursor.spot is Spot.KEY:
        return Offer(insertion.for_key(cursor), list(keys.keys(cursor)))
    if cursor.on_member_name:
        return Offer(insertion.for_value(cursor), members.names(cursor, others))
    return Offer(insertion.for_value(cursor), list(values.values(cursor, others, config)))


def _narrowed(cursor: Cursor, place: Insertion, items: list[Proposal]) -> Completions:
    """Cuts an overlong completion list down to the items that contain the typed text.

    The editor is told to ask again as more is typed, so every item can still be reached.
    """
    if len(items) <= MOST_PROPOSALS:
        return Completions(place, items)
    typed = letters(cursor.file.document.buffer.slice(place.span.start, cursor.offset))
    fitting = [item for item in items if typed in letters(item.label)]
    fitting.sort(key=lambda item: letters(item.label) != typed)
    return Completions(place, fitting[:MOST_PROPOSALS], depends_on_typing=True)

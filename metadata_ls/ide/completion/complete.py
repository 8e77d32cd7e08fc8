"""What can be written at the cursor."""

from dataclasses import dataclass, replace

from metadata_ls.ide.completion import insertion, keys, members, operators, values
from metadata_ls.ide.completion.catalogue import Catalogue
from metadata_ls.ide.completion.insertion import Insertion
from metadata_ls.ide.completion.rendering import Proposal
from metadata_ls.ide.completion.starter import start_at
from metadata_ls.ide.cursor import Cursor, Spot, cursor_at
from metadata_ls.ide.embedded import completion as embedded
from metadata_ls.ide.embedded import skeletons, traits
from metadata_ls.ide.languages.caret import caret_in_string
from metadata_ls.ide.languages.gguf import completion as graphs
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.text.positions import Span
from metadata_ls.text.spelling import letters
from metadata_ls.text.steps import Steps
from metadata_ls.workspace.config import Config

MOST_PROPOSALS = 300


@dataclass
class Completions:
    insertion: Insertion
    items: list[Proposal]
    """Best first; their text includes the insertion's prefix and suffix."""
    depends_on_typing: bool = False


def completion_cursor(file: MetadataFile, offset: int) -> Cursor | None:
    """Unlike other features, completion also works where there is no list yet."""
    if start_at(file, offset):
        return Cursor(file, offset, Spot.ENTRY, file.document.head)
    return None if file.is_unrelated else cursor_at(file, offset)


def has_just_closed_a_string(cursor: Cursor) -> bool:
    """The quote that opens a string asks for a list; the one that ends it does not."""
    return cursor.offset == cursor.span.end and cursor.offset - cursor.span.start > 1


def needs_other_files(cursor: Cursor) -> bool:
    if (cursor.spot is Spot.ENTRY or cursor.on_operator_name) and skeletons.has_skeletons(cursor):
        return False
    return cursor.spot in (Spot.ENTRY, Spot.ITEM) or (
        cursor.spot is Spot.VALUE and cursor.key in ("name", "category")
    )


def complete(
    cursor: Cursor, others: list[MetadataFile], catalogue: Catalogue, config: Config
) -> Steps[Completions | None]:
    file = cursor.file
    if caret := caret_in_string(cursor):
        if inside := embedded.complete(caret):
            return _narrowed(cursor, *inside)
        cursor = caret.cursor
    if cursor.spot is Spot.ENTRY:
        layout, start = detect_layout(file), start_at(file, cursor.offset)
        place = start.insertion(layout) if start else insertion.for_object(cursor, layout, 1)
        typed = start.typed if start else operators.typed_name(cursor)
        if skeletons.has_skeletons(cursor):
            items = skeletons.entries(cursor, typed, layout)
        else:
            items = yield from operators.entries(cursor, typed, others, catalogue, layout)
        if file.framework.has_graphs:
            items = graphs.architectures(cursor, typed, layout) + items
    elif cursor.spot is Spot.ITEM and graphs.is_in_section(cursor):
        layout, level = detect_layout(file), len(cursor.parent_path) + 2
        place = insertion.for_object(cursor, layout, level)
        items = graphs.whole_nodes(cursor, layout, level)
    elif (in_node := graphs.in_node(cursor)) is not None:
        is_item = cursor.spot is Spot.ITEM
        place = insertion.for_list_item(cursor) if is_item else insertion.for_value(cursor)
        if place and (category := graphs.category_after_type(cursor)):
            place = replace(place, span=Span(place.span.start, category.end))
        items = in_node
    elif cursor.spot is Spot.ITEM and traits.is_in_traits(cursor):
        layout, level = detect_layout(file), len(cursor.parent_path) + 2
        place = insertion.for_object(cursor, layout, level)
        items = traits.whole_traits(cursor, layout, level)
    elif cursor.spot is Spot.ITEM:
        if not members.is_in_member_list(cursor):
            return None
        layout, level = detect_layout(file), len(cursor.parent_path) + 2
        place = insertion.for_object(cursor, layout, level)
        items = members.whole_members(cursor, others, layout, level)
    elif cursor.spot is Spot.KEY:
        place, items = insertion.for_key(cursor), list(keys.keys(cursor))
    else:
        place = insertion.for_value(cursor)
        if cursor.on_operator_name and skeletons.has_skeletons(cursor):
            items = skeletons.names(cursor, operators.typed_name(cursor))
        elif cursor.on_operator_name:
            items = yield from operators.names(cursor, others, catalogue)
        elif cursor.on_member_name:
            items = members.names(cursor, others)
        else:
            items = list(values.values(cursor, others, config))
    if place is None:
        return None
    items = [place.around(item) for item in items]
    if cursor.spot is Spot.ENTRY or cursor.on_operator_name:
        return Completions(place, items, depends_on_typing=True)
    return _narrowed(cursor, place, items)


def _narrowed(cursor: Cursor, place: Insertion, items: list[Proposal]) -> Completions:
    """Of too many, the first that fit what is typed, so that typing reaches each of them."""
    if len(items) <= MOST_PROPOSALS:
        return Completions(place, items)
    typed = letters(cursor.file.document.buffer.slice(place.span.start, cursor.offset))
    fitting = [item for item in items if typed in letters(item.label)]
    fitting.sort(key=lambda item: letters(item.label) != typed)
    return Completions(place, fitting[:MOST_PROPOSALS], depends_on_typing=True)

"""Adapts the editor features to GGUF files, whose entries are model architectures."""

from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.ide.languages.features import LanguageFeatures, Offer
from metadata_ls.ide.languages.gguf import completion, words
from metadata_ls.ide.markup import Markup
from metadata_ls.ide.proposals import insertion
from metadata_ls.ide.proposals.rendering import Proposal
from metadata_ls.ide.sites import Site
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.languages.gguf import graph_nodes
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.layout import Layout, detect_layout
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.positions import Span


class GgufFeatures(LanguageFeatures):
    def hover(self, cursor: Cursor, markup: Markup) -> tuple[str, Span] | None:
        if cursor.on_operator_name:
            return words.describe_architecture(cursor, markup), cursor.span
        if word := words.word_at(cursor):
            return words.describe_word(cursor, word, markup), cursor.span
        return None

    def complete(self, cursor: Cursor) -> Offer | None:
        if cursor.spot is Spot.ITEM and completion.is_in_section(cursor):
            layout, level = detect_layout(cursor.file), len(cursor.parent_path) + 2
            nodes = completion.whole_nodes(cursor, layout, level)
            return Offer(insertion.for_object(cursor, layout, level), nodes)
        if cursor.is_value_of("family", "operator"):
            return Offer(insertion.for_value(cursor), completion.families(cursor))
        if (items := completion.in_node(cursor)) is None:
            return None
        is_item = cursor.spot is Spot.ITEM
        place = insertion.for_list_item(cursor) if is_item else insertion.for_value(cursor)
        if place and (category := completion.category_after_type(cursor)):
            place = place._replace(span=Span(place.span.start, category.end))
        return Offer(place, items)

    def new_entries(self, cursor: Cursor, typed: str, layout: Layout) -> list[Proposal]:
        return completion.architectures(cursor, typed, layout)

    def usual_category(self, cursor: Cursor) -> str:
        return completion.usual_category(cursor)

    def references(self, cursor: Cursor, with_declaration: bool) -> list[Site] | None:
        word = words.word_at(cursor)
        return words.uses(cursor, word) if word else None

    def uses_in_entry(
        self, file: MetadataFile, operator: Operator, key: str, text: str
    ) -> list[JsonPath] | None:
        nodes = graph_nodes(file.body(operator))
        return [(*node.path, key) for node in nodes if node.text(key) == text]

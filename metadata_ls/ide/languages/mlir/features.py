"""Adapts the editor features to MLIR files, with their assembly formats and constraints."""

import re

from metadata_ls.embedded.reading import Effect, MistakeKind, Part
from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.ide.languages.caret import Caret, caret_in_string
from metadata_ls.ide.languages.features import (
    Highlight,
    LanguageFeatures,
    Offer,
    Renamable,
    RenameError,
    require_own_text,
)
from metadata_ls.ide.languages.mlir import completion, hover
from metadata_ls.ide.languages.mlir.members import member_uses
from metadata_ls.ide.markup import Markup
from metadata_ls.ide.proposals import insertion
from metadata_ls.ide.proposals.rendering import Proposal
from metadata_ls.ide.sites import Site, Target
from metadata_ls.netron.languages.mlir import MLIR, dialect_of
from metadata_ls.netron.operator import ALL_MEMBER_LISTS
from metadata_ls.rewrite.layout import Layout, detect_layout
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit


class MlirFeatures(LanguageFeatures):
    def hover_in_string(self, caret: Caret, markup: Markup) -> str:
        return hover.hover(caret, markup)

    def complete_in_string(self, caret: Caret) -> Offer | None:
        return completion.complete_in_string(caret)

    def complete(self, cursor: Cursor) -> Offer | None:
        if cursor.spot is not Spot.ITEM or cursor.parent_path != ("traits",):
            return None
        layout, level = detect_layout(cursor.file), len(cursor.parent_path) + 2
        traits = completion.whole_traits(cursor, layout, level)
        return Offer(insertion.for_object(cursor, layout, level), traits)

    def borrows_operators(self, cursor: Cursor) -> bool:
        return False

    def new_entries(self, cursor: Cursor, typed: str, layout: Layout) -> list[Proposal]:
        return completion.new_entries(cursor, typed, layout)

    def operator_names(self, cursor: Cursor, typed: str) -> list[Proposal]:
        return completion.operator_names(cursor, typed)

    def definition(self, cursor: Cursor) -> Target | None:
        """Finds the definition of the word at the cursor in an assembly format or a trait.

        `$name` leads to the operand or attribute, and `custom<Name>` to its function in mlir.js.
        """
        uses = member_uses(cursor)
        if uses and uses.is_on_mention and uses.declaration:
            return uses.declaration
        caret, loader = caret_in_string(cursor), cursor.file.loader
        if caret and caret.token and caret.token.part is Part.CUSTOM and cursor.operator:
            registered = loader.mlir.custom_directives(dialect_of(cursor.operator.name))
            if registered and caret.token.text in registered:
                return loader.locate(registered[caret.token.text])
        return None

    def references(self, cursor: Cursor, with_declaration: bool) -> list[Site] | None:
        uses = member_uses(cursor)
        if not uses or not uses.is_on_mention:
            return None
        return uses.sites(with_declaration)

    def mentions(self, cursor: Cursor) -> list[Site]:
        uses = member_uses(cursor)
        return uses.mentions if uses else []

    def highlights(self, cursor: Cursor) -> list[Highlight]:
        if not (uses := member_uses(cursor)):
            return []
        own = [site for site in uses.sites() if site.file is cursor.file]
        return [Highlight(site.span, site == uses.declaration) for site in own]

    def renames(self, cursor: Cursor) -> bool:
        return member_uses(cursor) is not None

    def renamable(self, cursor: Cursor) -> Renamable | None:
        uses = member_uses(cursor)
        return Renamable(uses.at_cursor.span, uses.name) if uses else None

    def rename(self, cursor: Cursor, new_name: str) -> list[Edit]:
        """Renames an operand, attribute or the like, also in the assembly format and the traits."""
        body, uses = cursor.body, member_uses(cursor)
        assert uses
        if not re.fullmatch(r"\w+", new_name, re.ASCII):
            raise RenameError(f"An assembly format cannot refer to {shown(new_name)}.")
        taken = {member.name for member in body.members(*ALL_MEMBER_LISTS)}
        if uses.member and new_name in taken:
            raise RenameError(f"This operator already has a member {shown(new_name)}.")
        for string in MLIR.strings(body):
            mistakes = MLIR.parse(string, body).mistakes if uses.name in string.text else []
            if any(
                mistake.kind is MistakeKind.SYNTAX and mistake.effect is Effect.THROWS
                for mistake in mistakes
            ):
                message = "A mistake in the format or a trait may hide a use; repair it first."
                raise RenameError(message)
        require_own_text(cursor.file, uses.sites())
        return [Edit(*site.span, new_name) for site in uses.sites()]

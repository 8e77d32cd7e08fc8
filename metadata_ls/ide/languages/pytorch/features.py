"""Adapts the editor features to PyTorch files, whose names are signatures."""

from metadata_ls.embedded.pytorch.signature import parse_signature
from metadata_ls.embedded.pytorch.signature_name import (
    before_arguments,
    is_meant_as_signature,
    signature_name,
)
from metadata_ls.embedded.reading import Part
from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.languages.caret import Caret, caret_in_string
from metadata_ls.ide.languages.features import (
    Highlight,
    LanguageFeatures,
    Offer,
    Renamable,
    RenameError,
)
from metadata_ls.ide.languages.pytorch import completion, hover
from metadata_ls.ide.markup import Markup
from metadata_ls.ide.proposals.rendering import Proposal
from metadata_ls.rewrite.layout import Layout
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit


class PyTorchFeatures(LanguageFeatures):
    def hover_in_string(self, caret: Caret, markup: Markup) -> str:
        return hover.hover(caret, markup)

    def complete_in_string(self, caret: Caret) -> Offer | None:
        return completion.complete_in_signature(caret)

    def borrows_operators(self, cursor: Cursor) -> bool:
        """True only for a Netron older than version 8, whose PyTorch entries have plain names.

        Later versions need a whole signature as the name, which no other framework can supply.
        """
        return not cursor.file.loader.torch.parses_signatures

    def new_entries(self, cursor: Cursor, typed: str, layout: Layout) -> list[Proposal]:
        if self.borrows_operators(cursor):
            return []
        return completion.new_entries(cursor, typed, layout)

    def operator_names(self, cursor: Cursor, typed: str) -> list[Proposal]:
        return completion.operator_names(cursor, typed)

    def highlights(self, cursor: Cursor) -> list[Highlight]:
        """Marks all uses of the alias set at the cursor, such as the `a` in `Tensor(a!)`."""
        caret = caret_in_string(cursor)
        if not caret or not (alias := caret.token) or alias.part is not Part.ALIAS:
            return []
        return [
            Highlight(caret.source.span(token.span), False)
            for token in caret.reading.tokens
            if token.part is Part.ALIAS and token.text == alias.text
        ]

    def outline_group(self, name: str) -> str:
        """Returns `aten::add` for `aten::add.Tensor`, so that the outline groups the overloads."""
        parts = signature_name(name)
        return parts.qualified if parts else ""

    def renames(self, cursor: Cursor) -> bool:
        return _among_arguments(cursor) is not None

    def renamable(self, cursor: Cursor) -> Renamable | None:
        caret = _among_arguments(cursor)
        if caret and caret.token and caret.token.part is Part.ARGUMENT:
            return Renamable(caret.token_span, caret.token.text)
        return None

    def rename(self, cursor: Cursor, new_name: str) -> list[Edit]:
        """Renames an argument or a result of the signature."""
        caret = _among_arguments(cursor)
        assert caret and caret.token
        if not (new_name.isascii() and new_name.isidentifier()):
            raise RenameError(f"A signature cannot hold the name {shown(new_name)}.")
        signature = parse_signature(caret.string.text)
        for siblings in (signature.arguments, signature.results):
            is_here = any(sibling.name_span == caret.token.span for sibling in siblings)
            if is_here and any(sibling.name == new_name for sibling in siblings):
                raise RenameError(f"This signature already has {shown(new_name)}.")
        return [Edit(*caret.token_span, new_name)]

    def spoils_name(self, old_name: str, new_name: str) -> bool:
        return _count_syntax_errors(new_name) > _count_syntax_errors(old_name)


def _among_arguments(cursor: Cursor) -> Caret | None:
    """Returns the cursor's place in a signature if it is after the opening `(`, or else None."""
    caret = caret_in_string(cursor) if cursor.on_operator_name else None
    return caret if caret and caret.offset > len(before_arguments(caret.string.text)) else None


def _count_syntax_errors(name: str) -> int:
    return len(parse_signature(name).mistakes) if is_meant_as_signature(name) else 0

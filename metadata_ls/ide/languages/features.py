"""Defines the editor features that MLIR, PyTorch and GGUF override, with plain defaults."""

from typing import NamedTuple

from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.languages.caret import Caret
from metadata_ls.ide.markup import Markup
from metadata_ls.ide.proposals.insertion import Insertion
from metadata_ls.ide.proposals.rendering import Proposal
from metadata_ls.ide.sites import Site, Target
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.layout import Layout
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import Span


class Offer(NamedTuple):
    """Completion items, and the text that they replace. `insertion` is None if none can go here."""

    insertion: Insertion | None
    items: list[Proposal]


class Highlight(NamedTuple):
    span: Span
    is_declaration: bool


class Renamable(NamedTuple):
    """A name that can be renamed, and where it stands in the file."""

    span: Span
    name: str


class RenameError(Exception):
    """A rename is refused, for the reason that the message gives the user."""


def require_own_text(file: MetadataFile, uses: list[Site]) -> None:
    """Raises RenameError if an overlay inherits a use of the name, which it cannot edit."""
    if inherited := next((use for use in uses if use.file is not file), None):
        raise RenameError(
            f"This entry inherits that name from line {inherited.line} of {inherited.file.name}."
            " Override that key too, and then rename."
        )


class LanguageFeatures:
    """Hooks for MLIR, PyTorch and GGUF files. One that returns None gets the ordinary behaviour."""

    def hover(self, cursor: Cursor, markup: Markup) -> tuple[str, Span] | None:
        """Returns what to say about the text at the cursor, and the span that it is about."""
        return None

    def complete_in_string(self, caret: Caret) -> Offer | None:
        """Proposes words inside a PyTorch signature, or an MLIR assembly format or type."""
        return None

    def complete(self, cursor: Cursor) -> Offer | None:
        """Proposes values for keys that only this kind of file has, such as MLIR's `traits`."""
        return None

    def borrows_operators(self, cursor: Cursor) -> bool:
        """False if the names of other frameworks' operators are of no use in this file."""
        return True

    def new_entries(self, cursor: Cursor, typed: str, layout: Layout) -> list[Proposal]:
        """Proposes whole entries. They come before any that are borrowed from other frameworks."""
        return []

    def operator_names(self, cursor: Cursor, typed: str) -> list[Proposal]:
        """Proposes names for an entry, in a file that borrows none from other frameworks."""
        return []

    def usual_category(self, cursor: Cursor) -> str:
        """Returns the category that the rest of the file suggests here, or an empty string."""
        return ""

    def definition(self, cursor: Cursor) -> Target | None:
        return None

    def references(self, cursor: Cursor, with_declaration: bool) -> list[Site] | None:
        return None

    def mentions(self, cursor: Cursor) -> list[Site]:
        """Finds where an MLIR format or trait mentions the operand or the like at the cursor."""
        return []

    def uses_in_entry(
        self, file: MetadataFile, operator: Operator, key: str, text: str
    ) -> list[JsonPath] | None:
        """Finds where an entry has this `type` or `category`."""
        return None

    def highlights(self, cursor: Cursor) -> list[Highlight]:
        return []

    def outline_group(self, name: str) -> str:
        """Returns the heading under which the outline gathers an entry, or an empty string."""
        return ""

    def renames(self, cursor: Cursor) -> bool:
        """True if `renamable` and `rename` are in charge of the text at the cursor."""
        return False

    def renamable(self, cursor: Cursor) -> Renamable | None:
        """Returns the name at the cursor, or None if there is nothing to rename."""
        return None

    def rename(self, cursor: Cursor, new_name: str) -> list[Edit]:
        """Returns the edits that rename the name at the cursor, or raises RenameError."""
        return []

    def spoils_name(self, old_name: str, new_name: str) -> bool:
        """True if renaming would add syntax errors to an entry's name, such as a
        PyTorch signature.
        """
        return False

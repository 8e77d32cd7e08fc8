"""Defines the base class through which MLIR, PyTorch and GGUF files get extra editor features."""

from typing import NamedTuple

from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.languages.caret import Caret, caret_in_string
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
    """A list of completion items, and where to insert them.

    `insertion` is None if nothing can be inserted at the cursor.
    """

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
    """Refuses a rename, with RenameError, if one of the name's uses lies in another file.

    That happens in an overlay, whose entries inherit keys from a base file that is not edited.
    """
    if inherited := next((use for use in uses if use.file is not file), None):
        raise RenameError(
            f"This entry inherits that name from line {inherited.line} of {inherited.file.name}."
            " Override that key too, and then rename."
        )


class LanguageFeatures:
    """Methods that subclasses override to add editor features for MLIR, PyTorch or GGUF files.

    Where a method returns None, the caller goes on as it does for any other metadata file.
    """

    def hover(self, cursor: Cursor, markup: Markup) -> tuple[str, Span] | None:
        """Returns the hover text for the cursor's place, and the range that the text describes."""
        caret = caret_in_string(cursor)
        if caret and (text := self.hover_in_string(caret, markup)):
            return text, caret.token_span
        return None

    def hover_in_string(self, caret: Caret, markup: Markup) -> str:
        """Explains a word inside a PyTorch signature or MLIR assembly format, or returns ""."""
        return ""

    def complete_in_string(self, caret: Caret) -> Offer | None:
        """Proposes words inside a PyTorch signature, or an MLIR assembly format or type."""
        return None

    def complete(self, cursor: Cursor) -> Offer | None:
        """Proposes values for keys that only this kind of file has, such as MLIR's `traits`."""
        return None

    def borrows_operators(self, cursor: Cursor) -> bool:
        """True if completion should offer other frameworks' operators as new entries here."""
        return True

    def new_entries(self, cursor: Cursor, typed: str, layout: Layout) -> list[Proposal]:
        """Proposes whole new entries, which are listed above those taken from other frameworks."""
        return []

    def operator_names(self, cursor: Cursor, typed: str) -> list[Proposal]:
        """Proposes values for an entry's `name`. It is used when `borrows_operators` is False."""
        return []

    def usual_category(self, cursor: Cursor) -> str:
        """Returns the category that similar items in this file have, or "" if there is none."""
        return ""

    def definition(self, cursor: Cursor) -> Target | None:
        return None

    def references(self, cursor: Cursor, with_declaration: bool) -> list[Site] | None:
        return None

    def mentions(self, cursor: Cursor) -> list[Site]:
        """Finds where an MLIR format or trait names the operand or attribute at the cursor."""
        return []

    def uses_in_entry(
        self, file: MetadataFile, operator: Operator, key: str, text: str
    ) -> list[JsonPath] | None:
        """Finds the JSON paths in an entry where `key` ("type" or "category") equals `text`."""
        return None

    def highlights(self, cursor: Cursor) -> list[Highlight]:
        return []

    def outline_group(self, name: str) -> str:
        """Returns the heading under which the outline gathers an entry, or an empty string."""
        return ""

    def renames(self, cursor: Cursor) -> bool:
        """True if this class, not the general code, handles renaming the text at the cursor."""
        return False

    def renamable(self, cursor: Cursor) -> Renamable | None:
        """Returns the name at the cursor, or None if there is nothing to rename."""
        return None

    def rename(self, cursor: Cursor, new_name: str) -> list[Edit]:
        """Returns the edits that rename the name at the cursor, or raises RenameError."""
        return []

    def spoils_name(self, old_name: str, new_name: str) -> bool:
        """True if the new name has more syntax errors than the old, as a PyTorch signature may."""
        return False

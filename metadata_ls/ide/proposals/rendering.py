"""Defines a completion item, and renders its text for editors with and without snippets."""

import re
from enum import Enum, auto
from typing import NamedTuple

from metadata_ls.text.positions import LINE_END

# In a completion item's text, these two characters enclose the part that the editor selects after
# inserting it. Valid JSON cannot contain them, so they never clash with real text.
_SELECTION_START, _SELECTION_END = "\0", "\1"
_SELECTION = f"{_SELECTION_START}(.*?){_SELECTION_END}"
_BLANK = r"\s"


def selected(text: str) -> str:
    """Marks part of a completion's text to be selected, so that typing replaces it."""
    return _SELECTION_START + text + _SELECTION_END


CARET = selected("")
"""Put this into a completion's text at the place where the cursor should end up."""


class ItemKind(Enum):
    KEY = auto()
    VALUE = auto()
    CATEGORY = auto()
    TYPE = auto()
    ENUM_MEMBER = auto()
    OPERATOR = auto()
    MEMBER = auto()
    SKELETON = auto()


class Proposal(NamedTuple):
    """One item of the completion list."""

    label: str
    kind: ItemKind
    text: str
    """The JSON text to insert. It may contain one `CARET`, or one part marked by `selected()`."""
    detail: str = ""
    documentation: str = ""
    leads_on: bool = False
    """True if the editor should show completions again right after it has inserted this item."""

    @property
    def plain_text(self) -> str:
        return self.text.replace(_SELECTION_START, "").replace(_SELECTION_END, "")

    @property
    def places_caret(self) -> bool:
        return _SELECTION_START in self.text

    @property
    def needs_snippet(self) -> bool:
        """True if the item must be sent as a snippet instead of plain text.

        Only a snippet can position the cursor, and Neovim cuts plain text off at its first space.
        """
        return self.places_caret or re.search(_BLANK, self.text) is not None

    def snippet(self, added_indent: str = "") -> str:
        """Returns the item's text in the protocol's snippet syntax.

        The editor will put `added_indent` before each line but the first, so it is removed here.
        """
        text = self.text.replace("\\", "\\\\").replace("$", "\\$")
        first, *others = LINE_END.split(re.sub(_SELECTION, _tab_stop, text))
        # Lines are joined with LF even in a CRLF file, because the editor converts the line endings
        # of a snippet itself.
        return "\n".join([first, *(line.removeprefix(added_indent) for line in others)])


def _tab_stop(selection: re.Match[str]) -> str:
    placeholder = selection[1].replace("}", "\\}")
    return f"${{1:{placeholder}}}" if placeholder else "${1}"

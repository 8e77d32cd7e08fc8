"""Defines a completion item, and renders its text for editors with and without snippets."""

import re
from enum import Enum, auto
from typing import NamedTuple

from metadata_ls.text.positions import LINE_END

# These two characters mark the selection, because JSON text cannot hold them.
_SELECTION_START, _SELECTION_END = "\0", "\1"
_SELECTION = f"{_SELECTION_START}(.*?){_SELECTION_END}"
_BLANK = r"\s"


def selected(text: str) -> str:
    """Marks the text that is selected afterwards, so that typing replaces it."""
    return _SELECTION_START + text + _SELECTION_END


CARET = selected("")
"""Marks where the cursor lands."""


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
    """The JSON that replaces the token. It may hold one CARET or one `selected` part."""
    detail: str = ""
    documentation: str = ""
    leads_on: bool = False
    """True if the editor should open the list again where the cursor lands."""

    @property
    def plain_text(self) -> str:
        return self.text.replace(_SELECTION_START, "").replace(_SELECTION_END, "")

    @property
    def places_caret(self) -> bool:
        return _SELECTION_START in self.text

    @property
    def needs_snippet(self) -> bool:
        """True if it places the caret, or has a blank, at which Neovim would cut plain text."""
        return self.places_caret or re.search(_BLANK, self.text) is not None

    def snippet(self, added_indent: str = "") -> str:
        """Returns the text as a snippet, less the indentation that the editor adds to each line."""
        text = self.text.replace("\\", "\\\\").replace("$", "\\$")
        first, *others = LINE_END.split(re.sub(_SELECTION, _tab_stop, text))
        # An editor turns each line feed of a snippet into the file's own line end.
        return "\n".join([first, *(line.removeprefix(added_indent) for line in others)])


def _tab_stop(selection: re.Match[str]) -> str:
    placeholder = selection[1].replace("}", "\\}")
    return f"${{1:{placeholder}}}" if placeholder else "${1}"

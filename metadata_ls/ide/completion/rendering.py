"""A proposal, and its text for editors with and without snippets."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from metadata_ls.text.positions import LINE_END

# JSON text cannot hold these two characters.
_SELECTION_START, _SELECTION_END = "\0", "\1"
_SELECTION = re.compile(f"{_SELECTION_START}(.*?){_SELECTION_END}")
_BLANK = re.compile(r"\s")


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


@dataclass(slots=True)
class Proposal:
    label: str
    kind: ItemKind
    text: str
    """JSON to put in place of the token, with at most one CARET or selection."""
    detail: str = ""
    documentation: str = ""
    leads_on: bool = False
    """There is more to propose where the cursor lands."""

    @property
    def plain_text(self) -> str:
        return self.text.replace(_SELECTION_START, "").replace(_SELECTION_END, "")

    @property
    def places_caret(self) -> bool:
        return _SELECTION_START in self.text

    @property
    def needs_snippet(self) -> bool:
        """Of an item that is no snippet, Neovim inserts only the first word or line."""
        return self.places_caret or _BLANK.search(self.text) is not None

    def snippet(self, added_indent: str = "") -> str:
        """For an editor that puts this indentation before each further line."""
        text = self.text.replace("\\", "\\\\").replace("$", "\\$")
        first, *others = LINE_END.split(_SELECTION.sub(_tab_stop, text))
        # Editors write their own line ends for a snippet's.
        return "\n".join([first, *(line.removeprefix(added_indent) for line in others)])


def _tab_stop(selection: re.Match[str]) -> str:
    placeholder = selection[1].replace("}", "\\}")
    return f"${{1:{placeholder}}}" if placeholder else "${1}"

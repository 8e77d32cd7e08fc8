"""Remembers the entries that were proposed for an inspected model, until the user adds them."""

import json
from pathlib import Path

from metadata_ls.drafting.draft import WRITTEN, Draft


class Offers:
    """Keeps the entries that were proposed to the editor, with the source of each of their values.

    When the user accepts an entry, the editor sends back only its text. The sources still matter:
    an attribute's existing type is only replaced by an enum that was tried out in Netron.
    """

    def __init__(self) -> None:
        self._by_file: dict[Path, dict[str, Draft]] = {}
        self._overlays: dict[Path, Path] = {}

    def destination(self, path: Path) -> Path:
        """Returns the file for new entries: the user's overlay that extends `path`, or `path`."""
        return self._overlays.get(path, path)

    def replace(self, path: Path, drafts: list[Draft], base: Path | None = None) -> None:
        """Stores the entries that are proposed for a file, and forgets its earlier proposals."""
        self._overlays[base or path] = path
        self._by_file[path] = {json.dumps(draft.fields): draft for draft in drafts}

    def for_file(self, path: Path | None) -> list[Draft]:
        return list(self._by_file.get(path, {}).values()) if path else []

    def draft_of(self, path: Path, entry: dict[str, object]) -> Draft:
        """Finds the proposal for an entry that the editor has sent back.

        An entry that was never proposed is treated as if the user had written it.
        """
        return self._by_file.get(path, {}).get(json.dumps(entry)) or Draft(entry, WRITTEN)

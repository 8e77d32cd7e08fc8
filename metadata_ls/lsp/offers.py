"""Remembers the entries that inspections have drafted, until the user asks for one of them."""

import json
from pathlib import Path

from metadata_ls.drafting.draft import WRITTEN, Draft


class Offers:
    """Keeps the drafted entries that were offered to the editor, with the source of each value.

    The editor sends an entry back as plain text. Adding it needs the sources, since an existing
    type is replaced only if a trial in Netron showed that an enum fits.
    """

    def __init__(self) -> None:
        self._by_file: dict[Path, dict[str, Draft]] = {}
        self._overlays: dict[Path, Path] = {}

    def destination(self, path: Path) -> Path:
        """Returns the file to add entries to: the overlay if `path` is its base, or else `path`."""
        return self._overlays.get(path, path)

    def replace(self, path: Path, drafts: list[Draft], base: Path | None = None) -> None:
        """Keeps what the latest inspection drafted for a file, in place of any earlier one's."""
        self._overlays[base or path] = path
        self._by_file[path] = {json.dumps(draft.fields): draft for draft in drafts}

    def for_file(self, path: Path | None) -> list[Draft]:
        return list(self._by_file.get(path, {}).values()) if path else []

    def draft_of(self, path: Path, entry: dict[str, object]) -> Draft:
        """Returns the offered draft with these fields, or a plain one if none was offered."""
        return self._by_file.get(path, {}).get(json.dumps(entry)) or Draft(entry, WRITTEN)

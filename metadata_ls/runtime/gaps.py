"""What the metadata leaves bare in a model."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from metadata_ls.runtime.opened import ModelNode


class GapKind(StrEnum):
    LOAD_ERROR = "load-error"
    NO_ENTRY = "no-entry"
    UNNAMED_INPUT = "unnamed-input"
    UNNAMED_ATTRIBUTE = "unnamed-attribute"
    RAW_ENUM = "raw-enum"
    NO_CATEGORY = "no-category"


@dataclass(frozen=True)
class Gap:
    """One problem of one operator."""

    problem: GapKind
    file: str
    """The name under which Netron asks for the metadata file."""
    entry: dict[str, Any]
    """The entry as Netron got it, or the least that a missing one needs. Empty if not known."""
    nodes: tuple[ModelNode, ...] = ()
    detail: str = ""
    member: tuple[str] | tuple[str, int] | None = None
    """The list, or the item of a list, that is to be mended."""
    is_missing: bool = False
    """The entry is not in the file."""
    line: int = 1
    """For a fault that belongs to no entry."""

    @property
    def key(self) -> str:
        """The same for all gaps that concern one entry, in whichever model."""
        return json.dumps([self.file, self.entry])

    @staticmethod
    def merged(gaps: Iterable["Gap"]) -> list["Gap"]:
        """Each missing entry once, with the nodes of all models."""
        found: dict[str, Gap] = {}
        for gap in gaps:
            if gap.is_missing:
                key = gap.key
                found[key] = (
                    replace(gap, nodes=found[key].nodes + gap.nodes) if key in found else gap
                )
        return list(found.values())


@dataclass
class Survey:
    """What one model showed."""

    gaps: list[Gap] = field(default_factory=list)
    metadata_files: tuple[str, ...] = ()
    node_count: int = 0
    notes: list[str] = field(default_factory=list)
    """What the reader should know, although no entry can mend it."""

"""Defines the problems that `inspect` reports, such as a node without an entry or a colour."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from metadata_ls.runtime.opened import ModelNode, OpenedModel


class GapKind(StrEnum):
    LOAD_ERROR = "load-error"
    NO_ENTRY = "no-entry"
    UNNAMED_INPUT = "unnamed-input"
    UNNAMED_OUTPUT = "unnamed-output"
    UNNAMED_ATTRIBUTE = "unnamed-attribute"
    RAW_ENUM = "raw-enum"
    NO_CATEGORY = "no-category"
    NO_EDGES = "no-edges"


@dataclass(frozen=True)
class Gap:
    """One problem with one operator's metadata, which was found by opening a model in Netron."""

    problem: GapKind
    file: str
    """The metadata file's name as Netron asks for it, such as `onnx-metadata.json`."""
    entry: dict[str, Any]
    """The entry that has the problem. For a missing entry, it holds the name, module and version.

    It is empty if we do not know which operator is at fault.
    """
    nodes: tuple[ModelNode, ...] = ()
    detail: str = ""
    member: tuple[str] | tuple[str, int] | None = None
    """The list or list item to edit in the entry, such as ``("attributes", 2)``."""
    is_missing: bool = False
    """True if the file has no entry for the operator, so one has to be added."""
    line: int = 1
    """A problem that belongs to no entry, such as a syntax error, is reported on this line."""
    enums: dict[str, str] = field(default_factory=dict)
    """Maps each attribute that is shown as a number to an enum type that makes Netron name it."""
    is_models_fault: bool = False
    """True if the model has to change, so that no edit of the metadata should be suggested."""

    @property
    def key(self) -> str:
        """Identifies the entry, so that the same problem in several models can be merged."""
        return json.dumps([self.file, self.entry])

    @staticmethod
    def merged(gaps: Iterable["Gap"]) -> list["Gap"]:
        """Merges several models' reports of a missing entry into one that has all their nodes."""
        by_entry: dict[str, Gap] = {}
        for gap in gaps:
            if gap.is_missing:
                key = gap.key
                by_entry[key] = (
                    replace(gap, nodes=by_entry[key].nodes + gap.nodes) if key in by_entry else gap
                )
        return list(by_entry.values())


@dataclass
class Survey:
    """The problems that were found by opening one model in Netron."""

    gaps: list[Gap] = field(default_factory=list)
    metadata_files: tuple[str, ...] = ()
    node_count: int = 0
    notes: list[str] = field(default_factory=list)
    """Notes for the user on things that no change to an entry could fix."""
    opened: OpenedModel | None = None
    """The opened model, including how each node is drawn. It is None if the metadata is invalid."""

"""Describes gaps: names, colours and entries that a model's nodes lack in the metadata."""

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
    """A gap is one problem that a model shows with one operator's metadata."""

    problem: GapKind
    file: str
    """This is the name under which Netron asks for the metadata file."""
    entry: dict[str, Any]
    """This is the entry that Netron was given, or the keys that a missing entry needs.

    It is empty if the operator is unknown.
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
    """Maps each attribute that is shown as a number to the type with which Netron names it."""
    is_models_fault: bool = False
    """True if the model has to change, so that no edit of the metadata should be suggested."""

    @property
    def key(self) -> str:
        """Identifies the entry, so that gaps which concern it in different models can be merged."""
        return json.dumps([self.file, self.entry])

    @staticmethod
    def merged(gaps: Iterable["Gap"]) -> list["Gap"]:
        """Returns one gap for each missing entry, holding the affected nodes of all the models."""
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
    """A survey holds the problems that were found by opening one model in Netron."""

    gaps: list[Gap] = field(default_factory=list)
    metadata_files: tuple[str, ...] = ()
    node_count: int = 0
    notes: list[str] = field(default_factory=list)
    """These sentences tell the user of things that no change to an entry could mend."""
    opened: OpenedModel | None = None
    """The model with each node's drawn box, or None if Netron could not read the metadata."""

"""Combines two entries for the same operator into one entry that has the keys of both."""

from typing import Any

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.keys import WRAPPER
from metadata_ls.netron.operator import is_list_of_members
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import same_value
from metadata_ls.text.edits import Edit


class Merge:
    """Lists what to copy from a duplicate entry into the kept one, and where the two disagree."""

    def __init__(self) -> None:
        self.additions: dict[JsonPath, list[JsonPath]] = {}
        """Maps a path in the entry that stays to the duplicate's values to insert after it."""
        self.clashes: list[str] = []
        """The places where the two entries disagree, such as `attributes[axis].default`."""

    def edits(self, kept: EntryEditor, other: Segment) -> list[Edit]:
        source = EntryEditor(kept.file, other)
        edits = kept.on(other, EntryEditor.remove_entry)
        for anchor, paths in self.additions.items():
            edits += kept.insert_after(anchor, [source.child_text(path) for path in paths])
        return edits


def plan_merge(framework: Framework, kept: dict[str, Any], other: dict[str, Any]) -> Merge:
    merge = Merge()
    if (WRAPPER in kept) != (WRAPPER in other):
        merge.clashes.append(WRAPPER)
    else:
        _Planner(framework, merge).compare(kept, other, (), (), "")
    return merge


class _Planner:
    def __init__(self, framework: Framework, merge: Merge) -> None:
        self._framework = framework
        self._merge = merge

    def compare(self, kept: Any, other: Any, here: JsonPath, there: JsonPath, label: str) -> None:
        if same_value(kept, other):
            return
        # An attribute's `default` may be an object or a list, but is never merged piece by piece: a
        # mixture of two defaults would be a value that neither entry meant.
        is_default = here[-1:] == ("default",)
        if kept and isinstance(kept, dict) and isinstance(other, dict) and not is_default:
            self._objects(kept, other, here, there, label)
        elif kept and is_list_of_members(kept) and is_list_of_members(other) and not is_default:
            self._members(kept, other, here, there, label)
        else:
            self._merge.clashes.append(label)

    def _objects(
        self,
        kept: dict[str, Any],
        other: dict[str, Any],
        here: JsonPath,
        there: JsonPath,
        label: str,
    ) -> None:
        anchor = next(iter(kept))
        for key, value in other.items():
            if key in kept:
                anchor = key
                inner = f"{label}.{key}".removeprefix(".") if key != WRAPPER else label
                self.compare(kept[key], value, (*here, key), (*there, key), inner)
            else:
                self._add((*here, anchor), (*there, key))

    def _members(
        self, kept: list[Any], other: list[Any], here: JsonPath, there: JsonPath, label: str
    ) -> None:
        by_name = here[-1] in ("attributes", "inputs") and not self._framework.has_fixed_members(
            str(here[-1])
        )
        positions = {str(member.get("name")): index for index, member in enumerate(kept)}
        for index, member in enumerate(other):
            name = member.get("name")
            match = positions.get(str(name), len(kept)) if by_name else index
            if match < len(kept):
                inner = f"{label}[{name if by_name else index}]"
                self.compare(kept[match], member, (*here, match), (*there, index), inner)
            else:
                self._add((*here, len(kept) - 1), (*there, index))

    def _add(self, anchor: JsonPath, path: JsonPath) -> None:
        self._merge.additions.setdefault(anchor, []).append(path)

"""Finds the entry of a node that the user selected in the preview."""

from collections.abc import Iterable
from typing import Any

from metadata_ls.ide.sites import Site, operator_site
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.add_entries import entry_for
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.opened import ModelNode
from metadata_ls.syntax.tree import JsonPath


class NodeEntries:
    """Remembers which entry Netron chose for each node of the previewed model."""

    def __init__(self, nodes: Iterable[ModelNode], metadata: Metadata) -> None:
        """Takes the nodes that Netron produced when it opened the model with `metadata`."""
        self._chosen: dict[tuple[str, str, str], tuple[str, JsonPath]] = {}
        """Maps a node's metadata file, label and type to the entry that Netron chose for it.

        The node's type alone does not tell which PyTorch overload or GGUF block that was.
        """
        self.looked_up: dict[str, str] = {}
        """Maps the name that a node shows to the name under which Netron looks for its entry."""
        for node in nodes:
            if node.looked_up:
                self.looked_up[node.type_name] = node.looked_up
            if node.entry and not metadata.file(node.entry.file).framework.is_versioned:
                index, *inner = node.entry.path
                operator = metadata.operator_at(node.entry.file, index)
                key = node.entry.file, node.name, node.identifier or node.type_name
                self._chosen.setdefault(key, (operator.name, tuple(inner)))

    def place(self, file_name: str, file: MetadataFile, node: dict[str, Any]) -> Site | None:
        """Locates the entry of a node that was clicked in the preview, or returns None."""
        names = [str(node[key]) for key in ("identifier", "name") if node.get(key)]
        wanted: list[tuple[Fields, JsonPath]] = [({**node, "name": name}, ()) for name in names]
        if names and (chosen := self._chosen.get((file_name, str(node.get("label")), names[0]))):
            wanted.insert(0, ({**node, "name": chosen[0]}, chosen[1]))
        for fields, inner in wanted:
            if operator := entry_for(file, fields):
                return operator_site(file, operator, (*inner, "name"))
        return None

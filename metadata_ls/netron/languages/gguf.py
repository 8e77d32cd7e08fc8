"""Reads the `graph` of a GGUF entry: its nodes, with their names, types and tensors."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from metadata_ls.netron.languages.language import Language
from metadata_ls.netron.operator import Body
from metadata_ls.syntax.tree import JsonPath

PARTS = ("encoder", "decoder")
SECTIONS = ("input", "blocks", "output")
REPEATED_SECTION = "blocks"
FAMILIES = (
    *("decoder", "decoder-moe", "encoder", "hybrid", "delta-hybrid", "mla", "rwkv", "ssm"),
    *("encoder-decoder", "bitnet", "audio-decoder"),
)
"""The values of `family` in Netron 9.3.8, the most used first."""


class Gguf(Language):
    entries_are_architectures = True

    def inner_categories(self, body: Body) -> Iterator[tuple[JsonPath, str]]:
        for node in graph_nodes(body):
            if isinstance(category := node.fields.get("category"), str):
                yield (*node.path, "category"), category

    def required_fields(self) -> dict[str, Any]:
        return {"graph": {section: [] for section in SECTIONS}}

    def draws_from(self, key: str) -> bool:
        return key == "graph"


class Word(NamedTuple):
    """A string in a node of a GGUF entry's graph, with its key: `name`, `type` or `tensors`."""

    key: str
    text: str


class GraphNode(NamedTuple):
    path: JsonPath
    part: str
    """It is "encoder" or "decoder" if the node lies under that key of `graph`, and else empty."""
    section: str
    fields: dict[str, Any]

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value if isinstance(value, str) else ""

    @property
    def name(self) -> str:
        return self.text("name")

    def words(self) -> Iterator[tuple[JsonPath, Word]]:
        for key in ("name", "type"):
            if text := self.text(key):
                yield (*self.path, key), Word(key, text)
        tensors = self.fields.get("tensors")
        for index, tensor in enumerate(tensors if isinstance(tensors, list) else ()):
            if tensor and isinstance(tensor, str):
                yield (*self.path, "tensors", index), Word("tensors", tensor)

    @property
    def tensors(self) -> list[str]:
        return [word.text for _, word in self.words() if word.key == "tensors"]


def graph_nodes(body: Body) -> list[GraphNode]:
    """Lists the nodes of a GGUF entry's `graph` in the order in which Netron reads them.

    The order matters because Netron uses the later of two nodes that have the same name.
    """
    return nodes_of_graph(body.fields.get("graph"), body.path("graph"))


def nodes_of_graph(graph: Any, path: JsonPath = ()) -> list[GraphNode]:
    if not isinstance(graph, dict):
        return []
    nodes = _nodes_of_part(path, "", graph)
    for part in PARTS:
        if isinstance(graph.get(part), dict):
            nodes += _nodes_of_part((*path, part), part, graph[part])
    return nodes


def _nodes_of_part(path: JsonPath, part: str, sections: dict[str, Any]) -> list[GraphNode]:
    return [
        GraphNode((*path, section, index), part, section, fields)
        for section in SECTIONS
        if isinstance(sections.get(section), list)
        for index, fields in enumerate(sections[section])
        if isinstance(fields, dict)
    ]


def graph_words(body: Body) -> set[Word]:
    return {word for node in graph_nodes(body) for _, word in node.words()}

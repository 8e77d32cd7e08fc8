"""Drafts the graph of a new GGUF architecture from a model's tensors and the nearest architecture.

Every tensor gets a node. It is the nearest architecture's node for that tensor if there is one,
else the node that most architectures have for it, and else a node that is named after the tensor.
"""

import re
from collections import Counter
from copy import deepcopy
from typing import Any, NamedTuple

from metadata_ls.drafting.draft import Draft, Origin
from metadata_ls.drafting.question import Question
from metadata_ls.drafting.sources.shipped_entry import SHIPPED
from metadata_ls.netron.languages.gguf import REPEATED_SECTION, SECTIONS, GraphNode, nodes_of_graph
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.text.display import shown

_PREFIX_OF_PART = {"": "", "encoder": "enc.", "decoder": "dec."}
_PART_OF_PREFIX = {prefix: part for part, prefix in _PREFIX_OF_PART.items()}
_PLACE = r"(?s)((?:enc|dec)\.)?(blk\.\d+\.)?(.*)"
_PARAMETER = r"\.(weight|bias|scale|running_mean|running_var)$"
_COPIED_KEYS = ("name", "type", "category", "tensors", "attributes")
"""Only these keys of a node are copied, since the model's tensors cannot confirm any other."""


class _Tensor(NamedTuple):
    """Stands for all tensors that differ only in their block or in an ending such as `.bias`."""

    part: str
    is_in_block: bool
    prefix: str


class _Seen(NamedTuple):
    position: int
    dimensions: int
    has_bias: bool


_Routes = dict[_Tensor, GraphNode]
"""Maps each tensor to the node that it belongs to in one GGUF architecture."""


def architecture(question: Question, bare: Draft) -> Draft:
    """Adds a `graph` to a new GGUF architecture's entry, worked out from a model's tensors."""
    if question.shipped:
        return Draft(deepcopy(question.shipped), SHIPPED, {("name",): bare.origin})
    tensors = _tensors(question)
    if not tensors or question.written:
        return bare
    entries = [question.file.body(operator).fields for operator in question.file.all_operators]
    architectures = {
        str(entry.get("name")): _routes(nodes_of_graph(entry.get("graph")))
        for entry in (*question.all_shipped, *entries)
    }
    nearest = max(architectures, key=lambda name: _fit(architectures[name], tensors), default="")
    routes = architectures.get(nearest, {})
    nodes = {
        tensor: routes.get(tensor) or _usual_node(tensor, architectures) or _new(tensor, tensors)
        for tensor in tensors
    }
    source = "the model's tensors"
    if routes.keys() & tensors:
        source += f" and the architecture {shown(nearest)}"
    fields = bare.fields | {"graph": _graph(nodes, tensors, routes)}
    return Draft(fields, bare.origin, {("graph",): Origin(source, is_guess=True)})


def _tensors(question: Question) -> dict[_Tensor, _Seen]:
    """Lists the model's tensors in the order of its file."""
    stored = sorted(
        (slot.stored.position, slot.connections[0], slot.stored.dimensions)
        for node in question.nodes
        for slot in node.inputs
        if slot.stored and slot.connections
    )
    places = [(re.findall(_PLACE, name)[0], position, rank) for position, name, rank in stored]
    parts = {part for (part, block, _), _, _ in places if block}
    tensors: dict[_Tensor, _Seen] = {}
    for (part, block, rest), position, dimensions in places:
        prefix = re.sub(_PARAMETER, "", rest)
        if block:
            prefix = re.sub(r"\.\d+(?=\.|$)", ".{N}", prefix)
        if part not in parts:
            part, prefix = "", part + prefix
        tensor = _Tensor(_PART_OF_PREFIX[part], bool(block), prefix)
        earlier = tensors.get(tensor, _Seen(position, 0, False))
        has_bias = earlier.has_bias or rest.endswith(".bias")
        tensors[tensor] = _Seen(earlier.position, max(earlier.dimensions, dimensions), has_bias)
    return tensors


def _routes(nodes: list[GraphNode]) -> _Routes:
    routes: _Routes = {}
    # A node without a type is not copied, since Netron would draw it as plain weights anyway.
    for node in (node for node in nodes if node.text("type")):
        for word in (node.name, *node.tensors):
            prefix = word.removeprefix(_PREFIX_OF_PART[node.part])
            routes[_Tensor(node.part, node.section == REPEATED_SECTION, prefix)] = node
    return routes


def _fit(routes: _Routes, tensors: dict[_Tensor, _Seen]) -> tuple[int, int]:
    """Scores an architecture by how many of the model's tensors it covers, then by having few
    others.
    """
    taken = [tensor for tensor in tensors if tensor in routes]
    wrong = sum(_is_misnamed_norm(routes[tensor].fields, tensors[tensor]) for tensor in taken)
    return len(taken) - wrong, -len(routes)


def _is_misnamed_norm(node: Fields, seen: _Seen) -> bool:
    """True for an RMS norm whose tensors include a bias, which only a layer norm has."""
    return node.get("type") == "RMS_NORM" and seen.has_bias


def _usual_node(tensor: _Tensor, architectures: dict[str, _Routes]) -> GraphNode | None:
    nodes = [routes[tensor] for routes in architectures.values() if tensor in routes]
    kinds = [(node.section, node.name, node.text("type")) for node in nodes]
    return nodes[kinds.index(Counter(kinds).most_common(1)[0][0])] if nodes else None


def _new(tensor: _Tensor, tensors: dict[_Tensor, _Seen]) -> GraphNode:
    """Makes a node for a tensor that no architecture has. The file's order gives its section."""
    seen = tensors[tensor]
    blocks = [at.position for other, at in tensors.items() if other[:2] == (tensor.part, True)]
    blocks = blocks or [at.position for other, at in tensors.items() if other.is_in_block]
    if tensor.is_in_block:
        section = REPEATED_SECTION
    else:
        section = "output" if blocks and seen.position > blocks[0] else "input"
    fields: Fields = {"name": tensor.prefix.replace(".{N}", ""), **_kind(tensor.prefix, seen)}
    if fields["name"] != tensor.prefix:
        fields["tensors"] = [_PREFIX_OF_PART[tensor.part] + tensor.prefix]
    return GraphNode((), tensor.part, section, fields)


def _kind(prefix: str, seen: _Seen) -> Fields:
    """Guesses a node's type from its tensor's name and shape, as NORM from `attn_norm`."""
    words = re.findall(r"[a-z]+", prefix.replace("{N}", "").lower()) or [prefix]
    if "bn" in words or "batchnorm" in words:
        return {"type": "BATCH_NORM", "category": "Normalization"}
    if "ln" in words or any(word.endswith("norm") for word in words):
        return {"type": "NORM", "category": "Normalization"}
    if any(word.endswith("conv") for word in words):
        axes = f"_{seen.dimensions - 2}D" if seen.dimensions > 2 else ""
        return {"type": f"CONV{axes}", "category": "Layer"}
    if {"embd", "embed", "embedding"} & set(words) and seen.dimensions == 2:
        return {"type": "EMBEDDING", "category": "Transform"}
    return {"type": "MUL_MAT" if seen.dimensions == 2 else "_".join(words).upper()}


def _graph(nodes: _Routes, tensors: dict[_Tensor, _Seen], nearest: _Routes) -> Fields:
    graph: dict[str, Any] = {}
    for part in _PREFIX_OF_PART:
        sections = {
            section: _section(
                {key: node for key, node in nodes.items() if node[1:3] == (part, section)},
                tensors,
                nearest,
            )
            for section in SECTIONS
        }
        if not part:
            graph |= sections
        elif any(sections.values()):
            graph[part] = {section: listed for section, listed in sections.items() if listed}
    return graph


def _section(nodes: _Routes, tensors: dict[_Tensor, _Seen], nearest: _Routes) -> list[Fields]:
    """Lists one node for each name, with only those `tensors` that the model has."""
    written: dict[str, Fields] = {}
    for tensor, node in nodes.items():
        copied = {key: node.fields[key] for key in _COPIED_KEYS if key in node.fields}
        fields = written.setdefault(node.name, deepcopy(copied) | {"tensors": []})
        if tensor.prefix != node.name:
            in_part = _PREFIX_OF_PART[tensor.part] if tensor.is_in_block else ""
            fields["tensors"].append(in_part + tensor.prefix)
        if _is_misnamed_norm(fields, tensors[tensor]):
            fields["type"] = "LAYER_NORM"
    # Converters store tensors in any order, such as `output` before `output_norm`. So the nodes
    # that the nearest architecture has take their places in its order.
    known = [node for tensor, node in nodes.items() if tensor in nearest]
    order = dict.fromkeys(node.name for node in sorted(known, key=lambda node: node.path[-1]))
    next_known = iter(order)
    names = [next(next_known) if name in order else name for name in written]
    return [{key: value for key, value in written[name].items() if value != []} for name in names]

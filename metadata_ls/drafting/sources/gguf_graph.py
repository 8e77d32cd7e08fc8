"""Proposes the `graph` of a new GGUF architecture's entry, from the names of a model's tensors.

Every tensor gets a node. The node is copied from the most similar known architecture if that has
the tensor, or else from whichever architectures have it. Failing both, a node is named after the
tensor.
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
"""Only these keys are copied from another architecture's node.

The model's tensors give no evidence for other keys, such as `residual`.
"""


class _Tensor(NamedTuple):
    """A tensor's name without its block number and parameter ending.

    So `blk.0.attn_q.weight` and `blk.7.attn_q.bias` count as the same tensor, `attn_q`.
    """

    part: str
    is_in_block: bool
    prefix: str


class _TensorFacts(NamedTuple):
    position: int
    dimensions: int
    has_bias: bool


_Routes = dict[_Tensor, GraphNode]
"""For one GGUF architecture, maps each tensor to the node in which Netron shows it."""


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


def _tensors(question: Question) -> dict[_Tensor, _TensorFacts]:
    """Lists the model's tensors in the order of its file."""
    stored = sorted(
        (slot.stored.position, slot.connections[0], slot.stored.dimensions)
        for node in question.nodes
        for slot in node.inputs
        if slot.stored and slot.connections
    )
    places = [(re.findall(_PLACE, name)[0], position, rank) for position, name, rank in stored]
    parts = {part for (part, block, _), _, _ in places if block}
    tensors: dict[_Tensor, _TensorFacts] = {}
    for (part, block, rest), position, dimensions in places:
        prefix = re.sub(_PARAMETER, "", rest)
        if block:
            prefix = re.sub(r"\.\d+(?=\.|$)", ".{N}", prefix)
        if part not in parts:
            part, prefix = "", part + prefix
        tensor = _Tensor(_PART_OF_PREFIX[part], bool(block), prefix)
        earlier = tensors.get(tensor, _TensorFacts(position, 0, False))
        has_bias = earlier.has_bias or rest.endswith(".bias")
        tensors[tensor] = _TensorFacts(
            earlier.position, max(earlier.dimensions, dimensions), has_bias
        )
    return tensors


def _routes(nodes: list[GraphNode]) -> _Routes:
    routes: _Routes = {}
    # A node without a type is not copied, since Netron would draw it as plain weights anyway.
    for node in (node for node in nodes if node.text("type")):
        for word in (node.name, *node.tensors):
            prefix = word.removeprefix(_PREFIX_OF_PART[node.part])
            routes[_Tensor(node.part, node.section == REPEATED_SECTION, prefix)] = node
    return routes


def _fit(routes: _Routes, tensors: dict[_Tensor, _TensorFacts]) -> tuple[int, int]:
    """Scores how similar a known architecture is to the model. A higher score is more similar.

    What counts is how many of the model's tensors it has, and then how few others.
    """
    taken = [tensor for tensor in tensors if tensor in routes]
    wrong = sum(_is_misnamed_norm(routes[tensor].fields, tensors[tensor]) for tensor in taken)
    return len(taken) - wrong, -len(routes)


def _is_misnamed_norm(node: Fields, seen: _TensorFacts) -> bool:
    """True for an RMS norm whose tensors include a bias, which only a layer norm has."""
    return node.get("type") == "RMS_NORM" and seen.has_bias


def _usual_node(tensor: _Tensor, architectures: dict[str, _Routes]) -> GraphNode | None:
    nodes = [routes[tensor] for routes in architectures.values() if tensor in routes]
    kinds = [(node.section, node.name, node.text("type")) for node in nodes]
    return nodes[kinds.index(Counter(kinds).most_common(1)[0][0])] if nodes else None


def _new(tensor: _Tensor, tensors: dict[_Tensor, _TensorFacts]) -> GraphNode:
    """Makes a node for a tensor that no known architecture has.

    Outside the blocks, it goes under `input` if the model stores it before them, and else under
    `output`.
    """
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


def _kind(prefix: str, seen: _TensorFacts) -> Fields:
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


def _graph(nodes: _Routes, tensors: dict[_Tensor, _TensorFacts], nearest: _Routes) -> Fields:
    graph: dict[str, Any] = {}
    for part in _PREFIX_OF_PART:
        sections = {
            section: _section(
                {
                    key: node
                    for key, node in nodes.items()
                    if (node.part, node.section) == (part, section)
                },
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


def _section(
    nodes: _Routes, tensors: dict[_Tensor, _TensorFacts], nearest: _Routes
) -> list[Fields]:
    """Builds the nodes of the graph's `input`, `blocks` or `output` list.

    A copied node keeps only those of its `tensors` that this model has.
    """
    written: dict[str, Fields] = {}
    for tensor, node in nodes.items():
        copied = {key: node.fields[key] for key in _COPIED_KEYS if key in node.fields}
        fields = written.setdefault(node.name, deepcopy(copied) | {"tensors": []})
        if tensor.prefix != node.name:
            in_part = _PREFIX_OF_PART[tensor.part] if tensor.is_in_block else ""
            fields["tensors"].append(in_part + tensor.prefix)
        if _is_misnamed_norm(fields, tensors[tensor]):
            fields["type"] = "LAYER_NORM"
    # A model's file may store tensors in any order, such as `output` before `output_norm`. So the
    # nodes that the most similar architecture also has are put in that architecture's order.
    known = [node for tensor, node in nodes.items() if tensor in nearest]
    order = dict.fromkeys(node.name for node in sorted(known, key=lambda node: node.path[-1]))
    next_known = iter(order)
    names = [next(next_known) if name in order else name for name in written]
    return [{key: value for key, value in written[name].items() if value != []} for name in names]

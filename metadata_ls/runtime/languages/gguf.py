"""Finds the nodes of a GGUF model that Netron draws without edges.

An entry has no key for edges. Netron's gguf.js has code for a fixed set of blocks, and recognises
each by the names of its nodes. Any other node of a block is drawn on its own.
"""

from collections.abc import Iterable

from metadata_ls.runtime.opened import ModelNode
from metadata_ls.text.display import listed, shown

_MOST_NAMES = 6


def nodes_without_edges(nodes: Iterable[ModelNode]) -> tuple[ModelNode, ...]:
    """Skips a node to which the entry gives no `type`, since that is meant to hold only weights."""
    return tuple(node for node in nodes if node.type_name != "weights" and not node.outputs)


def missing_edges(nodes: Iterable[ModelNode]) -> str:
    """Returns the sentence that tells the user which nodes Netron leaves unconnected."""
    names = list(dict.fromkeys(shown(node.name) for node in nodes))
    if len(names) > _MOST_NAMES:
        names[_MOST_NAMES - 1 :] = [f"{len(names) - _MOST_NAMES + 1} more"]
    return f"Netron draws no edges to or from {listed(names)}."


EDGES_ADVICE = (
    "An entry cannot state edges: gguf.js connects only the blocks whose node names it knows, such"
    ' as "attn_norm", "attention" and "ffn_up". If this block has such a shape, use those names and'
    ' list the tensors under "tensors". Otherwise it takes a change to gguf.js.'
)

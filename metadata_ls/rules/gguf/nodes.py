"""Reports GGUF node names and tensor prefixes that occur twice, or that match no tensor."""

from collections.abc import Iterator

from metadata_ls.checker.rule import (
    Finding,
    Fix,
    Related,
    Rule,
    Severity,
    Subject,
    at,
)
from metadata_ls.netron.languages.gguf import (
    REPEATED_SECTION,
    GraphNode,
    Word,
    graph_nodes,
)
from metadata_ls.rules.entry.whitespace import stray
from metadata_ls.rules.gguf.examples import architecture
from metadata_ls.rules.shared.fixes import guess
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import same_value
from metadata_ls.text.display import shown
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.patterns import lazy_pattern

SHADOWED_NODE = Rule(
    "shadowed-node",
    Severity.WARNING,
    "A graph has the same node name or tensor prefix twice.",
    """Netron gives each tensor of a model to the node whose `name`, or one of whose `tensors`, is a
    prefix of the tensor's name. If two nodes have the same prefix, the later node decides the type,
    and only one of them gets the weights. An encoder and a decoder may use the same names.""",
    bad=architecture('"name": "ffn_up", "type": "MUL_MAT"', '"name": "ffn_up", "type": "ADD"'),
    good=architecture('"name": "ffn_up", "type": "MUL_MAT"', '"name": "ffn_down", "type": "ADD"'),
    framework="gguf",
    is_grouped=False,
)
WHOLE_TENSOR_NAME = Rule(
    "whole-tensor-name",
    Severity.WARNING,
    "A GGUF node has a full tensor name, with `blk.N.`, `.weight` or `.bias`, not a prefix.",
    """For the model's tensor `blk.0.attn_k.weight`, a node's `name` or `tensors` should say
    `attn_k`. With `blk.0.` in front, the text matches no tensor. With `.weight` at the end, it
    misses the bias, and the loader does not recognise the name. Such an ending is accepted if
    another node lists the bare prefix, and so gets the remaining tensors.""",
    bad=architecture('"name": "attention", "tensors": ["attn_q", "attn_k.weight"]'),
    good=architecture('"name": "attention", "tensors": ["attn_q", "attn_k"]'),
    framework="gguf",
)

_WHOLE_NAME = lazy_pattern(
    r"(?P<part>(?:enc|dec)\.)?(?P<block>blk\.(?:\d+|\{\w+\}|[N*])\.)?"
    r"(?P<prefix>.+?)(?P<ending>\.weight|\.bias)?"
)
_PrefixUse = tuple[GraphNode, JsonPath, Word]
"""A GGUF node, the JSON path of a tensor-name prefix that it lists, and that prefix."""


def check_nodes(subject: Subject) -> Iterator[Finding]:
    uses: dict[tuple[str, str], _PrefixUse] = {}
    for node in graph_nodes(subject.body):
        for path, word in node.words():
            if word.text != cleaned(word.text):
                yield stray(path, word.text, looked_up=True)
            elif word.key != "type":
                use, earlier = (node, path, word), uses.get((node.part, word.text))
                if earlier and (finding := _clash(subject, earlier, use)):
                    yield finding
                uses[node.part, word.text] = use


def check_prefixes(subject: Subject) -> Iterator[Finding]:
    nodes = graph_nodes(subject.body)
    owners = {word.text: node for node in nodes for _, word in node.words() if word.key != "type"}
    for node in nodes:
        for path, word in node.words():
            match = _WHOLE_NAME.fullmatch(word.text) if word.key != "type" else None
            if not match:
                continue
            prefix = (match["part"] or "") + match["prefix"]
            if match["block"]:
                effect = "Netron takes the block off a tensor's name first, so this fits no tensor"
            elif match["ending"] and owners.get(prefix, node) is node:
                effect = f"Netron leads no other tensor of {shown(prefix)} to this node"
            else:
                continue
            message = (
                f"{shown(word.text)} is the whole name of a tensor, where a prefix belongs."
                f" {effect}. Did you mean {shown(prefix)}?"
            )
            yield Finding(WHOLE_TENSOR_NAME, at(*path), message, guess(path, prefix))


def _clash(subject: Subject, earlier: _PrefixUse, later: _PrefixUse) -> Finding | None:
    (first, first_path, first_word), (node, path, word) = earlier, later
    lead, fixes, severity = shown(word.text), [], None
    if first is node and first_word.key == "name":
        # Netron's own file often repeats a node's name in the same node's `tensors`, which does no
        # harm.
        return None
    if first is node:
        message = f"{lead} is in this list twice, which changes nothing. Remove one."
        fixes = [Fix("Remove this repeat", True, lambda editor: editor.remove(path))]
        severity = Severity.INFORMATION
    elif first_word.key == word.key == "name":
        message = f"Two nodes are called {lead}; Netron uses the later one's type for both."
        if first.section == node.section and same_value(first.fields, node.fields):
            message = f"The node {lead} is here twice, and Netron draws it once."
            remove = Fix("Remove this repeat", subject.entry.plain, lambda e: e.remove(node.path))
            fixes = [remove]
        message += " Remove or rename one."
    else:
        owner = f"the name of a node in {shown(first.section)}"
        if first_word.key == "tensors":
            owner = f"a tensor of {shown(first.name)}"
        effect = "only one of the two nodes gets its weights"
        if first.section != node.section or node.section != REPEATED_SECTION:
            effect = f"Netron takes it for {shown(node.name)}"
        message = f"{lead} is also {owner}, so {effect}. Keep it in one place."
    links = [Related(f"The earlier {lead}", at(*first_path))]
    return Finding(SHADOWED_NODE, at(*path), message, fixes, severity, links)

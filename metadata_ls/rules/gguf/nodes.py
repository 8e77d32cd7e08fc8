"""Nodes of a gguf graph that hide one another, and misspelt words in an architecture."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from metadata_ls.checker.rule import (
    Context,
    Finding,
    Fix,
    Related,
    Rule,
    Severity,
    Subject,
    at,
)
from metadata_ls.netron.languages.gguf import (
    FAMILIES,
    REPEATED_SECTION,
    GraphNode,
    Word,
    graph_nodes,
)
from metadata_ls.netron.loader.wiring import Wiring
from metadata_ls.rules.entry.whitespace import stray
from metadata_ls.rules.shared.fixes import guess, slip_of
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.syntax.values import same_value
from metadata_ls.text.display import shown
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.spelling import letters, within_one_slip


def _architecture(*nodes: str) -> str:
    lines = ",\n".join(f"        {{ {node} }}" for node in nodes)
    graph = f'    "graph": {{\n      "blocks": [\n{lines}\n      ]\n    }}'
    return f'[\n  {{\n    "name": "tiny",\n{graph}\n  }}\n]'


SHADOWED_NODE = Rule(
    "shadowed-node",
    Severity.WARNING,
    "A graph has the same node name or tensor prefix twice.",
    """A node's name and its `tensors` are prefixes that lead a model's tensors to it. The gguf
    loader keeps them all in one table, so the later one decides the type, and only one node gets
    the weights. An encoder and a decoder may have the same names.""",
    bad=_architecture('"name": "ffn_up", "type": "MUL_MAT"', '"name": "ffn_up", "type": "ADD"'),
    good=_architecture('"name": "ffn_up", "type": "MUL_MAT"', '"name": "ffn_down", "type": "ADD"'),
    framework="gguf",
    is_grouped=False,
)
MISSPELT_NODE = Rule(
    "misspelt-node",
    Severity.WARNING,
    "A node's name, tensor or type is rare, and one slip away from a common one.",
    """Common is what the loader knows by name, or what five times as many architectures in the
    file have. Tensors that no prefix fits fall out as grey nodes, and a type that the loader does
    not know brings no attributes. Another number or another short part, as in `dense_3` or
    `attn_o`, is not taken for a slip.""",
    bad=_architecture('"name": "attn_norm", "type": "RMS_NROM"'),
    good=_architecture('"name": "attn_norm", "type": "RMS_NORM"'),
    framework="gguf",
)

WHOLE_TENSOR_NAME = Rule(
    "whole-tensor-name",
    Severity.WARNING,
    "A node names a tensor as a model does, with its block or with `.weight` or `.bias`.",
    """A node's name and its `tensors` are prefixes of what follows `blk.N.` in a model. With the
    block in front, a prefix fits no tensor. With `.weight` behind, it leaves out the bias, and the
    loader does not recognise the name. An ending is taken to be meant where another node has the
    bare prefix, and so takes the other tensors.""",
    bad=_architecture('"name": "attention", "tensors": ["attn_q", "attn_k.weight"]'),
    good=_architecture('"name": "attention", "tensors": ["attn_q", "attn_k"]'),
    framework="gguf",
)
MISSPELT_FAMILY = Rule(
    "misspelt-family",
    Severity.WARNING,
    "The `family` of a gguf architecture is rare, and one slip away from a common one.",
    """Netron does not read the family, but people and scripts search the file by it. Common is a
    family of Netron's own file, or one that five times as many architectures have.""",
    bad='[\n  { "name": "tiny", "family": "decodr" }\n]',
    good='[\n  { "name": "tiny", "family": "decoder" }\n]',
    framework="gguf",
)

_WHOLE_NAME = re.compile(
    r"(?P<part>(?:enc|dec)\.)?(?P<block>blk\.(?:\d+|\{\w+\}|[N*])\.)?"
    r"(?P<prefix>.+?)(?P<ending>\.weight|\.bias)?"
)
_MOST_RARE_USES = 2
# A new architecture starts as a copy of an old one, slips and all.
_MOST_COPIES = 10
_TIMES_AS_COMMON = 5
_SHORTEST_SPELT_PART = 3
# A digit among letters, as in `n0rm`, is no number; the one in `conv1d` is.
_NUMBER = re.compile(r"\d+(?=d?(?:[\W_]|$))", re.IGNORECASE)
_PART = re.compile(r"[^\W_]+")
_Claim = tuple[GraphNode, JsonPath, Word]


def check_nodes(subject: Subject) -> Iterator[Finding]:
    if not subject.framework.has_graphs:
        return
    claims: dict[tuple[str, str], _Claim] = {}
    for node in graph_nodes(subject.body):
        for path, word in node.words():
            if word.text != cleaned(word.text):
                yield stray(path, word.text, looked_up=True)
            elif word.key != "type":
                claim, earlier = (node, path, word), claims.get((node.part, word.text))
                if earlier and (finding := _clash(subject, earlier, claim)):
                    yield finding
                claims[node.part, word.text] = claim


def check_prefixes(subject: Subject) -> Iterator[Finding]:
    if not subject.framework.has_graphs:
        return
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


def check_families(context: Context) -> Iterator[tuple[Segment, Finding]]:
    """Of the whole file, since the other architectures say what is common."""
    file = context.file
    if not file.framework.has_graphs:
        return
    sound = [operator for operator in file.operators if not operator.entry.broken]
    families = {operator: file.body(operator).text("family") for operator in sound}
    counts = Counter(families.values())
    for operator, family in families.items():
        if not family or family in FAMILIES or counts[family] > _MOST_COPIES:
            continue
        commoner = [name for name in counts if counts[name] >= _TIMES_AS_COMMON * counts[family]]
        if likely := slip_of(family, [*FAMILIES, *filter(None, commoner)]):
            path = file.body(operator).path("family")
            message = f"The family {shown(family)} looks misspelt. Did you mean {shown(likely)}?"
            yield operator.entry, Finding(MISSPELT_FAMILY, at(*path), message, guess(path, likely))


def _clash(subject: Subject, earlier: _Claim, later: _Claim) -> Finding | None:
    (first, first_path, first_word), (node, path, word) = earlier, later
    lead, fixes, severity = shown(word.text), [], None
    if first is node and first_word.key == "name":
        return None  # The generator lists a node's own name among its tensors.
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


def check_spelling(context: Context) -> Iterator[tuple[Segment, Finding]]:
    """Of the whole file, since the other architectures say what is common."""
    file = context.file
    if not file.framework.has_graphs:
        return
    users = file.by("graph word")
    uses = {word: users.count(word) for word in users if isinstance(word, Word)}
    for word, likely in _slips(uses, context.loader.wiring):
        message = f"{_effect(word, likely, context.loader.wiring)} Did you mean {shown(likely)}?"
        for operator in users[word]:
            nodes = [] if operator.entry.broken else graph_nodes(file.body(operator))
            for path in (path for node in nodes for path, one in node.words() if one == word):
                yield (
                    operator.entry,
                    Finding(MISSPELT_NODE, at(*path), message, guess(path, likely)),
                )


def _slips(uses: dict[Word, int], wiring: Wiring) -> Iterator[tuple[Word, str]]:
    for keys, built_in in (
        (("name", "tensors"), wiring.connected | wiring.routed),
        (("type",), wiring.attributes.keys()),
    ):
        # A name is a tensor's prefix too, so the two count together.
        counts: dict[str, int] = {}
        for word, count in uses.items():
            if word.key in keys:
                counts[word.text] = max(counts.get(word.text, 0), count)
        by_use = sorted(counts, key=counts.__getitem__, reverse=True)
        common = (*sorted(built_in), *(one for one in by_use if counts[one] >= _TIMES_AS_COMMON))
        vocabulary = _vocabulary(common)
        for text, count in counts.items():
            if count > _MOST_COPIES or text in built_in or text != cleaned(text):
                continue
            for likely in vocabulary.near(text):
                is_wired = likely in built_in and count <= _MOST_RARE_USES
                is_commoner = is_wired or counts.get(likely, 0) >= _TIMES_AS_COMMON * count
                if is_commoner and _is_slip(text, likely, counts):
                    yield from ((Word(key, text), likely) for key in keys)
                    break


class _Vocabulary:
    def __init__(self, words: tuple[str, ...]) -> None:
        # Each keystroke asks about the same few hundred rare words.
        self.near = lru_cache(maxsize=4096)(lambda word: within_one_slip(word, words))


_vocabulary = lru_cache(maxsize=4)(_Vocabulary)


def _is_slip(text: str, likely: str, counts: dict[str, int]) -> bool:
    """Short parts such as `q` and `kv` differ on purpose, and so do numbers."""
    digits, likely_digits = re.findall(r"\d", text), re.findall(r"\d", likely)
    if digits != likely_digits and (likely_digits or _NUMBER.search(text)):
        return False
    if letters(text) == letters(likely):
        return True
    parts, likely_parts = _PART.findall(text.lower()), _PART.findall(likely.lower())
    if len(parts) != len(likely_parts):
        # A part more or less is meant, unless a separator is mistyped or left behind.
        return len(text) == len(likely) or text.endswith("_")
    part, right = next(pair for pair in zip(parts, likely_parts, strict=True) if len(set(pair)) > 1)
    if set(part) == set(right) or min(len(part), len(right)) >= _SHORTEST_SPELT_PART:
        return True
    others = (other for other in counts if part in other and other != text)
    is_used_elsewhere = any(part in _PART.findall(other) for other in others)
    return len(right) > 1 and not is_used_elsewhere


def _effect(word: Word, likely: str, wiring: Wiring) -> str:
    lead = shown(word.text)
    if word.key == "type" and wiring.attributes.get(likely):
        return f"The loader does not know the type {lead}, so the node shows no attributes."
    if word.key == "type":
        return f"The type {lead} is the node's title, and is spelt otherwise elsewhere."
    if word.key == "name" and likely in wiring.connected:
        return f"The loader connects no node called {lead}."
    return f"{lead} does not fit the tensors of {shown(likely)}, which then fall out as grey nodes."

"""A new entry for a model's operator: completion's draft, fitted to the nodes that were seen."""

import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase

from metadata_ls.ide.completion.members import borrowed_fields
from metadata_ls.ide.completion.operators import OperatorDraft
from metadata_ls.netron.behaviour.types import SCALARS, item_type
from metadata_ls.netron.equivalence.synonyms import synonyms
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.loader import Loader
from metadata_ls.rewrite.new_entry import Fields, skeleton
from metadata_ls.runtime.gaps import Gap
from metadata_ls.runtime.opened import ModelNode, NodeArgument
from metadata_ls.workspace.matches import Match, agreed_category, best_of_each

_MOST_SEPARATE_INPUTS = len(ascii_uppercase)
_LAST_WORD = re.compile(r"[./]([a-z_]{2,})(?::\d+)?$")


def draft_entry(file: MetadataFile, loader: Loader, matches: list[Match], gap: Gap) -> Fields:
    framework, name = file.framework, gap.entry["name"]
    if not framework.describes_operators:
        return skeleton(framework, name)
    # Which of several versions the nodes have is not known, and their parameters differ.
    versions = (loader.operators or {}).get(name, ())
    declared = versions[0] if len(versions) == 1 else None
    draft = OperatorDraft(name, None, declared).fields(file)
    attributes = draft.pop("attributes", None) or _attributes(framework, gap.nodes)
    draft.pop("version", None)
    fields = draft | gap.entry
    if agreed := agreed_category(matches):
        fields["category"] = agreed[0]
    inputs = _inputs(file, matches, gap.nodes)
    outputs = [{"name": "output"}] if _numbered([one.outputs for one in gap.nodes]) == 1 else []
    if framework.constraint_types:
        lists = {"operands": inputs, "results": outputs}
        lists = {
            key: [{"name": one["name"], "type": "AnyType"} for one in lists[key]] for key in lists
        }
    else:
        lists = {"inputs": inputs, "outputs": outputs, "attributes": attributes}
    return fields | {key: members for key, members in lists.items() if members}


def _numbered(lists: list[tuple[NodeArgument, ...]]) -> int:
    """How many slots an entry needs, so that none is shown as a number."""
    return max(
        (n for one in lists for n, slot in enumerate(one, 1) if (slot.name or "").isdecimal()),
        default=0,
    )


def _inputs(file: MetadataFile, matches: list[Match], nodes: Sequence[ModelNode]) -> list[Fields]:
    """As many as the nodes have, since some loaders drop the connections that an entry omits."""
    framework, count = file.framework, _numbered([node.inputs for node in nodes])
    if not count or not framework.is_positional("inputs"):
        return []
    if twins := _inputs_of_twin(file, matches, count):
        return twins
    marker = file.loader.variadic("inputs")
    fitting: dict[tuple[str, ...], list[Fields]] = {}
    votes: Counter[tuple[str, ...]] = Counter()
    for match in best_of_each(matches):
        members = match.body().members("inputs")
        slots = [borrowed_fields(file, match, one) for one in members]
        names = tuple(one.name for one in members)
        takes_the_rest = marker and slots and marker.is_on(slots[-1]) and len(slots) <= count
        is_usable = match.file.framework.is_positional("inputs") and all(
            map(str.isidentifier, names)
        )
        if is_usable and (len(slots) == count or takes_the_rest):
            fitting.setdefault(names, slots)
            votes[names] += 1
    if votes:
        return fitting[votes.most_common(1)[0][0]]
    if count > _MOST_SEPARATE_INPUTS:
        return [{"name": "inputs", marker.key: marker.content}] if marker else []
    seen = [_seen_name(nodes, position) for position in range(count)]
    if not seen[0] and all(seen[1:]):
        seen[0] = "input"
    return [
        {"name": name if name and seen.count(name) == 1 else letter}
        for name, letter in zip(seen, ascii_uppercase, strict=False)
    ]


def _inputs_of_twin(file: MetadataFile, matches: list[Match], count: int) -> list[Fields]:
    """Only these are sure to be in this framework's order."""
    for match in matches:
        if synonyms().is_twin(file.framework_name, match.file.framework_name, match.name):
            names = [one.name for one in match.members("inputs")]
            if len(names) == count > 1 and all(map(str.isidentifier, names)):
                return [{"name": name} for name in names]
    return []


def _seen_name(nodes: Sequence[ModelNode], position: int) -> str:
    """The loader's own name for the slot, or ``bias`` where every node has some ``fc.bias``."""
    words = set()
    for slot in (node.inputs[position] for node in nodes if position < len(node.inputs)):
        if slot.name and not slot.name.isdecimal():
            return slot.name
        last = _LAST_WORD.search(slot.connections[0]) if slot.weights and slot.connections else None
        words.add(last[1] if last else "")
    return words.pop() if len(words) == 1 else ""


def _attributes(framework: Framework, nodes: Sequence[ModelNode]) -> list[Fields]:
    """With a type only where the model states one: a guessed one may change the value shown."""
    if framework.has_fixed_members("attributes"):
        return []
    attributes: dict[str, Fields] = {}
    for seen in (one for node in nodes for one in node.attributes):
        if seen.name and seen.name not in attributes:
            attributes[seen.name] = {"name": seen.name}
            if seen.type and item_type(seen.type) in SCALARS and not framework.accepted_types:
                attributes[seen.name]["type"] = seen.type
    return list(attributes.values())

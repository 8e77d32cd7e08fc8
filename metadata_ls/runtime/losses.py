"""Compares a model before and after a metadata change, to find what Netron stops showing.

That may be a row in a node's box, a connection between nodes, or the whole model.
"""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from metadata_ls.netron.operator import SLOT_LISTS
from metadata_ls.runtime.failures import quoted
from metadata_ls.runtime.opened import ModelNode, OpenedModel
from metadata_ls.text.display import counted, listed

_COUNTING_KEYS = ("numberAttr", "typeListAttr")


class LossKind(Enum):
    MODEL = auto()
    """The whole model is lost: it does not open, or cannot be drawn."""
    ROW = auto()
    CONNECTION = auto()


class Loss(NamedTuple):
    kind: LossKind
    model: Path
    node: int | None = None
    """The affected node's position in the model, or None if no single node is affected."""
    entry: int | None = None
    """The index, in the changed metadata file, of the entry that the node used, if it used one."""
    error: str = ""


def losses_between(
    model: Path, before: OpenedModel, after: OpenedModel, file_name: str, entries: list[Any]
) -> Counter[Loss]:
    """Counts what Netron showed before the metadata file got these entries, and not afterwards.

    Both models must have been opened with `pictures=True`, which records each node's rows.
    """
    if error := after.error or (not _drawing_error(before) and _drawing_error(after)):
        return Counter([Loss(LossKind.MODEL, model, error=error)])
    losses: Counter[Loss] = Counter()
    if len(before.nodes) != len(after.nodes):
        # A GGUF entry decides which nodes there are. If their number changed, old and new nodes
        # cannot be paired, so totals for the whole model are compared.
        gone = _connections(before.nodes).keys() - _connections(after.nodes).keys()
        losses[Loss(LossKind.CONNECTION, model)] = len(gone)
        losses[Loss(LossKind.ROW, model)] = len(_rows(before.nodes)) - len(_rows(after.nodes))
        return +losses  # The unary plus removes counts that are zero or negative.
    for position, (old, new) in enumerate(zip(before.nodes, after.nodes, strict=True)):
        entry = new.entry.path[0] if new.entry and new.entry.file == file_name else None
        disconnected = _connections([old]) - _connections([new])
        losses[Loss(LossKind.CONNECTION, model, position, entry)] = disconnected.total()
        counters = set() if entry is None else _counting_attributes(entries[entry])
        losses[Loss(LossKind.ROW, model, position, entry)] = _hidden_rows(old, new, counters)
    return +losses  # The unary plus removes counts that are zero or negative.


def entries_that_show(before: OpenedModel, after: OpenedModel, file_name: str) -> set[int]:
    """Returns the positions of the entries whose nodes look different after the file changed."""
    is_regrouped = len(before.nodes) != len(after.nodes)
    return {
        node.entry.path[0]
        for position, node in enumerate(after.nodes)
        if node.entry and node.entry.file == file_name
        if is_regrouped or _looks(node) != _looks(before.nodes[position])
    }


def _looks(node: ModelNode) -> object:
    """Gathers what the node's box and its sidebar show, for comparison."""
    arguments = (*node.inputs, *node.outputs, *node.attributes)
    rows = [(argument.name, argument.text, argument.connections) for argument in arguments]
    return node.picture, node.module, node.version, rows


def _drawing_error(opened: OpenedModel) -> str | None:
    errors = (node.picture.error for node in opened.nodes if node.picture)
    return next(filter(None, errors), None)


def _connections(nodes: Sequence[ModelNode]) -> Counter[str]:
    slots = (slot for node in nodes for slot in (*node.inputs, *node.outputs) if slot.visible)
    return Counter(name for slot in slots for name in slot.connections or () if name)


def _rows(nodes: Sequence[ModelNode]) -> list[str]:
    return [row.name for node in nodes if node.picture for row in node.picture.rows]


def _counting_attributes(entry: dict[str, Any]) -> set[str]:
    """Returns the attributes that hold the length of a variadic TensorFlow input or output.

    Netron shows the connections instead of a row for such an attribute, which is no loss.
    """
    lists = [slots for key in SLOT_LISTS if isinstance(slots := entry.get(key), list)]
    members = [slot for slots in lists for slot in slots if isinstance(slot, dict)]
    return {str(slot[key]) for slot in members for key in _COUNTING_KEYS if key in slot}


def _hidden_rows(old: ModelNode, new: ModelNode, excused: set[str]) -> int:
    """Counts the rows that vanished from a node's box.

    The totals are compared, not the names, since an entry may rename a row. An attribute that the
    node still has but no longer draws counts as vanished, even if another row has appeared.
    """
    old_rows, new_rows = (
        [row for row in _rows([node]) if row not in excused] for node in (old, new)
    )
    undrawn = {attribute.name for attribute in new.attributes} - set(new_rows)
    return max(len(old_rows) - len(new_rows), len(undrawn.intersection(old_rows)))


def described_losses(losses: Counter[Loss]) -> str:
    """Describes losses in a clause for the user, such as ``Netron would hide 2 rows``."""
    totals: Counter[LossKind] = Counter()
    for loss, count in losses.items():
        if loss.kind is LossKind.MODEL:
            return f"Netron would fail on {loss.model.name} with {quoted(loss.error)}"
        totals[loss.kind] += count
    effects = []
    if rows := totals[LossKind.ROW]:
        effects.append(f"hide {counted(rows, 'row')}")
    if connections := totals[LossKind.CONNECTION]:
        effects.append(f"lose {counted(connections, 'connection')}")
    return f"Netron would {listed(effects)}"

"""Entries for a model's probe, and what Netron then shows of that node."""

import copy

from metadata_ls.netron.frameworks.table import FRAMEWORKS
from tests.conformance.models import MODELS

# Those whose probe has attributes that an entry describes.
PROBED = {name: model for name, model in MODELS.items() if model.values}


def record(model):
    return FRAMEWORKS[model.framework]


def parameter_list(model):
    return "inputs" if record(model).members.inputs_by_name else "attributes"


def entry_for(model, changes=None, **keys):
    """An entry that declares the probe's attributes. ``changes`` gives further keys by name."""
    changes = changes or {}
    names = [*model.values, *(model.enum[:1] if model.enum else ())]
    names += [name for name in changes if name not in names]
    members = [{"name": name, **changes.get(name, {})} for name in names]
    return copy.deepcopy({**model.probe, parameter_list(model): members, **keys})


def with_others(netron, model, *entries):
    """The entries, and the release's own for the model's other nodes."""
    others = [one for one in netron.entries(model) if one["name"] != model.probe["name"]]
    return [*entries, *others]


def probe_node(netron, model, *entries):
    """The node that one of these entries describes, or None if Netron chose none of them."""
    opened = netron.open(model, with_others(netron, model, *entries))
    assert opened.error is None
    return next((n for n in opened.nodes if n.entry and n.entry.path[0] < len(entries)), None)


def row_names(node):
    return [row.name for row in node.picture.rows]


def shown_value(node, name):
    return next(one.text for one in (*node.attributes, *node.inputs) if one.name == name)


def first_of(model, kind):
    """The name of the probe's first attribute of this Python type, if it has one."""
    return next((name for name, value in model.values.items() if type(value) is kind), None)

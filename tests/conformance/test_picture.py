"""The hover's picture, against the node that Netron draws."""

import dataclasses
import json
import re

import pytest

from metadata_ls.ide.hover.picture import node_colour, node_rows, node_title
from metadata_ls.netron.behaviour.categories import CATEGORIES
from metadata_ls.netron.operator import Body
from tests.conformance.models import MODELS
from tests.conformance.models.binary import onnx_model, onnx_node, torchscript
from tests.conformance.probing import PROBED, entry_for, probe_node, record
from tests.support import parse

TORCH_DIALECT = """func.func @main(%t: !torch.tensor, %n: !torch.int) {
  %a = torch.aten.add.Tensor %t, %t, %n : !torch.tensor, !torch.tensor, !torch.int -> !torch.tensor
  return
}"""
LONG_NAME = "AnOperatorWithAVeryLongName"
TITLED = {
    **{name: model for name, model in MODELS.items() if name not in ("gguf", "mlir")},
    "mlir": dataclasses.replace(MODELS["mlir"], content=TORCH_DIALECT),
}


def kinds(rows):
    """Each row's name, and whether it shows a value rather than a weight."""
    # Netron's brackets are CJK characters, which an editor's fonts may lack.
    return [(row.name.replace("\u3008…\u3009", "⟨…⟩"), row.text.startswith(" = ")) for row in rows]


def our_rows(model, entry):
    return kinds(node_rows(record(model), Body(record(model), entry)))


@pytest.mark.parametrize("model", TITLED.values(), ids=TITLED)
def test_titles(netron, model):
    entries = netron.entries(model)
    nodes = [node for node in netron.open(model, entries).nodes if node.entry]
    names = [entries[node.entry.path[0]]["name"] for node in nodes]
    assert [node_title(record(model), name) for name in names] == [n.picture.title for n in nodes]
    assert names


@pytest.mark.parametrize(
    ("framework", "name"), [("caffe", LONG_NAME), ("caffe", "a.b"), ("espresso", "program:pool")]
)
def test_unusual_titles(netron, framework, name):
    model = MODELS[framework]
    content = model.content.replace(f'"{model.probe["name"]}"', json.dumps(name))
    node = probe_node(netron, dataclasses.replace(model, content=content), {"name": name})
    assert node_title(record(model), name) == node.picture.title != name


def typed(model, value):
    """These loaders read text, which only a type makes a value that a default can equal."""
    names = {int: "int32", list: "int32[]", bool: "boolean"}
    name = names.get(type(value))
    return {"type": name} if name in record(model).types.accepted_types else {}


@pytest.mark.parametrize("model", PROBED.values(), ids=PROBED)
@pytest.mark.parametrize("key", ["nothing", "default", "visible"])
def test_attribute_rows(netron, model, key):
    def keys(value):
        return {"nothing": {}, "default": {"default": value}, "visible": {"visible": False}}[key]

    changes = {name: {**typed(model, value), **keys(value)} for name, value in model.values.items()}
    if record(model).drawing.draws_weights_and_lists:
        changes["stride"]["type"] = "int64[]"
    if "T" in changes:
        changes["T"] = {}
    entry = entry_for(model, changes)
    declared = {*changes, *(model.enum or ())}
    theirs = [
        row for row in kinds(probe_node(netron, model, entry).picture.rows) if row[0] in declared
    ]
    assert our_rows(model, entry) == theirs


@pytest.mark.parametrize("name", ["onnx", "tflite", "circle", "keras", "caffe", "tf", "nnabla"])
@pytest.mark.parametrize("visible", [True, False])
def test_a_weight_has_a_row_and_a_connection_has_none(netron, name, visible):
    model = MODELS[name]
    entry = entry_for(model, inputs=[{"name": "X"}, {"name": "W", "visible": visible}])
    theirs = kinds(probe_node(netron, model, entry).picture.rows)
    ours = our_rows(model, entry)
    assert [row for row in ours if not row[1]] == [row for row in theirs if not row[1]] != []


def test_the_release_s_own_onnx_conv(netron):
    """With both weights, and all attributes: at their defaults where they have one."""
    lists = {name: [1] for name in ("dilations", "kernel_shape", "pads", "strides")}
    node = onnx_node("Conv", "abb", "c", group=1, auto_pad="NOTSET", **lists)
    model = dataclasses.replace(MODELS["onnx"], content=onnx_model([node]))
    entries = netron.entries(model)
    assert our_rows(model, entries[0]) == kinds(netron.open(model, entries).nodes[0].picture.rows)


def test_darknet_draws_the_defaults_themselves(netron):
    model = MODELS["darknet"]
    changes = {"filters": {"type": "int32", "default": 4}, "activation": {"default": "leaky"}}
    entry = entry_for(model, changes)
    theirs = [(row.name, row.text) for row in probe_node(netron, model, entry).picture.rows]
    assert node_rows(record(model), Body(record(model), entry)) == theirs[-2:]


def test_the_constants_of_acuity_and_the_fields_of_pytorch(netron):
    for model, keys in (
        (MODELS["acuity"], {"constants": [{"name": "table"}]}),
        (
            MODELS["pytorch"],
            {
                "inputs": [
                    {"name": n} for n in ("input", "weight", "training", *MODELS["pytorch"].values)
                ]
            },
        ),
    ):
        entry = entry_for(model, **keys)
        assert our_rows(model, entry) == kinds(probe_node(netron, model, entry).picture.rows)


def test_a_signature(netron):
    model = dataclasses.replace(
        MODELS["pytorch-script"], content=torchscript("return torch.softmax(x, 1)")
    )
    [entry] = netron.entries(model)
    entry["inputs"] = [{"name": "x"}, {"name": "weight"}]
    assert our_rows(model, entry) == kinds(netron.open(model, [entry]).nodes[0].picture.rows) != []


@pytest.mark.parametrize(
    "category", [*CATEGORIES, "POOL", "Pool ", " Pool", "Pool Layer2", "Logic"]
)
def test_colours(netron, netron_dir, category):
    """The style sheet's first rule for one of the node's classes is that of the light theme."""
    node = probe_node(netron, MODELS["caffe"], entry_for(MODELS["caffe"], category=category))
    classes = " ".join(node.picture.classes).split()
    style = (netron_dir / "grapher.css").read_text().partition("prefers-color-scheme")[0]
    rules = dict(re.findall(r"\.(node-item-type[\w-]*) path \{ fill: ([^;]*);", style))
    fill = [rules[name] for name in classes if name in rules][-1]
    if fill.startswith("rgb"):
        fill = "#" + bytes(map(int, re.findall(r"\d+", fill)[:3])).hex()
    fill = fill if len(fill) == 7 else "#" + "".join(digit * 2 for digit in fill[1:])
    assert node_colour(parse([]), category) == fill

"""What `inspect --add` writes and what it leaves for a person, with the real Netron."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.conformance.models import MODELS
from tests.conformance.models.binary import onnx_model, onnx_node
from tests.conformance.models.encoding import protobuf

CUSTOM_ONNX = Path(__file__).parent / "models" / "files" / "custom.onnx"


class Checkout:
    """A copy of Netron that is edited in place, so a removed entry cannot just be copied back."""

    def __init__(self, folder, inspect, models):
        self.folder, self._inspect, self._models = folder, inspect, models

    def entries(self, model):
        entries = json.loads((self.folder / model.metadata_name).read_bytes())
        return {entry["name"]: entry for entry in entries}

    def add(self, model, without):
        """Takes an entry out and runs `--add`. Returns the new entry, what is left, and notes."""
        path = self.folder / model.metadata_name
        kept = [entry for entry in json.loads(path.read_bytes()) if entry["name"] != without]
        path.write_text(json.dumps(kept, indent=2))
        places = ("--netron", self.folder, "--metadata", path, model.write(self._models))
        _, out, messages = self._inspect("--add", "--output-format", "json", *places)
        left = [row["problem"] for row in json.loads(out) if row["operator"] == without]
        return self.entries(model).get(without), left, messages


@pytest.fixture(scope="module")
def copy_of_netron(netron_dir, tmp_path_factory):
    return shutil.copytree(netron_dir, tmp_path_factory.mktemp("checkout") / "source")


@pytest.fixture
def checkout(copy_of_netron, inspect, tmp_path):
    return Checkout(copy_of_netron, inspect, tmp_path)


def names(entry, list_name):
    return [member["name"] for member in entry.get(list_name, ())]


def test_an_existing_entry_is_mended_once_and_keeps_what_was_written(inspect, tmp_path):
    path, model = tmp_path / "caffe-metadata.json", MODELS["caffe"].write(tmp_path)
    attributes = [{"name": "pool", "type": "int32", "description": "Mine."}]
    written = [{"name": "Pooling", "attributes": attributes}]
    written.append({"name": "Convolution", "category": "Shape", "inputs": [{"name": "picture"}]})
    path.write_text(json.dumps(written, indent=2))
    _, _, messages = inspect("--add", model)
    text = path.read_text()
    entries = {entry["name"]: entry for entry in json.loads(text)}
    assert entries["Pooling"]["category"] == "Pool"
    enum = "PoolingParameter.PoolMethod"
    assert entries["Pooling"]["attributes"][0] == {**attributes[0], "type": enum}
    assert entries["Convolution"]["category"] == "Shape"
    assert names(entries["Convolution"], "inputs")[:2] == ["picture", "filter"]
    assert 'The type of attribute "pool" was "int32"' in messages
    assert 'The name of input 0 stays "picture"' in messages
    _, _, messages = inspect("--add", model)
    assert path.read_text() == text and "Wrote" not in messages


@pytest.mark.parametrize("odd", [{"type": "int32"}, "text", {"name": "stride", "option": 1}])
def test_an_entry_with_an_odd_attribute_is_mended_around_it(odd, inspect, tmp_path):
    path, attributes = tmp_path / "caffe-metadata.json", [odd, {"name": "stride"}]
    path.write_text(json.dumps([{"name": "Pooling", "attributes": attributes}]))
    inspect("--add", MODELS["caffe"].write(tmp_path))
    [entry] = [entry for entry in json.loads(path.read_text()) if entry["name"] == "Pooling"]
    assert entry["category"] == "Pool" and entry["attributes"][:2] == attributes


def test_a_further_model_brings_its_attribute(inspect, tmp_path):
    path = tmp_path / "onnx-metadata.json"
    path.write_text("[]")
    for attributes in ({"gain": 2}, {"gain": 3, "mode": "soft"}):
        node = onnx_node("Gate", "a", "c", "acme", **attributes)
        (tmp_path / "net.onnx").write_bytes(onnx_model([node], {"": 17, "acme": 1}))
        inspect("--add", "net.onnx")
        [entry] = json.loads(path.read_text())
        assert names(entry, "attributes") == list(attributes)


def test_slots_that_no_source_knows_keep_their_numbers_and_stay_reported(inspect, tmp_path):
    layers = [f"Input in{number} 0 1 a{number}" for number in range(6)]
    layers.append("Mystery mystery 6 3 a0 a1 a2 a3 a4 a5 x y z")
    (tmp_path / "net.param").write_text("\n".join(["7767517", "7 9", *layers, ""]))
    path = tmp_path / "ncnn-metadata.json"
    path.write_text('[{ "name": "Mystery", "category": "Layer" }]')
    code, out, _ = inspect("--add", "net.param")
    assert json.loads(path.read_text()) == [{"name": "Mystery", "category": "Layer"}]
    assert code == 1 and "Inputs 1, 2, 3, 4 and 5 have no name." in out
    assert "unnamed-output" in out and "Outputs 1 and 2 have no name." in out


def test_an_entry_that_would_change_nothing_is_left_to_a_person(inspect, tmp_path):
    (tmp_path / "net.cfg").write_text("[net]\nwidth=8\nheight=8\nchannels=3\n\n[mystery]\n")
    (tmp_path / "darknet-metadata.json").write_text("[]")
    code, out, _ = inspect("--add", "net.cfg")
    assert (code, (tmp_path / "darknet-metadata.json").read_text()) == (1, "[]")
    title, row = out.splitlines()[-2:]
    assert title == "Left for you to write:" and "mystery" in row
    assert "darknet-metadata.json:1" in row


def test_an_own_operator_is_said_to_lack_a_category_until_it_has_one(inspect, tmp_path):
    def grey_rows(*flags):
        out = inspect(*flags, "--output-format", "json", CUSTOM_ONNX)[1]
        return [row for row in json.loads(out) if row["problem"] == "no-category"]

    path = tmp_path / "onnx-metadata.json"
    path.write_text("[]")
    rows, lines = grey_rows("--add"), path.read_text().splitlines()
    assert rows and all("no category yet" in row["detail"] for row in rows)
    assert all(row["operator"] in lines[row["line"] - 1] for row in rows)
    path.write_text(json.dumps([{"category": "", **entry} for entry in json.loads("".join(lines))]))
    assert not grey_rows()


def test_an_own_operator_stays_reported_once_it_is_in_a_checkouts_file(checkout, inspect):
    path = checkout.folder / "onnx-metadata.json"
    for flags in (["--add"], []):
        places = ("--netron", checkout.folder, "--metadata", path, CUSTOM_ONNX)
        rows = json.loads(inspect(*flags, "--output-format", "json", *places)[1])
        assert [row["operator"] for row in rows if row["problem"] == "no-category"] == ["SoftGate"]


def test_a_variadic_input_is_counted_by_its_attribute(checkout):
    content = """node { name: "a" op: "Placeholder" }
    node { name: "b" op: "Placeholder" }
    node { name: "c" op: "ConcatV2" input: "a" input: "a" input: "a" input: "b"
      attr { key: "N" value { i: 3 } } }"""
    entry, left, _ = checkout.add(replace(MODELS["tf"], content=content), without="ConcatV2")
    assert entry["inputs"] == [{"name": "values", "numberAttr": "N"}, {"name": "axis"}]
    assert not left


def test_a_data_type_keeps_its_name(checkout):
    model = replace(MODELS["onnx"], content=onnx_model([onnx_node("Cast", "a", "c", to=1)]))
    entry, _, messages = checkout.add(model, without="Cast")
    assert {"name": "to", "type": "DataType"} in entry["attributes"]
    assert "onnx.Cast (a guess)" in messages


def test_weights_that_only_the_entry_brings_keep_their_rows(checkout):
    content = json.loads(MODELS["acuity"].content)
    content["Layers"]["pool"] |= {"op": "convolution", "inputs": ["@a:out0"]}
    model = replace(MODELS["acuity"], content=json.dumps(content))
    entry, _, messages = checkout.add(model, without="convolution")
    assert names(entry, "constants") == ["weight", "bias"]
    assert "constants from other frameworks (a guess)" in messages


def coreml_program(operator):
    """A Core ML program of one operation, which has a `name` attribute as they all do."""
    text_type = (2, protobuf((1, protobuf((1, 2)))))
    name = protobuf(text_type, (3, protobuf((1, protobuf((4, protobuf((1, "first"))))))))
    result = protobuf((1, "y"), (2, protobuf((1, protobuf((1, 11))))))
    operation = protobuf((1, operator), (3, result), (5, protobuf((1, "name"), (2, name))))
    block = protobuf((1, "CoreML5"), (2, protobuf((2, "y"), (3, operation))))
    function = protobuf((1, "main"), (2, protobuf((2, "CoreML5"), (3, block))))
    return protobuf((1, 6), (2, b""), (502, protobuf((1, 1), (2, function))))


def test_a_programs_entry_lands_among_the_others_without_its_nodes_name(checkout):
    model = replace(MODELS["coreml"], file_name="net.mlmodel", content=coreml_program("tanh"))
    entry, _, _ = checkout.add(model, without="program:tanh")
    assert entry == {"name": "program:tanh", "category": "Activation"}
    order = list(checkout.entries(model))
    assert order[order.index("program:tanh") - 1].startswith("program:")


def test_the_start_of_a_control_edge_is_no_output_to_name(checkout):
    content = """node { name: "a" op: "NoOp" }
    node { name: "b" op: "Placeholder" }
    node { name: "c" op: "Relu" input: "b" input: "^a" }"""
    entry, left, _ = checkout.add(replace(MODELS["tf"], content=content), without="NoOp")
    assert "outputs" not in (entry or {}) and "unnamed-output" not in left

"""`inspect` with an overlay, in the real Netron."""

import json

import pytest

from metadata_ls.cli.main import main
from metadata_ls.runtime.metadata import Metadata
from tests.conformance.models import MODELS
from tests.conformance.models.binary import onnx_model, onnx_node
from tests.conformance.test_inspect import rows
from tests.conformance.test_opening import exported
from tests.support import workspace

OVERLAY = "overlay-onnx-metadata.json"
RELU = {"name": "Relu", "module": "ai.onnx", "version": 14}
MINE = {"name": "Mine", "module": "org.mine", "version": 1}


@pytest.fixture
def model(tmp_path):
    nodes = [onnx_node("Relu", "a", "c"), onnx_node("Mine", "c", "d", "org.mine")]
    nodes.append(onnx_node("Sigmoid", "d", "e"))
    (tmp_path / "net.onnx").write_bytes(onnx_model(nodes, {"": 17, "org.mine": 1}))
    return tmp_path / "net.onnx"


def test_netron_draws_the_base_with_the_overlay_on_it(netron, model, tmp_path):
    entries = [RELU | {"category": "Pool"}, MINE | {"category": "Layer"}]
    (tmp_path / OVERLAY).write_text(json.dumps(entries))
    metadata = Metadata(netron.folder, [tmp_path / OVERLAY], workspace())
    nodes = netron.driver.open(model, metadata).nodes
    categories = {node.type_name: node.category for node in nodes}
    assert categories == {"Relu": "Pool", "Mine": "Layer", "Sigmoid": "Activation"}
    assert nodes[0].inputs[0].name == "X"
    used = [metadata.operator_at("onnx-metadata.json", node.entry.path[0]) for node in nodes]
    assert [operator.name for operator in used] == list(categories)


def test_one_command_leads_from_an_empty_folder_to_a_short_file(inspect, model, tmp_path):
    _, diff, _ = inspect("--diff", model)
    assert f"+++ {OVERLAY}" in diff and not (tmp_path / OVERLAY).exists()
    _, out, _ = inspect("--add", model)
    text = (tmp_path / OVERLAY).read_text()
    assert [entry["name"] for entry in json.loads(text)] == ["Mine"]
    assert f"{OVERLAY}:3" in out and "site-packages" not in out
    inspect("--add", model)
    assert (tmp_path / OVERLAY).read_text() == text
    assert main(["check", "--hints"]) == 0


def test_a_standard_entry_is_mended_by_only_the_keys_that_it_needs(inspect, model, tmp_path):
    relu = RELU | {"description": "Kept.", "inputs": [{"name": "X"}], "outputs": [{"name": "Y"}]}
    base = tmp_path / "onnx-metadata.json"
    base.write_text(before := json.dumps([relu], indent=2))
    (tmp_path / OVERLAY).write_text("[]")
    _, found = rows(inspect, model)
    places = {(row["operator"], row["problem"]): row["path"] for row in found}
    assert places["Relu", "no-category"] == base.name and places["Mine", "no-entry"] == OVERLAY
    inspect("--add", model)
    assert RELU | {"category": "Activation"} in json.loads((tmp_path / OVERLAY).read_text())
    assert base.read_text() == before


def test_a_wrapped_base_is_inspected_as_if_migrated(inspect, tmp_path):
    model = MODELS["caffe"].write(tmp_path)
    base = [{"name": "Convolution", "schema": {"category": "Layer"}}]
    (tmp_path / "caffe-metadata.json").write_text(json.dumps(base))
    (tmp_path / "overlay-caffe-metadata.json").write_text(
        '[{"name": "Pooling", "category": "Pool"}]'
    )
    _, out, err = inspect("--output-format", "json", model)
    bare = {row["operator"] for row in json.loads(out) if row["problem"].startswith("no-")}
    assert "Concat" in bare and not bare & {"Convolution", "Pooling"}
    assert "caffe-metadata.json has wrapped entries" in err


@pytest.mark.parametrize("broken", ["onnx-metadata.json", OVERLAY])
def test_a_syntax_error_is_placed_in_the_file_that_has_it(inspect, model, tmp_path, broken):
    for name in ("onnx-metadata.json", OVERLAY):
        (tmp_path / name).write_text('[\n\n{"name" 1}]' if name == broken else "[]")
    _, [row] = rows(inspect, model)
    assert (row["problem"], row["path"], row["line"]) == ("load-error", broken, 3)


def test_an_overlay_that_was_not_used_is_not_written_over(inspect, model, tmp_path):
    (tmp_path / OVERLAY).write_text("[ ]")
    (tmp_path / "tf-metadata.json").write_text("[]")
    code, _, err = inspect("--add", "--metadata", "tf-metadata.json", model)
    assert code == 2 and f"{OVERLAY} was not used" in err
    assert (tmp_path / OVERLAY).read_text() == "[ ]"


def test_only_the_harmful_part_is_left_out_of_an_overlays_own_entry(inspect, tmp_path):
    # Netron hides the row of an attribute that has its default, which is 1 for this axis.
    nodes = [onnx_node("Flatten", "a", "c", axis=1)]
    (tmp_path / "net.onnx").write_bytes(onnx_model(nodes, {"": 17}))
    flatten = {"name": "Flatten", "module": "ai.onnx", "version": 13}
    (tmp_path / "onnx-metadata.json").write_text(json.dumps([flatten, RELU]))
    (tmp_path / OVERLAY).write_text(json.dumps([MINE, flatten]))
    _, _, messages = inspect("--add", "net.onnx")
    assert 'Left out of "Flatten": the default of "axis"' in messages
    _, entry = json.loads((tmp_path / OVERLAY).read_text())
    assert entry["category"] == "Shape" and "default" not in entry["attributes"][0]
    # The type `T` would refer to a constraint that the entry does not have.
    assert [(slot["name"], slot.get("type")) for slot in entry["inputs"]] == [("input", None)]


def test_an_own_operator_of_an_exported_program_is_reported_as_grey_by_every_run(inspect, tmp_path):
    (tmp_path / "net.pt2").write_bytes(exported(("mine.warp.default", {"image": "x"}, "a")))
    for flags in (["--add"], []):
        [row] = json.loads(inspect(*flags, "--output-format", "json", "net.pt2")[1])
        assert (row["operator"], row["problem"]) == ("mine::warp", "no-category")
        assert (row["path"], row["line"]) == ("overlay-pytorch-metadata.json", 3)

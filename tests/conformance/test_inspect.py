"""Tests `metadata-ls inspect` with the real Netron."""

import json
from dataclasses import replace

import pytest

from metadata_ls.cli.main import main
from metadata_ls.runtime.gaps import GapKind
from metadata_ls.runtime.survey import survey
from tests.conformance.models import MODELS
from tests.conformance.models.binary import onnx_model, onnx_node, torchscript
from tests.conformance.models.encoding import Instance, gguf, pickled, protobuf

CAFFE, ONNX, TFLITE = MODELS["caffe"], MODELS["onnx"], MODELS["tflite"]


def of_kind(found, problem):
    return {gap.entry.get("name"): gap for gap in found.gaps if gap.problem is problem}


def rows(inspect, *arguments):
    code, out, _ = inspect("--output-format", "json", *arguments)
    return code, json.loads(out)


def test_rows_come_most_frequent_first_with_their_places(inspect, tmp_path):
    nodes = [onnx_node("Relu", "a", "c"), onnx_node("Mine", "c", "d", "org.mine")]
    nodes += [onnx_node("Mine", "d", "e", "org.mine"), onnx_node("Add", "de", "f")]
    (tmp_path / "net.onnx").write_bytes(onnx_model(nodes, {"": 17, "org.mine": 1}))
    home = {"module": "ai.onnx", "version": 1}
    entries = [{"name": name, **home, "inputs": [{"name": "X"}]} for name in ("Add", "Relu")]
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "onnx-metadata.json").write_text(json.dumps(entries, indent=2))
    code, found = rows(inspect, "net.onnx")
    assert code == 1
    assert found[0] == {
        "model": "net.onnx",
        "framework": "onnx",
        "operator": "Mine",
        "problem": "no-entry",
        "count": 2,
        "detail": 'It needs an entry with module "org.mine" and version 1.',
        "path": "sub/onnx-metadata.json",
        "line": 12,
    }
    # Frameworks agree on a category for Relu, and not for Add.
    assert [(one["operator"], one["problem"], one["line"]) for one in found[1:]] == [
        ("Add", "unnamed-input", 6),
        ("Add", "unnamed-output", 3),
        ("Relu", "unnamed-output", 13),
        ("Relu", "no-category", 13),
    ]


def test_every_frameworks_missing_entries_are_added_and_then_found(inspect, tmp_path):
    # Models that do not open without an entry are covered by another test.
    models = [one for one in MODELS.values() if one.id not in ("mlir", "pytorch-script")]
    paths = [model.write(tmp_path / "models") for model in models]
    for model in models:
        (tmp_path / model.metadata_name).write_text("[]\n")
    _, found = rows(inspect, "--add", *paths)
    left = {row["operator"] for row in found if row["problem"] in ("no-entry", "load-error")}
    # For these operators, nothing that we could write would change what Netron shows.
    assert left <= {"llama", "InputLayer", "torch.nn.modules.container.Sequential"}
    for model in (model for model in models if model.probe["name"] not in left):
        names = [one["name"] for one in json.loads((tmp_path / model.metadata_name).read_text())]
        assert model.probe["name"] in names, model.id


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_with_netrons_own_entries_none_is_missing(model, netron, surveyed):
    found = surveyed(model, netron.entries(model))
    missing = {gap.entry["name"] for gap in found.gaps if gap.is_missing}
    assert missing <= {"torch.nn.modules.container.Sequential"}
    assert not of_kind(found, GapKind.LOAD_ERROR)


def test_what_a_loader_makes_up_and_a_models_own_classes_are_not_reported(netron, surveyed):
    branching = ("if torch.is_floating_point(x):", "  y = torch.relu(x)", "else:", "  y = x")
    script = replace(MODELS["pytorch-script"], content=torchscript(*branching, "return y"))
    own = Instance("mine.Scaler", {"inner": Instance("sklearn._loss.link.Interval", {"low": 1})})
    holder = Instance("sklearn.svm.classes.SVC", {"scaler": own, "settings": {"a": 1}})
    pickle = replace(MODELS["sklearn"], content=pickled(holder))
    for model in (script, pickle, MODELS["gguf"]):
        text = (netron.folder / model.metadata_name).read_text(encoding="utf-8")
        assert any(not node.entry for node in netron.open(model, text).nodes), model.id
        assert not [gap for gap in surveyed(model, text).gaps if gap.is_missing], model.id


def test_a_models_own_function_is_not_reported_but_what_it_calls_is(surveyed):
    body = protobuf(
        (1, "Block"), (4, "x"), (5, "y"), (7, onnx_node("Inner", "x", "y")), (10, "own")
    )
    content = onnx_model([onnx_node("Block", "a", "c", "own")], {"": 17, "own": 1})
    model = replace(ONNX, content=content + protobuf((25, body)))
    assert list(of_kind(surveyed(model, []), GapKind.NO_ENTRY)) == ["Inner"]


@pytest.mark.parametrize(
    ("domain", "opsets", "needed"),
    [
        ("", {"": 11}, {"module": "ai.onnx", "version": 1}),
        ("not.imported", {"": 17}, {"module": "not.imported", "version": 0}),
    ],
)
def test_an_onnx_entry_needs_a_version_that_the_model_has_reached(domain, opsets, needed, surveyed):
    model = replace(ONNX, content=onnx_model([onnx_node("Relu", "a", "c", domain)], opsets))
    [gap] = surveyed(model, [{"name": "Relu", "module": "ai.onnx", "version": 14}]).gaps
    assert gap.entry == {"name": "Relu", **needed}


def test_a_custom_tflite_operator_gets_a_note_since_no_entry_would_be_found(surveyed):
    content = json.loads(TFLITE.content)
    content["operator_codes"][0] = {"builtin_code": "CUSTOM", "custom_code": "Mine"}
    found = surveyed(replace(TFLITE, content=json.dumps(content)), [])
    assert "Mine" not in of_kind(found, GapKind.NO_ENTRY)
    assert any('"Mine"' in note for note in found.notes)


def test_tensors_that_no_node_of_an_architecture_takes_get_a_note(surveyed):
    content = gguf("tiny", ["blk.0.ffn_up.weight", "blk.0.odd.weight"], {"block_count": 1})
    model = replace(MODELS["gguf"], content=content)
    up, odd = ({"name": name, "type": "MUL_MAT"} for name in ("ffn_up", "odd"))
    [note] = surveyed(model, [{"name": "tiny", "graph": {"blocks": [up]}}]).notes
    assert 'takes 1 tensor, such as "blk.0.odd.weight"' in note
    assert surveyed(model, [{"name": "tiny", "graph": {"blocks": [up, odd]}}]).notes == []


def test_a_parameter_without_a_name_is_told_by_its_number(surveyed):
    attributes = [{"name": "op_type"}, {"name": ""}]
    found = surveyed(MODELS["ncnn"], [{"name": "Eltwise", "attributes": attributes}])
    gap = of_kind(found, GapKind.UNNAMED_ATTRIBUTE)["Eltwise"]
    assert gap.detail == "Parameters 1 and 2 have no name."


def test_an_entry_that_lacks_only_its_number_is_not_added_again(surveyed):
    [gap] = surveyed(MODELS["ncnn-binary"], [{"name": "Eltwise"}]).gaps
    assert (gap.entry, gap.is_missing) == ({"name": "Eltwise", "identifier": 10}, False)


@pytest.mark.parametrize(
    "model", [one for one in MODELS.values() if one.enum], ids=lambda model: model.id
)
def test_an_enum_is_raw_until_its_type_is_given(model, surveyed):
    name, type_name, _, word = model.enum
    leading = [{"name": one} for one in model.values]

    def details(**typed):
        entry = {**model.probe, "attributes": [*leading, {"name": name, **typed}]}
        return " ".join(gap.detail for gap in surveyed(model, [entry]).gaps)

    assert f'"{type_name}" shows it as {word}' in details()
    assert f'"{name}" is a number' not in details(type=type_name)


def test_a_misspelt_enum_is_raw(surveyed):
    model = replace(ONNX, content=onnx_model([onnx_node("Mine", "", "c", to=1)]))
    entry = {**ONNX.probe, "name": "Mine", "attributes": [{"name": "to", "type": "Datatype"}]}
    gap = of_kind(surveyed(model, [entry]), GapKind.RAW_ENUM)["Mine"]
    assert (gap.member, "float32" in gap.detail) == (("attributes", 0), True)


def test_a_load_error_names_the_entry_that_causes_it(netron, surveyed):
    model = MODELS["darknet"]
    entries = netron.entries(model)
    probe = next(one for one in entries if one["name"] == model.probe["name"])
    probe["attributes"] = [{"name": next(iter(model.values)), "type": "nonsense"}]
    [gap] = surveyed(model, entries).gaps
    assert (gap.problem, gap.entry, len(gap.nodes)) == (GapKind.LOAD_ERROR, probe, 1)
    assert "nonsense" in gap.detail


def test_a_node_that_cannot_be_drawn_is_a_load_error(surveyed):
    found = surveyed(CAFFE, [{"name": "Pooling", "category": 5}])
    assert list(of_kind(found, GapKind.LOAD_ERROR)) == ["Pooling"]


def test_an_operator_that_no_metadata_knows_is_named_in_the_load_error(netron, surveyed):
    model = replace(MODELS["pytorch-script"], content=torchscript("return torch.brand_new(x)"))
    [gap] = surveyed(model, netron.entries(MODELS["pytorch-script"])).gaps
    signature = "aten::brand_new.guessed(Tensor arg0) -> Tensor"
    assert (gap.problem, gap.entry) == (GapKind.LOAD_ERROR, {"name": signature})


def test_a_signature_without_which_the_model_does_not_open_is_added(inspect, netron, tmp_path):
    model = MODELS["pytorch-script"]
    kept = [one for one in netron.entries(model) if "relu" not in one["name"]]
    (tmp_path / model.metadata_name).write_text(json.dumps(kept, indent=2))
    path = model.write(tmp_path)
    assert [(one["operator"], one["problem"]) for one in rows(inspect, path)[1]] == [
        ("aten::relu", "load-error")
    ]
    assert rows(inspect, "--add", path) == (0, [])


def test_metadata_that_is_no_json_is_a_load_error_on_its_line(inspect, tmp_path):
    (tmp_path / "caffe-metadata.json").write_text('[\n  { "name": "A" }\n  { "name": "B" }\n]')
    code, [row] = rows(inspect, "--add", CAFFE.write(tmp_path))
    assert (code, row["problem"], row["operator"], row["line"]) == (1, "load-error", None, 3)


_FLAT = '[\r\n\t{\r\n\t\t"name": "Add"\r\n\t},\r\n\t{\r\n\t\t"name":   "Zoom"\r\n\t}\r\n]'


def test_entries_are_added_in_the_files_layout_and_order(inspect, tmp_path):
    path, model = tmp_path / "tflite-metadata.json", TFLITE.write(tmp_path)
    path.write_bytes(_FLAT.encode())
    code, diff, _ = inspect("--add", "--diff", model)
    assert (code, path.read_bytes().decode()) == (1, _FLAT)
    assert '+\t\t"name": "Conv2D",' in diff
    inspect("--add", model)
    text = path.read_bytes().decode()
    assert text.startswith(_FLAT[:30]) and text.endswith(_FLAT[-32:])
    assert "\n" not in text.replace("\r\n\t", "").replace("\r\n]", "")
    entries = {one["name"]: one for one in json.loads(text)}
    assert list(entries) == ["Add", "Concatenation", "Conv2D", "Reshape", "Zoom"]
    assert entries["Conv2D"]["category"] == "Layer"
    assert [slot["name"] for slot in entries["Conv2D"]["inputs"]] == ["input", "filter", "bias"]
    [padding] = [one for one in entries["Conv2D"]["attributes"] if one["name"] == "padding"]
    assert (padding["type"], padding["default"]) == ("Padding", "SAME")


@pytest.mark.parametrize("model", [ONNX, TFLITE], ids=lambda model: model.id)
def test_a_wrapped_file_gets_wrapped_entries_which_are_then_found(model, inspect, tmp_path):
    path = tmp_path / model.metadata_name
    path.write_text(json.dumps([{"name": "Abs", "schema": {"category": "Layer"}}], indent=2))
    _, out, messages = inspect("--add", model.write(tmp_path))
    assert "no-entry" not in out and "as if migrated" in messages
    entries = json.loads(path.read_text())
    assert len(entries) > 3 and all(list(one) == ["name", "schema"] for one in entries)


def test_new_inputs_are_named_in_the_framework_s_own_order(inspect, tmp_path):
    content = json.loads(TFLITE.content)
    content["operator_codes"][0] = {"builtin_code": "SCATTER_ND"}
    content["subgraphs"][0]["operators"][0] = {"inputs": [0, 1, 1], "outputs": [2]}
    path = tmp_path / "tflite-metadata.json"
    path.write_text("[]")
    inspect("--add", replace(TFLITE, content=json.dumps(content)).write(tmp_path))
    [entry] = [one for one in json.loads(path.read_text()) if one["name"] == "ScatterNd"]
    assert [one["name"] for one in entry["inputs"]] == ["indices", "updates", "shape"]


def test_a_file_that_is_saved_meanwhile_is_left_alone(inspect, tmp_path, monkeypatch):
    path = tmp_path / "caffe-metadata.json"
    path.write_text("[]")

    def save_afterwards(*arguments):
        found = survey(*arguments)
        path.write_text("[ ]")
        return found

    monkeypatch.setattr("metadata_ls.cli.commands.inspect.survey", save_afterwards)
    code, out, messages = inspect("--add", CAFFE.write(tmp_path))
    assert (code, path.read_text()) == (2, "[ ]") and "no-entry" in out
    assert "is left alone" in messages


@pytest.mark.parametrize(
    ("node", "opsets", "would_write"),
    [
        (onnx_node("Relu", "a", "c"), {"": 17}, True),
        (onnx_node("HardSwish", "a", "c"), {"": 13}, False),
        (onnx_node("Mine", "a", "c", "org.mine"), {"org.mine": 1}, False),
    ],
    ids=["a source knows it", "the opset is too old", "no source knows a category"],
)
def test_adding_is_suggested_only_if_it_would_write(node, opsets, would_write, inspect, tmp_path):
    slots = {"inputs": [{"name": "x"}], "outputs": [{"name": "y"}]}
    text = json.dumps([{"name": "Mine", "module": "org.mine", "version": 1, **slots}])
    path = tmp_path / "onnx-metadata.json"
    path.write_text(text)
    (tmp_path / "net.onnx").write_bytes(onnx_model([node], opsets))
    code, out, _ = inspect("net.onnx")
    assert (code, "--add" in out, path.read_text()) == (1, would_write, text)
    inspect("--add", "net.onnx")
    assert (path.read_text() != text) == would_write


def test_no_overlay_is_suggested_for_a_fault_of_the_model(inspect, tmp_path):
    (tmp_path / "net.onnx").write_bytes(onnx_model([onnx_node("HardSwish", "a", "c")], {"": 13}))
    out = inspect("--add", "net.onnx")[1]
    assert "Export the model with opset 14" in out and "overlay" not in out.partition("Export")[2]


def test_nothing_is_added_to_the_installed_netron(inspect, netron_dir, tmp_path):
    before = (netron_dir / "onnx-metadata.json").read_bytes()
    (tmp_path / "net.onnx").write_bytes(onnx_model([onnx_node("Mine", "a", "c")]))
    assert inspect("--add", "net.onnx")[0] == 1
    assert (netron_dir / "onnx-metadata.json").read_bytes() == before


def test_a_folder_is_a_model_and_a_clean_one_exits_with_0(inspect, netron, tmp_path):
    model = MODELS["darknet"]
    (tmp_path / "edited").mkdir()
    (tmp_path / "edited" / model.metadata_name).write_text(json.dumps(netron.entries(model)))
    code, out, messages = inspect("--metadata", "edited", model.write(tmp_path).parent)
    assert (code, messages) == (0, f"Netron 9.3.8 in {netron.folder} was run.\n")
    assert "nothing to report" in out


def test_each_model_that_does_not_open_gets_one_line_and_the_others_their_rows(inspect, tmp_path):
    (tmp_path / "onnx-metadata.json").write_text("[]")
    (tmp_path / "notes.onnx").write_text("This is no model.")
    (tmp_path / "cut.gguf").write_bytes(MODELS["gguf"].content[:200])
    (tmp_path / "whole.onnx").write_bytes(ONNX.content)
    code, out, messages = inspect("notes.onnx", "cut.gguf", "gone.onnx", "whole.onnx")
    unknown, truncated, absent, _which_netron = messages.splitlines()
    assert "notes.onnx: Its format is unknown" in unknown and "try a newer Netron" in unknown
    assert "cut.gguf: It is truncated" in truncated and "export it again" in truncated
    assert "gone.onnx: There is no such file" in absent
    assert code == 2 and "LeakyRelu" in out
    assert "3 other models could not be inspected" in out


def test_check_points_to_inspect(tmp_path, capsys):
    assert main(["check", str(ONNX.write(tmp_path))]) == 2
    assert "metadata-ls inspect " in capsys.readouterr().err

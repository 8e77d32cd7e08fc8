"""`inspect` and `preview` say what ran and what was skipped, and diagnose only what they know."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from metadata_ls.cli.main import main
from metadata_ls.runtime import installation
from metadata_ls.runtime.release import TESTED_VERSION, version_of
from tests.conformance.models import MODELS
from tests.conformance.models.binary import onnx_model, onnx_node

CAFFE = MODELS["caffe"]
GATE = """func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {{
  %0 = {}
  return %0 : tensor<4xf32>
}}
"""


@pytest.fixture
def fork(netron_dir, tmp_path):
    """Makes a copy of Netron's scripts, with one word replaced in all of them."""

    def fork(old="", new=""):
        folder = tmp_path / "fork"
        folder.mkdir()
        for path in [*netron_dir.glob("*.js"), netron_dir / "index.html"]:
            data = path.read_bytes()
            (folder / path.name).write_bytes(
                data.replace(old.encode(), new.encode()) if old else data
            )
        (folder / "caffe-metadata.json").write_text("[]")
        return folder

    return fork


@pytest.fixture
def old_tree(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    (tmp_path / "package.json").write_text('{"name": "netron", "version": "4.7.4"}')
    (source / "view.js").write_text("var view = view || {}; var base = base || require('./base');")
    (source / "ncnn.js").write_text("var ncnn = ncnn || {}; ncnn.Metadata = class {};")
    (source / "ncnn-metadata.json").write_text(
        '[{"name": "BinaryOp", "attributes": [{"name": "op_type"}]}]'
    )
    return source


def test_the_tested_version_is_the_one_that_the_tests_run(netron_dir):
    assert version_of(netron_dir) == TESTED_VERSION


@pytest.mark.parametrize(("old", "new"), [("modules", "units"), ("asset(", "resource(")])
def test_a_netron_with_other_names_is_not_understood(old, new, fork, inspect, tmp_path, capsys):
    folder, model = fork(old, new), CAFFE.write(tmp_path)
    code, out, message = inspect("--netron", folder, model)
    assert (code, out) == (2, "")
    assert f"in {folder} is not understood" in message and "9.3.8 is known to work" in message
    assert main(["preview", "--no-browser", "--netron", str(folder), str(model)]) == 2
    assert capsys.readouterr().err == message


def test_the_netron_beside_the_file_is_offered_and_then_goes_unmentioned(fork, inspect, tmp_path):
    fork()
    model = CAFFE.write(tmp_path)
    _, _, message = inspect(model)
    assert "was run, and not the Netron 9.3.8 beside the metadata" in message
    code, _, message = inspect(*message.split("`")[1].split(), model)
    assert (code, message) == (1, "")


def test_an_old_tree_is_called_too_old_and_its_loader_is_heeded(old_tree, inspect, tmp_path):
    model = MODELS["ncnn"].write(tmp_path)
    _, out, messages = inspect(model)
    assert "not the Netron 4.7.4 beside the metadata" in messages and "too old" in messages
    assert "raw-enum" not in out and 'the type "BinaryOpType" for "op_type"' in messages
    code, _, message = inspect("--netron", tmp_path, model)
    assert code == 2 and f"Netron 4.7.4 in {old_tree} is too old to run" in message


def test_a_tree_from_before_the_source_folder_is_called_too_old(old_tree, inspect, tmp_path):
    scripts = old_tree.rename(tmp_path / "src")
    code, _, message = inspect("--netron", tmp_path, CAFFE.write(tmp_path))
    assert code == 2 and f"in {scripts} is too old to run" in message


def test_what_is_passed_over_is_named(inspect, tmp_path):
    model = CAFFE.write(tmp_path)
    (model.parent / "away").symlink_to(tmp_path)
    for name in ("caffe-metadata.json", "old-caffe-metadata.json"):
        (tmp_path / name).write_text("[]")
    (tmp_path / "empty.onnx").write_bytes(onnx_model([]))
    _, _, messages = inspect("--metadata", ".", model.parent, "empty.onnx")
    assert f"and not {tmp_path / 'old-caffe-metadata.json'}" in messages
    assert 'Skipped: "away"' in messages
    assert "no node for empty.onnx" in messages


def test_an_executorch_operator_without_a_schema_is_named(inspect):
    model = Path(__file__).with_name("models") / "files" / "acme.pte"
    code, out, _ = inspect("--output-format", "json", model)
    [row] = json.loads(out)
    assert (code, row["problem"], row["operator"]) == (1, "load-error", "acme_npu::minimum.out")
    assert row["path"].endswith("pytorch-metadata.json")


def test_an_unknown_dialect_is_named_and_its_generic_form_opens(inspect, tmp_path):
    (tmp_path / "short.mlir").write_text(GATE.format("acme.gate %a : tensor<4xf32>"))
    generic = '"acme.gate"(%a) : (tensor<4xf32>) -> tensor<4xf32>'
    (tmp_path / "generic.mlir").write_text(GATE.format(generic))
    code, out, messages = inspect("short.mlir", "generic.mlir")
    assert code == 2 and 'short.mlir: Netron\'s mlir.js lacks the dialect "acme"' in messages
    assert "generic form" in messages and "Inspected 1 model with 1 node" in out
    assert 'an entry of overlay-mlir-metadata.json: "acme.gate"' in messages


def test_an_error_that_we_do_not_know_is_only_quoted(inspect, tmp_path):
    (tmp_path / "net.cfg").write_text("[net]\nwidth=8\nheight=8\nchannels=3\n[maxpool]\nsize=big\n")
    _, _, message = inspect("net.cfg")
    assert message.startswith('metadata-ls: net.cfg: It does not open. Netron says "')
    assert message.endswith('".\n')


@pytest.mark.parametrize(("opset", "versions"), [(13, []), (14, [14])])
def test_an_operator_gets_no_entry_for_an_opset_before_its_first(
    opset, versions, inspect, tmp_path
):
    path = tmp_path / "onnx-metadata.json"
    path.write_text("[]")
    (tmp_path / "net.onnx").write_bytes(onnx_model([onnx_node("HardSwish", "a", "c")], {"": opset}))
    _, out, _ = inspect("--add", "net.onnx")
    assert [entry["version"] for entry in json.loads(path.read_text())] == versions
    assert ("imports opset 13 of ai.onnx" in out) == (opset == 13)


def test_an_empty_diff_says_why_the_exit_code_is_not_zero(inspect, tmp_path):
    (tmp_path / "onnx-metadata.json").write_text("[]")
    (tmp_path / "net.onnx").write_bytes(onnx_model([onnx_node("HardSwish", "a", "c")], {"": 13}))
    code, diff, messages = inspect("--diff", "net.onnx")
    assert (code, diff) == (1, "") and "The diff leaves 1 problem; run without" in messages


def test_the_command_to_install_fits_the_environment(tmp_path, monkeypatch):
    def command():
        return installation.install_command("netron")

    environment = tmp_path / "venvs" / "metadata-ls"
    environment.mkdir(parents=True)
    monkeypatch.setattr(sys, "prefix", str(environment))
    monkeypatch.setattr(sys, "executable", "python")
    monkeypatch.setattr(installation, "find_spec", lambda name: object())
    assert command() == "python -m pip install netron"
    monkeypatch.setattr(installation, "find_spec", lambda name: None)
    monkeypatch.setattr(shutil, "which", lambda name: name)
    assert command() == "uv pip install --python python netron"
    monkeypatch.setattr(shutil, "which", lambda name: None)
    assert command() == "python -m ensurepip && python -m pip install netron"
    (environment / "pipx_metadata.json").touch()
    assert command() == "pipx inject --force metadata-ls netron"

"""Tests the process that runs Netron, and the sample models that the other tests here rely on."""

import json
from pathlib import Path

import pytest

from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.runtime.driver import Driver
from tests.conformance.models import MODELS
from tests.conformance.netron import on_screen, thrown


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_a_model_opens_with_its_own_loader_and_finds_its_probe(netron, model):
    entries = netron.entries(model)
    opened = netron.open(model, entries)
    loader = "ncnn" if model.variant == "pnnx" else model.framework
    assert (opened.loader, thrown(opened)) == (loader, None)
    found = {entries[node.entry.path[0]]["name"] for node in opened.nodes if node.entry}
    assert model.probe["name"] in found


@pytest.mark.parametrize("name", ["onnx", "tflite", "pytorch-script", "mlir", "tengine"])
def test_a_used_process_answers_like_a_fresh_one(netron, netron_dir, name):
    """Netron caches parsed metadata in five places, and none may leak into the next model."""
    model = MODELS[name]
    entries = netron.entries(model)
    before = netron.open(model, entries)
    text = json.dumps([{**entry, "category": "Dropout"} for entry in entries])
    with Driver(netron_dir) as fresh:
        expected = fresh.open(netron.path(model), {model.metadata_name: text}, views=True)
    assert netron.open(model, text) == expected
    assert on_screen(expected) != on_screen(before)


@pytest.mark.parametrize("name", ["caffe", "onnx", "pytorch", "gguf"])
def test_a_node_without_an_entry_is_told_from_one_without_a_category(netron, name):
    model = MODELS[name]
    entries = json.loads(json.dumps(netron.entries(model)).replace('"category"', '"colour"'))
    with_entries, without = netron.open(model, entries).nodes, netron.open(model, []).nodes
    assert any(node.entry for node in with_entries)
    assert {node.picture.classes for node in with_entries} == {("node-item-type",)}
    assert {node.entry for node in without} == {None}


def test_the_docs_say_which_frameworks_are_run():
    page = (Path(__file__).parents[2] / "docs" / "conformance.md").read_text(encoding="utf-8")
    run = {model.framework for model in MODELS.values()}
    assert f"| Running a model | {', '.join(sorted(run))} |" in page
    assert f"| Only reading the loader | {', '.join(sorted(FRAMEWORKS.keys() - run))} |" in page

"""An overlay and its base become the one file that Netron reads."""

import json

import pytest

from metadata_ls.rewrite.combine import combined_text
from metadata_ls.rewrite.soundness import RefusedError
from tests.support import parse

BASE = """[
  {
    "name": "Conv",
    "category": "Layer",
    "attributes": [
      { "name": "scale", "type": "float32", "default": 1e-05 }
    ]
  },
  {   "name":"Relu"   }
]"""


def combined(base, overlay, framework="caffe", folder=None):
    return combined_text(parse(base, framework, folder), parse(overlay, f"overlay-{framework}"))


def test_only_the_named_keys_change_and_new_entries_come_last():
    overlay = [{"name": "Acme", "category": "Pool"}, {"name": "Conv", "category": "Tensor"}]
    added = ',\n  {\n    "name": "Acme",\n    "category": "Pool"\n  }\n]'
    assert combined(BASE, overlay) == BASE.replace("Layer", "Tensor").replace("\n]", added)


@pytest.mark.parametrize("base", [BASE, BASE.replace("\n", "\r\n"), json.dumps(json.loads(BASE))])
def test_an_empty_or_idle_overlay_keeps_every_byte(base):
    assert combined(base, []) == combined(base, json.loads(base)) == base


@pytest.mark.parametrize(
    "attributes",
    [[], [{"name": "other"}], [{"name": "scale"}], [*json.loads(BASE)[0]["attributes"], {}], None],
)
def test_a_key_is_set_as_a_whole(attributes):
    conv, _ = json.loads(combined(BASE, [{"name": "Conv", "attributes": attributes}]))
    assert conv == {"name": "Conv", "category": "Layer", "attributes": attributes}


def test_an_entry_is_found_by_its_real_key():
    base = [{"name": "Relu", "module": "ai.onnx", "version": version} for version in (6, 14)]
    overlay = [base[1] | {"category": "Pool"}, base[1] | {"module": "acme"}]
    assert json.loads(combined(base, overlay, "onnx")) == [base[0], *overlay]


def test_a_pytorch_name_without_arguments_keeps_the_signature():
    base = [{"name": "aten::relu(Tensor self) -> Tensor"}]
    result = combined(base, [{"name": "aten::relu", "category": "Pool"}], "pytorch")
    assert json.loads(result) == [base[0] | {"category": "Pool"}]
    longer = [{"name": "aten::relu(Tensor self, int n) -> Tensor"}]
    assert json.loads(combined(base, longer, "pytorch")) == longer


def test_of_duplicates_only_those_that_netron_uses_take_part():
    base = [{"name": "A", "category": "Pool"}, {"name": "A"}]
    overlay = [{"name": "A", "description": "ignored"}, {"name": "A", "category": "Data"}]
    assert json.loads(combined(base, overlay)) == [base[0], overlay[1]]


def test_a_wrapped_base_stays_wrapped():
    base = [{"name": "A", "schema": {"category": "Pool", "description": "Kept."}}]
    overlay = [{"name": "A", "category": "Data"}, {"name": "B", "category": "Layer"}]
    assert json.loads(combined(base, overlay)) == [
        {"name": "A", "schema": {"category": "Data", "description": "Kept."}},
        {"name": "B", "schema": {"category": "Layer"}},
    ]


def test_an_override_leaves_a_wrapper_that_the_loader_ignores(netron_dir):
    base = [{"name": "A", "schema": {"category": "Pool", "description": "Kept."}}]
    result = combined(base, [{"name": "A", "category": "Data"}], folder=netron_dir)
    assert json.loads(result) == [{"name": "A", "category": "Data", "description": "Kept."}]


def test_a_broken_file_is_refused():
    with pytest.raises(RefusedError, match="syntax error"):
        combined(BASE, '[{"name": }]')

"""Tests the finding for a misspelt PyTorch namespace, such as `atn::` for `aten::`."""

import json

import pytest

from tests.conformance.models import MODELS
from tests.conformance.netron import thrown
from tests.support import findings, fixed


def signatures(namespace, operators="a"):
    return [{"name": f"{namespace}::{name}(Tensor self) -> Tensor"} for name in operators]


@pytest.mark.parametrize(
    ("namespace", "meant"),
    [("atn", "aten"), ("Aten", "aten"), ("pirm", "prim"), ("lantren", "lantern")],
)
def test_a_mistake_is_marked_and_mended(namespace, meant):
    others = signatures("lantern", "vwxyz")
    entries = others + signatures(namespace)
    assert findings(entries, "pytorch") == [("misspelt-namespace", "warning", namespace)]
    assert json.loads(fixed(entries, "pytorch", unsafe=True)) == others + signatures(meant)


@pytest.mark.parametrize(
    "own",
    [signatures("prims"), signatures("_quantized"), signatures("aten2"), signatures("attn", "abc")],
)
def test_a_namespace_that_differs_on_purpose(own):
    assert findings(signatures("prim", "vwxyz") + own, "pytorch") == []


def test_copies_of_known_operators_are_each_marked():
    found = findings(signatures("aten", "abc") + signatures("atn", "abc"), "pytorch")
    assert [marked for *_, marked in found] == ["atn"] * 3


def test_netron_does_not_find_the_entry(netron):
    model = MODELS["pytorch-script"]
    text = json.dumps(netron.entries(model)).replace("aten::relu", "atn::relu")
    assert thrown(netron.open(model, json.loads(text)))

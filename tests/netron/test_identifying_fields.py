"""The few keys that the cache stores of an entry suffice to build the same `Operator`."""

import json

import pytest

from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.netron.operator import Body, Operator, identifying_fields
from metadata_ls.syntax.segment import Role, Segment

SEGMENT = Segment(Role.ENTRY, 0, 0, 0)
ODD_ENTRIES = [
    {},
    {"name": ["A"], "version": 1.0, "identifier": None, "operator": 3},
    {"name": "A", "description": ""},
    {"name": "A", "schema": {"domain": "b", "since_version": 2, "category": "Layer"}},
]


def summary(framework, value):
    operator = Operator(SEGMENT, Body(framework, value))
    return [getattr(operator, slot) for slot in Operator.__slots__]


@pytest.mark.parametrize("name", ["onnx", "ncnn", "mnn", "tengine", "tflite", "pytorch", "gguf"])
def test_an_operator_is_the_same_from_the_identifying_fields_alone(netron_dir, name):
    entries = json.loads((netron_dir / f"{name}-metadata.json").read_bytes())
    for entry in entries + ODD_ENTRIES:
        kept = identifying_fields(entry)
        assert summary(FRAMEWORKS[name], kept) == summary(FRAMEWORKS[name], entry)

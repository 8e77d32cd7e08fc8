"""`compare --members` lines up the attributes, inputs and outputs of an operator."""

import json

import pytest


def named(*names):
    return [{"name": name} for name in names]


@pytest.fixture(autouse=True)
def frameworks(write):
    write(
        "onnx-metadata.json",
        [{"name": "Conv", "inputs": named("X", "W"), "attributes": named("strides")}],
    )
    write("tf-metadata.json", [{"name": "Conv2D", "attributes": named("strides")}, {"name": "Add"}])
    tflite = {"inputs": named("input", "filter"), "attributes": named("stride_w", "stride_h")}
    write("tflite-metadata.json", [{"name": "Conv2D", **tflite}])
    write("ncnn-metadata.json", [{"name": "BinaryOp", "category": "Layer"}])


def test_members_are_lined_up_under_their_most_used_name(run):
    lines = [
        " ".join(line.split()) for line in run("compare", "--members", "Conv").out.splitlines()
    ]
    assert lines == [
        "Member Kind Name Frameworks",
        "strides attribute strides onnx, tf",
        "attribute stride_w, stride_h tflite",
        "X input X onnx",
        "input input tflite",
        "W input W onnx",
        "input filter tflite",
    ]


def test_json_numbers_the_members_that_belong_together(run):
    rows = json.loads(run("compare", "--members", "Conv", "--output-format", "json").out)
    groups = {member["name"]: member["group"] for row in rows for member in row["members"]}
    assert groups == {
        "strides": 0,
        "stride_w": 0,
        "stride_h": 0,
        "X": 1,
        "input": 1,
        "W": 2,
        "filter": 2,
    }


def test_a_catch_all_is_marked_and_comes_last(run):
    lines = run("compare", "Add").out.splitlines()
    assert lines[2].split()[1:4] == ["BinaryOp", "+", "Layer"] and lines[-1].startswith("+ a wider")
    rows = json.loads(run("compare", "Add", "--output-format", "json").out)
    assert [row["catch_all"] for row in rows] == [False, True]

"""Checks that need the JavaScript or CSS beside the file."""

import shutil

import pytest

from tests.support import findings, fixed


def conv(**fields):
    return [{"name": "Conv2D", "attributes": [{"name": "padding", "type": "Padding"} | fields]}]


def pooling(default):
    attribute = {"name": "pool", "type": "PoolingParameter.PoolMethod", "default": default}
    return [{"name": "Pooling", "attributes": [attribute]}]


CASES = [
    ("tflite", conv(default="SAME"), []),
    ("tflite", conv(type="Paddding"), [("unresolved-type", "warning")]),
    ("tflite", conv(default="same"), [("bad-enum-default", "warning")]),
    ("tflite", conv(type="Padding[]", default=["SAME", "NO"]), [("bad-enum-default", "warning")]),
    ("tflite", conv(default=0), [("bad-enum-default", "warning")]),
    ("tflite", conv(name="paddng"), [("misspelt-name", "warning")]),
    ("tflite", conv(name="colour"), [("undeclared-name", "hint")]),
    ("tflite", [{"name": "Conv2d"}], [("misspelt-name", "warning")]),
    ("tflite", [{"name": "Conv4D"}], [("undeclared-name", "hint")]),
    ("tflite", [{"name": "Conv2d"}, {"name": "Conv2D"}], [("undeclared-name", "hint")]),
    (
        "tflite",
        [{"name": "Conv2d", "category": "Layer"}, {"name": "Conv2D"}],
        [("misspelt-name", "warning")],
    ),
    ("tflite", conv(type="Padding[]", default="SAME"), []),
    ("tflite", conv(type="Padding[]", default="NO"), [("bad-enum-default", "warning")]),
    ("tflite", conv(type="TensorType"), [("reader-type-mismatch", "warning")]),
    ("tflite", [{"name": "SVFD"}], [("misspelt-name", "warning")]),
    ("tflite", [{"name": "Asin"}], [("undeclared-name", "hint")]),
    ("caffe", [{"name": "Poooling"}], [("misspelt-name", "warning")]),
    ("caffe", [{"name": "ReLU6"}, {"name": "MyLayer"}, {"name": "Splice"}, {"name": "Slice"}], []),
    ("coreml", [{"name": "innerproduct"}], [("misspelt-name", "warning")]),
    ("coreml", [{"name": "scaler"}, {"name": "nonMaximumSuppression"}], []),
    ("caffe", pooling(0), []),
    ("caffe", pooling("MAX"), [("bad-enum-default", "warning")]),
    ("caffe", pooling(77), [("bad-enum-default", "warning")]),
    (
        "tengine",
        [{"name": "ELU", "attributes": [{"name": "a", "type": "int32"}]}],
        [("reader-type-mismatch", "warning")],
    ),
]


@pytest.mark.parametrize(("framework", "entries", "expected"), CASES)
def test_with_the_loader(netron_dir, framework, entries, expected):
    assert [one[:2] for one in findings(entries, framework, netron_dir)] == expected


@pytest.mark.parametrize(("framework", "entries", "_"), CASES)
def test_a_loader_that_is_not_understood_is_all_that_is_reported(tmp_path, framework, entries, _):
    for suffix in (".js", "-schema.js", "-proto.js"):
        (tmp_path / f"{framework}{suffix}").write_text("export default function () {}\n")
    assert findings(entries, framework, tmp_path) == [("loader-not-understood", "information", "")]


def test_the_wrong_form_of_an_enum_default_is_fixed_safely(netron_dir):
    assert '"default": 1' in fixed(pooling("AVE"), "caffe", netron_dir)
    assert '"default": "VALID"' in fixed(conv(default=1), "tflite", netron_dir)


def test_a_phrase_is_reported_once(netron_dir):
    found = findings(conv(name="padding (optional)"), "tflite", netron_dir)
    assert [one[0] for one in found] == ["prose-in-name"]


def test_a_type_loses_the_loader_s_prefix(netron_dir):
    assert '"Padding"' in fixed(conv(type="tflite.Padding"), "tflite", netron_dir, unsafe=True)


def test_the_style_sheet_says_which_categories_have_a_colour(netron_dir, tmp_path):
    entries = [{"name": "A", "category": "Math"}]
    sheet = shutil.copy(netron_dir / "grapher.css", tmp_path)
    assert [one[0] for one in findings(entries, "caffe", tmp_path)] == ["unknown-category"]
    with open(sheet, "a") as stream:
        stream.write("\n.node-item-type-math path { fill: #123456; }\n")
    assert findings(entries, "caffe", tmp_path) == []


def test_a_marker_is_fine_if_the_loader_beside_the_file_reads_it(tmp_path):
    entries = [{"name": "A", "inputs": [{"name": "x", "option": "variadic"}]}]
    assert [one[0] for one in findings(entries, "mxnet", tmp_path)] == ["ignored-marker"]
    (tmp_path / "mxnet.js").write_text("const all = slot.option === 'variadic';\n")
    assert findings(entries, "mxnet", tmp_path) == []

"""Tests the checks that need Netron's JavaScript or CSS in the metadata file's folder."""

import json
import shutil

import pytest

from metadata_ls.netron.frameworks.table import FRAMEWORKS
from tests.support import findings, fixed, open_loader, parse, reports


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
    ("tflite", conv(type="int32"), [("reader-type-mismatch", "warning")]),
    ("tflite", conv(name="stride_w", type="int32"), []),
    (
        "mnn",
        [{"name": "Pooling", "attributes": [{"name": "padType", "type": "int8"}]}],
        [("reader-type-mismatch", "warning")],
    ),
    ("mnn", [{"name": "Pooling3D", "operator": 0}], [("wrong-number", "information")]),
    ("mnn", [{"name": "Pooling3D", "operator": 112}], []),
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
    assert [finding[:2] for finding in findings(entries, framework, netron_dir)] == expected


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
    assert [finding[0] for finding in found] == ["prose-in-name"]


def test_a_type_loses_the_loader_s_prefix(netron_dir):
    assert '"Padding"' in fixed(conv(type="tflite.Padding"), "tflite", netron_dir, unsafe=True)


def test_the_style_sheet_says_which_categories_have_a_colour(netron_dir, tmp_path):
    entries = [{"name": "A", "category": "Math"}]
    sheet = shutil.copy(netron_dir / "grapher.css", tmp_path)
    assert [finding[0] for finding in findings(entries, "caffe", tmp_path)] == ["unknown-category"]
    with open(sheet, "a") as stream:
        stream.write("\n.node-item-type-math path { fill: #123456; }\n")
    assert findings(entries, "caffe", tmp_path) == []


def test_a_marker_is_fine_if_the_loader_beside_the_file_reads_it(tmp_path):
    entries = [{"name": "A", "inputs": [{"name": "x", "option": "variadic"}]}]
    assert [finding[0] for finding in findings(entries, "mxnet", tmp_path)] == ["ignored-marker"]
    (tmp_path / "mxnet.js").write_text("const all = slot.option === 'variadic';\n")
    assert findings(entries, "mxnet", tmp_path) == []


def test_the_enum_that_a_plain_type_hides_is_written_with_its_default(netron_dir):
    after = fixed(conv(type="int32", default=1), "tflite", netron_dir, unsafe=True)
    assert json.loads(after) == conv(default="VALID")


def test_an_operator_s_number_becomes_the_schema_s(netron_dir):
    entries = [{"name": "Pooling3D", "operator": 0}]
    assert '"operator": 112' in fixed(entries, "mnn", netron_dir, unsafe=True)


def test_a_slot_after_a_variadic_one_may_be_served_by_a_fork_s_loader(netron_dir, tmp_path):
    def message(script):
        (tmp_path / "caffe.js").write_text(script, encoding="utf-8")
        entries = [{"name": "A", "inputs": [{"name": "x", "option": "variadic"}, {"name": "n"}]}]
        [report] = reports(parse(entries, "caffe", tmp_path))
        return report.message

    shipped = (netron_dir / "caffe.js").read_text(encoding="utf-8")
    assert "so it stays empty" in message(shipped)
    forked = shipped.replace("? inputs.length - inputIndex", "? inputs.length - inputIndex - later")
    assert "may take all remaining inputs" in message(forked)


def test_netron_s_own_loaders_are_seen_to_give_a_variadic_slot_the_rest(netron_dir):
    unseen = {
        name
        for name, framework in FRAMEWORKS.items()
        if (marker := framework.variadic("inputs"))
        and not open_loader(netron_dir, name).gives_variadic_the_rest("inputs", marker)
    }
    # keras.js tests for a variadic input in one place and counts its connections in another, which
    # our analysis cannot follow.
    assert unseen == {"keras"}


def test_a_schema_that_cannot_be_read_is_named(tmp_path):
    with (tmp_path / "tflite-schema.js").open("wb") as stream:
        stream.truncate(2**26)
    [report] = reports(parse(conv(), "tflite", tmp_path))
    assert report.code == "loader-not-understood" and "tflite-schema.js: " in report.message

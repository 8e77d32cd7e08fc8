import pytest

from metadata_ls.text.edits import apply_edits
from tests.support import fixed, parse, reports


def entry(inner):
    return f'[\r\n\t{{ "name": "Op",  {inner} }}\r\n]'


def attribute(inner):
    return entry(f'"attributes": [{{ "name": "k", {inner} }}]')


def slot(inner):
    return entry(f'"inputs": [{{ "name": "x", {inner} }}]')


SAFE = [
    ("caffe", attribute('"visible ": false'), attribute('"visible": false')),
    ("caffe", attribute('"visible": "false"'), attribute('"visible": false')),
    ("caffe", attribute('"default": 1.0, "default": 1.0'), attribute('"default": 1.0')),
    (
        "caffe",
        attribute('"type": "bool", "default": "True"'),
        attribute('"type": "boolean", "default": true'),
    ),
    (
        "caffe",
        attribute('"type": "int32", "default": "7"'),
        attribute('"type": "int32", "default": 7'),
    ),
    ("hailo", attribute('"type": "int[]"'), attribute('"type": "int64[]"')),
    ("tnn", attribute('"type": "int32[]", "size": 2'), attribute('"type": "int32[]", "size": "2"')),
    ("tnn", attribute('"default": null, "visible": true'), attribute('"visible": true')),
    ("caffe", entry('"category": "pool"'), entry('"category": "Pool"')),
    ("caffe", entry('"attributes": ["a "]'), entry('"attributes": [{ "name": "a" }]')),
    (
        "caffe",
        entry('"attributes": [{"name": "a"}, {"name": "a"}]'),
        entry('"attributes": [{"name": "a"}]'),
    ),
    ("ncnn", entry('"operator": 3'), entry('"identifier": 3')),
    ("caffe", slot('"list": true'), slot('"option": "variadic"')),
    ("coreml", slot('"option": "variadic"'), slot('"type": "Tensor[]"')),
    ("tflite", slot('"type": "Tensor[]"'), slot('"type": "Tensor[]", "list": true')),
    ("caffe", '[{"name": "A"}, {"name": "B"}, {"name": "A"}]', '[ {"name": "B"}, {"name": "A"}]'),
    (
        "espdl",
        '[{"name": "A", "version": 1}, {"name": "A", "version": 1}]',
        '[{"name": "A", "module": "espdl", "version": 1}]',
    ),
    ("caffe", "\ufeff[]", "[]"),
    ("tosa", entry('"version": 0.80'), entry('"version": "0.80"')),
    ("caffe", 'caffe-metadata.json\n[{"name": "A", "schema": {}},]', '[{"name": "A"}]'),
]

UNSAFE = [
    ("ncnn", attribute('"type": "float[]"'), attribute('"type": "float32[]"')),
    ("caffe", entry('"inptus": []'), entry('"inputs": []')),
    ("caffe", attribute('"default_val": 1'), attribute('"default": 1')),
    ("caffe", attribute('"int32": "int32"'), attribute('"type": "int32"')),
    ("caffe", attribute('"visible": "no"'), attribute('"visible": false')),
    ("caffe", attribute('"type": "int32["'), attribute('"type": "int32[]"')),
    ("caffe", attribute('"type": "list(float)"'), attribute('"type": "float32[]"')),
    ("mxnet", attribute('"type": "int32 []"'), attribute('"type": "int32[]"')),
    ("caffe", attribute('"type": "flaot32[]"'), attribute('"type": "float32[]"')),
    (
        "caffe",
        attribute('"type": "int32", "default": [1]'),
        attribute('"type": "int32[]", "default": [1]'),
    ),
    ("caffe", entry('"category": "Activaton"'), entry('"category": "Activation"')),
    ("caffe", entry('"category": "Pooling"'), entry('"category": "Pool"')),
    ("caffe", '[{"name": "A"} {"name": "B"}]', '[{"name": "A"}, {"name": "B"}]'),
]


@pytest.mark.parametrize(("framework", "before", "after"), SAFE)
def test_safe_fix(framework, before, after):
    assert fixed(before, framework) == after


@pytest.mark.parametrize(("framework", "before", "after"), UNSAFE)
def test_unsafe_fix(framework, before, after):
    assert fixed(before, framework) == before
    assert fixed(before, framework, unsafe=True) == after


@pytest.mark.parametrize("framework", ["ncnn", "tnn", "tengine", "megengine"])
def test_no_fix_removes_a_positional_slot(framework):
    text = entry('"attributes": [{"name": "a"}, {"name": "a"}, null, {}], "inputs": [null, {}]')
    assert fixed(text, framework, unsafe=True) == text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (slot('"variadic": true'), 'marker is "option": "variadic"'),
        (entry('"inputs": [{"name": "x"}], "inptus": []'), '"inputs" is here already'),
        (entry('"category": "Layer Norm"'), "only its first word"),
    ],
)
def test_the_message_fits_the_case(text, words):
    (report,) = reports(parse(text))
    assert words in report.message


def test_the_legacy_fix_of_a_whole_file_is_the_migration():
    file = parse('caffe-metadata.json\n[{"name": "A", "schema": {"category": "Pool"}}]')
    (report,) = [report for report in reports(file) if report.code == "legacy-layout"]
    after = apply_edits(file.document.buffer.text, report.edits(report.fixes[0]))
    assert after == '[{"name": "A", "category": "Pool"}]'


def test_the_legacy_fix_is_safe_only_if_it_drops_nothing():
    wrapped = '[\n  {\n    "name": "A",\n    "schema": {\n      "category": "Pool"%s\n    }\n  }\n]'
    flat = '[\n  {\n    "name": "A",\n    "category": "Pool"\n  }\n]'
    assert fixed(wrapped % "", "armnn") == flat
    lossy = wrapped % ', "bindings": []'
    assert fixed(lossy, "armnn") == lossy
    assert fixed(lossy, "armnn", unsafe=True) == flat


ONNX_FAULT = '"version": 1, "description": 5'


@pytest.mark.parametrize(
    ("framework", "text", "is_lost"),
    [
        ("tf", entry('"category": "Math"'), True),
        ("mlir", entry('"category": "Math"'), False),
        ("tflite", attribute('"type": "flaot32"'), True),
        ("tflite", entry('"inputs": [{"name": "x", "type": 1}]'), False),
        ("tflite", attribute('"visible": "no"'), False),
        ("caffe", attribute('"type": "flaot32"'), False),
        ("onnx", entry(f'{ONNX_FAULT}, "module": "ai.onnx", "min_input": 1'), True),
        ("onnx", entry(f'{ONNX_FAULT}, "module": "ai.onnx"'), False),
        ("onnx", entry(f'{ONNX_FAULT}, "module": "com.example", "min_input": 1'), False),
    ],
)
def test_the_message_says_when_a_hand_edit_is_lost(tmp_path, framework, text, is_lost):
    source = tmp_path / "source"
    source.mkdir()
    (report,) = reports(parse(text, framework, source))
    assert "generated" not in report.message
    (tmp_path / "tools").mkdir()
    for script in ("tf-script.js", "mlir-script.js", "tflite-script.js", "onnx_script.py"):
        (tmp_path / "tools" / script).touch()
    (report,) = reports(parse(text, framework, source))
    assert ("generated" in report.message) == is_lost

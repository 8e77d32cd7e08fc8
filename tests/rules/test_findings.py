"""Tests that each kind of fault is reported, and that similar but valid entries are not.

Entries are tried in today's layout, and in the old one with the keys inside a `schema` object.
"""

import pytest

from tests.support import findings


def attribute(**fields):
    return {"attributes": [{"name": "k", **fields}]}


def inputs(*slots, side="inputs"):
    return {side: [{"name": f"s{n}", **slot} for n, slot in enumerate(slots)]}


ONNX = {"module": "ai.onnx", "version": 1}
T = {"type_constraints": [{"type_param_str": "T", "allowed_type_strs": []}]}
TWICE = {"attributes": [{"name": "k"}, {"name": "k"}]}
MISMATCH = "default-type-mismatch"

FAULTS = [
    ("caffe", {"inptus": []}, "unknown-key", "warning", '"inptus"'),
    ("caffe", attribute(default_val=1), "unknown-key", "warning", '"default_val"'),
    ("caffe", attribute(**{"visible ": False}), "unknown-key", "warning", '"visible "'),
    ("caffe", attribute(int32="int32"), "unknown-key", "warning", '"int32"'),
    ("caffe", {"attributes": [{"nmae": "k"}]}, "unknown-key", "warning", '"nmae"'),
    ("caffe", attribute(category="Layer"), "unknown-key", "warning", '"category"'),
    ("caffe", inputs({"typeAttr": "T"}), "unknown-key", "information", '"typeAttr"'),
    ("mlir", {"inputs": []}, "unknown-key", "warning", '"inputs"'),
    ("gguf", {"graph": {"block": []}}, "unknown-key", "warning", '"block"'),
    ("caffe", {"category": ["Layer"]}, "wrong-shape", "error", None),
    ("caffe", {"description": 7}, "wrong-shape", "error", "7"),
    ("caffe", {"inputs": None}, "wrong-shape", "information", "null"),
    ("caffe", {"inputs": {"name": "x"}}, "wrong-shape", "error", None),
    ("caffe", {"inputs": [None]}, "wrong-shape", "error", "null"),
    ("caffe", {"attributes": ["axis"]}, "wrong-shape", "warning", '"axis"'),
    ("caffe", attribute(visible="no"), "wrong-shape", "warning", '"no"'),
    ("caffe", inputs({"option": "optinal"}), "wrong-shape", "warning", '"optinal"'),
    ("caffe", inputs({"type": 3}), "wrong-shape", "warning", "3"),
    ("tnn", attribute(type="int32[]", size=2), "wrong-shape", "warning", "2"),
    ("tosa", {"version": 1}, "wrong-shape", "warning", "1"),
    ("tengine", {"version": "2"}, "wrong-shape", "warning", '"2"'),
    (
        "tosa",
        {"version": "1.0", "type_constraints": [{"type_param_str": "T"}]},
        "wrong-shape",
        "error",
        "{",
    ),
    ("caffe", {"attributes": [{"type": "int32"}]}, "missing-name", "warning", "{"),
    ("caffe", {"attributes": [{"name": ""}]}, "missing-name", "warning", '""'),
    ("caffe", {"inputs": [{"name": None}]}, "missing-name", "warning", "null"),
    ("caffe", {"category": "Activaton"}, "unknown-category", "warning", '"Activaton"'),
    ("caffe", {"category": "Math"}, "unknown-category", "warning", '"Math"'),
    ("nnabla", {"category": "Logic"}, "unknown-category", "hint", '"Logic"'),
    (
        "gguf",
        {"graph": {"encoder": {"blocks": [{"name": "b", "category": "X"}]}}},
        "unknown-category",
        "warning",
        '"X"',
    ),
    ("caffe", {"category": "pool"}, "category-case", "information", '"pool"'),
    ("caffe", {"category": " Pool"}, "stray-whitespace", "warning", '" Pool"'),
    ("caffe", TWICE, "duplicate-attribute", "warning", '"k"'),
    ("tnn", TWICE, "duplicate-attribute", "warning", '"k"'),
    ("caffe", attribute(name="axis "), "stray-whitespace", "warning", '"axis "'),
    ("caffe", attribute(name="a\u200bxis"), "stray-whitespace", "warning", '"a\\u200bxis"'),
    ("caffe", attribute(type="int32\xa0"), "stray-whitespace", "information", '"int32\\u00a0"'),
    ("tnn", attribute(name="\xa0axis"), "stray-whitespace", "information", '"\\u00a0axis"'),
    ("caffe", attribute(name="lo (hi)"), "prose-in-name", "warning", '"lo (hi)"'),
    (
        "caffe",
        attribute(type="a positive number"),
        "prose-in-name",
        "warning",
        '"a positive number"',
    ),
    ("caffe", attribute(type="list or None"), "prose-in-name", "warning", '"list or None"'),
    ("caffe", attribute(type="flaot32"), "unknown-type", "warning", '"flaot32"'),
    ("caffe", attribute(type="Float32[]"), "unknown-type", "warning", '"Float32[]"'),
    ("mxnet", attribute(type="string"), "rejected-type", "error", '"string"'),
    ("darknet", attribute(type="int"), "rejected-type", "error", '"int"'),
    ("openvino", attribute(type="int32 "), "rejected-type", "error", '"int32 "'),
    ("tnn", attribute(type="int32[]"), "rejected-type", "error", '"int32[]"'),
    ("caffe", attribute(type="float"), "type-alias", "information", '"float"'),
    ("openvino", attribute(type=""), "type-alias", "information", '""'),
    ("caffe", attribute(type="int32", default=0.5), MISMATCH, "warning", "0.5"),
    ("caffe", attribute(type="int32", default=True), MISMATCH, "warning", "true"),
    ("caffe", attribute(type="uint32", default=-1), MISMATCH, "warning", "-1"),
    ("caffe", attribute(type="boolean", default="True"), MISMATCH, "warning", '"True"'),
    ("caffe", attribute(type="boolean", default=1), MISMATCH, "warning", "1"),
    ("caffe", attribute(type="int32", default=[1, 1]), MISMATCH, "warning", None),
    ("caffe", attribute(type="int32[]", default=0), MISMATCH, "warning", "0"),
    ("tflite", attribute(type="int32[]", default=1), MISMATCH, "warning", "1"),
    ("ncnn", attribute(default=None), MISMATCH, "error", "null"),
    ("tf", attribute(type="type", default={"type": "kind"}), MISMATCH, "error", None),
    ("caffe", inputs({"list": True}), "ignored-marker", "warning", '"list"'),
    ("tflite", inputs({"list": True}, side="outputs"), "ignored-marker", "warning", '"list"'),
    ("tnn", inputs({"type": "Tensor[]"}, side="outputs"), "ignored-marker", "warning", '"type"'),
    ("caffe", inputs({"optional": True}), "ignored-marker", "warning", '"optional"'),
    ("tflite", inputs({"optional": True}), "ignored-marker", "information", '"optional"'),
    ("caffe", inputs({"option": "variadic"}, {}), "slot-after-variadic", "warning", '"s1"'),
    ("tf", inputs({"typeAttr": "T"}), "dangling-reference", "warning", '"T"'),
    ("tf", inputs({"numberAttr": "N"}), "dangling-reference", "warning", '"N"'),
    ("onnx", ONNX | T | inputs({"type": "T1"}), "dangling-reference", "warning", '"T1"'),
    (
        "tf",
        attribute(type="string") | inputs({"numberAttr": "k"}),
        "dangling-reference",
        "warning",
        '"k"',
    ),
    ("tnn", attribute(type="int32[]", size="n"), "wrong-shape", "warning", '"n"'),
    ("coreml", inputs({"type": "tensor[]"}), "ignored-marker", "warning", '"tensor[]"'),
    ("pytorch", inputs({"type": "flaot32"}), "unknown-type", "warning", '"flaot32"'),
    ("pytorch", inputs({"type": "int64", "default": 0.5}), MISMATCH, "warning", "0.5"),
    ("ncnn", attribute(type="float32", default="0.5"), MISMATCH, "information", '"0.5"'),
    ("ncnn", attribute(type="boolean", default=0), MISMATCH, "information", "0"),
    (
        "mlir",
        {"results": [{"name": "r", "type": "I1 "}]},
        "stray-whitespace",
        "information",
        '"I1 "',
    ),
    ("acuity", {"constants": [{"name": "w "}]}, "stray-whitespace", "information", '"w "'),
    ("caffe", attribute(name="axis\ufe0f"), "stray-whitespace", "warning", '"axis\\ufe0f"'),
    ("mxnet", inputs({"type": "Tensor[] "}), "stray-whitespace", "warning", '"Tensor[] "'),
    ("caffe", attribute(name="keep dims"), "prose-in-name", "warning", '"keep dims"'),
    ("caffe", attribute(name="`axis`"), "prose-in-name", "warning", '"`axis`"'),
    ("caffe", attribute(name="lo,hi"), "prose-in-name", "warning", '"lo,hi"'),
    ("caffe", attribute(type="Flaot"), "unknown-type", "warning", '"Flaot"'),
    ("caffe", attribute(type="List[int]"), "unknown-type", "warning", '"List[int]"'),
    ("keras", inputs({"type": "Tenosr[]"}), "unknown-type", "information", '"Tenosr[]"'),
    ("coreml", inputs({"type": "Tenosr[]"}), "ignored-marker", "warning", '"Tenosr[]"'),
    ("coreml", inputs({"type": "Tensor []"}), "ignored-marker", "warning", '"Tensor []"'),
    ("caffe", attribute(type="uint8", default=256), MISMATCH, "warning", "256"),
    ("caffe", attribute(type="int32[]", default=[1, None]), MISMATCH, "warning", None),
    ("tf", attribute(type="type[]", default=[{"value": 1}]), MISMATCH, "error", None),
    ("other", inputs({"typeAttr": "T"}), "dangling-reference", "warning", '"T"'),
    ("tosa", {"version": "0.8"}, "unreachable-operator", "warning", '"0.8"'),
    ("espdl", {"module": "esp", "version": 1}, "unreachable-operator", "warning", '"esp"'),
]

FINE = [
    ("caffe", {}),
    ("caffe", attribute(type="float32", default=1)),
    ("caffe", attribute(default="anything")),
    ("caffe", attribute(type="PoolingParameter.PoolMethod", default=0)),
    ("caffe", attribute(name="pool-method")),
    ("tflite", attribute(type="int32[]", default=0)),
    ("tflite", attribute(type="string", default=None)),
    ("tflite", inputs({"type": "T", "option": "optional"})),
    ("nnabla", attribute(type="int64", default="len(x.shape) - 1")),
    ("sklearn", attribute(type="boolean", default="True")),
    ("tf", attribute(type="float32", default="NaN") | inputs({"type": 1})),
    ("tf", attribute(type="type", default={"type": "type", "value": 1})),
    ("tf", attribute(type="int64") | inputs({"numberAttr": "k"}, {})),
    ("openvino", attribute(type="int32[]", default=[1, None])),
    ("ncnn", {"attributes": [{"name": ""}, {"name": ""}]} | inputs({"option": "optional"})),
    ("uff", {"inputs": [{"name": "?"}, {"name": "?"}]}),
    ("keras", attribute(name="**kwargs") | inputs({"type": "Tensor[]"}, {})),
    ("caffe2", {"inputs": [{"name": "X1, X2, ..."}, {"name": "a vector of weights"}]}),
    ("tengine", attribute(name="buffer size")),
    ("other", attribute(name="buffer size", type="Attr<I1>")),
    ("caffe", attribute(type="int32", default=-(2**31))),
    ("caffe", attribute(type="uint64", default=18446744073709552000)),
    ("mxnet", attribute(type="int32[]", default=[1, None])),
    ("coreml", inputs({"type": "Tensor[2]"}, {"type": "float8"}, {"type": "Scalar"})),
    ("megengine", attribute(type="bool", default=True)),
    ("onnx", ONNX | T | inputs({"type": "T"}, {"type": "tensor(int64)"}, {"type": "map(a, b)"})),
    ("tosa", {"version": "1.0", "category": "Custom"} | attribute(type="in_t")),
    ("mlir", {"hasCustomAssemblyFormat": 1} | attribute(type="Attr<a, b>")),
    ("other", {"operands": []} | inputs({"list": True}, {"option": "variadic"})),
]


@pytest.fixture(params=["flat", "wrapped"])
def check(request):
    def run(framework, body):
        if request.param == "flat":
            return findings([{"name": "Op", **body}], framework)
        found = findings([{"name": "Op", "schema": body}], framework)
        code, _, marked = found[0]
        assert (code, marked) == ("legacy-layout", '"schema"')
        return found[1:]

    return run


@pytest.mark.parametrize(("framework", "body", "code", "severity", "marked"), FAULTS)
def test_a_fault_is_reported(request, check, framework, body, code, severity, marked):
    if severity == "error" and request.node.callspec.params["check"] == "wrapped":
        severity = "warning"  # Netron ignores the `schema` object, so it cannot throw.
    found = check(framework, body)
    assert [finding[:2] for finding in found] == [(code, severity)]
    assert found[0][2] == marked if marked else found[0][2][0] in "[{"


@pytest.mark.parametrize(("framework", "body"), FINE)
def test_a_valid_entry_gets_no_finding(check, framework, body):
    assert check(framework, body) == []


@pytest.mark.parametrize(
    ("framework", "entry", "code", "severity"),
    [
        ("caffe", None, "wrong-shape", "error"),
        ("pytorch", {"name": "a.B", "outputs": [{}]}, "missing-name", "warning"),
        ("caffe", "Relu", "wrong-shape", "warning"),
        ("caffe", {"category": "Layer"}, "missing-name", "warning"),
        ("caffe", {"name": None}, "missing-name", "warning"),
        ("pytorch", {"category": "Layer"}, "missing-name", "error"),
        ("caffe", {"name": "Relu "}, "stray-whitespace", "warning"),
        ("caffe", {"name": "Relu (old)"}, "prose-in-name", "warning"),
        ("onnx", {"name": "Abs", "version": 1}, "unreachable-operator", "warning"),
        ("onnx", {"name": "Abs", "module": "m", "since_version": 1}, "unknown-key", "warning"),
        ("ncnn", {"name": "Abs", "operator": 1}, "unknown-key", "warning"),
        ("tflite", {"name": "A", **inputs({"option": "variadic"})}, "ignored-marker", "warning"),
        ("mxnet", {"name": "A", **inputs({"option": "optional"})}, "ignored-marker", "warning"),
    ],
)
def test_fault_of_a_flat_entry(framework, entry, code, severity):
    assert [finding[:2] for finding in findings([entry], framework)] == [(code, severity)]


def test_the_results_of_a_signature_need_no_names():
    entry = {"name": "aten::a() -> Tensor", "outputs": [{"type": "Tensor", "optional": True}]}
    assert findings([entry], "pytorch") == []


def test_a_repeated_key_is_marked_where_it_repeats():
    text = '[{"name": "A", "attributes": [{"name": "k", "default": 1, "d\\u0065fault": 2}]}]'
    assert findings(text) == [("duplicate-key", "warning", '"d\\u0065fault"')]


def test_a_wrapped_file_gets_one_finding_for_all_that_is_retired():
    body = {"bindings": [], **attribute(type="uint", src="k"), **inputs({"option": "variadic"})}
    entries = [{"name": "A", "schema": body}, {"name": "B"}, {"name": "C", "schema": body}]
    assert findings(entries, "armnn") == [("legacy-layout", "warning", '"schema"')]
    mixed = [*entries, {"name": "D", "category": "Pool"}]
    assert findings(mixed, "armnn") == [("legacy-layout", "warning", '"schema"')] * 2


def test_a_broken_entry_gets_no_other_findings_and_hides_none():
    text = '[\n  { "name": "A" "category": "X" },\n  { "name": "B", "category": "Y" }\n]'
    assert [finding[0] for finding in findings(text)] == ["syntax-error", "unknown-category"]

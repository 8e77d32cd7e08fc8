"""What each message says that Netron does, and what each safe fix promises."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

import pytest

from metadata_ls.checker.rule import Severity
from metadata_ls.rules.members.required_attributes import todays_parameters
from metadata_ls.rules.registry import RULES
from metadata_ls.text.edits import apply_edits
from tests.conformance.models import MODELS
from tests.conformance.netron import on_screen, thrown
from tests.conformance.probing import entry_for, with_others
from tests.support import open_loader, parse, reports, workspace

THROWS = "throws"
ELSEWHERE = {
    "wrong-encoding": "says nothing of Netron's picture",
    "byte-order-mark": "depends on how the browser or Electron reads the file",
    "limit-exceeded": "is about our own limits",
    "loader-not-understood": "is about our own reading",
    "numbered-name": "is advice on style",
    "idle-override": "is about overlays, which Netron never sees",
    "missing-base": "is about overlays, which Netron never sees",
    "missing-wrapper": "is about old loaders, and tested with those",
    **dict.fromkeys(
        (
            "bad-signature",
            "repeated-argument",
            "bad-assembly-format",
            "unregistered-directive",
            "undeclared-member",
            "bad-constraint",
        ),
        "is run in test_embedded.py",
    ),
    **dict.fromkeys(
        ("format-invariant", "misspelt-constraint", "unregistered-dialect"),
        "is run in test_mlir_invariants.py",
    ),
    **dict.fromkeys(
        ("shadowed-node", "misspelt-node", "whole-tensor-name"),
        "is run in tests/rules/gguf/test_graphs.py",
    ),
    "misspelt-family": "is about a key that Netron never reads",
    "misspelt-namespace": "is run in tests/rules/pytorch/test_namespaces.py",
}


class Case(NamedTuple):
    rule: str
    words: str
    """Of the message."""
    model: str
    faulty: Any
    """The probe's entry, several entries, or the file's text."""
    like: Any
    """Entries with which Netron shows the same nodes, or THROWS."""
    mended: Any = None
    """Entries with which it shows something else, and which a safe fix must be equal to."""


def case(rule, words, model, faulty, like, mended=None):
    """An object that has no name stands for these keys on the probe's entry."""

    def complete(one):
        if isinstance(one, dict):
            return [one if "name" in one else entry_for(MODELS[model], **one)]
        return one

    return Case(rule, words, model, *map(complete, (faulty, like, mended)))


def on(name, **keys):
    """Keys on one attribute of the probe."""
    return {"changes": {name: keys}}


def attribute_named(name, **keys):
    return {"attributes": [{"name": name, **keys}]}


def inputs(*slots):
    return {"inputs": [{"name": name, **keys} for name, keys in zip("xyz", slots, strict=False)]}


CONV = {"name": "Convolution"}
POOL, LAYER = {**CONV, "category": "Pool"}, {**CONV, "category": "Layer"}
HIDDEN, SHOWN = on("num_output", visible=False), on("num_output")
ONNX = {**MODELS["onnx"].probe, "category": "Pool"}
CAST = {**ONNX, "name": "Cast"}
LEAKY = {**ONNX, "name": "LeakyRelu"}
ELTWISE = {"name": "Eltwise", "identifier": 10, "category": "Pool"}
SIZED = {"name": "sizes", "type": "int32[]"}
T = {"name": "T", "type": "type"}
NEGATION = """func.func @main(%x: f32) {
  %0 = arith.negf %x : f32
  return
}
"""

CASES = [
    case("syntax-error", "", "caffe", '[{"name": "A"} {"name": "B"}]', THROWS),
    case(
        "not-strict-json",
        "",
        "caffe",
        '[{"name": "Convolution", "category": "Pool",}]',
        THROWS,
        [POOL],
    ),
    case(
        "text-before-json",
        "",
        "caffe",
        f"caffe-metadata.json\n{json.dumps([POOL])}",
        THROWS,
        [POOL],
    ),
    case("empty-file", "", "caffe", "", THROWS),
    case("merge-conflict", "", "caffe", "[\n<<<<<<< a\n=======\n>>>>>>> b\n]", THROWS),
    case("legacy-layout", "", "caffe", {**CONV, "schema": {"category": "Pool"}}, CONV, POOL),
    case("unknown-key", "ignores it", "caffe", {**CONV, "category ": "Pool"}, CONV, POOL),
    case(
        "legacy-layout",
        "throws",
        "nnabla",
        {**CONV, "schema": {"attributes": entry_for(MODELS["nnabla"])["attributes"]}},
        THROWS,
        {},
    ),
    case(
        "duplicate-key",
        "drops the earlier",
        "caffe",
        '[{"name": "Convolution", "category": "Pool", "name": "Unheard"}]',
        "[]",
    ),
    case("unknown-key", "ignores it", "caffe", {"unheard": 1}, {}),
    case("unknown-key", "other frameworks", "caffe", {"constants": [{"name": "w"}]}, {}),
    case(
        "unknown-key", "retired", "caffe", {"support_level": "default"}, {}, {"status": "default"}
    ),
    case(
        "unknown-key",
        "retired",
        "ncnn-binary",
        {"name": "Eltwise", "operator": 10, "category": "Pool"},
        [],
        ELTWISE,
    ),
    case(
        "unknown-key",
        "retired",
        "onnx",
        {"name": "Conv", "domain": "ai.onnx", "version": 1, "category": "Pool"},
        [],
        ONNX,
    ),
    case(
        "duplicate-key",
        "drops the earlier",
        "caffe",
        '[{"name": "Convolution", "category": "Layer", "category": "Pool"}]',
        "[" + json.dumps(POOL) + "]",
    ),
    case(
        "duplicate-key",
        "same value",
        "caffe",
        '[{"name": "Convolution", "category": "Pool", "category": "Pool"}]',
        "[" + json.dumps(POOL) + "]",
    ),
    case(
        "wrong-shape",
        "takes it for true",
        "caffe",
        on("num_output", visible="false"),
        SHOWN,
        HIDDEN,
    ),
    case(
        "wrong-shape",
        "takes it for true",
        "onnx",
        inputs({"list": "false"}),
        inputs({"list": True}),
        inputs({}),
    ),
    case("wrong-shape", "as absent", "caffe", {"description": None}, {}),
    case("wrong-shape", "does not read it", "onnx", on("group", visible="false"), {}),
    case(
        "wrong-shape",
        "only printed",
        "caffe",
        inputs({"option": "varidic"}),
        inputs({}),
        inputs({"option": "variadic"}),
    ),
    case("wrong-shape", "throws", "caffe", {"category": ["Pool"]}, THROWS, {"category": "Pool"}),
    case("wrong-shape", "throws", "caffe", {"inputs": {"name": "x"}}, THROWS, inputs({})),
    case("wrong-shape", "throws", "openvino", on("group", type=None), THROWS, {}),
    case("wrong-shape", "the value is a list", "keras", on("strides", type=5), THROWS),
    case(
        "wrong-shape",
        "documentation panel",
        "onnx",
        {"type_constraints": [{"type_param_str": "T"}]},
        THROWS,
    ),
    case("wrong-shape", "misreads", "caffe", {"inputs": ["x"]}, {"inputs": [{}]}, inputs({})),
    case(
        "wrong-shape",
        "misreads",
        "tosa",
        {"version": 1, "category": "Pool"},
        [],
        {"category": "Pool"},
    ),
    case("missing-name", "ever matches", "caffe", [{"category": "Pool"}], []),
    case("missing-name", "never matches", "caffe", {"attributes": [{"visible": False}]}, {}),
    case("missing-name", "throws", "pytorch", [{"category": "Pool"}], THROWS),
    case("missing-name", "throws", "ncnn", {"attributes": [{"type": "int32"}]}, THROWS),
    case("missing-attribute", "throws", "nnabla", CONV, THROWS),
    case("duplicate-operator", "ignores this entry", "caffe", [LAYER, POOL], [POOL], [LAYER]),
    case("duplicate-operator", "ignores this entry", "caffe", [POOL, POOL], [POOL]),
    case(
        "duplicate-operator",
        "ignores this entry",
        "onnx",
        [ONNX, {**ONNX, "category": "Layer"}],
        [ONNX],
    ),
    case(
        "duplicate-identifier",
        'takes this number for "Eltwise"',
        "ncnn-binary",
        [{"name": "A", "identifier": 10}, ELTWISE],
        [ELTWISE],
    ),
    case(
        "duplicate-identifier",
        "goes by name",
        "tnn",
        [{"name": "Pooling", "identifier": 1}, {"name": "A", "identifier": 1, "category": "Pool"}],
        [{"name": "Pooling"}],
    ),
    case(
        "duplicate-attribute",
        "replaces the earlier",
        "caffe",
        {"attributes": [{"name": "num_output"}, {"name": "num_output", "visible": False}]},
        HIDDEN,
        SHOWN,
    ),
    case(
        "duplicate-attribute",
        "repeats the earlier",
        "caffe",
        {"attributes": [{"name": "num_output"}, {"name": "num_output"}]},
        {},
    ),
    case("category-case", "ignores its case", "caffe", {**CONV, "category": "pool"}, POOL),
    case("unknown-category", "takes as none", "caffe", {**CONV, "category": ""}, CONV),
    case("stray-whitespace", "never matches", "caffe", {**POOL, "name": "Convolution "}, [], POOL),
    case(
        "stray-whitespace",
        "never matches",
        "caffe",
        attribute_named("num_output ", visible=False),
        {},
        HIDDEN,
    ),
    case("stray-whitespace", "never matches", "onnx", {**ONNX, "module": "ai.onnx "}, [], ONNX),
    case(
        "stray-whitespace",
        "never matches",
        "tflite",
        on("padding", type="Padding "),
        {},
        on("padding", type="Padding"),
    ),
    case("stray-whitespace", "in the label", "caffe", on("num_output", type="int32 "), {}),
    case(
        "prose-in-name",
        "",
        "caffe",
        attribute_named("num_output (int, optional): the count", visible=False),
        {},
    ),
    case("unknown-type", "as a label", "caffe", on("num_output", type="flaot32"), {}),
    case("unknown-type", "as it is", "caffe", inputs({"type": "Tensro"}), inputs({})),
    case(
        "unresolved-type",
        "cannot name",
        "tflite",
        on("padding", type="Paddin"),
        {},
        on("padding", type="Padding"),
    ),
    case(
        "unresolved-type",
        "stays a number",
        "onnx",
        {**CAST, **attribute_named("to", type="Datatype")},
        CAST,
        {**CAST, **attribute_named("to", type="DataType")},
    ),
    case(
        "rejected-type",
        "throws",
        "darknet",
        on("filters", type="int"),
        THROWS,
        on("filters", type="int32"),
    ),
    case("rejected-type", 'without "size"', "tnn", on("first", type="int32[]"), THROWS),
    case("rejected-type", "plain data", "keras", on("strides", type="object"), THROWS),
    case("rejected-type", "plain data", "keras", on("strides", type="graph"), THROWS),
    case("rejected-type", "one number", "ncnn", on("count", type="float32[]", default=0), THROWS),
    case(
        "rejected-type",
        "one number",
        "ncnn",
        {"name": "BinaryOp", "identifier": 40, **attribute_named("op", type="float32[]")},
        THROWS,
    ),
    case(
        "rejected-type",
        "one number",
        "ncnn",
        {"name": "Convolution", **attribute_named("num_output", type="float32[]")},
        THROWS,
    ),
    case(
        "rejected-type",
        "Once this entry is migrated",
        "darknet",
        {"name": "convolutional", "schema": attribute_named("filters", type="object")},
        {"name": "convolutional"},
    ),
    case("rejected-type", "a list", "onnx", on("strides", type="DataType", default=[1]), THROWS),
    case("rejected-type", "a list", "openvino", on("strides", type="boolean", default=[1]), THROWS),
    case("type-alias", "only a label", "caffe", on("num_output", type="int"), {}),
    case("type-alias", "takes as none", "openvino", on("group", type=""), {}),
    case(
        "type-alias",
        "converts",
        "caffe2",
        on("group", type="bool"),
        {},
        on("group", type="boolean"),
    ),
    case(
        "default-type-mismatch",
        "hides nothing",
        "caffe",
        on("num_output", type="int32", default="4"),
        {},
        HIDDEN,
    ),
    case(
        "default-type-mismatch",
        "does not compare",
        "mxnet",
        on("num_filter", type="int32", default="4"),
        on("num_filter", type="int32", default=4),
    ),
    case(
        "default-type-mismatch",
        "never equals the value",
        "darknet",
        on("filters", type="int32", default="4"),
        on("filters"),
        on("filters", type="int32", default=4),
    ),
    case(
        "default-type-mismatch",
        "any default hides",
        "torch",
        on("groups", type="int32", default="4"),
        on("groups", visible=False),
    ),
    case(
        "default-type-mismatch",
        "compares text",
        "tnn",
        on("count", type="int32", default="2"),
        on("count", visible=False),
    ),
    case(
        "default-type-mismatch",
        "no booleans",
        "ncnn",
        on("count", type="boolean", default=4),
        on("count", visible=False),
    ),
    case(
        "default-type-mismatch",
        "no value of that type",
        "nnabla",
        on("group", type="int64", default=True),
        {},
    ),
    case("default-type-mismatch", "throws", "tnn", on("count", default=None), THROWS, {}),
    case("default-type-mismatch", "throws", "tf", on("groups", default={"type": "list"}), THROWS),
    case(
        "bad-enum-default",
        "no member",
        "tflite",
        on("padding", type="Padding", default="VALD"),
        on("padding", type="Padding"),
    ),
    case(
        "bad-enum-default",
        "member's name",
        "tflite",
        on("padding", type="Padding", default=1),
        on("padding", type="Padding"),
        on("padding", type="Padding", visible=False),
    ),
    case(
        "bad-enum-default",
        "member's number",
        "caffe",
        on("engine", type="ConvolutionParameter.Engine", default="CUDNN"),
        on("engine", type="ConvolutionParameter.Engine"),
        on("engine", type="ConvolutionParameter.Engine", visible=False),
    ),
    case(
        "idle-default",
        "32-bit",
        "onnx",
        {**LEAKY, **attribute_named("alpha", default=0.01)},
        {**LEAKY, **attribute_named("alpha")},
        {**LEAKY, **attribute_named("alpha", default=0.009999999776482582)},
    ),
    case("idle-default", "of that type", "nnabla", on("group", type="int64", default=4), {}),
    case("idle-default", "of that type", "caffe2", on("order", type="string", default="NCHW"), {}),
    case("idle-default", "0 or false", "caffe2", on("pad", default=0), {}),
    case("idle-default", "no list", "onnx", on("strides", default=[3, 3]), {}),
    case(
        "ignored-marker",
        "all remaining",
        "caffe",
        inputs({"list": True}),
        inputs({}),
        inputs({"option": "variadic"}),
    ),
    case(
        "ignored-marker",
        "even when it is empty",
        "caffe",
        inputs({}, {}, {"optional": True}),
        inputs({}, {}, {}),
        inputs({}, {}),
    ),
    case(
        "ignored-marker",
        "does not mark",
        "tflite",
        inputs({}, {}, {"optional": True}),
        inputs({}, {}),
    ),
    case(
        "ignored-marker",
        "one connection",
        "ncnn",
        inputs({"type": "tensor[]"}),
        inputs({}),
        inputs({"type": "Tensor[]"}),
    ),
    case(
        "reader-type-mismatch",
        "shows a number",
        "tflite",
        on("padding", type="int32"),
        on("padding"),
        on("padding", type="Padding"),
    ),
    case("wrong-number", "the number 47", "mnn", {"operator": 1}, {"operator": 47}),
    case(
        "slot-after-variadic",
        "stays empty",
        "onnx",
        inputs({"list": True}, {}),
        inputs({"list": True}),
        inputs({}, {}),
    ),
    case(
        "dangling-reference",
        "hides nothing",
        "tf",
        {"attributes": [T], **inputs({"typeAttr": "U"})},
        {"attributes": [T], **inputs({})},
        {"attributes": [T], **inputs({"typeAttr": "T"})},
    ),
    case(
        "dangling-reference",
        "cannot count",
        "tf",
        inputs({"numberAttr": "grups"}),
        inputs({}),
        inputs({"numberAttr": "groups"}),
    ),
    case(
        "unreachable-operator",
        "never chooses",
        "onnx",
        {"name": "Conv", "version": 1, "category": "Pool"},
        [],
        ONNX,
    ),
    case(
        "unreachable-operator",
        "never chooses",
        "onnx",
        {"name": "Conv", "module": "ai.onnx", "category": "Pool"},
        [],
        ONNX,
    ),
    case("unreachable-operator", "never chooses", "onnx", {**ONNX, "module": ""}, [], ONNX),
    case("unreachable-operator", "never chooses", "onnx", {**ONNX, "module": "ai.onxx"}, [], ONNX),
    case("unreachable-operator", "never chooses", "onnx", {**ONNX, "module": "onnx"}, [], ONNX),
    case(
        "unreachable-operator",
        "never chooses",
        "tosa",
        {"version": "1.1", "category": "Pool"},
        [],
        {"category": "Pool"},
    ),
    case(
        "misspelt-name",
        "never uses",
        "tflite",
        {"name": "Conv2d", "category": "Pool"},
        [],
        {"name": "Conv2D", "category": "Pool"},
    ),
    case(
        "misspelt-name",
        "never matches",
        "tflite",
        attribute_named("strid_w", visible=False),
        {},
        on("stride_w", visible=False),
    ),
    case("reader-type-mismatch", "decodes parameter 0", "tengine", on("axis", type="float32"), {}),
    case(
        "reader-type-mismatch",
        "wrong names",
        "tflite",
        on("padding", type="LSTMKernelType"),
        on("padding", type="LSTMKernelType"),
        on("padding", type="Padding"),
    ),
    case("undeclared-name", "left over", "tflite", {"name": "Unheard", "category": "Pool"}, []),
    case(
        "undeclared-name",
        "never matches",
        "tflite",
        attribute_named("stride_w_size", visible=False),
        {},
    ),
    case("empty-list", "is empty", "caffe", {**CONV, "attributes": []}, CONV),
    case(
        "missing-category",
        "stays grey",
        "onnx",
        [ONNX, {**MODELS["onnx"].probe, "version": 11}],
        [{**MODELS["onnx"].probe, "version": 11}],
        [{**ONNX, "version": 11}],
    ),
    case(
        "wrong-shape",
        "drops every later",
        "tnn",
        {"attributes": [{"name": "count"}, {**SIZED, "size": 0.5}, {"name": "last"}]},
        {"attributes": [{"name": "count"}, {**SIZED, "size": "9"}]},
        {"attributes": [{"name": "count"}, {**SIZED, "size": "0"}]},
    ),
    case(
        "missing-name",
        "without a proper label",
        "tflite",
        {"inputs": [{}]},
        {"inputs": [{"name": "1"}]},
        inputs({}),
    ),
    case(
        "duplicate-attribute",
        "shift the rest",
        "ncnn",
        {"attributes": [{"name": "a"}, {"name": "a"}, {"name": "b"}]},
        {"attributes": [{"name": "a"}, {"name": "a"}, {"name": "b"}]},
        {"attributes": [{"name": "a"}, {"name": "b"}]},
    ),
    case(
        "dangling-reference",
        "misreads it",
        "tf",
        {"attributes": [T], **inputs({"numberAttr": "T"})},
        {"attributes": [{**T, "visible": False}], **inputs({})},
    ),
    case("dangling-reference", "does not explain", "onnx", inputs({"type": "U"}), inputs({})),
    case(
        "prose-in-name",
        "no operator matches",
        "caffe",
        {**POOL, "name": "the Convolution layer of a net"},
        [],
    ),
    case(
        "prose-in-name",
        "as a label",
        "caffe",
        on("num_output", type="int, optional, the count of outputs"),
        {},
    ),
    case(
        "prose-in-name",
        "poor label",
        "ncnn",
        attribute_named("count (int, optional): the count"),
        attribute_named("count (int, optional): the count"),
        attribute_named("count"),
    ),
    case("wrong-shape", "finds no operators", "caffe", json.dumps(POOL), "[]", [POOL]),
    case("wrong-shape", "documentation panel", "caffe", {"references": [{}]}, THROWS),
    case(
        "wrong-shape",
        "can make no use",
        "onnx",
        {"type_constraints": [{"allowed_type_strs": ["tensor(float)"]}]},
        {},
    ),
]


def nodes_shown(opened):
    """The pictures and sidebars, without the buttons that unfold a type or open the panel."""
    lines = [line for node in opened.nodes for line in node.sidebar.lines]
    words = [word for line in lines for word in line.split() if word not in ("+", "?")]
    return [node.picture for node in opened.nodes], words


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.rule}-{case.model}-{case.words}")
def test_a_message_is_true_and_its_safe_fix_keeps_its_promise(netron, case):
    model = MODELS[case.model]
    others = []
    if not isinstance(case.faulty, str):
        names = {entry.get("name") for entry in case.faulty}
        others = [one for one in with_others(netron, model) if one["name"] not in names]

    def text_of(entries):
        return entries if isinstance(entries, str) else json.dumps([*entries, *others])

    text, name = text_of(case.faulty), model.metadata_name
    found = reports(workspace().parse(text, name, netron.folder / name))
    matching = [one for one in found if one.code == case.rule and case.words in one.message]
    assert matching, [one.message for one in found]
    report = matching[0]
    before = netron.open(model, text)
    assert bool(thrown(before)) == (report.severity is Severity.ERROR) == (case.like == THROWS)
    if case.like != THROWS:
        assert nodes_shown(before) == nodes_shown(netron.open(model, text_of(case.like)))
    expected = before if case.mended is None else netron.open(model, text_of(case.mended))
    assert case.mended is None or on_screen(expected) != on_screen(before)
    if fix := report.fix(unsafe=False):
        after = netron.open(model, apply_edits(text, report.edits(fix)))
        assert not thrown(after)
        assert nodes_shown(after) == nodes_shown(expected)


def only_finding(netron, model, entries, code):
    """With no loader beside the file, so that the record alone speaks."""
    text = json.dumps(entries)
    [report] = [one for one in reports(parse(text, model.framework)) if one.code == code]
    return report, netron.open(model, text)


@pytest.mark.parametrize(
    ("category", "rule", "words", "is_coloured"),
    [
        ("Pool ", "stray-whitespace", "the colour still applies", True),
        (" Pool", "stray-whitespace", "loses its colour", False),
        ("Pool Layers", "unknown-category", "only its first word gives the colour", True),
        ("Pol", "unknown-category", "gets no colour", False),
    ],
)
def test_what_is_said_of_a_colour(netron, category, rule, words, is_coloured):
    report, opened = only_finding(netron, MODELS["caffe"], [{**CONV, "category": category}], rule)
    assert words in report.message
    classes = " ".join(opened.nodes[0].picture.classes).split()
    assert ("node-item-type-pool" in classes) == is_coloured


def test_an_identifier_where_no_model_has_one(netron):
    entries = [{**CONV, "identifier": 7}]
    report, opened = only_finding(netron, MODELS["caffe"], entries, "unknown-key")
    assert "in place of the operator's name" in report.message
    assert opened.nodes[0].sidebar.lines[0] == "type 7"


def test_int_is_more_than_a_label_in_ncnn(netron):
    model = replace(MODELS["ncnn"], content=MODELS["ncnn"].content.replace("0=4 -", "0=4.5 -"))
    report, opened = only_finding(
        netron, model, [entry_for(model, **on("count", type="int"))], "type-alias"
    )
    assert (report.severity, report.fix(unsafe=False)) == (Severity.WARNING, None)
    assert nodes_shown(opened) != nodes_shown(
        netron.open(model, [entry_for(model, **on("count", type="int32"))])
    )


@pytest.mark.parametrize("keys", [{}, attribute_named("dim", type="int64")])
def test_nnabla_needs_its_attributes_without_the_schema_too(netron, keys):
    model = MODELS["nnabla"]
    others = [one for one in netron.entries(model) if one["name"] != "Softmax"]
    entries = [{"name": "Softmax", **keys}, *others]
    report, opened = only_finding(netron, model, entries, "missing-attribute")
    assert report.severity is Severity.ERROR
    assert thrown(opened)


def test_the_table_of_parameters_is_that_of_the_schema(netron_dir):
    for framework, table in todays_parameters().items():
        operators = open_loader(netron_dir, framework).operators
        assert table == {
            name: " ".join(one.name for one in declared.attributes)
            for name, [declared] in operators.items()
            if declared.attributes
        }


def test_mlir_reads_has_parser(netron):
    model = MODELS["mlir"]
    entries = netron.entries(model)
    addition = next(one for one in entries if one["name"] == "arith.addf")
    del addition["assemblyFormat"]
    addition["hasParser"] = True
    assert "unknown-key" not in {one.code for one in reports(parse(entries, "mlir"))}
    assert "parser 'arith.addf' not implemented" in netron.open(model, entries).error


def test_no_type_is_inferred_through_an_undeclared_name(netron):
    model = replace(MODELS["mlir"], content=NEGATION)

    def negation(trait):
        entry = {
            "name": "arith.negf",
            "operands": [{"name": "value", "type": "AnyType"}],
            "results": [{"name": "result", "type": "AnyType"}],
            "traits": [{"type": trait}],
            "assemblyFormat": "$value attr-dict `:` type($value)",
        }
        return with_others(netron, replace(model, probe=entry), entry)

    def shown(trait):
        return on_screen(netron.open(model, negation(trait)))

    faulty = "AllTypesMatch<['value', 'reslt']>"
    messages = [one.message for one in reports(parse(negation(faulty)[:1], "mlir"))]
    assert any("infers no type" in message for message in messages)
    assert shown(faulty) == shown("Pure") != shown("AllTypesMatch<['value', 'result']>")


def test_blanks_around_the_name_of_a_signature_are_trimmed(netron):
    model = MODELS["pytorch-script"]
    entries = netron.entries(model)
    spaced = [{**one, "name": one["name"].replace("(", " (", 1)} for one in entries]
    assert on_screen(netron.open(model, spaced)) == on_screen(netron.open(model, entries))
    assert {one.severity for one in reports(parse(spaced, "pytorch"))} == {Severity.INFORMATION}


def test_every_rule_has_a_case():
    assert {case.rule for case in CASES} | ELSEWHERE.keys() == RULES.keys()

"""Tests that findings follow the loader in the file's folder, rather than today's Netron.

The loaders are small scripts written for these tests, which behave as older Netrons did.
"""

import json

import pytest

from metadata_ls.rewrite.layout import detect_layout
from metadata_ls.rewrite.migrate import migrate
from metadata_ls.rewrite.new_entry import entry_text
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.steps import finish
from tests.support import completions, cursor, findings, fixed, parse, reports


def loader(load="this._types.set(item.name, item);", node="", attribute=""):
    return f"""
    var fw = {{}};
    fw.Metadata = class {{
        constructor(data) {{
            this._types = new Map();
            for (const item of JSON.parse(data)) {{ {load} }}
        }}
        type(name) {{ return this._types.get(name); }}
    }};
    fw.Node = class {{
        constructor(metadata, layer) {{
            this._type = metadata.type(layer.kind);
            const entry = this._type;
            const [first] = entry.inputs.slice();
            this.engine = layer.backend + layer.schema + layer.operator;
            {node}
            this.attributes = layer.values.map((v, i) => new fw.Attribute(entry.attributes[i], v));
        }}
    }};
    fw.Attribute = class {{ constructor(declared, value) {{ {attribute} }} }};
    """


WRAPPED = loader("this._types.set(item.name, item.schema);")
NUMBERED = loader("this._types.set(item.operator, item);")
VARIADIC = loader(node="this.all = first.option == 'variadic';")
LISTED = loader(node="for (const { list } of entry.inputs) this.all = list;")
LENIENT = loader(attribute="switch (declared.type) { case 'int32': case 'bool': break; }")
STRICT = loader(attribute="switch (declared.type) { case 'int32': break; default: throw 1; }")
BROKEN = "fw.Metadata = class { constructor("

RELU = {"name": "ReLU", "schema": {"category": "Activation"}}


def slot(**fields):
    return {"name": "Concat", "inputs": [{"name": "x"} | fields]}


def attribute(**fields):
    return {"name": "Pool", "attributes": [{"name": "size"} | fields]}


@pytest.fixture
def beside(tmp_path):
    def write(framework, script, name=None):
        (tmp_path / (name or f"{framework}.js")).write_text(script)
        return framework, tmp_path

    return write


def codes(entries, where):
    return [finding[:2] for finding in findings(entries, *where)]


READ = [
    ("ncnn", WRAPPED, RELU),
    ("ncnn", NUMBERED, {"name": "ReLU", "operator": 26}),
    ("openvino", LISTED, slot(list=True)),
    ("tflite", VARIADIC, slot(option="variadic")),
    ("mxnet", LENIENT, attribute(type="bool")),
    ("mxnet", LENIENT, attribute(type="string")),
    ("ncnn", loader(attribute="this.id = declared['id'];"), attribute(id=3)),
    ("tf", loader(attribute="if ('allowedValues' in declared) f();"), attribute(allowedValues=[])),
    ("caffe", loader(node="this.x = Object.hasOwn(first, 'context');"), slot(context=True)),
    ("novel", loader(node="this.title = entry.engine;"), {"name": "A", "engine": "gpu"}),
]


@pytest.mark.parametrize(("framework", "script", "entry"), READ)
def test_what_the_loader_reads_is_neither_reported_nor_fixed(beside, framework, script, entry):
    assert findings([entry], framework)
    where = beside(framework, script)
    assert findings([entry], *where) == []
    assert json.loads(fixed([entry], *where, unsafe=True)) == [entry]


@pytest.mark.parametrize(
    ("framework", "entry", "code"),
    [
        ("ncnn", RELU, "legacy-layout"),
        ("ncnn", {"name": "ReLU", "operator": 26}, "unknown-key"),
        ("novel", {"name": "A", "backend": "gpu"}, "unknown-key"),
        ("novel", attribute(kind="gpu"), "unknown-key"),
        ("tflite", slot(list=True), "ignored-marker"),
    ],
)
def test_a_word_that_the_loader_reads_of_something_else_does_not_count(
    beside, framework, entry, code
):
    script = loader() + "/* item.schema, slot.list */"
    [report] = reports(parse([entry], *beside(framework, script)))
    assert report.code == code
    assert "ignores" in report.message


def test_a_key_counts_only_where_it_is_read(beside):
    where = beside("novel", loader(node="this.title = entry.engine;"))
    assert codes([attribute(engine="gpu")], where) == [("unknown-key", "warning")]


def test_the_shared_loader_counts_too(beside):
    beside("ncnn", "context.metadata('ncnn-metadata.json');")
    assert findings([RELU], *beside("ncnn", WRAPPED, "view.js")) == []


def test_the_fix_writes_the_marker_that_the_loader_reads(beside):
    assert json.loads(fixed([slot(list=True)], *beside("tflite", VARIADIC))) == [
        slot(option="variadic")
    ]


def test_unwrapping_keeps_the_spellings_that_the_loader_reads(beside):
    entries = [{"name": "ReLU", "schema": {"operator": 26}}]
    assert json.loads(fixed(entries, *beside("ncnn", NUMBERED))) == [
        {"name": "ReLU", "operator": 26}
    ]


def test_todays_spellings_are_reported_where_the_loader_does_not_read_them(beside):
    flat = {"name": "Pooling", "category": "Pool"}
    assert codes([RELU, flat], beside("ncnn", WRAPPED)) == [("missing-wrapper", "warning")]
    either = loader("this._types.set(item.name, item.schema || item);")
    assert codes([RELU, flat], beside("ncnn", either)) == []
    numbered = [{"name": "ReLU", "identifier": 26}]
    assert codes(numbered, beside("ncnn", NUMBERED)) == [("unknown-key", "warning")]


@pytest.mark.parametrize("framework", ["darknet", "caffe", "novel"])
def test_the_loader_says_on_which_types_it_throws(beside, framework):
    where = beside(framework, STRICT)
    assert codes([attribute(type="int32")], where) == []
    assert codes([attribute(type="float")], where) == [("rejected-type", "error")]


@pytest.mark.parametrize("script", [BROKEN, "export default function () {}"])
def test_an_unclear_loader_is_reported_once_and_nothing_is_safe(beside, script):
    entries = [RELU, {"name": "A", "operator": 1}, slot(list=True), attribute(type="bool")]
    where = beside("tnn", script)
    found = reports(parse(entries, *where))
    assert [report.code for report in found].count("loader-not-understood") == 1
    others = [report for report in found if report.code != "loader-not-understood"]
    assert len(others) == 4
    assert all(" may" in report.message and report.severity.label != "error" for report in others)
    assert json.loads(fixed(entries, *where)) == entries


@pytest.mark.parametrize(
    ("framework", "script", "entry", "why"),
    [
        (*READ[0], 'reads the "schema" wrapper'),
        (*READ[1], 'reads "operator"'),
        (*READ[3], 'reads "option": "variadic" on inputs'),
        ("ncnn", BROKEN, RELU, 'may read the "schema" wrapper'),
    ],
)
def test_migrate_refuses_to_break_the_loader_unless_forced(beside, framework, script, entry, why):
    file = parse([entry], *beside(framework, script))
    with pytest.raises(RefusedError, match=f"{why}.*--force"):
        finish(migrate(file))
    forced = finish(migrate(file, force=True)).edits
    assert findings(apply_edits(file.document.buffer.text, forced), framework) == []


def test_migrate_unwraps_as_the_fix_does_where_the_loader_reads_a_retired_key(beside):
    where = beside("ncnn", NUMBERED)
    entries = [{"name": "ReLU", "operator": 26, "schema": {"category": "Activation"}}]
    file = parse(entries, *where)
    migration = finish(migrate(file))
    after = apply_edits(file.document.buffer.text, migration.edits)
    assert after == fixed(entries, *where)
    assert json.loads(after) == [{"name": "ReLU", "operator": 26, "category": "Activation"}]
    assert 'reads "operator"' in migration.notes[0].text


@pytest.mark.parametrize("prefix", ["node-item-type-", "node-item-operator-"])
def test_the_old_style_sheet_counts(beside, prefix):
    where = beside("caffe", f".{prefix}math path {{ fill: red; }}", "view-grapher.css")
    assert codes([{"name": "A", "category": "Math"}], where) == []


def test_a_repeated_operator_number(beside):
    entries = [{"name": "ReLU", "operator": 26}, {"name": "Tanh", "operator": 26}]
    assert codes(entries, beside("ncnn", NUMBERED)) == [("duplicate-identifier", "warning")] * 2
    assert codes(entries, ("mnn",)) == [("duplicate-identifier", "information")] * 2


@pytest.mark.parametrize(
    "table",
    [
        "register( 1, 0, 'Pooling', [ 'f' ]);",
        "register( 1, 1, 'Pooling', [ 'f' ]);",
        "operators.set( 1, { name: 'Pooling', params: [ 'f' ] });",
    ],
)
def test_older_spellings_of_tengines_table(beside, table):
    where = beside("tengine", f"{loader()}\n{table}\nmodule.exports.ModelFactory = fw.Factory;")
    assert codes([{"name": "Poolling"}], where) == [("misspelt-name", "warning")]
    pooling = attribute(type="int32") | {"name": "Pooling"}
    assert codes([pooling], where) == [("reader-type-mismatch", "warning")]


OLD_SCHEMA = """
var $root = flatbuffers.get('mslite');
$root.mindspore.schema.Format = { NCHW: 0 };
$root.mindspore.schema.PrimitiveType = class { static decode(reader, position, type) {
    switch (type) { case 1: return $root.mindspore.schema.Pool.decode(reader, position); } } };
$root.mindspore.schema.Pool = class { static decode(reader, position) {
    $.keep_dims = reader.bool_(position, 4, false);
    $.stride_w = reader.int32_(position, 8, 0);
    $.stride_h = reader.int32_(position, 10, 0);
    $.then_branch = reader.int32_(position, 6, 0); } };
"""


def test_an_enum_that_an_old_schema_lacks(beside):
    where = beside("mslite", OLD_SCHEMA, "mslite-schema.js")
    assert codes([attribute(name="keep_dims", type="Format")], where) == []
    lacking = attribute(name="keep_dims", type="PadMode")
    assert codes([lacking], where) == [("unresolved-type", "warning")]


@pytest.mark.parametrize(
    ("names", "severity", "after"),
    [
        (["then_graph"], "information", ["then_branch"]),
        (["keepDims", "keep_dims"], "information", ["keep_dims"]),
        (["branch"], "information", ["then_branch"]),
        (["stride_width"], "information", ["stride_w"]),
        (["colour"], "hint", ["colour"]),
    ],
)
def test_a_leftover_attribute_and_its_successor(beside, names, severity, after):
    where = beside("mslite", OLD_SCHEMA, "mslite-schema.js")
    entries = [{"name": "Pool", "attributes": [{"name": name} for name in names]}]
    assert codes(entries, where) == [("undeclared-name", severity)]
    [entry] = json.loads(fixed(entries, *where, unsafe=True))
    assert [attribute["name"] for attribute in entry["attributes"]] == after


def offered(marked, where):
    return completions(cursor(marked, *where))


def test_completion_offers_the_loaders_spellings(beside):
    keys = offered('[{ "name": "A", "$0" }]', beside("ncnn", NUMBERED))
    assert "operator" in keys and "identifier" not in keys
    assert list(offered('[{ "name": "A", "$0" }]', beside("ncnn", WRAPPED))) == ["schema"]
    where = beside("tflite", VARIADIC)
    keys = offered('[{ "name": "A", "inputs": [{ "name": "x", "$0" }] }]', where)
    assert "option" in keys and "list" not in keys
    assert "variadic" in offered('[{ "name": "A", "inputs": [{ "option": "$0" }] }]', where)
    types = offered('[{ "name": "A", "attributes": [{ "type": "$0" }] }]', beside("tnn", STRICT))
    assert list(types) == ["int32"]


def test_a_new_entry_has_the_loaders_layout(beside):
    script = loader("this._types.set(item.schema.operator, item.schema);")
    file = parse("[]", *beside("ncnn", script))
    text = entry_text(file, {"name": "ReLU", "identifier": 26}, detect_layout(file))
    assert json.loads(text) == {"name": "ReLU", "schema": {"operator": 26}}


@pytest.mark.parametrize(
    ("type_name", "default", "fits"),
    [("int64", "Mean", False), ("SymInt[2]", True, False), ("int64[2]", 1, True)],
)
def test_the_default_of_a_pytorch_argument(beside, type_name, default, fits):
    entry = slot(type=type_name, default=default) | {"name": "aten::loss"}
    expected = [] if fits else [("default-type-mismatch", "warning")]
    assert codes([entry], beside("pytorch", loader())) == expected


@pytest.mark.parametrize(("operator", "severity"), [("==", "information"), ("===", "warning")])
def test_a_loose_comparison_may_match_a_default_of_another_type(beside, operator, severity):
    script = loader(attribute=f"const usual = declared.default; f(value {operator} usual);")
    entries = [attribute(type="int32[]", default=1)]
    assert codes(entries, beside("openvino", script + LENIENT)) == [
        ("default-type-mismatch", severity)
    ]


def test_a_number_will_do_as_an_index(beside):
    entries = [attribute(size=2)]
    assert codes(entries, ("tnn",)) == [("wrong-shape", "warning")]
    script = loader(attribute="this.count = value[declared.size];")
    assert codes(entries, beside("tnn", script)) == [("wrong-shape", "information")]


def test_an_enum_that_the_loader_names_by_itself(beside):
    beside("mslite", OLD_SCHEMA, "mslite-schema.js")
    entries = [attribute(name="keep_dims", type="Format", default="nchw")]
    assert codes(entries, beside("mslite", loader())) == [("bad-enum-default", "information")]
    script = loader(attribute="if (declared.type == 'Format') value = value.toLowerCase();")
    assert codes(entries, beside("mslite", script)) == []


@pytest.mark.parametrize(
    ("type_name", "code"), [("int32 ", "stray-whitespace"), (" a list of sizes", "prose-in-name")]
)
def test_where_the_loader_does_not_throw_the_lesser_finding_stays(beside, type_name, code):
    found = codes([attribute(type=type_name)], beside("mxnet", LENIENT))
    assert [finding[0] for finding in found] == [code]

import json
import os
import re
from functools import cache
from pathlib import Path

import pytest

from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.netron.loader import DeclaredAttribute, Evidence
from metadata_ls.text.files import MAX_LOADER_SIZE
from tests.support import open_loader, workspace


def enum(name, *members):
    rows = (f"    {member}: {value}, '{value}': '{member}'" for value, member in enumerate(members))
    return f"{name} = {{\n" + ",\n".join(rows) + "\n};\n"


def table(name, *fields, enums=None):
    """Writes the JavaScript class for a FlatBuffers table, in the style of tflite-schema.js.

    A field `("wet", "bool_", "true")` becomes `$.wet = reader.bool_(position, 4, true)`.
    """
    binary = "".join(
        f"  $.{key} = reader.{how}(position, 4, {last});\n" for key, how, last in fields
    )
    text = "".join(f"  $.{key} = {kind}[json.{key}];\n" for key, kind in (enums or {}).items())
    return (
        f"{name} = class {{\n static decode() {{\n{binary}  return $;\n }}\n"
        f" static decodeText() {{\n{text} }}\n}};\n"
    )


def union(name, *tables):
    cases = "".join(f"  case {i}: return {table}.decode();\n" for i, table in enumerate(tables))
    return f"{name} = class {{ static decode() {{ switch (type) {{\n{cases}}} }} }};\n"


def message(name, **statements):
    cases = "".join(f'  case "{key}":\n    {code};\n' for key, code in statements.items())
    return f"{name} = class {{ static decodeText() {{ switch (tag) {{\n{cases}}} }} }};\n"


TFLITE = (
    enum("tflite.Colour", "RED", "GREEN")
    + enum("tflite.BuiltinOperator", "PAINT_2D", "BATCH_MATMUL", "L2_WASH")
    + table(
        "tflite.Paint2DOptions",
        ("colour", "int8_", "1"),
        ("wet", "bool_", "true"),
        ("rate", "float32_", "0.5"),
        ("limit", "float32_", "1e999"),
        ("seed", "int64_", "-3n"),
        ("sizes", "array", "Int32Array"),
        enums={"colour": "tflite.Colour"},
    )
    + table("tflite.L2WashOptions", ("label", "string_", "null"))
    + union("tflite.BuiltinOptions", "tflite.Paint2DOptions")
    + union("tflite.BuiltinOptions2", "tflite.L2WashOptions")
)
MNN = (
    enum("MNN.OpType", "Paint", "Wash")
    + table("MNN.Brush", ("width", "int32_", "2"), ("spare", "table", "MNN.Brush"))
    + table("MNN.PaintParam", ("brush", "table", "MNN.Brush"), ("wet", "bool_", "true"))
    + union("MNN.OpParameter", "MNN.PaintParam")
)
ARMNN = (
    table("armnnSerializer.Brush", ("width", "uint32_", "2"))
    + table("armnnSerializer.PaintLayer", ("descriptor", "table", "armnnSerializer.Brush"))
    + table("armnnSerializer.WashLayer")
    + union("armnnSerializer.Layer", "armnnSerializer.PaintLayer", "armnnSerializer.WashLayer")
)
MEGENGINE = (
    enum("mgb.serialization.fbs.PaintMode", "OUTER")
    + enum("mgb.serialization.fbs.param.PaintMode", "INNER")
    + table(
        "mgb.serialization.fbs.param.Paint",
        ("mode", "uint32_", "0"),
        ("coats", "uint32_", "2"),
        ("wet", "bool_", "false"),
    )
    + union("mgb.serialization.fbs.v2.OperatorParam", "mgb.serialization.fbs.param.Paint")
)
CAFFE = (
    message(
        "caffe.LayerParameter",
        paint_param="message.paint_param = caffe.PaintParameter.decodeText(reader)",
    )
    + message(
        "caffe.PaintParameter",
        colour="message.colour = reader.enum(caffe.PaintParameter.Colour)",
        sizes="reader.array(message.sizes, () => reader.float())",
    )
    + "\ncaffe.PaintParameter.prototype.colour = 1;\n"
    + 'caffe.PaintParameter.Colour = {\n    "RED": 0,\n    "GREEN": 1\n};\n'
)
MLNET = "mlnet.Paint = class {};\nmlnet.Paint.Colour = {\n  Red: 0x01, // warm\n  Blue: 0x0E\n};\n"
CNTK = (
    "cntk.Easel = class { open() {\n"
    "    /* é😀 */ cntk.proto.Finish = { 0: 'Matt', 1: 'Gloss' };\n} };\n"
    "cntk.Colour = {\n    0: 'Red'\n};\n"
)
NCNN = "x._enum || new Map([\n  ['Colour', ['', 'Dark Red']],\n  ['Finish', ['Matt']]\n]);\n"
TENGINE = """
    register(0, 0, 'Paint', ['i', 'f[]', 'boolean', 'anchors']);
    register(0, 2, 'Paint', []);
    // register(1, 0, 'Gone', []);
    /*
    register(2, 0, 'AlsoGone', []);
    */
    register(3, 0, 'Wash', 'if');
"""
CSS = """
/* .node-item-type-gone path { fill: #000; } */
.node-item-type-warm path, .node-item-type-hot path { stroke: #111; fill: rgb(200, 0, 0); }
.node-item-type-warm text { fill: #fff; }
.node-item-type-warm:hover path { fill: #eee; }
.node-item-type-odd path { fill: url(picture.svg); }
.node-item-type-Capital path { fill: #123; }
@media (prefers-color-scheme: dark) {
    .node-item-type-warm path { fill: #100; }
    .node-item-type-night path { fill: #001; }
}
"""
SAMPLES = {
    "tflite-schema.js": TFLITE,
    "mnn-schema.js": MNN,
    "armnn-schema.js": ARMNN,
    "megengine-schema.js": MEGENGINE,
    "caffe-proto.js": CAFFE,
    "mlnet.js": MLNET,
    "cntk.js": CNTK,
    "ncnn.js": NCNN,
    "tengine.js": TENGINE,
    "grapher.css": CSS,
}


@pytest.fixture
def load(tmp_path):
    def load(name, content=None):
        content = SAMPLES[name] if content is None else content
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_loader(tmp_path, re.split("[-.]", name)[0])

    return load


def members(declared):
    return [(member.name, member.value) for member in declared.members]


def attributes(loader, operator):
    found = loader.operators[operator][0].attributes
    return [(attribute.name, attribute.type, attribute.default) for attribute in found]


def knows_nothing(loader):
    facts = (loader.types, loader.operators, loader.categories)
    return facts == (None, None, None) and not loader.operators_complete


@pytest.mark.parametrize(
    ("file", "name", "expected"),
    [
        ("tflite-schema.js", "Colour", [("RED", 0), ("GREEN", 1)]),
        ("megengine-schema.js", "PaintMode", [("INNER", 0)]),
        ("caffe-proto.js", "PaintParameter.Colour", [("RED", 0), ("GREEN", 1)]),
        ("mlnet.js", "Paint.Colour", [("Red", 1), ("Blue", 14)]),
        ("cntk.js", "Colour", [("Red", 0)]),
        ("cntk.js", "Finish", [("Matt", 0), ("Gloss", 1)]),
        ("ncnn.js", "Colour", [("", 0), ("Dark Red", 1)]),
    ],
)
def test_enum_shapes(load, file, name, expected):
    assert members(load(file).types[name]) == expected


def test_a_table_is_a_type_but_no_enum(load):
    assert load("tflite-schema.js").types["Paint2DOptions"].members is None


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_locations_count_code_points_and_real_line_ends(load, tmp_path, line_end):
    text = "\ufeff// \u2028\x0c\n" + CNTK
    loader = load("cntk.js", text.replace("\n", line_end))
    location = loader.locate(loader.types["Finish"].source)
    assert location.path == tmp_path / "cntk.js"
    assert (location.line, location.column, location.length) == (2, 24, 6)
    assert location.line_text == "    /* é😀 */ cntk.proto.Finish"


def test_tflite_operators(load):
    loader = load("tflite-schema.js")
    assert list(loader.operators) == ["Paint2D", "BatchMatMul", "L2Wash"]
    assert loader.operators_complete
    assert attributes(loader, "Paint2D") == [
        ("colour", "Colour", "GREEN"),
        ("wet", "boolean", True),
        ("rate", "float32", 0.5),
        ("limit", "float32", None),
        ("seed", "int64", -3),
        ("sizes", "int32[]", None),
    ]
    assert loader.operators["L2Wash"][0].attributes == (DeclaredAttribute("label", "string"),)
    assert loader.operators["BatchMatMul"][0].attributes is None


def test_tflite_names_follow_the_loader(load):
    load("tflite.js", "const upperCase = new Set(['WASH']);")
    assert list(load("tflite-schema.js").operators) == ["Paint2d", "BatchMatmul", "L2WASH"]


@pytest.mark.parametrize(
    "exception",
    [
        "const value = key === 'BATCH_MATMUL' ? 'BATCH_MAT_MUL' : key;",
        "switch (key) { case 'BATCH_MATMUL': name = 'BatchMatMul'; }",
    ],
)
def test_tflite_names_follow_each_form_of_the_loaders_exception(load, exception):
    load("tflite.js", exception)
    assert "BatchMatMul" in load("tflite-schema.js").operators


def test_mnn_flattens_nested_tables(load):
    loader = load("mnn-schema.js")
    assert attributes(loader, "Paint") == [("wet", "boolean", None), ("width", "int32", None)]
    assert loader.operators["Wash"][0].number == 1


def test_armnn_attributes_are_the_descriptors(load):
    loader = load("armnn-schema.js")
    assert attributes(loader, "PaintLayer") == [("width", "uint32", None)]
    assert attributes(loader, "WashLayer") == []


def test_megengine_leaves_a_possible_enum_untyped(load):
    expected = [("mode", None, None), ("coats", "uint32", 2), ("wet", "bool", False)]
    assert attributes(load("megengine-schema.js"), "Paint") == expected


def test_caffe_enum_defaults_are_numbers(load):
    loader = load("caffe-proto.js")
    expected = [("colour", "PaintParameter.Colour", 1), ("sizes", "float32[]", None)]
    assert attributes(loader, "Paint") == expected
    assert not loader.operators_complete


def test_tengine_registrations(load):
    loader = load("tengine.js")
    assert list(loader.operators) == ["Paint", "Wash"]
    assert [operator.version for operator in loader.operators["Paint"]] == [0, 2]
    assert [row[1] for row in attributes(loader, "Paint")] == [
        "int32",
        "float32[]",
        "boolean",
        None,
    ]
    assert attributes(loader, "Wash") == [("", "int32", None), ("", "float32", None)]


def test_categories(load):
    loader = load(
        "grapher.css",
        "\ufeff" + CSS.replace(".node-item-type-warm p", "/* é */ .node-item-type-warm p"),
    )
    categories = loader.categories
    assert {name: category.fill for name, category in categories.items()} == {
        "warm": "#c80000",
        "hot": "#c80000",
        "odd": None,
        "night": None,
    }
    location = loader.locate(categories["warm"].source)
    assert (location.line, location.line_text[location.column :]) == (2, "warm")


def test_mentions(load):
    loader = load("dnn.js", "a.pad_w = 'two words'; // remark, it's\nf(`it's ${inner}`, \"x-y\");")
    assert all(loader.mentions(word) for word in ("pad_w", "two words", "inner", "x-y"))
    assert not any(loader.mentions(word) for word in ("pad", "two", "remark", "x", ""))


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("tflite-schema.js", ""),
        ("tflite-schema.js", b"\xff\xfe\x00\x80" * 99),
        ("tflite-schema.js", TFLITE[:-9]),
        ("caffe-proto.js", "export default function () {}"),
        ("ncnn.js", NCNN.replace("['Matt']", "finishes")),
        ("tengine.js", TENGINE + "    register(4, 0, name, []);\n"),
        ("grapher.css", "body { fill: red; }"),
    ],
    ids=lambda value: value[-14:],
)
def test_a_file_not_wholly_understood_gives_nothing(load, file, content):
    assert knows_nothing(load(file, content))


@pytest.mark.parametrize("value", ["1 << 4", "9" * 5000, "next()"])
def test_an_enum_with_a_value_that_is_computed_is_only_a_type(load, value):
    loader = load("tflite-schema.js", TFLITE.replace("GREEN: 1", f"GREEN: {value}"))
    assert loader.types["Colour"].members is None


@pytest.mark.parametrize("root", ["$root.tflite.", "other."])
def test_the_root_object_may_have_any_name(load, root):
    loader = load("tflite-schema.js", TFLITE.replace("tflite.", root))
    assert attributes(loader, "Paint2D")[0] == ("colour", "Colour", "GREEN")


def test_a_union_with_a_lost_table_gives_no_operators(load):
    assert load("armnn-schema.js", ARMNN.replace("WashLayer = ", "Other = ")).operators is None


def test_invalid_utf8_in_a_comment_is_harmless(load):
    assert "Colour" in load("tflite-schema.js", b"// \xe9\n" + TFLITE.encode()).types


def test_absent_and_unreadable_files(tmp_path):
    (tmp_path / "tflite-schema.js").mkdir()
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "grapher.css")
    with (tmp_path / "mnn-schema.js").open("wb") as file:
        file.write(MNN.encode().ljust(MAX_LOADER_SIZE + 1))
    for folder in (None, tmp_path, tmp_path / "absent"):
        for framework in ("tflite", "mnn", "tengine", "ncnn", "unheard-of", "nul\0"):
            loader = open_loader(folder, framework)
            assert knows_nothing(loader)
            assert not loader.mentions("x")


@pytest.mark.parametrize(
    ("file", "piece"),
    [
        ("tflite-schema.js", "tflite.A = {\n"),
        ("cntk.js", "cntk.proto.A = ("),
        ("tengine.js", "register(["),
        ("grapher.css", "@media x {"),
    ],
)
def test_deep_nesting_gives_nothing(load, file, piece):
    assert knows_nothing(load(file, piece * 5000))


@pytest.mark.parametrize(
    ("framework", "enums", "operators", "stale_entries"),
    [
        ("tflite", 21, 212, 4),
        ("circle", 19, 220, 3),
        ("armnn", 18, 73, 0),
        ("mnn", 30, 187, 15),
        ("mslite", 15, 221, 77),
        ("tengine", 0, 104, 1),
        ("tosa", 0, 79, 0),
        ("megengine", 54, 92, None),
        ("caffe", 26, 48, None),
        ("coreml", 34, 158, None),
        ("dlc", 1, 0, None),
        ("mlnet", 7, 0, None),
        ("cntk", 3, 0, None),
        ("ncnn", 9, 0, None),
    ],
)
def test_netrons_own_loaders(netron_dir, framework, enums, operators, stale_entries):
    loader = open_loader(netron_dir, framework)
    types, declared = loader.types or {}, loader.operators or {}
    assert sum(bool(item.members) for item in types.values()) == enums
    assert len(declared) == operators
    assert loader.operators_complete == (stale_entries is not None)
    if loader.operators_complete:
        entries = json.loads((netron_dir / f"{framework}-metadata.json").read_bytes())
        assert sum(entry["name"] not in declared for entry in entries) == stale_entries
    for versions in declared.values():
        json.dumps([item.default for item in versions[0].attributes or ()], allow_nan=False)
    read = cache(Path.read_bytes)
    for member in (member for item in types.values() for member in item.members or ()):
        file_name, start, end = member.source
        assert read(netron_dir / file_name)[start:end].decode() == member.name


def test_netrons_own_details(netron_dir):
    tflite = open_loader(netron_dir, "tflite")
    assert ("padding", "Padding", "SAME") in attributes(tflite, "MaxPool2D")
    assert "SignBit" in tflite.operators
    tosa = open_loader(netron_dir, "tosa")
    assert [operator.version for operator in tosa.operators["CONV2D"]] == ["0.80", "1.0"]
    coreml = attributes(open_loader(netron_dir, "coreml"), "convolution")
    assert ("stride", "uint64[]", None) in coreml
    assert "weights" not in [row[0] for row in coreml]
    assert len(tflite.categories) == 14
    assert tflite.categories["custom"].fill is None


def test_a_real_schema_cut_between_tables_gives_nothing(netron_dir, load):
    load("mnn.js", (netron_dir / "mnn.js").read_bytes())
    schema = (netron_dir / "mnn-schema.js").read_bytes()
    assert knows_nothing(load("mnn-schema.js", schema[: schema.index(b"MNN.OpType = ")]))


def test_a_syntax_error_in_any_class_of_a_schema_is_noticed(netron_dir, load):
    schema = (netron_dir / "tflite-schema.js").read_bytes()
    start = b"        const $ = new tflite.SoftmaxOptions();"
    load("tflite.js", (netron_dir / "tflite.js").read_bytes())
    loader = load("tflite-schema.js", schema.replace(start, start + b" ("))
    assert loader.operators is None
    assert loader.not_understood == {"tflite-schema.js": "it is not valid JavaScript"}


@pytest.fixture(scope="module")
def netron_loaders(netron_dir):
    return workspace().loaders(netron_dir / "any-metadata.json")


@pytest.mark.parametrize("name", [name for name in FRAMEWORKS if name != "mlir"])
def test_what_is_read_from_netrons_loaders_agrees_with_their_records(netron_loaders, name):
    loader, record = netron_loaders.loader(name), FRAMEWORKS[name]
    assert loader.reads_wrapper is Evidence.UNREAD
    assert loader.accepted_types == record.types.accepted_types
    for side in ("inputs", "outputs"):
        assert loader.variadic(side) is record.variadic(side)
        assert loader.optional(side) is record.optional(side)
    assert not loader.not_understood


def test_a_syntax_error_in_the_middle_of_mlirs_loader_is_noticed(netron_dir, load):
    script = (netron_dir / "mlir.js").read_bytes()
    middle = script.index(b"\n        const ", len(script) // 2)
    loader = load("mlir.js", script[:middle] + b" = = " + script[middle:])
    assert loader.not_understood == {"mlir.js": "it is not valid JavaScript"}
    assert loader.reads(("colour",)) is Evidence.UNCLEAR

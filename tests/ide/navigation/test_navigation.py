import json

import pytest

from metadata_ls.ide.actions import actions
from metadata_ls.ide.languages.features import RenameError
from metadata_ls.ide.navigation import navigation, outline, search
from metadata_ls.ide.navigation.rename import prepare_rename, rename
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import finish
from tests.support import cursor, parse, reports


def onnx(name, version, module="ai.onnx", **fields):
    return {"name": name, "module": module, "version": version, **fields}


ONNX = parse(
    [
        onnx("Conv", 1),
        onnx("Conv", 11, attributes=[{"name": "strides"}]),
        onnx("Conv", 20, "x"),
        onnx("LogSoftmax", 1),
    ],
    "onnx",
)
PYTORCH = parse(
    [{"name": "aten::conv2d.padding(int a)"}, {"name": "aten::conv2d(int a)"}], "pytorch"
)
COREML = parse([{"name": "convolution", "schema": {"category": "Layer"}}], "coreml")
OTHERS = [PYTORCH, ONNX, COREML]


def marked(entries, word):
    return json.dumps(entries, indent=2).replace(f'"{word}', f'"$0{word}', 1)


def names(sites):
    return [
        (
            file.framework_name,
            file.document.segment_at(span.start).index - 1,
            file.document.buffer.slice(*span),
        )
        for file, span in sites
    ]


def test_definition_gives_the_newest_version_and_leaves_overloads_to_references():
    at = cursor(marked([{"name": "Conv2D"}], "Conv2D"), "tflite")
    assert names(navigation.definitions(at, OTHERS)) == [
        ("pytorch", 1, '"aten::conv2d(int a)"'),
        ("coreml", 0, '"convolution"'),
        ("onnx", 1, '"Conv"'),
    ]
    everything = names(finish(navigation.references(at, OTHERS, False)))
    assert ("pytorch", 0, '"aten::conv2d.padding(int a)"') in everything
    assert navigation.definitions(cursor(marked([{"name": "Softmax"}], "Soft")), OTHERS) == []


SPLITS = {
    "onnx": [onnx("Split", 1, inputs=[{"name": "input"}])],
    "pytorch": [
        {"name": "aten::split.str(str self) -> str[]"},
        {"name": "aten::split.Tensor(Tensor self) -> Tensor[]"},
    ],
    "mlir": [
        {"name": "torch.aten.split.str", "operands": [{"name": "self", "type": "TorchString"}]},
        {"name": "torch.aten.split.sizes", "operands": [{"name": "input", "type": "TorchTensor"}]},
    ],
}


@pytest.mark.parametrize(
    ("framework", "word", "expected"),
    [
        ("onnx", "Split", [("pytorch", 1), ("mlir", 1)]),
        ("pytorch", "aten::split.str", [("mlir", 0)]),
        ("mlir", "torch.aten.split.str", [("pytorch", 0)]),
        ("onnx", 'input"', [("pytorch", 1), ("mlir", 1)]),
        ("mlir", 'input"', [("onnx", 0), ("pytorch", 1)]),
    ],
)
def test_definition_keeps_tensor_operators_apart_from_builtins(framework, word, expected):
    others = [parse(entries, name) for name, entries in SPLITS.items() if name != framework]
    at = cursor(marked(SPLITS[framework], word), framework)
    assert [site[:2] for site in names(navigation.definitions(at, others))] == expected


def test_definition_of_an_attribute_in_the_equivalents():
    at = cursor(marked([{"name": "Conv2D", "attributes": [{"name": "Strides"}]}], "Strides"))
    assert names(navigation.definitions(at, OTHERS)) == [("onnx", 1, '"strides"')]


TF = [
    {
        "name": "A",
        "inputs": [{"name": "x", "typeAttr": "T"}],
        "attributes": [{"name": "T"}, {"name": "N"}],
    }
]
VARIABLE = [
    onnx("A", 1, inputs=[{"name": "x", "type": "T"}], type_constraints=[{"type_param_str": "T"}])
]


@pytest.mark.parametrize(("entries", "framework"), [(TF, "tf"), (VARIABLE, "onnx")])
def test_a_reference_leads_to_its_declaration_and_is_renamed_with_it(entries, framework):
    at = cursor(marked(entries, 'T"'), framework)
    text = at.file.document.buffer.text
    (site,) = navigation.definitions(at, [])
    assert site.span.start == text.rindex('"T"')
    assert len(finish(navigation.references(at, [], True))) == 2
    assert apply_edits(text, rename(at, "U")) == text.replace('"T"', '"U"')


@pytest.mark.parametrize(
    ("word", "file", "name"),
    [
        ("Padding", "tflite-schema.js", "Padding"),
        ("VALID", "tflite-schema.js", "VALID"),
        ("Layer", "grapher.css", "layer"),
    ],
)
def test_definition_into_the_loader(netron_dir, word, file, name):
    attribute = {"name": "padding", "type": "Padding", "default": "VALID"}
    entries = [{"name": "Conv2D", "category": "Layer", "attributes": [attribute]}]
    (place,) = navigation.definitions(cursor(marked(entries, word), "tflite", netron_dir), [])
    line = (netron_dir / file).read_text().split("\n")[place.line]
    assert place.path.name == file
    assert line[place.column : place.column + place.length].endswith(name)


def test_references_to_an_operator_a_type_and_a_category():
    body = {"category": "Layer", "attributes": [{"name": "k", "type": "int32"}]}
    entries = [{"name": "Convolution", **body}, {"name": "Convolution", "version": 2, **body}]

    def found(word):
        return names(
            finish(navigation.references(cursor(marked(entries, word), "tengine"), [ONNX], True))
        )

    assert [site[:2] for site in found("Conv")] == [
        ("tengine", 0),
        ("tengine", 1),
        ("onnx", 0),
        ("onnx", 1),
    ]
    assert [site[2] for site in found("int32") + found("Layer")] == ['"int32"'] * 2 + [
        '"Layer"'
    ] * 2


def renamed(entries, word, new_name, framework):
    at = cursor(marked(entries, word), framework)
    after = json.loads(apply_edits(at.file.document.buffer.text, rename(at, new_name)))
    return [entry["name"] for entry in after]


def test_an_operator_is_renamed_with_its_versions_but_not_its_duplicate():
    assert renamed([onnx("A", 1), onnx("A", 2), onnx("A", 1, "x")], "A", 'B"', "onnx") == [
        'B"',
        'B"',
        "A",
    ]
    assert renamed([{"name": "A"}, {"name": "A"}], "A", "B", "caffe") == ["B", "A"]


def test_an_mlir_member_is_renamed_in_its_format_and_traits():
    entry = {
        "name": "a.b",
        "operands": [{"name": "lhs"}, {"name": "lhs2"}],
        "traits": [{"type": "Same<['lhs', 'lhs2']>"}],
        "assemblyFormat": "$lhs `,` $lhs2",
    }
    at = cursor(marked([entry], "lhs"), "mlir")
    (after,) = json.loads(apply_edits(at.file.document.buffer.text, rename(at, "x")))
    assert (after["assemblyFormat"], after["traits"]) == (
        "$x `,` $lhs2",
        [{"type": "Same<['x', 'lhs2']>"}],
    )
    with pytest.raises(RenameError, match="already has"):
        rename(at, "lhs2")


def test_a_signature_keeps_its_arguments():
    entries = [{"name": "aten::a(int x)"}]
    assert prepare_rename(cursor(marked(entries, "aten"), "pytorch")).name == "aten::a"
    assert renamed(entries, "aten", "aten::b", "pytorch") == ["aten::b(int x)"]


@pytest.mark.parametrize(
    ("word", "new_name", "reason"),
    [
        ("A", "B", "already exists on line"),
        ("T", "N", 'already has "N" in its attributes'),
        ("A", "C ", "whitespace"),
        ("inputs", "x", "Only operators"),
    ],
)
def test_rename_refuses_with_the_reason(word, new_name, reason):
    with pytest.raises(RenameError, match=reason):
        renamed([*TF, {"name": "B"}], word, new_name, "tf")


@pytest.mark.parametrize(
    ("text", "new_name", "reason"),
    [
        ('{"name": "A", "inputs": [{"name": "$0x"}, {"name": "y"}]}', "y", "in its inputs"),
        ('{"name": "$0A"}, {"name": "aten::a(int x)"}', "aten::a(str x)", "already exists"),
        ('{"name": "A", "attributes": [{"default": {"name": "$0x"}}]}', "y", "Only operators"),
        ('{"name": "A", "inputs": [{"name": "$0x"}], "inputs": []}', "y", "repeated key"),
        ('{"name": "A", "schema": {"name": "$0B"}}', "C", "Only operators"),
        ('{"inputs": [{}], "type_constraints": [{"type_param_str": "$0"}]}', "T", "Only operators"),
    ],
)
def test_rename_refuses_hidden_clashes_and_what_is_no_name(text, new_name, reason):
    with pytest.raises(RenameError, match=reason):
        rename(cursor(f"[{text}]", "pytorch"), new_name)


def test_an_attribute_without_a_name_can_be_given_one():
    text = '[{"name": "A", "inputs": [{"name": "x"}], "attributes": [{"name": "%s"}]}]'
    assert apply_edits(text % "", rename(cursor(text % "$0", "ncnn"), "k")) == text % "k"


def test_the_outline_sheds_members_before_operators(monkeypatch):
    entries = [
        {
            "name": "A",
            "schema": {"category": "Pool", "since_version": 2, "inputs": [{"name": "x"}]},
        },
        {},
    ]
    symbols = finish(outline.outline(parse(entries)))
    assert [(symbol.name, symbol.detail) for symbol in symbols] == [
        ("A", "Pool v2"),
        ("(no name)", ""),
    ]
    assert [child.name for child in symbols[0].children] == ["x"]
    monkeypatch.setattr(outline, "MOST_SYMBOLS", 1)
    assert [symbol.children for symbol in finish(outline.outline(parse(entries)))] == [[], []]


def test_selection_widens_step_by_step():
    text = '[{"name": "Ab"}]'
    spans = outline.selections(parse(text), text.index("b"))
    assert [text[a:b] for a, b in spans] == ["Ab", '"Ab"', '"name": "Ab"', '{"name": "Ab"}', text]


@pytest.mark.parametrize(("framework", "numbers"), [("ncnn", [0, 1]), ("caffe", [])])
def test_slot_numbers_only_where_position_is_meaning(framework, numbers):
    assert [
        n for _, n in finish(outline.slot_numbers(parse(TF, framework), Span(0, 9999)))
    ] == numbers


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("conv", "Conv convolution"),
        ("coreml conv", "convolution"),
        ("conv onnx", "Conv"),
        ("lgsoft", "LogSoftmax"),
        ("q", ""),
    ],
)
def test_search(query, expected):
    assert [
        match.name for match in finish(search.search(query, [COREML, ONNX]))
    ] == expected.split()


def test_a_word_that_only_begins_a_framework_s_name_does_not_narrow():
    files = [parse([{"name": "Add"}], "onednn"), parse([{"name": "OneHot"}], "tf")]
    assert [match.name for match in finish(search.search("one hot", files))] == ["OneHot"]


@pytest.mark.parametrize("name", ["RELU", "Relu", "relu"])
def test_search_puts_the_exact_spelling_first(name):
    file = parse([{"name": name} for name in ("RELU", "Relu", "relu")])
    assert finish(search.search(name, [file]))[0].name == name


def test_search_is_bounded():
    many = parse([{"name": f"Op{n}"} for n in range(search.MOST_RESULTS + 5)])
    assert len(finish(search.search("", [many]))) == search.MOST_RESULTS


def test_quick_fixes_are_those_of_the_cursor_s_line():
    text = '[\n  { "name": "A", "category": "pool" },\n  { "name": "B", "category": "layer" }\n]'
    file = parse(text)
    fixes = finish(actions.quick_fixes(file, reports(file), Span(2, 2)))
    assert [fix.title for fix in fixes] == ['Change to "Pool" (in "A")']

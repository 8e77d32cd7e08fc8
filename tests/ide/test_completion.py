import json

import pytest

from metadata_ls.ide.completion.catalogue import Catalogue
from metadata_ls.ide.completion.complete import complete, completion_cursor
from metadata_ls.ide.completion.operators import prepare
from metadata_ls.ide.proposals.rendering import CARET, ItemKind, Proposal, selected
from metadata_ls.text.edits import Edit
from metadata_ls.text.steps import finish
from metadata_ls.workspace.config import DEFAULT_CONFIG
from tests.support import completions, cursor, is_json, parse

OTHERS = [
    parse(
        [
            {
                "name": "MaxPool",
                "category": "Pool",
                "inputs": [{"name": "data"}],
                "attributes": [
                    {"name": "size", "type": "int64", "default": 2},
                    {"name": "mode", "type": "PadMode", "default": "SAME"},
                ],
            },
            {"name": "Relu", "category": "Activation"},
        ],
        framework,
    )
    for framework in ("mindir", "om")
]


def offered(marked, framework="caffe", folder=None):
    return completions(cursor(marked, framework, folder), OTHERS)


@pytest.fixture(params=["flat", "wrapped"])
def entry(request):
    def build(inner):
        if request.param == "wrapped":
            inner = '"schema": {\n  ' + inner.replace("\n", "\n  ") + "\n}"
        inner = inner.replace("\n", "\n    ")
        return f'[\n  {{\n    "name": "A",\n    {inner}\n  }},\n  {{ "name": "B" }}\n]'

    return build


@pytest.mark.parametrize(
    "value",
    ['"$0"', '"La$0"', '"P$0ool"', '$0"Pool"', '"Pool"$0', "$0", "La$0", '"La$0', '"$0', "'La$0'"],
)
@pytest.mark.parametrize(
    ("rest", "whole"), [("", ""), (',\n"inputs": []',) * 2, ('\n"inputs": []', ',\n"inputs": []')]
)
def test_a_value_is_finished_however_it_was_begun(entry, value, rest, whole):
    after = offered(entry(f'"category": {value}{rest}'))["Layer"]
    assert after == entry(f'"category": "Layer"{whole}')


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$0", '"category": ""'),
        ('"$0"', '"category": ""'),
        ('"cat$0', '"category": ""'),
        ("cat$0", '"category": ""'),
        ('"c$0x": "Pool"', '"category": "Pool"'),
        ('"$0"\n"inputs": []', '"category": "",\n"inputs": []'),
        ('"inputs": []\n"$0"', '"inputs": [],\n"category": ""'),
        ('"inputs": []$0', '"inputs": [],\n"category": ""'),
        ('"inputs": [],\n\t\t"$0"', '"inputs": [],\n"category": ""'),
        ('"$0", "inputs": []', '"category": "", "inputs": []'),
    ],
)
def test_a_key_comes_with_its_value_and_commas(entry, before, after):
    assert offered(entry(before))["category"] == entry(after)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_key_takes_the_line_end_and_indentation_of_its_own_object(newline):
    before = '[\n  { "name": "B" },\n\t{\n\t\t"name": "A", "cat$0" }\n]'
    after = '[\n  { "name": "B" },\n\t{\n\t\t"name": "A",\n\t\t"category": ""\n\t}\n]'
    assert offered(before.replace("\n", newline))["category"] == after.replace("\n", newline)


@pytest.mark.parametrize("typed", ['"in$0', '"int32[$0', "int32[]$0", "int32[$0]", '"int32[$0]"'])
def test_a_half_typed_type_in_a_compact_member(entry, typed):
    member = '"attributes": [{ "name": "k", "type": %s, "visible": false }]'
    assert offered(entry(member % typed))["int32"] == entry(member % '"int32"')


@pytest.mark.parametrize("typed", ['"type" $0, ', '"type": $0', '"type": "$0', '"type" "i$0", '])
def test_a_value_brings_the_colon_or_comma_that_it_needs(entry, typed):
    member = '"attributes": [{ "name": "k", %s"visible": false }]'
    assert offered(entry(member % typed))["int32"] == entry(member % '"type": "int32", ')


@pytest.mark.parametrize("typed", ['"def$0', '"$0', "def$0", "$0"])
@pytest.mark.parametrize("rest", [" }\n]", "} ]", "\n]"])
def test_a_key_without_its_closing_quote_in_the_last_member(entry, typed, rest):
    member = '"attributes": [\n  { "name": "k", %s' + rest
    assert offered(entry(member % typed))["default"] == entry(member % '"default": ""')


@pytest.mark.parametrize("typed", ["program:gather", "program:", "a.b:c:d"])
@pytest.mark.parametrize(("rest", "comma"), [("", ""), (",\n  {}", ""), ("\n  {}", ",")])
def test_a_name_with_a_colon_goes_between_entries(typed, rest, comma):
    text = '[\n  { "name": "A" },\n  %s' + rest + "\n]"
    after = offered(text % f"{typed}$0", "coreml")[f"{typed} (new operator)"]
    assert after == text % f'{{\n    "name": "{typed}"\n  }}{comma}'


def test_an_entry_that_is_still_open():
    text = '[\n  {\n    "name": "A",\n    "category": $0\n  {\n    "name": "B"\n  }\n]'
    assert offered(text)["Pool"] == text.replace("$0", '"Pool"')


@pytest.mark.parametrize(
    ("framework", "inner", "wanted", "unwanted"),
    [
        (
            "caffe",
            '"inputs": [], $0',
            "category attributes",
            "name inputs operands identifier schema",
        ),
        ("mlir", "$0", "operands assemblyFormat summary", "inputs outputs"),
        ("ncnn", "$0", "identifier", "version operator"),
        ("onnx", "$0", "module version type_constraints", "since_version graph"),
        ("caffe", '"inputs": [{ $0 }]', "name option", "list typeAttr default"),
        ("tflite", '"inputs": [{ $0 }]', "list visible", "optional"),
        ("tflite", '"outputs": [{ $0 }]', "name", "list visible"),
        ("tf", '"inputs": [{ $0 }]', "typeAttr numberAttr", "list"),
        ("tnn", '"attributes": [{ "name": "k", $0 }]', "type default size", "name src label"),
        ("gguf", '"graph": { "blocks": [{ $0 }] }', "tensors category", "inputs"),
        ("caffe", '"inputs": [{ "option": $0 }]', "optional variadic", ""),
        ("caffe", '"attributes": [{ "visible": $0 }]', "true false", ""),
        ("caffe", '"attributes": [{ "type": "boolean", "default": $0 }]', "true false", ""),
        (
            "mxnet",
            '"attributes": [{ "type": "string" }, { "type": $0 }]',
            "int32 int32[]",
            "string int64",
        ),
        (
            "onnx",
            '"inputs": [{ "type": $0 }], "type_constraints": [{ "type_param_str": "T1" }]',
            "T1",
            "",
        ),
        ("tf", '"inputs": [{ "typeAttr": $0 }], "attributes": [{ "name": "T" }]', "T", ""),
    ],
)
def test_what_is_offered_depends_on_place_and_framework(entry, framework, inner, wanted, unwanted):
    labels = offered(entry(inner), framework).keys()
    assert labels >= set(wanted.split())
    assert labels.isdisjoint(unwanted.split())


def test_nothing_is_offered_in_a_comment_or_a_description(entry):
    assert offered(entry('// "cat$0')) == offered(entry('"description": "$0"')) == {}


def test_the_file_s_own_types_come_first():
    types = ["Mode", "Kind", "Kind", "fl$0"]
    text = json.dumps(
        [{"name": "A", "attributes": [{"name": "k", "type": name} for name in types]}]
    )
    labels = list(offered(text))
    assert labels[:3] == ["Kind", "Mode", "boolean"]
    assert "fl" not in labels and "float32[]" in labels


def test_the_category_of_the_equivalents_comes_first():
    assert next(iter(offered('[{"name": "max_pool", "category": "$0"}]'))) == "Pool"


def test_enums_and_their_members_come_from_the_loader(netron_dir):
    text = '[{"name": "Conv2D", "attributes": [{"name": "padding", "type": "%s", "default": %s}]}]'
    assert "MirrorPadMode" in offered(text % ("$0", "0"), "tflite", netron_dir)
    assert offered(text % ("Padding", "$0"), "tflite", netron_dir) == {
        name: text % ("Padding", f'"{name}"') for name in ("SAME", "VALID")
    }
    pool = "PoolingParameter.PoolMethod"
    assert offered(text % (pool, "$0"), "caffe", netron_dir)["AVE"] == text % (pool, "1")


RELU = '  {\n    "name": "Relu",\n    "category": "Activation"\n  }'
ONE = '  {\n    "name": "A",\n    "inputs": [\n      { "name": "x" }\n    ]\n  }'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[\n$0\n]", f"[\n{RELU}\n]"),
        (f"[\n{ONE},\n\t\t$0  \n]", f"[\n{ONE},\n{RELU}\n]"),
        (f"[\n{ONE},\n  $0]", f"[\n{ONE},\n{RELU}\n]"),
        (f"[\n$0\n{ONE}\n]", f"[\n{RELU},\n{ONE}\n]"),
        (f"[\n{ONE}\n  $0\n]", f"[\n{ONE},\n{RELU}\n]"),
        (f"[\n{ONE},\n  Re$0\n]", f"[\n{ONE},\n{RELU}\n]"),
        (f'[\n{ONE},\n  "Re$0"\n{ONE}\n]', f"[\n{ONE},\n{RELU},\n{ONE}\n]"),
        (f"[\n{ONE},$0\n{ONE}\n]", f"[\n{ONE},\n{RELU},\n{ONE}\n]"),
        (f"[\n{ONE},\n$0{ONE}\n]", f"[\n{ONE},\n{RELU},\n{ONE}\n]"),
        (f"[\n{ONE}$0,\n{ONE}\n]", f"[\n{ONE},\n{RELU},\n{ONE}\n]"),
        (f"[\n{ONE},\n  $0{ONE.lstrip()}\n]", f"[\n{ONE},\n{RELU},\n{ONE}\n]"),
    ],
)
def test_a_whole_entry_goes_between_entries(before, after):
    assert offered(before)["Relu"] == after


def test_a_new_entry_has_the_file_s_layout_and_what_the_loader_needs():
    wrapped = offered('[{"name": "A", "schema": {}}, $0]')["MaxPool"]
    body = {"category": "Pool", "inputs": [{"name": "data"}]}
    assert json.loads(wrapped)[1] == {"name": "MaxPool", "schema": body}
    skeleton = json.loads(offered("[$0]", "onnx")["new operator"])
    assert skeleton == [{"name": "", "module": "ai.onnx", "version": 1}]


def test_what_the_loader_declares_comes_first_and_what_the_file_has_is_left_out(netron_dir):
    results = offered('[{"name": "Relu"}, $0]', "tflite", netron_dir)
    assert "Relu" not in results and "MaxPool" not in list(results)[:100]
    pool = json.loads(results["MaxPool2D"])[1]
    assert pool["category"] == "Pool"
    assert {"name": "padding", "type": "Padding", "default": "SAME"} in pool["attributes"]


@pytest.mark.parametrize(("typed", "label"), [('"op$0"', "operator"), ('"operator": $0', "112")])
def test_an_operator_s_number_comes_from_the_loader(netron_dir, typed, label):
    text = '[{"name": "Pooling3D", %s}]'
    assert offered(text % typed, "mnn", netron_dir)[label] == text % '"operator": 112'


def test_an_operator_that_the_loader_lacks_gets_no_number(netron_dir):
    assert offered('[{"name": "Mine", "operator": $0}]', "mnn", netron_dir) == {}


@pytest.mark.parametrize(
    ("before", "label", "end"),
    [
        ('[\n  {\n    "name": "MaxPool",\n    "inputs": [$0]\n  }\n]', "data", "}‸\n    ]"),
        ('[\n  {\n    "inputs": [$0\n    "name": "MaxPool"\n  }\n]', "data", "}‸\n    ],"),
        (f"[\n{ONE},\n  $0]", "Relu", "}‸\n"),
        (f"[\n  $0{ONE.lstrip()}\n]", "Relu", "},‸\n  "),
        ("$0", "Relu", "}‸\n]\n"),
        ('[{"category": $0"name": "A"}]', "Pool", '"Pool",‸ '),
    ],
)
def test_the_caret_stays_where_the_next_item_belongs(before, label, end):
    at = completion_cursor(parse(before.replace("$0", "")), before.index("$0"))
    items = finish(complete(at, OTHERS, Catalogue(), DEFAULT_CONFIG)).items
    text = next(item.text for item in items if item.label == label)
    assert text.replace(CARET, "‸").endswith(end)


def test_a_name_with_a_colon_gets_the_same_operators_between_entries_as_in_name(netron_dir):
    def operators(place):
        labels = offered(f'[\n  {place}\n  {{ "name": "B" }}\n]', "coreml", netron_dir)
        return [label for label in labels if "new operator" not in label]

    assert operators("program:relu$0") == operators('{ "name": "program:relu$0" },') != []


def test_placeholders_and_miscased_operators_are_not_offered(netron_dir):
    results = offered('[{"name": "PLUGIN"}, $0]', "mnn", netron_dir)
    assert "Pooling" in results and "Plugin" not in results
    assert "UNKNOWN" not in offered("[$0]", "tosa", netron_dir)


def test_members_and_categories_go_by_agreement():
    lists = {"om": ["X", "W"], "dlc": ["in", "filter"], "qnn": ["in", "filter"], "uff": ["in"]}
    others = [
        parse(
            [
                {
                    "name": "Conv",
                    "category": "Data" * (name == "om"),
                    "inputs": [{"name": n} for n in names],
                }
            ],
            name,
        )
        for name, names in lists.items()
    ]
    second = cursor('[{"name": "Conv", "inputs": [{"name": "data"}, $0]}]')
    assert list(completions(second, others))[:3] == ["filter", "W", "in"]
    assert "category" not in completions(cursor("[$0]"), others)["Conv"]


def test_a_name_is_not_offered_where_it_would_mean_another_operator():
    others = [
        parse([{"name": "aten::gather"}], "pytorch"),
        parse([{"name": "llvm.add"}], "mlir"),
        parse([{"name": "Slice"}], "onnx"),
        parse([{"name": "Subtensor"}], "megengine"),
    ]
    at = cursor('[{"name": "Gather"}, {"name": "Add"}, {"name": "Slice"}, $0]')
    assert list(completions(at, others)) == ["new operator"]


@pytest.mark.parametrize(
    ("framework", "marker"),
    [("tengine", {"option": "variadic"}), ("coreml", {"type": "Tensor[]"}), ("mnn", {})],
)
def test_a_variadic_input_brings_the_marker_that_this_loader_reads(framework, marker):
    concat = {"name": "Concat", "inputs": [{"name": "xs", "list": True}]}
    others = [parse([concat], "tflite"), parse([concat], "circle")]
    expected = [{"name": "Concat", "inputs": [{"name": "xs", **marker}]}]
    for text, label in [
        ("[$0]", "Concat"),
        ('[{"name": "Concat", "inputs": [$0]}]', "xs"),
        ('[{"name": "Concat", "inputs": [{"name": "$0"}]}]', "xs"),
    ]:
        assert json.loads(completions(cursor(text, framework), others)[label]) == expected


@pytest.mark.parametrize(
    ("framework", "modules"),
    [("onnx", ["ai.onnx", "b", "a"]), ("keras", ["b", "a"]), ("espdl", ["espdl"])],
)
def test_the_file_s_modules_are_offered(framework, modules):
    text = json.dumps([{"name": "A", "module": module} for module in ("a", "b", "b", "c$0")])
    assert list(offered(text, framework)) == modules


@pytest.mark.parametrize(("kind", "value"), [("bool", "false"), ("double", "0"), ("int[]", "[]")])
def test_an_empty_default_fits_the_type(kind, value):
    text = '[{"name": "A", "attributes": [{"type": "%s", %s}]}]'
    assert offered(text % (kind, "$0"))["default"] == text % (kind, f'"default": {value}')


def test_the_same_names_complete_inside_name():
    assert offered('[{"name": "Relu"}, {"name": "ma$0"}]') == {
        "MaxPool": '[{"name": "Relu"}, {"name": "MaxPool"}]'
    }


def test_a_member_brings_a_type_that_means_something_here_and_no_default():
    text = '[{"name": "MaxPool", "attributes": [{ "name": %s }]}]'
    assert offered(text % '"$0"') == {
        "size": text % '"size", "type": "int64"',
        "mode": text % '"mode"',
    }
    assert offered(text % '"$0"', "darknet")["size"] == text % '"size"'
    assert offered(text % '"$0", "type": "string"')["size"] == text % '"size", "type": "string"'


def test_a_whole_member_goes_into_its_list():
    text = '[\n  {\n    "name": "MaxPool",\n    "inputs": [%s]\n  }\n]'
    assert offered(text % "$0")["data"] == text % '\n      { "name": "data" }\n    '


@pytest.mark.parametrize("framework", ["ncnn", "tnn", "tengine", "mlir"])
def test_positional_attributes_get_no_foreign_names(framework):
    assert list(offered('[{"name": "MaxPool", "attributes": [$0]}]', framework)) == [
        "new attribute"
    ]


def test_where_the_loader_declares_the_attributes_no_others_are_offered(netron_dir):
    text = '[{"name": "MaxPool2D", "attributes": [{"name": "$0"}]}]'
    labels = list(offered(text, "tflite", netron_dir))
    assert labels[0] == "padding" and "size" not in labels


def test_a_declared_positional_attribute_is_offered_only_at_its_place(netron_dir):
    text = '[{"name": "Pooling", "attributes": [%s$0]}]'
    names = ["mode", "pad_h", "pad_w"]
    for count, name in enumerate(names):
        written = "".join(f'{{"name": "{name}"}}, ' for name in names[:count])
        labels = list(offered(text % written, "megengine", netron_dir))
        assert labels == [name, "new attribute"]


@pytest.mark.parametrize(
    "text",
    [
        '[{"name": "Relu$0"}]',
        '[{"name": "relu"}, {"name": "Relu$0"}]',
        '[{"name": "Relu"}, {"name": "Relu$0"}]',
        '[{"name": "Rectifier"}, Relu$0]',
        '[{"name": "ReluLayer"}, "Relu$0"]',
    ],
)
def test_the_very_name_that_is_typed_comes_first(text):
    others = [*OTHERS, parse([{"name": "Relu6"}], "dlc"), parse([{"name": "Relu6"}], "qnn")]
    others += [parse([{"name": "Relu6"}], "uff")]
    labels = list(completions(cursor(text), others))
    assert labels[0] == "Relu" and "Relu6" in labels


def test_the_very_member_that_is_typed_comes_first():
    text = '[{"name": "MaxPool", "attributes": [{"name": "%s$0"}]}]'
    assert list(offered(text % "")) == ["size", "mode"]
    assert list(offered(text % "mode")) == ["mode", "size"]


def test_a_name_that_nobody_has_goes_into_an_empty_entry():
    assert json.loads(offered('[{"name": "A"}, Mine$0]')["Mine (new operator)"])[1] == {
        "name": "Mine"
    }


@pytest.mark.parametrize(
    "text",
    ["$0", "$0\n", "R$0", '"$0', '"R$0"', "[$0", "[$0]", "[Re$0]\n", "{$0", "{$0}", '{"$0"}'],
)
def test_a_new_file_offers_a_starter_from_the_first_keystroke(text):
    at = completion_cursor(parse(text.replace("$0", ""), "myfw"), text.index("$0"))
    results = completions(at, OTHERS)
    assert results["Relu"] == f"[\n{RELU}\n]\n"
    assert all(is_json(result) for result in results.values())
    assert any("new operator" in label for label in results)


@pytest.mark.parametrize("typed", ["{$0}", "{$0", '{"$0"}', '{"na$0', "{ na$0 }", "\t{$0}"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"[\n  %s\n{ONE}\n]", f'[\n  {{\n    "name": ""\n  }},\n{ONE}\n]'),
        (f"[\n{ONE},%s\n]", f'[\n{ONE},\n  {{\n    "name": ""\n  }}\n]'),
        (f"[\n{ONE}\n  %s\n]", f'[\n{ONE},\n  {{\n    "name": ""\n  }}\n]'),
        (
            "[\n" + ONE.replace('"x" }', '"x" }\n      %s') + "\n]",
            "[\n" + ONE.replace('"x" }', '"x" },\n      { "name": "" }') + "\n]",
        ),
        (
            f"[\n{ONE},\n" + ONE.replace("[", "[\n    %s") + "\n]",
            f"[\n{ONE},\n" + ONE.replace("[", '[\n      { "name": "" },') + "\n]",
        ),
    ],
)
def test_the_first_key_in_new_braces_lays_them_out_and_closes_them(typed, before, after):
    assert offered(before % typed)["name"] == after


@pytest.mark.parametrize("typed", ["[{$0}]", "[{$0"])
@pytest.mark.parametrize("more", ["", f",\n{ONE}"])
def test_new_braces_in_new_brackets(typed, more):
    text = '[\n  {\n    "name": "A",\n    "inputs": %s\n  }' + more + "\n]"
    assert offered(text % typed)["name"] == text % '[\n      { "name": "" }\n    ]'


@pytest.mark.parametrize("typed", ["[$0]", "[$0", '["$0"]', "[ da$0"])
@pytest.mark.parametrize(("rest", "comma"), [("", ""), ('\n    "category": "Pool"', ",")])
def test_the_first_member_in_new_brackets_closes_them(typed, rest, comma):
    text = '[\n  {\n    "name": "MaxPool",\n    "inputs": %s' + rest + "\n  }\n]"
    assert offered(text % typed)["data"] == text % f'[\n      {{ "name": "data" }}\n    ]{comma}'


def test_a_key_leads_on_where_it_has_values_to_offer():
    def leading(text):
        items = finish(complete(cursor(text), [], Catalogue(), DEFAULT_CONFIG)).items
        return {item.label for item in items if item.leads_on}

    assert leading("[{$0}, {}]") == {"name", "category", "attributes", "inputs", "outputs"}
    assert leading('[{"attributes": [{"name": "k", $0}]}]') == {"type"}


def test_text_from_a_file_is_no_snippet_syntax():
    proposal = Proposal("x", ItemKind.KEY, f'"${{a}}\\n": "{CARET}"')
    assert proposal.snippet() == '"\\${a}\\\\n": "${1}"'
    assert Proposal("x", ItemKind.KEY, selected("$a}")).snippet() == "${1:\\$a\\}}"


def test_the_catalogue_follows_an_edit_to_another_file():
    others, catalogue = (
        [parse([{"name": "Relu"}], "om"), parse([{"name": "Abs"}], "dlc")],
        Catalogue(),
    )

    def labels():
        result = finish(complete(cursor('[{"name": "A"}, $0]'), others, catalogue, DEFAULT_CONFIG))
        return [item.label for item in result.items]

    finish(prepare(parse("[]"), others, catalogue))
    assert labels() == ["Abs", "Relu", "new operator"]
    start = others[0].document.buffer.text.index("Relu")
    others[0].apply(Edit(start, start + 4, "Tanh"))
    assert labels() == ["Abs", "Tanh", "new operator"]

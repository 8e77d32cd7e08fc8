"""Tests the code actions that set a category, merge entries, or fix many findings at once."""

import json

import pytest

from metadata_ls.checker.policy import Policy
from metadata_ls.checker.runner import Analysis
from metadata_ls.ide.actions.actions import quick_fixes
from metadata_ls.ide.actions.bulk_actions import fix_alike_actions
from metadata_ls.ide.actions.category_action import category_action
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.positions import Span
from metadata_ls.text.steps import finish
from tests.support import findings, fixed, parse, reports

FRAMEWORKS = ["mindir", "tflite", "coreml", "mnn", "armnn", "nnabla", "tengine", "om", "dlc", "uff"]


def others(name, *categories):
    return [
        parse([{"name": name} | ({"category": category} if category else {})], framework)
        for framework, category in zip(FRAMEWORKS, categories, strict=False)
    ]


def after(file, action):
    return apply_edits(file.document.buffer.text, action.edits)


def categories(file, action):
    return [entry.get("category") for entry in json.loads(after(file, action))]


def offers(file, word):
    analysis, offset = Analysis(file, RULEBOOK), file.document.buffer.text.index(word)
    found = reports(file, analysis)
    fixes = finish(quick_fixes(file, found, Span(offset, offset)))
    return fixes + finish(fix_alike_actions(analysis, Policy(), found, fixes))


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ('[{"name": "Conv2D", "category": ""}]', '[{"name": "Conv2D", "category": "Layer"}]'),
        (
            '[\n  {\n    "name": "Conv2D"\n  }\n]',
            '[\n  {\n    "name": "Conv2D",\n    "category": "Layer"\n  }\n]',
        ),
        (
            '[{"name": "Conv2D", "schema": { "inputs": [] }}]',
            '[{"name": "Conv2D", "schema": { "category": "Layer", "inputs": [] }}]',
        ),
    ],
)
def test_the_category_of_the_equivalents_is_set(before, expected):
    file, done, files = parse(before), parse(expected), others("Conv2D", "Layer", "Layer", None)
    (action,) = category_action(file, file.operators[0], files)
    assert after(file, action) == expected and "2 of 3" in action.title
    assert category_action(done, done.operators[0], files) == []


@pytest.mark.parametrize(
    "votes",
    [["Layer"], ["Layer", *[None] * 9], ["Layer", "Layer", *[None] * 8], ["Layer", "Pool"] * 2],
)
def test_no_category_is_offered_without_real_agreement(votes):
    file = parse([{"name": "Add"}])
    assert category_action(file, file.operators[0], others("Add", *votes)) == []


def test_the_category_is_set_on_all_versions_of_one_module():
    versions = [("ai.onnx", 18), ("ai.onnx", 21), ("com.example", 1)]
    file = parse([{"name": "Relu", "module": m, "version": v} for m, v in versions], "onnx")
    (action,) = category_action(file, file.operators[0], others("Relu", *["Activation"] * 2))
    assert categories(file, action) == ["Activation", "Activation", None]
    assert "1 other version" in action.title


OVERLOADS = [
    {"name": "aten::relu(Tensor self) -> Tensor", "category": "Layer"},
    {"name": "aten::relu.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)"},
    {"name": "aten::relu.int(Tensor self, int n) -> Tensor"},
    {"name": "aten::relu_(Tensor(a!) self) -> Tensor(a!)"},
    {"name": "aten::tanh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)"},
    {"name": "aten::tanh(Tensor self) -> Tensor", "category": "Activation"},
]


def test_a_sibling_outranks_the_other_frameworks():
    file = parse(OVERLOADS, "pytorch")
    (action,) = category_action(file, file.operators[1], others("Relu", *["Activation"] * 3))
    assert categories(file, action) == [*["Layer"] * 3, None, None, "Activation"]


def test_siblings_that_lack_a_category_are_hints_and_are_filled_in_one_go():
    assert [finding[:2] for finding in findings(OVERLOADS, "pytorch")] == [
        ("missing-category", "hint")
    ] * 3
    file = parse(OVERLOADS, "pytorch")
    single, whole_file = offers(file, "aten::tanh.out")
    assert categories(file, single) == ["Layer", None, None, None, "Activation", "Activation"]
    assert categories(file, whole_file) == [*["Layer"] * 3, None, "Activation", "Activation"]


def test_where_siblings_disagree_the_fix_is_a_guess():
    entries = [*OVERLOADS[:2], OVERLOADS[2] | {"category": "Activation"}]
    (report,) = reports(parse(entries, "pytorch"))
    assert [fix.safe for fix in report.fixes] == [False]


def test_one_action_fixes_all_findings_of_a_cause_and_no_others():
    entries = [{"name": f"Op{n}", "category": "Activaton"} for n in range(12)]
    file = parse([*entries, {"name": "Last", "category": "pool"}])
    _, everywhere = offers(file, "Activaton")
    assert everywhere.title == 'Change to "Activation" in all 12 places'
    assert categories(file, everywhere) == [*["Activation"] * 12, "pool"]


@pytest.mark.parametrize(
    ("framework", "fields", "word"),
    [
        ("caffe-metadata.json5", '"category": /* ask */ ""', "category"),
        ("coreml", '"inputs": [{"name": "x", "type": "Tensor[] "},\n{"name": "y"}]', "Tensor"),
    ],
)
def test_a_quick_fix_that_would_do_harm_is_not_preferred(framework, fields, word):
    (action,) = offers(parse(f'[{{"name": "A", {fields}}}]', framework), word)
    assert not action.preferred


def test_no_quick_fix_deletes_while_merge_markers_stand():
    text = '[\n{"name": "B"},\n<<<<<<< a\n{"name": "B"},\n=======\n>>>>>>> b\n{"name": "C"}\n]'
    assert offers(parse(text), '"B"') == []


def test_a_merge_keeps_the_keys_and_members_of_both():
    first = {
        "name": "A",
        "category": "Pool",
        "attributes": [{"name": "k", "default": 1}, {"name": "pad"}],
        "inputs": [{"name": "x", "description": "Data."}, {"name": "w"}],
    }
    second = {
        "name": "A",
        "attributes": [{"name": "axis"}, {"name": "k", "type": "int32"}],
        "inputs": [{"name": "x"}],
        "outputs": [{"name": "y"}],
    }
    merged = {
        "name": "A",
        "category": "Pool",
        "attributes": [
            {"name": "axis"},
            {"name": "k", "default": 1, "type": "int32"},
            {"name": "pad"},
        ],
        "inputs": first["inputs"],
        "outputs": second["outputs"],
    }
    assert fixed([first, second], unsafe=True) == json.dumps([merged], indent=2)
    file = parse([first, second])
    assert offers(file, '"A"')[0].title == 'Merge the two entries for "A"'


@pytest.mark.parametrize(
    ("framework", "first", "second", "clash"),
    [
        ("caffe", {"category": "Pool"}, {"category": "Layer"}, '"category"'),
        ("ncnn", {"attributes": [{"name": "a"}]}, {"attributes": [{"name": "b"}]}, "[0].name"),
        (
            "caffe",
            {"attributes": [{"name": "k", "default": [1]}]},
            {"attributes": [{"name": "k", "default": [1, 2]}]},
            "attributes[k].default",
        ),
    ],
)
def test_keys_that_clash_are_named_and_not_merged(framework, first, second, clash):
    for report in reports(parse([{"name": "A"} | first, {"name": "A"} | second], framework)):
        assert clash in report.message
        assert not any("Merge" in fix.title for fix in report.fixes)


def test_a_duplicate_that_clashes_and_has_keys_of_its_own_is_removed_only_by_hand():
    entries = [
        {"name": "A", "category": "Pool", "description": "Only here."},
        {"name": "A", "category": "Layer"},
    ]
    assert json.loads(fixed(entries, unsafe=True)) == entries
    assert offers(parse(entries), '"A"')[0].title.startswith("Remove this ignored entry")


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"attributes": []}, [("empty-list", "hint", '"attributes"')]),
        ({"outputs": []}, [("empty-list", "hint", '"outputs"')]),
        ({"inputs": [{"name": "input0"}]}, [("numbered-name", "hint", '"input0"')]),
        (
            {"outputs": [{"name": "out_0"}, {"name": "out_1"}]},
            [("numbered-name", "hint", '"out_0"')],
        ),
        ({"inputs": [{"name": "input1"}, {"name": "input2"}]}, []),
    ],
)
def test_what_netron_s_reviews_ask_for_is_a_hint(fields, expected):
    entries = [{"name": "A"} | fields]
    assert findings(entries) == expected
    assert json.loads(fixed(entries, unsafe=True)) == entries

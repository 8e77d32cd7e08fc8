"""Tests the editor features in an overlay: a file that holds only changes to a base file."""

import json

import pytest

from metadata_ls.ide.actions.category_action import category_action
from metadata_ls.ide.cursor import cursor_at
from metadata_ls.ide.hover.hover import hover
from metadata_ls.ide.languages.features import RenameError
from metadata_ls.ide.languages.tokens import entry_tokens
from metadata_ls.ide.markup import Markup
from metadata_ls.ide.navigation.navigation import definitions
from metadata_ls.ide.navigation.rename import rename
from metadata_ls.ide.navigation.search import search
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.steps import finish
from tests.checker.test_inheritance import CONCAT, NEGATE
from tests.support import completions, overlay_on, parse

RELU = {"name": "ReLU", "category": "Activation", "description": "Clips at zero."}


def at(base, marked, framework="caffe"):
    overlay = overlay_on(base, marked.replace("$0", ""), framework)
    return cursor_at(overlay, marked.index("$0"))


def text_of(site):
    return site.file.name, site.file.document.buffer.slice(*site.span)


def test_hover_says_what_is_overridden_and_shows_what_is_inherited():
    text = hover(at([RELU], '[{"name": "$0ReLU", "category": "Pool"}]'), [], Markup(False)).text
    assert "caffe-metadata.json:3" in text and "Clips at zero." in text
    on_key = hover(at([RELU], '[{"name": "ReLU", "$0category": "Pool"}]'), [], Markup(False)).text
    assert all('category (was "Activation")' in said for said in (text, on_key))
    assert "verrides" not in hover(at([RELU], '[{"name": "$0Own"}]'), [], Markup(False)).text


@pytest.mark.parametrize(
    ("framework", "base", "marked", "target"),
    [
        ("caffe", RELU, '{"name": "$0ReLU"}', '"ReLU"'),
        ("tf", CONCAT, '{"name": "Concat", "inputs": [{"numberAttr": "$0N"}]}', '"N"'),
        ("mlir", NEGATE, '{"name": "arith.negf", "assemblyFormat": "$op$0erand"}', "operand"),
        (
            "pytorch",
            {"name": "aten::a(int b) -> ()"},
            '{"name": "aten::$0a"}',
            '"aten::a(int b) -> ()"',
        ),
    ],
)
def test_definition_leads_into_the_base_and_rename_does_not_cut_the_link(
    framework, base, marked, target
):
    cursor = at([{"name": "first.one"}, base], f"[{marked}]", framework)
    assert list(map(text_of, definitions(cursor, []))) == [(f"{framework}-metadata.json", target)]
    with pytest.raises(RenameError, match=f"{framework}-metadata.json"):
        rename(cursor, "other")


def test_an_own_operator_is_renamed_but_not_onto_one_of_the_base():
    cursor = at([RELU], '[{"name": "$0Own"}]')
    assert [edit.text for edit in rename(cursor, "Mine")] == ['"Mine"']
    with pytest.raises(RenameError, match="line 3 of caffe-metadata"):
        rename(cursor, "ReLU")


def test_completion_offers_each_version_that_is_not_overridden_yet():
    conv = {"name": "Conv", "module": "ai.onnx", "category": "Layer"}
    base = [conv | {"version": version, "inputs": [{"name": "X"}]} for version in (1, 11)]
    first = conv | {"version": 1, "category": "Pool"}
    offers = completions(at(base, f"[{json.dumps(first)}, Con$0]", "onnx"))
    assert json.loads(offers["Conv@11"]) == [first, conv | {"version": 11}]
    assert "Conv@1" not in offers
    assert "Conv" in completions(at(base, '[{"name": "Co$0"}]', "onnx"))


def test_completion_knows_the_inherited_members_and_the_layout_of_the_base():
    marked = '[{"name": "arith.negf", "assemblyFormat": "$$0"}]'
    assert "$operand" in completions(at([NEGATE], marked, "mlir"))
    offers = completions(at(json.dumps([RELU], indent=4), "[\n    Re$0\n]"))
    assert offers["ReLU"] == json.dumps([{"name": "ReLU", "category": "Activation"}], indent=4)


def test_inherited_strings_are_not_coloured():
    overlay = overlay_on([NEGATE], [{"name": "arith.negf", "category": "Layer"}], "mlir")
    assert entry_tokens(overlay, overlay.operators[0]) == []


def test_a_draft_is_laid_onto_an_override_without_what_it_inherits():
    overlay = overlay_on([{"name": "Relu", "inputs": [{"name": "x"}]}], [{"name": "Relu"}])
    others = [parse([RELU], name) for name in ("keras", "tflite", "ncnn")]
    [action] = category_action(overlay, overlay.operators[0], others)
    after = apply_edits(overlay.document.buffer.text, action.edits)
    assert json.loads(after) == [{"name": "Relu", "category": "Activation"}]


def test_search_finds_each_entry_once():
    overlay = overlay_on([RELU], [{"name": "ReLU7"}])
    found = finish(search("relu", [overlay.base, overlay]))
    assert [(match.file, match.name) for match in found] == [
        (overlay.base, "ReLU"),
        (overlay, "ReLU7"),
    ]

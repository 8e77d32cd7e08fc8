import json
from xml.etree import ElementTree

import pytest

from metadata_ls.ide.hover.hover import hover
from metadata_ls.ide.hover.picture import node_svg
from metadata_ls.ide.markup import Markup
from tests.support import cursor, parse

OTHERS = [parse([{"name": "Dense", "description": "Multiplies by weights."}], "keras")]
BODY = {
    "category": "Layer",
    "inputs": [{"name": "x", "list": True}, {"name": "secret", "visible": False}],
    "attributes": [
        {"name": "units", "type": "int32", "default": 1, "description": "How many."},
        {"name": "mode", "type": "Padding", "visible": False},
    ],
}
FLAT = json.dumps([{"name": "FullyConnected", **BODY}])
WRAPPED = json.dumps([{"name": "FullyConnected", "schema": BODY}])


def text_at(text, word, framework="tflite", markdown=True, folder=None):
    at = cursor(text.replace(f'"{word}', f'"$0{word}', 1), framework, folder)
    return hover(at, OTHERS, Markup(markdown)).text


@pytest.mark.parametrize("text", [FLAT, WRAPPED])
@pytest.mark.parametrize(
    ("framework", "word", "parts"),
    [
        (
            "tflite",
            "FullyC",
            ["Layer", "`units=1`", "`mode: Padding`", "From keras Dense", "Multiplies"],
        ),
        ("tflite", "units", ["How many.", "Matched by name", "while it has its default"]),
        ("ncnn", "units", ["position 0", "reads the same"]),
        ("megengine", "units", ["by name, or by position 0"]),
        ("mnn", "units", ["does not read `default`"]),
        ("darknet", "mode", ["inverts"]),
        ("tflite", "x", ["position 0", "Variadic"]),
        ("caffe", "x", ["ignores its variadic marker"]),
        ("caffe", "list", ["The caffe loader ignores this key"]),
        ("tflite", "category", ["colour"]),
        ("tflite", "Layer", ["learned weights"]),
        ("tflite", "int32", ["32-bit integer"]),
        ("tnn", "Padding", ["throws"]),
    ],
)
def test_hover_says_what_netron_does_here(text, framework, word, parts):
    shown = text_at(text, word, framework)
    assert [part for part in parts if part not in shown] == []


def test_a_key_that_is_read_is_not_called_ignored():
    assert "ignores" not in text_at(FLAT, "list")


def test_plain_text_has_no_markup():
    assert not {"*", "`"} & set(text_at(FLAT, "FullyC", markdown=False))


def test_an_enum_lists_its_members(netron_dir):
    assert "`VALID = 1`" in text_at(FLAT, "Padding", folder=netron_dir)


def test_a_slot_s_type_is_not_looked_up_in_the_loader(netron_dir):
    text = '[{"name": "A", "inputs": [{"name": "x", "type": "Tensor[]"}]}]'
    shown = text_at(text, "Tensor", "coreml", folder=netron_dir)
    assert "Variadic" in shown and "documentation" not in shown


@pytest.mark.parametrize(
    ("inner", "part"),
    [
        ('"attributes": [{"name": "k", "default": ["a"]}]', "attribute of"),
        ('"type_constraints": [{"type_param_str": "a", "allowed_type_strs": ["b"]}]', "`b`"),
    ],
)
def test_hover_inside_a_default_and_on_a_type_variable_s_declaration(inner, part):
    assert part in text_at(f'[{{"name": "A", {inner}}}]', 'a"', "onnx")


def test_the_picture_shows_what_is_visible_and_escapes_it():
    body = {"category": "Layer", "inputs": [{"name": "x"}, {"name": "bias"}]}
    body["attributes"] = [{"name": "units", "default": 1}, {"name": "<i>"}]
    file = parse([{"name": "a.<b>&\x01\ud800", **body}], "tflite")
    svg = ElementTree.fromstring(node_svg(file, file.operators[0]))
    rows = ["".join(element.itertext()) for element in svg if element.tag.endswith("text")]
    assert rows == ["<b>&\\u0001\\ud800", "bias\u27e8…\u27e9", "<i> = …"]
    assert "#335588" in [element.get("fill") for element in svg]

"""Each sentence in which a hover says what Netron does with a member."""

import ast
import copy
import dataclasses
import re
from pathlib import Path

import pytest

from metadata_ls.ide.hover import effects as effects_module
from metadata_ls.ide.hover.effects import effects, type_effect
from metadata_ls.netron.frameworks.choices import Defaults
from metadata_ls.netron.keys import keys_of
from tests.conformance.models import MODELS
from tests.conformance.netron import on_screen, thrown
from tests.conformance.probing import (
    PROBED,
    entry_for,
    parameter_list,
    probe_node,
    record,
    row_names,
    shown_value,
    with_others,
)
from tests.support import parse


def said(model, entry, list_name, position, folder=None):
    file = parse([entry], model.framework, folder)
    body = file.body(file.operator(file.document.segments[1]))
    return effects(file.loader, body, body.members(list_name)[position])


# Whether the node has a row for the attribute while the model gives it its default.
DRAWN_BY_SENTENCE = {
    "Hidden on the node by the loader itself.": False,
    "Hidden on the node, because an input or output refers to it.": False,
    "Hidden on the node: this loader hides what an entry declares.": False,
    "Hidden on the node; the sidebar still lists it.": False,
    "Always drawn: this loader ignores `visible` and `default` on weights and lists.": True,
    "Drawn on the node: this loader inverts `visible`.": True,
    "This loader ignores `visible`.": True,
    Defaults.IGNORED.value: True,
    Defaults.INVERTED.value: True,
    **{one.value: False for one in Defaults if one not in (Defaults.IGNORED, Defaults.INVERTED)},
}
NEVER_MATCHES = "The default never matches: "
DEPENDS_ON_VALUE = "Kept off the node if it is a single value; weights and lists are drawn."
MATCHING = (
    "Matched by name.",
    "Matched by name, as a field of the class.",
    "Matched by position ",
    "Matched by name, or by position ",
)


def variants(model, value):
    type_name = {int: "int32", list: "int32[]", bool: "boolean", str: "string"}[type(value)]
    framework = record(model)
    if (
        type_name == "int32"
        and not framework.types.raw_parameters
        and not framework.types.accepted_types
    ):
        type_name = framework.types.integer_type
    is_rejected = framework.types.accepted_types and type_name not in framework.types.accepted_types
    typed = {} if is_rejected else {"type": type_name}
    yield typed
    yield {"visible": False}
    yield {**typed, "visible": False}
    yield {**typed, "default": value}
    if type(value) is int:
        yield {**typed, "default": str(value)}


@pytest.mark.parametrize("model", PROBED.values(), ids=PROBED)
def test_what_is_said_of_an_attribute(netron, model):
    """How attributes are matched is a field of the record, and proven with it."""
    for position, (name, value) in enumerate(list(model.values.items())[:3]):
        for keys in variants(model, value):
            entry = entry_for(model, {name: keys})
            matching, *sentences = said(model, entry, parameter_list(model), position)
            node = probe_node(netron, model, entry)
            expected = True
            for sentence in sentences:
                if sentence.startswith(NEVER_MATCHES):
                    expected = record(model).drawing.defaults is not Defaults.INVERTED
                elif sentence == DEPENDS_ON_VALUE:
                    expected = isinstance(value, list)
                else:
                    expected = DRAWN_BY_SENTENCE[sentence]
            assert matching.startswith(MATCHING)
            assert (name in row_names(node)) == expected, (name, keys, sentences)
            assert any(line.startswith(name) for line in node.sidebar.lines)


@pytest.mark.parametrize(
    ("framework", "name", "keys", "entry_keys", "start"),
    [
        ("pytorch", "weight", {"visible": False}, {}, "Always drawn"),
        ("pytorch", "stride", {"visible": False, "default": [1, 1]}, {}, "Always drawn"),
        ("pytorch", "training", {}, {}, "Hidden on the node by"),
        ("tf", "T", {}, {"inputs": [{"name": "x", "typeAttr": "T"}]}, "Hidden on the node, be"),
        ("caffe2", "pad", {"default": 0}, {}, NEVER_MATCHES),
    ],
)
def test_particular_attributes(netron, framework, name, keys, entry_keys, start):
    model = MODELS[framework]
    entry = entry_for(model, {name: keys}, **entry_keys)
    position = [one["name"] for one in entry[parameter_list(model)]].index(name)
    sentence = said(model, entry, parameter_list(model), position)[-1]
    assert sentence.startswith(start)
    is_drawn = name in row_names(probe_node(netron, model, entry))
    assert is_drawn == DRAWN_BY_SENTENCE.get(sentence, True)


SLOT_KEYS = (
    {},
    {"list": True},
    {"option": "variadic"},
    {"type": "Tensor[]"},
    {"option": "optional"},
    {"optional": True},
    {"visible": False},
)
SLOT_SENTENCES = {
    "label": "Labels the connection at position ",
    "unlabelled": "Only the documentation panel shows it; the loader has labels of its own.",
    "variadic": "Variadic: it takes all remaining connections.",
    "not variadic": "This loader ignores its variadic marker.",
    "optional": "Optional: left out when the model has nothing for it.",
    "marked": "The documentation panel marks it as optional.",
    "hidden": "A weight here is hidden on the node.",
    "not hidden": "This loader ignores `visible` here.",
}
WITH_SLOTS = {name: one for name, one in PROBED.items() if not record(one).members.inputs_by_name}


@pytest.mark.parametrize("model", WITH_SLOTS.values(), ids=WITH_SLOTS)
@pytest.mark.parametrize("side", ["inputs", "outputs"])
def test_what_is_said_of_a_slot(netron, model, side):
    for keys in SLOT_KEYS:
        # Each marker goes where it can show: on the first slot, the weight, or one too many.
        position = 2 if "optional" in str(keys) else int("visible" in keys)
        slots = [{"name": name} for name in ("first", "second", "third")[: max(position + 1, 2)]]
        slots[position] |= keys
        entry = entry_for(model, **{side: slots})
        sentences = " ".join(said(model, entry, side, position))
        claims = {claim for claim, words in SLOT_SENTENCES.items() if words in sentences}
        node = probe_node(netron, model, entry)
        found = {one.name: one for one in getattr(node, side)}
        assert ("first" in found) == ("label" in claims) != ("unlabelled" in claims)
        count = sum(len(one.connections or ()) for one in found.values())
        if position == 0 and "first" in found and count > 1:
            assert (len(found["first"].connections) > 1) == ("variadic" in claims), keys
        if "optional" in claims:
            assert "third" not in found
        if "marked" in claims:
            assert "third (optional)" in node.documentation.lines
        if position == 1 and "second" in found and found["second"].weights:
            assert ("second" not in row_names(node)) == ("hidden" in claims)


def ignored_keys(model, shape, *path):
    """The keys of which the hover says that this loader ignores them, each with a value."""
    loader = parse([], model.framework).loader
    samples = {
        "string": "optional",
        "integer": 3,
        "number": 3,
        "array": [{"name": "x"}],
        "object": {},
    }
    keys = [key for key in keys_of(shape).values() if not loader.has_effect((*path, key.name))]
    switches = {key.name: key.name != "visible" for key in keys if "boolean" in key.types}
    return {key.name: samples.get(key.types[0]) if key.types else 4 for key in keys} | switches


@pytest.mark.parametrize("model", PROBED.values(), ids=PROBED)
def test_the_keys_that_a_loader_is_said_to_ignore(netron, model):
    plain = entry_for(model)
    for side in ("inputs", "outputs"):
        plain.setdefault(side, [{"name": name} for name in ("x", "weight", "z")])
    loaded = {**copy.deepcopy(plain), **ignored_keys(model, "operator")}
    for key, shape in (("attributes", "attribute"), ("inputs", "slot"), ("outputs", "slot")):
        for member in loaded.get(key, ()):
            member |= ignored_keys(model, shape, key, 0)
    assert len(loaded) > len(plain) + 10
    with_them, without = (with_others(netron, model, entry) for entry in (loaded, plain))
    assert on_screen(netron.open(model, with_them)) == on_screen(netron.open(model, without))


def test_a_slot_that_an_attribute_counts(netron):
    model = MODELS["tf"]
    entry = entry_for(model, inputs=[{"name": "x", "numberAttr": "groups"}])
    assert "Takes as many connections" in said(model, entry, "inputs", 0)[-1]
    assert len(probe_node(netron, model, entry).inputs[0].connections) == model.values["groups"]


def test_a_constant(netron):
    model = MODELS["acuity"]
    entry = entry_for(model, constants=[{"name": "table"}])
    assert said(model, entry, "constants", 0) == ["Adds a weight at position 0."]
    assert probe_node(netron, model, entry).inputs[-1].weights == 1


def test_members_beside_a_signature(netron):
    model = MODELS["pytorch-script"]
    entry = {**model.probe, "inputs": [{"name": "renamed", "visible": False}]}
    assert said(model, entry, "inputs", 0)[0].startswith("Netron ignores it")
    with_it, without = (
        netron.open(model, with_others(netron, model, one)) for one in (entry, model.probe)
    )
    assert on_screen(with_it) == on_screen(without)


def test_members_inside_the_wrapper(netron):
    model = MODELS["caffe"]
    entry = {**model.probe, "schema": {"inputs": [{"name": "renamed"}], "category": "Pool"}}
    assert said(model, entry, "inputs", 0)[0].startswith("Today's Netron ignores it")
    assert on_screen(netron.open(model, [entry])) == on_screen(netron.open(model, [model.probe]))


def test_beside_an_old_loader_the_words_are_today_s(tmp_path):
    (tmp_path / "caffe.js").write_text("var caffe = caffe || {};")
    model = MODELS["caffe"]
    assert said(model, entry_for(model), "attributes", 0, tmp_path)[0].startswith(
        "In today's Netron"
    )


def test_the_members_of_mlir(netron):
    model = MODELS["mlir"]
    entries = netron.entries(model)
    entry = next(one for one in entries if one["name"] == "arith.addf")
    assert "changes what can be loaded" in said(model, entry, "operands", 0)[0]
    entry["operands"][0]["name"] = "renamed"
    assert thrown(netron.open(model, entries))


@pytest.mark.parametrize(
    ("framework", "name", "type_name", "words", "text"),
    [
        ("onnx", "group", "DataType", "name of a data type", "uint16"),
        ("mnn", "kernelX", "DataType", "name of a data type", "uint8"),
        ("caffe2", "group", "boolean", "any other value as `true`", "true"),
        ("caffe2", "pad", "boolean", "0 as `false`", "false"),
        ("ncnn", "count", "int32", "without its fraction", "4"),
        ("ncnn", "count", "float32", "plain number", "4.5"),
        ("ncnn", "coeffs", "float32[]", "each item as a plain number", "3.5, 3"),
        ("nnabla", "stride", "shape", "dimensions as a list", "3, 3"),
    ],
)
def test_what_is_said_of_a_type(netron, framework, name, type_name, words, text):
    model = MODELS[framework]
    if framework == "ncnn":
        content = model.content.replace("0=4 -23301=2,3,", "0=4.50 -23301=2,3.50,")
        model = dataclasses.replace(model, content=content)
    assert words in type_effect(record(model), type_name)
    plain, typed = (
        probe_node(netron, model, entry_for(model, {name: keys}))
        for keys in ({}, {"type": type_name})
    )
    assert shown_value(typed, name) == text != shown_value(plain, name)


def test_every_sentence_is_tried_here():
    """A new sentence in effects.py fails this until words of it stand in a test above."""
    tree = ast.parse(Path(effects_module.__file__).read_text(encoding="utf-8"))
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    own = ast.walk(ast.parse(Path(__file__).read_text(encoding="utf-8")))
    tried = [n.value for n in own if isinstance(n, ast.Constant) and len(str(n.value)) > 11]
    untried = [
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and node not in docstrings
        if re.match(r"[A-Z]\S* \S+ ", str(node.value))
        if not any(words in node.value or node.value in words for words in tried)
    ]
    assert untried == []

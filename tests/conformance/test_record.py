"""Each field of the `Framework` record, against what Netron does with a model."""

import dataclasses
import json
import re
from collections import defaultdict
from pathlib import Path

import pytest

from metadata_ls.netron.frameworks.choices import Defaults, EnumDefault, Identity, Marker
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.frameworks.table import FRAMEWORKS
from metadata_ls.netron.languages.table import language_of
from tests.conformance.models import MODELS
from tests.conformance.models.binary import onnx_model, onnx_node
from tests.conformance.netron import thrown
from tests.conformance.probing import (
    PROBED,
    entry_for,
    first_of,
    parameter_list,
    probe_node,
    record,
    row_names,
    shown_value,
    with_others,
)
from tests.conformance.test_picture import TITLED

NO_EFFECT_IN_NETRON = {
    "name": "names the record",
    "is_known": "says how far the record may be trusted",
    "own_keys": "a habit of the file",
    "absent_keys": "a habit of the file",
    "number_key": "a habit of the file; looks_up_identifier is its effect",
    "shared_number_prefix": "a habit of the file",
    "describes_operators": "for our own comparison of frameworks",
    "adopted_dialects": "for our own drafting from MLIR dialects",
    "type_variables": "a habit of the file; the panel prints any text",
    "constraints_are_profiles": "a habit of the file",
    "numbered_slot_types": "a habit of the file",
    "loose_defaults": "a habit of the file's generator",
    "own_types": "a habit of the file",
    "integer_type": "a habit of the file",
    "retired_aliases": "a habit of old files",
    "class_packages": "a habit of models",
    "known_modules": "a habit of models",
    "list_parameters": "a habit of models",
    "unfinished_dialects": "a habit of the file",
    "unstyled_categories": "a habit of the file",
    "loader_signs": "for telling a copy of the loader",
    "generator": "describes a script in Netron's tools",
    "style": "layout",
    "order": "layout",
}

TRIED = defaultdict(set)
"""For each field, the frameworks with which a test tries it."""
SIDES = ("inputs", "outputs")


def proves(*fields, models=PROBED, where=lambda model: True):
    chosen = {name: model for name, model in models.items() if where(model)}
    assert chosen
    for field in fields:
        TRIED[field].update(model.framework for model in chosen.values())
    return pytest.mark.parametrize("model", chosen.values(), ids=chosen)


def values_of(framework):
    """Returns every field of the record and of its parts, by its name."""
    values = {}
    for field in dataclasses.fields(framework):
        value = getattr(framework, field.name)
        own = value._asdict() if isinstance(value, tuple) else {field.name: value}
        assert not own.keys() & values.keys()
        values |= own
    return values


def only(*names):
    return {name: MODELS[name] for name in names}


def throws(netron, model, entry):
    return bool(thrown(netron.open(model, with_others(netron, model, entry))))


def is_drawn(netron, model, name, **keys):
    return name in row_names(probe_node(netron, model, entry_for(model, {name: keys})))


def test_every_field_is_proven_or_has_no_effect():
    fields = values_of(Framework("")).keys()
    assert fields == TRIED.keys() | NO_EFFECT_IN_NETRON.keys()
    assert not TRIED.keys() & NO_EFFECT_IN_NETRON.keys()


def test_the_docs_list_the_values_that_no_test_tries():
    """A field that is proven for one framework may still be wrong for the next."""
    usual = values_of(Framework(""))
    rows = []
    for field, tried in sorted(TRIED.items()):
        untried = {
            model.framework
            for model in MODELS.values()
            if values_of(record(model))[field] != usual[field]
        } - tried
        if untried:
            rows.append(f"| `{field}` | {', '.join(sorted(untried))} |")
    page = (Path(__file__).parents[2] / "docs" / "conformance.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `\w+` \|.*", page, re.MULTILINE) == rows


# Which entry is chosen


@proves("first_duplicate_wins")
def test_which_duplicate_wins(netron, model):
    chosen = probe_node(netron, model, entry_for(model), entry_for(model)).entry.path[0]
    assert chosen == (0 if record(model).lookup.first_duplicate_wins else 1)


@proves("identity", "home_module", "only_home_module")
def test_what_belongs_to_the_key(netron, model):
    framework = record(model)

    def is_part_of_key(**keys):
        return probe_node(netron, model, entry_for(model, **keys)) is None

    assert is_part_of_key(module="elsewhere") == framework.has_modules
    assert is_part_of_key(version=99) == framework.is_versioned
    assert model.probe.get("module") == framework.lookup.home_module
    if "identifier" not in model.probe and not framework.faults.needs_every_attribute:
        has_signatures = framework.lookup.identity is Identity.NAME_BEFORE_SIGNATURE
        assert is_part_of_key(name=model.probe["name"] + "(x)") != has_signatures
    if framework.has_modules:
        moved = onnx_model([onnx_node("Conv", "a", "c", domain="elsewhere")], {"elsewhere": 1})
        entry = entry_for(model, module="elsewhere")
        found = probe_node(netron, dataclasses.replace(model, content=moved), entry)
        assert (found is None) == framework.lookup.only_home_module


@proves("text_versions", where=lambda model: record(model).lookup.text_versions)
def test_versions_as_text(netron, model):
    for major, minor in ((0, 80), (1, 0)):
        content = model.content.replace(
            '"_major": 1, "_minor": 0', f'"_major": {major}, "_minor": {minor}'
        )
        other = dataclasses.replace(
            model, content=content.replace("ConcatAttr", "ConcatAttr" if major else "AxisAttr")
        )
        versions = (1, 0.8, "1", "0.8", "1.1", "0.80", "1.0")
        entries = [entry_for(model, version=version) for version in versions]
        chosen = versions[probe_node(netron, other, *entries).entry.path[0]]
        assert chosen == record(model).lookup.text_versions[major]


@proves("looks_up_identifier", models=only("ncnn-binary", "cntk", "tnn", "mnn", "caffe"))
def test_numbers_find_entries(netron, model):
    entries = [{**one, "name": one["name"] + "_"} for one in netron.entries(model)]
    is_found = any(node.entry for node in netron.open(model, entries).nodes)
    assert is_found == record(model).keys.looks_up_identifier


@proves("shows_identifier", models=MODELS, where=lambda model: model.variant != "pnnx")
def test_an_identifier_in_the_sidebar(netron, model):
    entries = [{"identifier": 777, **entry} for entry in netron.entries(model)]
    lines = [line for node in netron.open(model, entries).nodes for line in node.sidebar.lines]
    assert any(line.endswith(" 777") for line in lines) == record(model).keys.shows_identifier


@proves("passes_over_custom_operators", models=only("tflite", "circle"))
def test_the_entry_of_a_custom_operator(netron, model):
    custom = '"CUSTOM", "deprecated_builtin_code": 32, "custom_code": "Conv2D"'
    other = dataclasses.replace(model, content=model.content.replace('"CONV_2D"', custom))
    is_passed_over = probe_node(netron, other, entry_for(model)) is None
    assert is_passed_over == record(model).lookup.passes_over_custom_operators


@proves("throws_without_name", models=MODELS)
def test_a_nameless_entry(netron, model):
    opened = netron.open(model, [{"category": "Layer"}, *netron.entries(model)])
    assert bool(thrown(opened)) == record(model).lookup.throws_without_name


@proves("language", models=MODELS)
def test_whether_nodes_come_from_blocks(netron, model):
    paths = [
        node.entry.path for node in netron.open(model, netron.entries(model)).nodes if node.entry
    ]
    assert (
        all("graph" in path for path in paths)
        == language_of(record(model)).entries_are_architectures
    )


# Members


@proves("positional_attributes", "attribute_names_are_labels", "needs_every_attribute")
def test_how_attributes_are_matched(netron, model):
    framework, entry = record(model), entry_for(model)
    entry[parameter_list(model)][0]["name"] = "renamed"
    assert throws(netron, model, entry) == framework.faults.needs_every_attribute
    if not framework.faults.needs_every_attribute:
        is_label = "renamed" in row_names(probe_node(netron, model, entry))
        assert (
            is_label
            == framework.members.attribute_names_are_labels
            == framework.members.positional_attributes
        )


MLIR_WITH_ATTRIBUTES = """func.func @main(%a: f32) {
  %0 = arith.cmpf olt, %a, %a fastmath<fast> : f32
  return
}
"""


@proves("positional_attributes", models=only("mlir"))
def test_the_order_of_attributes_that_a_format_names(netron, model):
    model = dataclasses.replace(model, content=MLIR_WITH_ATTRIBUTES)
    entries = netron.entries(model)
    before = [node.picture for node in netron.open(model, entries).nodes]
    assert len(before[0].rows) == 2
    next(entry for entry in entries if entry["name"] == "arith.cmpf")["attributes"].reverse()
    after = [node.picture for node in netron.open(model, entries).nodes]
    assert (after != before) == record(model).members.positional_attributes


@proves("inputs_by_name")
def test_whether_inputs_describe_fields(netron, model):
    name = first_of(model, int)
    inputs = [{"name": "x"}, {"name": name, "visible": False}]
    entry = {**entry_for(model), "inputs": inputs}
    is_hidden = not any(
        row.name == name and "=" in row.text
        for row in probe_node(netron, model, entry).picture.rows
    )
    if record(model).drawing.defaults is not Defaults.INVERTED:
        assert is_hidden == record(model).members.inputs_by_name


def slots_of(netron, model, side, *slots):
    """By name, how many connections each of the probe's slots has."""
    node = probe_node(netron, model, {**entry_for(model), side: list(slots)})
    return {one.name: len(one.connections or ()) for one in getattr(node, side)}


@proves("labelled_lists", "variadic_markers", "optional_markers", "omits_absent_inputs")
@pytest.mark.parametrize("side", SIDES)
def test_labels_and_markers(netron, model, side):
    framework = record(model)
    first, second = {"name": "first"}, {"name": "second"}
    plain = slots_of(netron, model, side, first, second)
    assert ("first" in plain) == (side in framework.members.labelled_lists)
    if "first" not in plain:
        assert framework.variadic(side) is framework.optional(side) is None
        return
    if plain.get("second"):
        for marker in (Marker.LIST, Marker.VARIADIC, Marker.TENSORS):
            marked = slots_of(netron, model, side, {**first, marker.key: marker.content}, second)
            assert (marked["first"] == 2) == (marker is framework.variadic(side)), marker

    def shows_absent(**keys):
        return "third" in slots_of(netron, model, side, first, second, {"name": "third", **keys})

    if side == "inputs" and framework.members.omits_absent_inputs:
        assert not shows_absent() and shows_absent(optional=False)
    elif shows_absent():
        for marker in (Marker.OPTION, Marker.OPTIONAL):
            is_omitted = not shows_absent(**{marker.key: marker.content})
            assert is_omitted == (marker is framework.optional(side)), marker
    else:
        assert framework.optional(side) is None


@proves("slots_name_attributes")
def test_whether_a_slot_hides_the_attribute_that_it_names(netron, model):
    name = first_of(model, int)
    named = {**entry_for(model), "outputs": [{"name": "y", "typeAttr": name}, {"name": "z"}]}
    before, after = (probe_node(netron, model, one) for one in (entry_for(model), named))
    assert (row_names(before) != row_names(after)) == record(model).members.slots_name_attributes


# Faults on which a loader throws


@proves("nameless_attribute_throws", where=lambda model: len(model.values) > 1)
def test_a_nameless_attribute(netron, model):
    entry = entry_for(model)
    entry[parameter_list(model)].insert(0, {})
    assert throws(netron, model, entry) == record(model).faults.nameless_attribute_throws


@proves(
    "walked_lists",
    "lists_throwing_on_text",
    where=lambda m: not record(m).faults.needs_every_attribute,
)
def test_something_else_in_place_of_a_list(netron, model):
    def throwing(value):
        keys = ("attributes", *SIDES, "constants")
        return {key for key in keys if throws(netron, model, {**entry_for(model), key: value})}

    assert throwing(5) == record(model).faults.walked_lists
    assert throwing("x") == record(model).faults.lists_throwing_on_text


@proves("needs_every_slot")
def test_too_few_inputs(netron, model):
    entry = {**entry_for(model), "inputs": [{"name": "x"}]}
    assert throws(netron, model, entry) == record(model).faults.needs_every_slot


# What is drawn


@proves("needs_attribute_list", where=lambda model: not record(model).faults.needs_every_attribute)
def test_an_empty_list_of_attributes(netron, model):
    empty, absent = (
        probe_node(netron, model, {**model.probe, **keys}) for keys in ({"attributes": []}, {})
    )
    assert (empty.picture != absent.picture) == record(model).drawing.needs_attribute_list


@proves("hides_attributes")
def test_visible_on_an_attribute(netron, model):
    name = first_of(model, int)
    changes = is_drawn(netron, model, name) != is_drawn(netron, model, name, visible=False)
    assert changes == record(model).drawing.hides_attributes


@proves("hides_inputs", "draws_weights_and_lists")
def test_visible_on_a_weight(netron, model):
    framework = record(model)
    inputs = [{"name": "x"}, {"name": "weight", "visible": False}]
    node = probe_node(netron, model, {**entry_for(model), "inputs": inputs})
    weight = next((one for one in node.inputs if one.name == "weight" and one.weights), None)
    if weight:
        assert weight.visible == (
            framework.drawing.draws_weights_and_lists or not framework.drawing.hides_inputs
        )
    if (name := first_of(model, list)) and framework.drawing.hides_attributes:
        assert is_drawn(netron, model, name, visible=False) == (
            framework.drawing.draws_weights_and_lists
            or framework.drawing.defaults is Defaults.INVERTED
        )


HIDING_DEFAULTS = {
    Defaults.IGNORED: "",
    Defaults.IDENTICAL: "same",
    Defaults.EQUAL: "same list",
    Defaults.EQUAL_AS_TEXT: "same text list",
    Defaults.REPEATING: "same list repeating",
    Defaults.BROADCAST: "same item",
    Defaults.ANY: "same text other list repeating item",
    Defaults.INVERTED: "text other list repeating item",
}


@proves("defaults", "uncompared_types")
def test_which_defaults_hide(netron, model):
    framework = record(model)
    expected = HIDING_DEFAULTS[framework.drawing.defaults].split()
    is_converted = framework.types.accepted_types or framework.types.raw_parameters
    for kind, type_name in ((int, "int64"), (str, "string"), (bool, "boolean")):
        if not (name := first_of(model, kind)) or name in framework.drawing.hidden_attributes:
            continue
        value = model.values[name]
        typed = {"type": "int32"} if is_converted and kind is int else {}
        if type_name in framework.drawing.uncompared_types:
            assert is_drawn(netron, model, name, default=value)
        elif kind is int:
            tried = {"same": value, "text": str(value), "other": 9}
            hiding = [
                k
                for k, one in tried.items()
                if not is_drawn(netron, model, name, default=one, **typed)
            ]
            assert hiding == [key for key in expected if key in tried]
        else:
            assert is_drawn(netron, model, name, default=value) != ("same" in expected)
    if (name := first_of(model, list)) and not framework.drawing.draws_weights_and_lists:
        typed = {"type": "int32[]"} if framework.types.accepted_types else {}
        tried = {"list": [3, 3], "repeating": [3, None], "item": 3}
        hiding = [
            k for k, one in tried.items() if not is_drawn(netron, model, name, default=one, **typed)
        ]
        assert hiding == [key for key in expected if key in tried]


@proves("ignores_zero_default", models=only("caffe2", "ncnn", "keras", "tflite", "openvino"))
def test_a_default_of_zero(netron, model):
    name = first_of(model, int)
    zeroed = dataclasses.replace(model, content=re.sub(r'(?<=[ ="])4\b', "0", model.content))
    typed = {"type": "int32", "default": 0}
    assert is_drawn(netron, zeroed, name, **typed) == record(model).drawing.ignores_zero_default


@proves("float32_values", models=only("onnx"))
def test_a_default_with_too_many_bits(netron, model):
    def hides(default):
        entry = {
            **model.probe,
            "name": "LeakyRelu",
            "attributes": [{"name": "alpha", "default": default}],
        }
        return not netron.open(model, [entry]).nodes[1].picture.rows

    assert hides(0.009999999776482582)
    assert hides(0.01) != record(model).drawing.float32_values


@proves("null_default_throws")
def test_a_null_default(netron, model):
    entry = entry_for(model, {first_of(model, int): {"default": None}})
    assert throws(netron, model, entry) == record(model).drawing.null_default_throws


@proves(
    "hidden_attributes",
    models=only("keras", "paddle", "tf", "hailo", "pytorch", "tflite", "circle"),
)
def test_attributes_that_are_always_hidden(netron, model):
    old = first_of(model, int)
    for name in record(model).drawing.hidden_attributes:
        # The probe has some of them already; for the others, one of its attributes is renamed.
        is_there = isinstance(model.content, bytes) or name in model.content.replace("_name", "")
        other = (
            model
            if is_there
            else dataclasses.replace(model, content=model.content.replace(old, name))
        )
        assert not is_drawn(netron, other, name), name


# Types


@proves("enum_default", "schema", "enum_lists", where=lambda model: model.enum)
def test_enums(netron, model):
    framework, (name, enum, number, member) = record(model), model.enum
    assert framework.script.schema or framework.script.enum_lists
    assert shown_value(probe_node(netron, model, entry_for(model)), name) == str(number)
    assert (
        shown_value(probe_node(netron, model, entry_for(model, {name: {"type": enum}})), name)
        == member
    )
    if framework.drawing.enum_default is not EnumDefault.EITHER:
        hiding = [
            one
            for one in (member, number)
            if not is_drawn(netron, model, name, type=enum, default=one)
        ]
        assert hiding == [member if framework.drawing.enum_default is EnumDefault.NAME else number]


@proves("reader_types", models=only("tengine"))
def test_the_reader_and_not_the_entry_decodes(netron, model):
    node = probe_node(netron, model, entry_for(model, {"axis": {"type": "float32"}}))
    assert record(model).script.reader_types and shown_value(node, "axis") == "4"


@proves("accepted_types", "null_type_throws", "lists_need_size")
def test_the_types_that_a_loader_accepts(netron, model):
    framework, name = record(model), first_of(model, int)

    def load_error(type_name, **keys):
        entry = entry_for(model, {name: {"type": type_name, **keys}})
        return netron.open(model, with_others(netron, model, entry)).error

    assert bool(load_error("Unheard")) == bool(framework.types.accepted_types)
    assert bool(load_error(None)) == framework.types.null_type_throws
    assert bool(load_error("int32[]")) == framework.types.lists_need_size
    if framework.types.accepted_types:
        strict = {one for other in FRAMEWORKS.values() for one in other.types.accepted_types}
        errors = {one: load_error(one, size="0") or "" for one in (*strict, "int64[]", "uint32")}
        accepted = {one for one, error in errors.items() if "attribute type" not in error}
        assert accepted == set(framework.types.accepted_types)


@proves(
    "passes_types",
    where=lambda model: (
        not set(record(model).types.accepted_types) - {"graph"}
        or "graph" in record(model).types.accepted_types
    ),
)
def test_a_graph_type_on_a_number(netron, model):
    entry = entry_for(model, {first_of(model, int): {"type": "graph"}})
    assert throws(netron, model, entry) == record(model).types.passes_types


@proves(
    "typed_values_are_text",
    where=lambda model: (
        first_of(model, list)
        and record(model).types.passes_types
        and not record(model).types.accepted_types
    ),
)
def test_whether_a_typed_list_stays_one(netron, model):
    name = first_of(model, list)
    node = probe_node(netron, model, entry_for(model, {name: {"type": "label"}}))
    value = next(one.value for one in (*node.attributes, *node.inputs) if one.name == name)
    assert isinstance(value, str) == record(model).types.typed_values_are_text


@proves("passes_only_text", models=only("tf", "keras", "ncnn", "caffe2", "acuity"))
def test_a_type_that_is_no_string(netron, model):
    entry = entry_for(model, {first_of(model, list): {"type": 5}})
    assert throws(netron, model, entry) != record(model).types.passes_only_text


@proves(
    "types_throwing_on_lists", models=only("mxnet", "openvino", "onnx", "mnn", "keras", "caffe")
)
def test_a_type_of_one_value_on_a_list(netron, model):
    framework = record(model)
    tried = ["boolean"] if framework.types.accepted_types else ["boolean", "DataType"]
    entries = {one: entry_for(model, {first_of(model, list): {"type": one}}) for one in tried}
    throwing = {one for one in tried if throws(netron, model, entries[one])}
    assert throwing == set(framework.types.types_throwing_on_lists)


STRUCTURED_VALUES = {
    "caffe2": ("i: 4", 'n { name: "body" }'),
    "tf": ('"groups" value { i: 2 }', '"groups" value { func { name: "Abs" } }'),
}


@proves("structured_types", models=only(*STRUCTURED_VALUES))
def test_a_structured_type_on_such_a_value(netron, model):
    other = dataclasses.replace(model, content=model.content.replace(*STRUCTURED_VALUES[model.id]))
    assert other.content != model.content
    for type_name in record(model).types.structured_types:
        assert not throws(
            netron, other, entry_for(model, {first_of(model, int): {"type": type_name}})
        )


@proves(
    "converting_types", "raw_parameters", where=lambda model: not record(model).types.accepted_types
)
def test_the_types_that_change_a_value(netron, model):
    framework = record(model)
    if framework.types.raw_parameters and isinstance(model.content, str):
        model = dataclasses.replace(model, content=model.content.replace("0=4 -", "0=4.50 -"))

    def shown(type_name):
        entry = entry_for(model, {name: {"type": type_name} for name in list(model.values)[:1]})
        opened = netron.open(model, with_others(netron, model, entry))
        return opened.error or [one.picture for one in opened.nodes]

    tried = ["int32", "int64", "float32", "float32[]", "boolean", "string", "shape"]
    if model.id != "armnn":  # Its schema has an enum of this name.
        tried.append("DataType")
    changing = {one for one in tried if shown(one) != shown("label")}
    if model.id == "ncnn-binary":
        assert changing <= set(framework.types.converting_types)
    else:
        assert changing == set(framework.types.converting_types)


@proves("language", models=only("mlir", "caffe"))
def test_types_with_a_grammar(netron, model):
    text = re.sub(r'"type": "', '"type": "<', json.dumps(netron.entries(model)))
    assert (
        bool(thrown(netron.open(model, text))) == language_of(record(model)).types_are_constraints
    )


@proves("input_list", models=only("mlir", "caffe", "ncnn"))
def test_the_list_that_names_the_inputs(netron, model):
    names = {key: [{"name": f"in_{key}", "type": "AnyType"}] for key in ("inputs", "operands")}
    entry = {**model.probe, **names}
    if language_of(record(model)).types_are_constraints:
        names["operands"].append({"name": "rhs", "type": "AnyType"})
        entry["assemblyFormat"] = "$in_operands `,` $rhs `:` type($result)"
        entry["results"] = [{"name": "result", "type": "AnyType"}]
    assert probe_node(netron, model, entry).inputs[0].name == f"in_{record(model).keys.input_list}"


TRIED["title_pattern"] = {model.framework for model in TITLED.values()}  # In test_picture.py.

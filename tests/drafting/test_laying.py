"""Tests that merging proposed keys into an entry adds only missing ones, in the file's layout."""

import json

import pytest

from metadata_ls.drafting.draft import WRITTEN, Draft, Origin
from metadata_ls.drafting.laying import lay
from metadata_ls.text.edits import apply_edits
from tests.support import parse

KNOWN, GUESS = Origin("a schema"), Origin("a vote", is_guess=True)
CONV = {
    "name": "Conv",
    "category": "Layer",
    "inputs": [{"name": "input"}, {"name": "weight"}],
    "attributes": [{"name": "group", "type": "int32", "default": 1}],
}


def laid(text, fields, origin=KNOWN, framework="caffe"):
    """Returns the merged text and entry, and checks that merging again changes nothing."""
    file, draft = parse(text, framework), Draft(fields, origin)
    edits, [entry], _ = lay(file, [(file.operators[0], draft)])
    after = apply_edits(file.document.buffer.text, edits)
    again = parse(after, framework)
    assert lay(again, [(again.operators[0], draft)]).edits == []
    return after, entry


@pytest.mark.parametrize(
    "written",
    [
        {},
        {"category": "", "inputs": []},
        {"inputs": [{"name": "input"}], "attributes": [{"name": "group"}]},
        {"inputs": [{"name": ""}, {}], "attributes": []},
    ],
)
@pytest.mark.parametrize("wrapped", [False, True])
@pytest.mark.parametrize(("indent", "newline"), [(2, "\n"), ("\t", "\r\n"), (None, "")])
def test_an_entry_is_filled_in_its_files_layout(written, wrapped, indent, newline):
    def text(fields):
        body = {key: value for key, value in fields.items() if key != "name"}
        entries = [
            ("Conv", body),
            ("Relu", {"inputs": [{"name": "x"}], "outputs": [{"name": "y"}]}),
        ]
        values = [
            {"name": name, **({"schema": keys} if wrapped else keys)} for name, keys in entries
        ]
        return json.dumps(values, indent=indent).replace("\n", newline)

    assert laid(text(written), CONV)[0] == text(CONV)


def test_members_on_one_line_get_their_like():
    text = '[\n  {\n    "name": "Conv",\n    "inputs": [\n      { "name": "x" }%s\n    ]\n  }\n]'
    after, _ = laid(text % "", {"inputs": CONV["inputs"]})
    assert after == text % ',\n      { "name": "weight" }'


def test_a_bare_name_among_wrapped_entries_gets_the_wrapper():
    entries = [{"name": "Conv"}, {"name": "Relu", "schema": {"category": "Activation"}}]
    after, _ = laid(entries, {"category": "Layer"})
    assert json.loads(after)[0] == {"name": "Conv", "schema": {"category": "Layer"}}


def test_what_is_written_stays_and_each_difference_is_listed():
    written = {**CONV, "category": "Pool", "attributes": [{"name": "group", "type": "string"}]}
    after, entry = laid([written], CONV)
    assert json.loads(after) == [written]
    assert entry.disagreements == [
        (("category",), ("Pool", WRITTEN), ("Layer", KNOWN)),
        (("attributes", 0, "type"), ("string", WRITTEN), ("int32", KNOWN)),
    ]


def test_only_new_values_have_the_drafts_origin():
    _, entry = laid([{**CONV, "attributes": [{"name": "pad"}, {"name": "group"}]}], CONV)
    assert [path for path, claim in entry.claims() if claim.origin == KNOWN] == [
        ("attributes", 1, "type"),
        ("attributes", 1, "default"),
    ]


@pytest.mark.parametrize(("origin", "count"), [(KNOWN, 1), (GUESS, 0)])
def test_positional_attributes_are_never_guessed(origin, count):
    after, _ = laid([{"name": "Conv"}], CONV, origin, "ncnn")
    assert len(json.loads(after)[0].get("attributes", [])) == count


@pytest.mark.parametrize("slot", [{"name": "bias"}, {"name": "input", "option": "variadic"}])
def test_no_guess_follows_an_input_that_differs_or_takes_the_rest(slot):
    written = {"name": "Conv", "inputs": [slot]}
    after, _ = laid([written], {"inputs": CONV["inputs"]}, GUESS, "tengine")
    assert json.loads(after) == [written]


@pytest.mark.parametrize("inputs", [None, "x", [1], {"name": "x"}])
def test_a_list_that_is_malformed_is_left_as_it_is(inputs):
    after, entry = laid([{**CONV, "inputs": inputs}], CONV)
    assert json.loads(after) == [{**CONV, "inputs": inputs}]
    assert {claim.origin for _, claim in entry.claims()} == {WRITTEN}


def test_a_draft_without_an_entry_lands_in_its_sorted_place():
    file = parse([{"name": "Add"}, {"name": "Relu"}])
    edits = lay(file, [(None, Draft(CONV, KNOWN))]).edits
    after = json.loads(apply_edits(file.document.buffer.text, edits))
    assert after == [{"name": "Add"}, CONV, {"name": "Relu"}]


@pytest.mark.parametrize(("is_shown", "type_after"), [(True, "PoolMethod"), (False, "int32")])
def test_a_type_is_replaced_only_if_it_is_shown_to_hide_an_enum(is_shown, type_after):
    written = {"name": "Pooling", "attributes": [{"name": "pool", "type": "int32"}]}
    offered = {"attributes": [{"name": "pool", "type": "PoolMethod"}]}
    after, _ = laid([written], offered, Origin("a schema", uncovers_enum=is_shown))
    assert json.loads(after)[0]["attributes"] == [{"name": "pool", "type": type_after}]

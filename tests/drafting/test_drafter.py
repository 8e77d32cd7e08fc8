"""Tests which values are proposed for an entry, their sources, and that all features agree."""

import json
from unittest.mock import Mock

import pytest

from metadata_ls.drafting.draft import Origin
from metadata_ls.drafting.drafter import draft_entry
from metadata_ls.drafting.peers import Peers
from metadata_ls.drafting.question import Question
from metadata_ls.drafting.sources import mlir_generic
from metadata_ls.ide.actions.category_action import category_action
from metadata_ls.ide.inspection.questions import Questions
from metadata_ls.runtime.gaps import Gap, GapKind
from metadata_ls.runtime.metadata import Metadata
from metadata_ls.runtime.opened import ModelNode, NodeArgument
from metadata_ls.text.edits import apply_edits
from tests.support import completions, cursor, parse, workspace

VOTERS = ("om", "dlc", "qnn", "uff", "mnn", "tnn")


def convolutions(*lists):
    """Makes one other framework's file with a `Conv` entry for each list of input names."""
    return [
        parse([{"name": "Conv", "inputs": [{"name": name} for name in names.split()]}], framework)
        for framework, names in zip(VOTERS, lists, strict=False)
    ]


def node(*inputs, attributes=()):
    """Makes a model's node that has no entry. An input with a dot in its name is a weight."""
    slots = tuple(
        NodeArgument(str(position), None, True, (name,), weights=int("." in name))
        for position, name in enumerate(inputs)
    )
    values = tuple(NodeArgument(name, "int64", True) for name in attributes)
    return ModelNode("n", "Op", None, None, None, None, None, False, None, slots, (), values)


def drafted(others, nodes=(), framework="caffe", name="Conv", folder=None):
    file = parse([], framework, folder)
    return draft_entry(Question(file, {"name": name}, Peers(others), nodes))


def input_names(draft):
    return " ".join(slot["name"] for slot in draft.fields.get("inputs", ()))


@pytest.mark.parametrize(
    ("lists", "expected"),
    [
        (["input weight"], ""),
        (["X W", "input weight", "input weight"], "input weight"),
        (["input weight", "input weight", "weight input"], "input weight"),
        (["input weight", "input weight", "weight input", "weight input"], ""),
    ],
)
def test_inputs_need_two_votes_and_two_thirds_and_synonyms_vote_together(lists, expected):
    assert input_names(drafted(convolutions(*lists))) == expected


def test_only_lists_as_long_as_the_nodes_vote():
    others = convolutions(*["input weight"] * 2, *["input weight bias"] * 4)
    assert input_names(drafted(others, [node("a", "b")])) == "input weight"


def test_each_name_remembers_its_source():
    others = convolutions(*["data weight bias"] * 2)
    draft = drafted(others, [node("a", "conv.kernel", "c", attributes=["group"])])
    assert input_names(draft) == "data kernel bias"
    origins = {path: claim.origin for path, claim in draft.claims()}
    assert origins["inputs", 0, "name"] == Origin("2 of 2 other frameworks", is_guess=True)
    assert origins["inputs", 1, "name"] == Origin("the model's weights", is_guess=True)
    assert origins["attributes", 0, "type"] == Origin("the model's nodes", is_guess=False)


def test_a_guessed_order_that_the_model_contradicts_gives_no_name():
    draft = drafted(convolutions(*["weight data"] * 2), [node("a", "conv.weight")])
    assert input_names(draft) == "input weight"
    assert draft.origin_of(("inputs", 0, "name")).source == "the model's weights"


def test_the_frameworks_own_dialect_outranks_a_vote_and_the_difference_is_listed():
    operands = [{"name": "filter"}, {"name": "input"}]
    dialect = parse([{"name": "tfl.conv", "operands": operands}], "mlir")
    draft = drafted([dialect, *convolutions(*["input filter"] * 3)], framework="tflite")
    assert input_names(draft) == "filter input"
    path, kept, rejected = draft.disagreements[0]
    assert (path, kept) == (("inputs", 0, "name"), ("filter", Origin("mlir tfl.conv")))
    assert (rejected.value, rejected.origin.is_guess) == ("input", True)


def test_the_schema_outranks_the_nodes(netron_dir):
    draft = drafted([], [node(attributes=["other"])], "tflite", "Softmax", netron_dir)
    assert [attribute["name"] for attribute in draft.fields["attributes"]] == ["beta"]
    assert draft.origin_of(("attributes", 0, "default")) == Origin("the tflite loader")


def test_positional_attributes_are_not_taken_from_nodes():
    assert "attributes" not in drafted([], [node(attributes=["size"])], "ncnn").fields


def test_a_slot_that_no_source_knows_gets_no_name():
    assert "inputs" not in drafted([], [node("a", "b")], "caffe", "Mine").fields


def test_mlir_gets_operands_that_admit_any_type():
    others = convolutions(*["input weight"] * 2)
    fields = drafted(others, [node("a", "b")], "mlir", "acme.conv").fields
    assert fields["operands"] == [{"name": name, "type": "AnyType"} for name in ("input", "weight")]


@pytest.mark.parametrize(("only", "votes"), [(None, 2), (["operands"], 1), (["category"], 0)])
def test_a_dialect_votes_once_on_each_wanted_list(only, votes, monkeypatch):
    vote = Mock(wraps=mlir_generic.agreed_slots)
    monkeypatch.setattr(mlir_generic, "agreed_slots", vote)
    question = Question(parse([], "mlir"), {"name": "acme.op"}, Peers([]), [node("a", "b")], only)
    names = [slot["name"] for slot in draft_entry(question).fields.get("operands", ())]
    assert names == (["operand0", "operand1"] if votes else [])
    assert vote.call_count == votes


def test_a_new_version_takes_the_category_of_the_others():
    first = {"name": "Mine", "module": "ai.onnx", "version": 1}
    file = parse([{**first, "category": "Pool"}], "onnx")
    draft = draft_entry(Question(file, {**first, "version": 2}, Peers([])))
    assert draft.fields == {**first, "version": 2, "category": "Pool"}


def test_completion_the_action_and_inspect_agree_on_netrons_own_files(netron_dir, tmp_path):
    path = tmp_path / "uff-metadata.json"
    path.write_text("[]")
    metadata = Metadata(netron_dir, [path], workspace())
    others, questions = metadata.others(path.name), Questions(metadata)
    offered = completions(cursor("[$0]", "uff"), others)
    entries = [json.loads(text)[0] for label, text in offered.items() if label != "new operator"]
    assert 20 < sum("category" in entry for entry in entries) < len(entries)
    assert 20 < sum("inputs" in entry for entry in entries) < len(entries)
    for entry in entries:
        identity = {"name": entry["name"]}
        nodes = (node(*"x" * len(entry["inputs"])),) if "inputs" in entry else (node(),)
        question = questions.about_missing(Gap(GapKind.NO_ENTRY, path.name, identity, nodes))
        question.shipped = None
        assert draft_entry(question).fields == entry
        bare = parse([identity], "uff")
        actions = category_action(bare, bare.operators[0], others)
        edits = [edit for action in actions for edit in action.edits]
        [mended] = json.loads(apply_edits(bare.document.buffer.text, edits))
        assert mended.get("category") == entry.get("category")


def test_a_mode_that_nodes_show_as_a_number_gets_its_enum(netron_dir):
    mode = NodeArgument("opType", None, True, text="2", value=2)
    draft = drafted([], [node()._replace(attributes=(mode,))], "mnn", "BinaryOp", netron_dir)
    assert draft.fields["attributes"][0] == {"name": "opType", "type": "BinaryOpOperation"}

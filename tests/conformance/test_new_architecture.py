"""Tests in the real Netron the graph that `inspect --add` writes for a new GGUF architecture."""

import json

import pytest

from tests.conformance.models.encoding import gguf

NAME = "gguf-metadata.json"


@pytest.fixture
def drafted(inspect, netron, tmp_path):
    """Adds the architecture of a model with these tensors to an empty file, and draws the model."""

    def drafted(tensors, architecture="novel"):
        model, file = tmp_path / "net.gguf", tmp_path / NAME
        model.write_bytes(gguf(architecture, tensors, {"block_count": 2}))
        file.write_text("[]\n")
        code, out, messages = inspect("--add", model)
        assert "(a guess)" in messages
        nodes = netron.driver.open(model, {NAME: file.read_text()}).nodes
        unconnected = {node.name for node in nodes if not node.outputs}
        assert code == (1 if unconnected else 0)
        assert all(f'"{name}"' in out.partition("Left for you")[2] for name in unconnected)
        weights = [name for node in nodes for slot in node.inputs for name in slot.connections]
        assert sorted(name for name in weights if name in tensors) == sorted(tensors)
        assert "weights" not in [node.type_name for node in nodes]
        return json.loads(file.read_text())[0]["graph"], nodes

    return drafted


def in_blocks(*names, part=""):
    return [f"{part}blk.{index}.{name}.weight" for index in range(2) for name in names]


def wiring(nodes):
    return [(node.name, node.type_name, node.category, node.inputs, node.outputs) for node in nodes]


def test_unknown_tensors_get_nodes_in_the_models_order(drafted):
    _, nodes = drafted(["stem.weight", *in_blocks("conv1", "bn1", "conv2"), "head.weight"])
    assert [node.name for node in nodes] == ["stem", *["conv1", "bn1", "conv2"] * 2, "head"]
    assert [node.category for node in nodes[1:3]] == ["Layer", "Normalization"]


def test_a_transformer_is_wired_as_netron_wires_its_nearest_architecture(drafted, netron, tmp_path):
    attention = ("attn_q", "attn_k", "attn_v", "attn_output")
    blocks = in_blocks("ffn_down", "ffn_gate", "ffn_up", "ffn_norm", "attn_norm", *attention)
    tensors = ["output.weight", "token_embd.weight", *blocks, "output_norm.weight"]
    graph, nodes = drafted(tensors)
    assert [node["name"] for node in graph["output"]] == ["output_norm", "output"]
    (tmp_path / "llama.gguf").write_bytes(gguf("llama", tensors, {"block_count": 2}))
    assert wiring(nodes) == wiring(netron.driver.open(tmp_path / "llama.gguf", {}).nodes)


def test_experts_biases_and_a_tensor_of_its_own_all_find_a_node(drafted):
    experts = [f"ffn_{kind}.{number}" for kind in ("up", "down") for number in range(2)]
    blocks = in_blocks("attn_norm", "attn_q", "ffn_norm", "ffn_gate_inp", *experts, "twist")
    graph, _ = drafted([*blocks, "blk.0.attn_norm.bias"])
    nodes = {node["name"]: node for node in graph["blocks"]}
    assert nodes["attn_norm"]["type"] == "LAYER_NORM"
    assert nodes["ffn_up_exps"]["tensors"] == ["ffn_up.{N}"]
    assert "twist" in nodes


def test_an_encoder_and_a_decoder_get_their_own_parts(drafted):
    names = ("attn_norm", "attn_q", "ffn_norm", "ffn_up", "ffn_down")
    encoder = [*in_blocks(*names, part="enc."), "enc.output_norm.weight"]
    graph, _ = drafted(["token_embd.weight", *encoder, *in_blocks(*names, part="dec.")])
    assert [node["name"] for node in graph["encoder"]["output"]] == ["output_norm"]
    assert graph["decoder"]["blocks"][1]["tensors"] == ["dec.attn_q"]


def test_a_tensor_whose_name_looks_like_a_typo_gets_its_node(drafted):
    graph, _ = drafted(in_blocks("attn_norm", "ffn_up", "ffn_dawn"))
    assert graph["blocks"][-1]["name"] == "ffn_dawn"


def edge_problems(inspect):
    rows = json.loads(inspect("--output-format", "json", "net.gguf")[1])
    return [(row["count"], row["detail"]) for row in rows if row["problem"] == "no-edges"]


def test_a_block_without_edges_is_reported_until_it_has_names_that_netron_knows(
    drafted, inspect, tmp_path
):
    graph, _ = drafted(in_blocks("first", "widen", "narrow"))
    [(count, detail)] = edge_problems(inspect)
    assert count == 6 and 'no edges to or from "first", "widen" and "narrow"' in detail
    assert "--add" not in inspect("net.gguf")[1]
    for node, known in zip(graph["blocks"], ("attn_norm", "ffn_up", "ffn_down"), strict=True):
        node.update(name=known, tensors=[node["name"]])
    (tmp_path / NAME).write_text(json.dumps([{"name": "novel", "graph": graph}]))
    assert edge_problems(inspect) == []


def test_one_unknown_node_in_a_known_block_is_reported_alone(drafted, inspect):
    drafted(in_blocks("attn_norm", "ffn_up", "ffn_down", "twist"))
    [(count, detail)] = edge_problems(inspect)
    assert count == 2 and 'from "twist".' in detail


def test_missing_edges_in_netrons_own_architecture_get_only_a_note(inspect, tmp_path):
    (tmp_path / "net.gguf").write_bytes(gguf("llama", in_blocks("ffn_up"), {"block_count": 2}))
    code, _, messages = inspect("net.gguf")
    assert code == 0 and 'no edges to or from "ffn_up"' in messages

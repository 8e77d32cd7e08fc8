"""Tests the findings in GGUF architectures, and compares them with what Netron draws."""

import json

import pytest

from metadata_ls.netron.loader.wiring import TODAYS_WIRING
from tests.conformance.models.encoding import gguf
from tests.conformance.models.model import Model
from tests.support import findings, fixed, open_loader, parse, reports

NORM = {"name": "attn_norm", "type": "RMS_NORM"}
ATTENTION = {"name": "attention", "type": "MULTI_HEAD_ATTENTION", "tensors": ["attn_q", "attn_k"]}
UP, DOWN = ({"name": name, "type": "MUL_MAT"} for name in ("ffn_up", "ffn_down"))
SOUND = [NORM, ATTENTION, UP, DOWN]
TENSORS = [
    f"blk.0.{name}.weight" for name in ("attn_norm", "attn_q", "attn_k", "ffn_up", "ffn_down")
]
SETTINGS = {"block_count": 1, "attention.head_count": 4, "attention.layer_norm_rms_epsilon": 1}
MODEL = Model("gguf", "tiny.gguf", gguf("tiny", TENSORS, SETTINGS), {"name": "tiny"})


def architecture(*blocks, name="tiny", **sections):
    return {"name": name, "graph": {"blocks": list(blocks), **sections}}


def drawn(netron, entry):
    opened = netron.open(MODEL, [entry])
    assert opened.error is None
    return [(node.name, node.picture, node.inputs) for node in opened.nodes]


FAULTS = [
    ([*SOUND, UP | {"type": "ADD"}], "shadowed-node", '"ffn_up"'),
    ([NORM, ATTENTION, UP, DOWN | {"tensors": ["ffn_up"]}], "shadowed-node", '"ffn_up"'),
    ([NORM, UP | {"tensors": ["attn_q", "attn_k"]}, ATTENTION, DOWN], "shadowed-node", '"attn_q"'),
    (
        [NORM, ATTENTION | {"tensors": ["attn_q ", "attn_k"]}, UP, DOWN],
        "stray-whitespace",
        '"attn_q "',
    ),
    ([NORM, ATTENTION | {"tensors": ["atn_q", "attn_k"]}, UP, DOWN], "misspelt-node", '"atn_q"'),
    ([NORM, ATTENTION | {"tensors": ["attn-q", "attn_k"]}, UP, DOWN], "misspelt-node", '"attn-q"'),
    ([NORM, ATTENTION | {"name": "atention"}, UP, DOWN], "misspelt-node", '"atention"'),
    ([NORM, ATTENTION, UP | {"name": "ffn_pu"}, DOWN], "misspelt-node", '"ffn_pu"'),
    *(
        ([NORM | {"name": name}, ATTENTION, UP, DOWN], "misspelt-node", f'"{name}"')
        for name in ("attn_n0rm", "attnxnorm", "attn_no_m")
    ),
    ([NORM | {"type": "RMS_NROM"}, ATTENTION, UP, DOWN], "misspelt-node", '"RMS_NROM"'),
    ([NORM | {"type": "rms_norm"}, ATTENTION, UP, DOWN], "misspelt-node", '"rms_norm"'),
    ([NORM, {"name": "attention", "tensor": ["attn_q"]}, UP, DOWN], "unknown-key", '"tensor"'),
]


@pytest.mark.parametrize(("blocks", "code", "marked"), FAULTS)
@pytest.mark.parametrize("has_loader", [False, True])
def test_a_fault_is_reported(netron_dir, blocks, code, marked, has_loader):
    found = findings([architecture(*blocks)], "gguf", netron_dir if has_loader else None)
    assert found[0] == (code, "warning", marked)
    assert {finding[0] for finding in found} == {code}


@pytest.mark.parametrize("blocks", [fault[0] for fault in FAULTS])
def test_netron_draws_each_fault_otherwise(netron, blocks):
    assert drawn(netron, architecture(*blocks)) != drawn(netron, architecture(*SOUND))


def test_a_misspelt_section_is_reported_though_the_loader_has_the_word(netron_dir):
    entry = {"name": "tiny", "graph": {"block": SOUND}}
    assert findings([entry], "gguf", netron_dir) == [("unknown-key", "warning", '"block"')]


@pytest.mark.parametrize(
    "blocks",
    [[*SOUND, UP], [NORM, ATTENTION | {"tensors": ["attn_q", "attn_k", "attn_q"]}, UP, DOWN]],
)
def test_a_plain_repeat_is_removed_and_netron_draws_the_same(netron, blocks):
    assert json.loads(fixed([architecture(*blocks)], "gguf")) == [architecture(*SOUND)]
    assert drawn(netron, architecture(*blocks)) == drawn(netron, architecture(*SOUND))


@pytest.mark.parametrize(
    "entry",
    [
        architecture(*SOUND),
        architecture(UP | {"tensors": ["ffn_up.{N}", "ffn_up"]}),
        architecture(encoder={"blocks": SOUND}, decoder={"blocks": SOUND}),
        architecture(ATTENTION | {"tensors": ["attn_o", "attn_kv", "attn_kv_b", "attn_output_a"]}),
        architecture({"name": "ffn_post_norm_3", "type": "MAMBA3"}),
        architecture({"name": "pre"}),
    ],
)
def test_what_differs_on_purpose(entry):
    assert findings([entry], "gguf") == []


@pytest.mark.parametrize(("others", "expected"), [(4, []), (5, ['"lantern_gaet"'])])
def test_the_file_itself_says_what_is_common(others, expected):
    entries = [
        architecture({"name": "lantern_gate"}, name=f"a{number}") for number in range(others)
    ]
    entries.append(architecture({"name": "lantern_gaet"}))
    assert [finding[2] for finding in findings(entries, "gguf")] == expected


def test_a_typo_is_still_reported_when_its_architecture_is_copied():
    names = ["lantern_gate"] * 15 + ["lantern_gaet"] * 3
    entries = [architecture({"name": name}, name=f"a{n}") for n, name in enumerate(names)]
    assert [finding[2] for finding in findings(entries, "gguf")] == ['"lantern_gaet"'] * 3


def test_the_loader_beside_the_file_says_what_it_wires(tmp_path):
    script = (
        "gguf.Graph = class { f() { has(\"lantern\"); } }; read('gguf-metadata.json').graph.blocks;"
    )
    (tmp_path / "gguf.js").write_text(script)
    entry = architecture({"name": "lantren"}, {"name": "atention"})
    assert [finding[2] for finding in findings([entry], "gguf", tmp_path)] == ['"lantren"']


def test_the_wiring_without_a_loader_is_that_of_the_release(netron_dir):
    wiring = open_loader(netron_dir, "gguf").wiring
    assert wiring is not TODAYS_WIRING
    assert wiring.routed >= TODAYS_WIRING.routed
    assert wiring._replace(routed=TODAYS_WIRING.routed) == TODAYS_WIRING


def test_a_tensor_with_a_blank_is_not_called_by_its_number():
    [report] = reports(parse([architecture(ATTENTION | {"tensors": ["attn_q "]})], "gguf"))
    assert report.message.startswith('The item "attn_q " has a stray space')


@pytest.mark.parametrize("tensor", ["attn_k.weight", "blk.0.attn_k", "blk.{N}.attn_k.weight"])
def test_the_whole_name_of_a_tensor_loses_the_node_some_weights(netron, tensor):
    entry = architecture(NORM, ATTENTION | {"tensors": ["attn_q", tensor]}, UP, DOWN)
    assert findings([entry], "gguf") == [("whole-tensor-name", "warning", f'"{tensor}"')]
    assert json.loads(fixed([entry], "gguf", unsafe=True)) == [architecture(*SOUND)]
    content = gguf("tiny", [*TENSORS, "blk.0.attn_k.bias"], SETTINGS)
    model = Model("gguf", "tiny.gguf", content, {"name": "tiny"})
    nodes = [netron.open(model, [given]).nodes for given in (entry, architecture(*SOUND))]
    assert len(nodes[0]) > len(nodes[1])


def test_a_bias_may_be_led_to_a_node_of_its_own():
    entry = architecture(*SOUND, {"name": "shift", "tensors": ["attn_k.bias"]})
    assert findings([entry], "gguf") == []


@pytest.mark.parametrize(
    ("family", "meant"),
    [
        *(("decodr", "decoder"), ("Decoder", "decoder"), ("decoder_moe", "decoder-moe")),
        *(("lantren", "lantern"), ("rwkv7", None), ("vision", None), ("mlp", None)),
    ],
)
def test_a_misspelt_family(family, meant):
    entries = [
        {"name": f"a{n}", "family": name} for n, name in enumerate(["lantern"] * 5 + [family])
    ]
    assert [code for code, *_ in findings(entries, "gguf")] == ["misspelt-family"] * bool(meant)
    assert json.loads(fixed(entries, "gguf", unsafe=True))[-1]["family"] == (meant or family)

"""Tests completion, hover and navigation in the nodes of GGUF architectures."""

import json

import pytest

from metadata_ls.ide.hover.hover import hover
from metadata_ls.ide.markup import Markup
from metadata_ls.ide.navigation.navigation import references
from metadata_ls.ide.navigation.outline import outline
from metadata_ls.text.steps import finish
from tests.support import completions, cursor, parse

NORM = {"name": "attn_norm", "type": "RMS_NORM", "category": "Normalization"}
ATTENTION = {"name": "attention", "type": "MULTI_HEAD_ATTENTION", "tensors": ["attn_q", "attn_k"]}
LAMP = {"name": "lamp", "type": "GLOW", "category": "Layer", "tensors": ["wick"]}
EMBEDDING = {"name": "token_embd", "type": "EMBEDDING"}
OTHERS = [
    {"name": "ant", "family": "decoder", "graph": {"input": [EMBEDDING], "blocks": [LAMP, NORM]}},
    {"name": "bee", "graph": {"blocks": [NORM, ATTENTION]}},
    {"name": "cat", "graph": {"blocks": [NORM, ATTENTION]}},
]


def with_blocks(marked):
    own = f'{{ "name": "new", "graph": {{ "blocks": [{marked}] }} }}'
    return f"{json.dumps(OTHERS, indent=2)[:-2]},\n  {own}\n]"


def offered(marked):
    """Maps each completion's label to the architecture's `blocks` after accepting that item."""
    texts = completions(cursor(with_blocks(marked), "gguf"))
    return {label: json.loads(text)[-1]["graph"]["blocks"] for label, text in texts.items()}


def test_whole_nodes_of_the_section_the_most_used_first():
    found = offered("$0")
    assert list(found) == ["attn_norm", "attention", "lamp", "new node"]
    assert found["attention"] == [ATTENTION]


@pytest.mark.parametrize("present", ["attention", "attn_q"])
def test_no_node_that_the_architecture_has(present):
    assert list(offered(f'{{ "name": "{present}" }}, $0')) == ["attn_norm", "lamp", "new node"]


def test_a_name_brings_its_type_and_category():
    assert offered('{ "name": "at$0" }')["attn_norm"] == [NORM]
    assert offered('{ "name": "$0", "type": "ADD" }')["lamp"] == [{"name": "lamp", "type": "ADD"}]


def test_the_namesakes_type_comes_first_and_brings_its_category():
    found = offered('{ "name": "lamp", "type": "$0" }')
    assert next(iter(found.values())) == [{"name": "lamp", "type": "GLOW", "category": "Layer"}]
    assert found["MAMBA"] == [{"name": "lamp", "type": "MAMBA"}]


def test_another_type_replaces_the_category():
    found = offered('{ "name": "attn_norm", "type": "$0GLOW", "category": "Layer" }')
    assert found["RMS_NORM"] == [NORM]
    assert found["MAMBA"][0]["category"] == "Layer"


def test_the_category_follows_the_type():
    found = offered('{ "name": "x", "type": "RMS_NORM", "category": "$0" }')
    assert next(iter(found)) == "Normalization"


@pytest.mark.parametrize("typed", ["$0", '"$0"', '"w$0"'])
def test_the_namesakes_tensors_come_first(typed):
    found = offered(f'{{ "name": "lamp", "tensors": ["attn_k", {typed}] }}')
    assert list(found) == ["wick", "attn_q"]
    assert found["wick"][0]["tensors"] == ["attn_k", "wick"]


def test_a_new_architecture_from_an_existing_one():
    text = f"{json.dumps(OTHERS, indent=2)[:-2]},\n  an$0\n]"
    after = json.loads(completions(cursor(text, "gguf"))["ant"])
    assert after == [*OTHERS, OTHERS[0] | {"name": "ant-new"}]


def test_nodes_in_two_lists_of_a_new_architecture_are_laid_out_like_their_neighbours():
    text = completions(cursor("[\n  $0\n]", "gguf"))["new entry"]
    text = text.replace("[\n", f"[\n  {json.dumps(OTHERS[0])},\n", 1)
    for section, node in (("input", "token_embd"), ("blocks", "attn_norm")):
        marked = text.replace(f'"{section}": []', f'"{section}": [$0]')
        text = completions(cursor(marked, "gguf"))[node]
    assert text.splitlines()[4:-2] == [
        '    "graph": {',
        '      "input": [',
        '        { "name": "token_embd", "type": "EMBEDDING" }',
        "      ],",
        '      "blocks": [',
        '        { "name": "attn_norm", "type": "RMS_NORM", "category": "Normalization" }',
        "      ],",
        '      "output": []',
        "    }",
    ]


def test_the_forms_of_one_node_have_labels_that_differ():
    forms = [ATTENTION] * 3 + [ATTENTION | {"type": "MLA"}] * 2 + [ATTENTION | {"has_bias": True}]
    entries = [{"name": f"a{n}", "graph": {"blocks": [form]}} for n, form in enumerate(forms)]
    text = json.dumps([*entries, {"name": "new", "graph": {"blocks": []}}]).replace("[]", "[$0]")
    labels = ["attention", "attention (MLA)", "attention (has_bias: true)", "new node"]
    assert list(completions(cursor(text, "gguf"))) == labels


def test_the_families_of_the_file_come_before_the_rest_of_netrons():
    text = '[{"name": "a", "family": "lantern"}, {"name": "b", "family": "de$0"}]'
    found = completions(cursor(text, "gguf"))
    assert list(found)[:3] == ["lantern", "decoder", "decoder-moe"]
    assert json.loads(found["decoder"])[1]["family"] == "decoder"


def on(word):
    return cursor(json.dumps(OTHERS, indent=2).replace(f'"{word}"', f'"$0{word}"', 1), "gguf")


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("ant", ["family decoder", "Input token_embd", "Blocks lamp, attn_norm"]),
        ("attn_norm", ["connects the node by it", "epsilon", "2 other architectures bee, cat"]),
        ("lamp", ["lamp, wick", "has no connections", "No other architecture"]),
        ("attn_q", ["go to the node attention", "1 other architecture cat"]),
        ("MULTI_HEAD_ATTENTION", ["the node's title", "head_count"]),
    ],
)
def test_hover(word, parts):
    text = hover(on(word), [], Markup(markdown=False)).text
    assert [part for part in parts if part not in text] == []


@pytest.mark.parametrize(("word", "count"), [("attn_norm", 3), ("attn_k", 2), ("GLOW", 1)])
def test_references_reach_every_architecture(word, count):
    sites = finish(references(on(word), [], True))
    assert [site.file.document.buffer.slice(*site.span) for site in sites] == [f'"{word}"'] * count


def test_the_outline_has_the_nodes():
    first, *_ = finish(outline(parse(OTHERS, "gguf")))
    assert [child.name for child in first.children] == ["token_embd", "lamp", "attn_norm"]

"""The requests behind the picker and the comparison."""

import json

import pytest

from tests.protocol.samples import about

OWN = '[{"name": "MaxPool", "attributes": [{"name": "strides"}]}]'
OTHERS = {
    "armnn": [{"name": "Pooling2dLayer", "attributes": [{"name": "strideX"}, {"name": "strideY"}]}],
    "pytorch": [{"name": "aten::max_pool2d(Tensor self, int[2] stride) -> Tensor"}],
    "tf": [{"name": "MaxPool", "category": "Pool"}],
}


@pytest.fixture
def ask(spawn, tmp_path):
    for framework, entries in OTHERS.items():
        (tmp_path / f"{framework}-metadata.json").write_text(json.dumps(entries))
    client, uri = spawn(), (tmp_path / "nnabla-metadata.json").as_uri()
    client.initialize(tmp_path)
    client.open(uri, OWN)

    def request(method, word):
        position = {"line": 0, "character": OWN.index(word)}
        return client.request(f"metadata-ls/{method}", about(uri) | {"position": position})

    return request


def text_at(location):
    framework = location["uri"].rpartition("/")[2].removesuffix("-metadata.json")
    start, end = (location["range"][key]["character"] for key in ("start", "end"))
    return json.dumps(OTHERS[framework])[start:end]


def test_equivalents_come_best_first_with_the_catch_all_last(ask):
    found = ask("equivalents", "MaxPool")["equivalents"]
    assert [(one["framework"], one["name"], one["category"], one["catchAll"]) for one in found] == [
        ("tf", "MaxPool", "Pool", False),
        ("pytorch", "aten::max_pool2d", None, False),
        ("armnn", "Pooling2dLayer", None, True),
    ]


def test_in_a_member_they_are_that_member_s(ask):
    found = ask("equivalents", "strides")
    assert found["member"] == "strides"
    places = [text_at(one["location"]) for one in found["equivalents"]]
    assert places == ["stride", '"strideX"', '"strideY"']


def test_the_comparison_has_links_in_its_tables_and_in_its_markdown(ask, tmp_path):
    comparison = ask("compare", "MaxPool")
    rows = comparison["tables"][1]["rows"]
    (row,) = (row for row in rows if row[2] == [{"text": "strideX, strideY"}])
    assert text_at(row[3][0]["location"]) == '"strideX"'
    assert f"[tf:1]({(tmp_path / 'tf-metadata.json').as_uri()}#L1)" in comparison["markdown"]

"""The requests and options that the VS Code extension relies on."""

import json

from metadata_ls import __version__
from tests.protocol.samples import about, entries, on_first_name, write


def applied(line, edits):
    for edit in reversed(edits):
        start, end = (edit["range"][key]["character"] for key in ("start", "end"))
        line = line[:start] + edit["newText"] + line[end:]
    return line


def test_status(server, uri):
    server.open(uri, entries("A", "B"))
    status = server.request("metadata-ls/status", about(uri))
    assert status == {"framework": "caffe", "operators": 2, "version": __version__}


def test_fix_all(server, uri):
    text = '[{"name": "A", "category": "pool"},]'
    server.open(uri, text)
    edits = server.request("metadata-ls/fixAll", about(uri))["edits"]
    assert applied(text, edits) == '[{"name": "A", "category": "Pool"}]'


def test_migrate(server, uri):
    text = '[{"name": "A", "schema": {"category": "Pool"}}]'
    server.open(uri, text)
    edits = server.request("metadata-ls/migrate", about(uri))["edits"]
    assert json.loads(applied(text, edits)) == [{"name": "A", "category": "Pool"}]


def test_migrate_says_why_it_refuses(server, uri):
    server.open(uri, '[{"name": "A", "category": "Layer", "schema": {"category": "Pool"}}]')
    result = server.request("metadata-ls/migrate", about(uri))
    assert result["edits"] == []
    assert "category" in result["notes"][0]


def test_migrate_spares_a_loader_that_reads_the_wrapper(server, uri, tmp_path):
    script = "for (const item of JSON.parse(data)) types.set(item.name, item.schema);"
    (tmp_path / "caffe.js").write_text(script)
    server.open(uri, '[{"name": "A", "schema": {"category": "Pool"}}]')
    result = server.request("metadata-ls/migrate", about(uri))
    assert result["edits"] == []
    assert 'reads the "schema" wrapper' in result["notes"][0]


def test_compare(server, uri):
    server.open(uri, entries("ReLU"))
    result = server.request("metadata-ls/compare", on_first_name(uri))
    assert result["name"] == "ReLU"
    assert "onnx" in result["markdown"]


def test_a_client_that_sends_only_the_first_word_gets_a_whole_framework(spawn, tmp_path):
    names = [f"Op{number}" for number in range(1200)]
    write(tmp_path / "tnn-metadata.json", *names)
    client = spawn()
    client.initialize(tmp_path, initializationOptions={"searchesFirstWord": True})
    found = client.request("workspace/symbol", {"query": "TNN"})
    assert [one["name"] for one in found] == [f"tnn {name}" for name in names]
    assert client.request("workspace/symbol", {"query": "op7"})[0]["name"] == "Op7"


def test_node_pictures_on_request(spawn, uri):
    client = spawn()
    capabilities = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}
    client.initialize(None, capabilities, initializationOptions={"nodePictures": True})
    client.open(uri, entries("ReLU"))
    hover = client.request("textDocument/hover", on_first_name(uri))
    assert "](data:image/svg+xml" in hover["contents"]["value"]

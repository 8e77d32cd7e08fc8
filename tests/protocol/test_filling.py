"""The action that fills an entry, and the request and command that fill the file."""

import json

import pytest

from tests.protocol.samples import about
from tests.protocol.test_carets import LITERALS, replaced

TEXT = '[\n  { "name": "AddN" },\n  { "name": "Atan2" }\n]'


@pytest.fixture
def opened(spawn, tmp_path):
    """A lone file, for which the installed Netron has the dialect."""
    client, uri = spawn(), (tmp_path / "tflite-metadata.json").as_uri()
    client.initialize(None, LITERALS | {"workspace": {"applyEdit": True}})
    client.open(uri, TEXT)
    return client, uri


def inputs_after(edits):
    text = TEXT
    for edit in reversed(edits):
        text = replaced(text, edit["range"], edit["newText"])
    return [[slot["name"] for slot in entry.get("inputs", ())] for entry in json.loads(text)]


def test_the_actions_on_an_entry(opened):
    client, uri = opened
    position = {"line": 1, "character": 14}
    params = {"range": {"start": position, "end": position}, "context": {"diagnostics": []}}
    entry, file = client.request("textDocument/codeAction", about(uri) | params)
    assert (
        entry["title"].startswith('Fill "AddN" with ') and "from mlir tfl.add_n" in entry["title"]
    )
    assert inputs_after(entry["edit"]["changes"][uri]) == [["inputs"], []]
    client.begin("workspace/executeCommand", file["command"])
    edit = client.next_call("workspace/applyEdit")["params"]["edit"]
    assert inputs_after(edit["changes"][uri]) == [["inputs"], ["y", "x"]]


def test_the_request_tells_where_each_part_came_from(opened):
    client, uri = opened
    result = client.request("metadata-ls/fill", about(uri))
    assert inputs_after(result["edits"]) == [["inputs"], ["y", "x"]]
    assert result["notes"][1].startswith("Line 3: Atan2: Gets ")
    client.change(uri, 2, {"text": TEXT[:-3]})
    result = client.request("metadata-ls/fill", about(uri))
    assert result["edits"] == [] and "syntax error" in result["notes"][0]

"""Mending an existing entry in the editor, after an inspection with the real Netron."""

import json

from tests.protocol.test_models import CAPABILITIES, Session

HIDDEN_ENUM = '[\n  { "name": "Pooling", "attributes": [{ "name": "pool", "type": "int32" }] }\n]'


def test_a_row_and_a_quick_fix_on_the_entry_make_the_same_edit(needs_node, spawn, tmp_path):
    client = spawn()
    literals = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}
    client.initialize(tmp_path, {**CAPABILITIES, "textDocument": {"codeAction": literals}})
    session = Session(client, tmp_path)
    client.change(session.uri, 2, {"text": HIDDEN_ENUM})

    def mending_fixes():
        caret = {"line": 1, "character": 14}
        params = {"textDocument": {"uri": session.uri}, "range": {"start": caret, "end": caret}}
        params["context"] = {"diagnostics": [], "only": ["quickfix"]}
        actions = client.reply_to(client.begin("textDocument/codeAction", params))["result"]
        return [action for action in actions if action["title"].startswith("Mend")]

    assert not mending_fixes()
    inspected = session.run("inspect", model=str(session.model))
    [row] = [problem for problem in inspected["problems"] if problem["problem"] == "raw-enum"]
    assert row["entry"] in inspected["mends"][0]["entries"]
    assert "a trial in Netron" in row["sources"]
    [fix] = mending_fixes()
    assert "PoolMethod" in json.dumps(fix["edit"])
    request = session.begin("addEntries", uri=session.uri, entries=[row["entry"]])
    assert session.answer("workspace/applyEdit", {"applied": True})["edit"] == fix["edit"]
    client.change(session.uri, 3, {"text": f"[\n  {row['entry']}\n]"})
    assert client.reply_to(request)["result"]["applied"]
    assert not mending_fixes()


def test_the_quick_fix_on_an_entry_of_the_base_writes_into_the_overlay(needs_node, spawn, tmp_path):
    overlay = tmp_path / "overlay-caffe-metadata.json"
    overlay.write_text("[]")
    client = spawn()
    client.initialize(tmp_path, CAPABILITIES)
    session = Session(client, tmp_path)
    client.change(session.uri, 2, {"text": HIDDEN_ENUM})
    session.run("inspect", model=str(session.model))
    caret = {"line": 1, "character": 14}
    params = {"textDocument": {"uri": session.uri}, "range": {"start": caret, "end": caret}}
    params["context"] = {"diagnostics": [], "only": ["quickfix"]}
    actions = client.request("textDocument/codeAction", params)
    [fix] = [action for action in actions if action["title"].startswith('Mend "Pooling"')]
    client.begin("workspace/executeCommand", {key: fix[key] for key in ("command", "arguments")})
    changes = session.answer("workspace/applyEdit", {"applied": True})["edit"]["changes"]
    assert list(changes) == [overlay.as_uri()] and "PoolMethod" in json.dumps(changes)

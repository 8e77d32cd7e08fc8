"""Settings that the server asks for, and files that change without a word from the editor."""

import pytest

from tests.client import Client
from tests.protocol.samples import about, codes, entries, replace, span

MISSPELT = '[{"name": "Relu", "category": "Activaton"}]'


def test_a_changed_configuration(server, uri, tmp_path):
    server.open(uri, MISSPELT)
    assert codes(server.diagnostics(uri)) == ["unknown-category"]
    replace(tmp_path / "pyproject.toml", '[tool.metadata-ls]\nextra-categories = ["Activaton"]')
    assert server.diagnostics(uri) == []


def test_a_broken_configuration_is_named_once_and_checks_go_on(server, uri, tmp_path):
    replace(tmp_path / "metadata-ls.toml", 'exlude = []\nbaseline = "absent.json"')
    server.open(uri, MISSPELT)
    server.diagnostics(uri)
    server.change(uri, 2, {"text": MISSPELT})
    assert codes(server.diagnostics(uri, 2)) == ["unknown-category"]
    key, baseline = server.unread_calls("window/showMessage")
    assert "exlude" in key["message"]
    assert "absent.json" in baseline["message"]


def test_a_changed_loader_even_if_a_code_action_sees_it_first(server, uri, tmp_path):
    uri, script = (
        uri.replace("caffe-", "mlnet-"),
        "const mlnet = {};\n\nmlnet.%s = {\n    A: 0\n};\n",
    )
    replace(tmp_path / "mlnet.js", script % "Other")
    server.open(uri, '[{"name": "Pool", "attributes": [{"name": "mode", "type": "Mode"}]}]')
    assert codes(server.diagnostics(uri)) == ["unresolved-type"]
    replace(tmp_path / "mlnet.js", script % "Mode")
    params = about(uri) | {"range": span(0, 0, 0, 0), "context": {"diagnostics": []}}
    server.request("textDocument/codeAction", params)
    assert server.diagnostics(uri) == []


def test_a_mark_that_another_program_removes(server, uri, tmp_path):
    replace(tmp_path / "caffe-metadata.json", "\ufeff" + entries("A"))
    server.open(uri, entries("A"))
    assert codes(server.diagnostics(uri)) == ["byte-order-mark"]
    replace(tmp_path / "caffe-metadata.json", entries("A"))
    assert server.diagnostics(uri) == []


@pytest.fixture(scope="module")
def asked():
    """A client that the server may send requests to."""
    workspace = {
        "configuration": True,
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "inlayHint": {"refreshSupport": True},
    }
    with Client() as client:
        client.initialize(None, {"workspace": workspace})
        yield client


def test_watchers_are_registered_and_a_refusal_is_borne(asked):
    request = asked.next_call("client/registerCapability")
    [registration] = request["params"]["registrations"]
    assert {"globPattern": "**/*-metadata.json"} in registration["registerOptions"]["watchers"]
    asked.send({"id": request["id"], "error": {"code": -32601, "message": "no"}})
    asked.catch_up()
    assert asked.log == ""


def test_settings_are_asked_for_and_a_late_answer_is_dropped(asked, uri):
    asked.next_call("workspace/configuration")  # The question at the start.
    requests = []
    for _ in range(2):
        asked.notify("workspace/didChangeConfiguration", {"settings": None})
        requests.append(asked.next_call("workspace/configuration"))
    assert requests[0]["params"] == {"items": [{"section": "metadata-ls"}]}
    asked.open(uri, MISSPELT)
    asked.diagnostics(uri)
    for request, level in zip(reversed(requests), ("error", "hint"), strict=True):
        result = [{"rules": {"unknown-category": level}}]
        asked.send({"id": request["id"], "result": result, "error": None})
    assert asked.diagnostics(uri)[0]["severity"] == 1
    asked.change(uri, 2, {"text": MISSPELT})
    assert asked.diagnostics(uri, 2)[0]["severity"] == 1


def test_hints_are_refreshed_when_their_setting_changes(asked):
    asked.notify("workspace/didChangeConfiguration", {"settings": {"inlayHints": False}})
    assert "params" not in asked.next_call("workspace/inlayHint/refresh")

"""From the start of the process to its exit code."""

import os
import subprocess
import sys

import pytest

from tests.client import TIMEOUT
from tests.protocol import rigged_server
from tests.protocol.samples import about, entries, outline


def test_requests_are_refused_before_initialize_and_after_shutdown(spawn, uri):
    client = spawn([sys.executable, "-m", "metadata_ls", "serve"])
    client.open(uri, entries("Early"))
    for method in ("textDocument/documentSymbol", "shutdown"):
        assert client.ask(method, about(uri))["error"]["code"] == -32002
    client.initialize()
    assert client.request("textDocument/documentSymbol", about(uri)) is None
    assert client.request("shutdown", None) is None
    assert client.ask("textDocument/documentSymbol", about(uri))["error"]["code"] == -32600
    client.send({"method": "exit"})
    assert client.process.wait(TIMEOUT) == 0
    assert (client.unread, client.log) == ([], "")


def test_a_second_initialize_is_refused_and_forgets_nothing(server, uri):
    server.open(uri, entries("A"))
    assert server.ask("initialize", {"capabilities": {}})["error"]["code"] == -32600
    assert outline(server, uri) == ["A"]


def test_exit_without_shutdown_is_a_failure_but_leaves_no_request_unanswered(spawn, uri):
    client = spawn([sys.executable, rigged_server.__file__])
    client.initialize()
    client.open(uri, entries("EndlessOutline"))
    pending = client.begin("textDocument/documentSymbol", about(uri))
    client.send({"method": "exit"})
    assert client.reply_to(pending)["error"]["code"] == -32800
    assert (client.process.wait(TIMEOUT), client.log) == (1, "")


def test_the_server_ends_with_its_input_even_in_mid_work_and_mid_message(spawn, uri, tmp_path):
    (tmp_path / "onnx-metadata.hold").touch()
    client = spawn([sys.executable, rigged_server.__file__])
    client.initialize(tmp_path)
    client.open(uri, entries("A"))
    pending = client.begin("textDocument/documentSymbol", about(uri))
    client.write(b"Content-Length: 100\r\n\r\n{")
    client.process.stdin.close()
    assert client.reply_to(pending)["result"][0]["name"] == "A"
    assert (client.process.wait(TIMEOUT), client.log) == (0, "")


@pytest.mark.skipif(os.name == "nt", reason="only the end of input is watched there")
def test_the_server_ends_with_the_editor_though_the_pipe_stays_open(spawn):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        client = spawn()
        client.initialize(processId=editor.pid)
        client.catch_up()
        editor.communicate(b"\n")
    assert client.process.wait(TIMEOUT) == 0


def test_odd_initialize_parameters_only_count_as_absent(spawn, uri, tmp_path):
    client = spawn()
    capabilities = {
        "general": {"positionEncodings": ["utf-7", {}, "utf-32", "utf-8"]},
        "workspace": {"symbol": {"symbolKind": {"valueSet": [99]}}, "workspaceEdit": 1},
        "window": [],
        "textDocument": {
            "hover": {"contentFormat": ["asciidoc"]},
            "publishDiagnostics": {"tagSupport": True},
            "foldingRange": {"rangeLimit": "many"},
        },
    }
    odd = {"trace": "loud", "processId": 2**22 + 1, "workspaceFolders": [None, {"uri": "ssh://a"}]}
    result = client.request("initialize", {"capabilities": capabilities, **odd})
    client.send({"method": "initialized"})
    assert result["capabilities"]["positionEncoding"] == "utf-32"
    assert "diagnosticProvider" not in result["capabilities"]
    client.open(uri, entries("A"))
    assert client.at("textDocument/hover", uri, 1, 13)["contents"]["kind"] == "plaintext"
    assert client.request("textDocument/foldingRange", about(uri)) == []
    # An editor's process that was never visible, as from a container, is not taken for dead.
    client.diagnostics(uri)
    (tmp_path / "metadata-ls.toml").write_text("")
    assert client.diagnostics(uri) == []
    assert client.process.poll() is None


def test_a_workspaces_modules_are_never_imported(spawn, tmp_path):
    for name in ("json", "argparse", "asyncio", "pygls", "pathspec", "netron"):
        (tmp_path / f"{name}.py").write_text("open('imported', 'w')")
    (tmp_path / ".gitignore").write_text("build")
    client = spawn(cwd=tmp_path)
    client.initialize(tmp_path)
    assert client.request("workspace/symbol", {"query": "tflite Conv2D"})
    assert not (tmp_path / "imported").exists()

"""Every request gets a reply, however it is framed or filled."""

import json

import pytest

from tests.protocol.rigged_server import SIZE_LIMIT
from tests.protocol.samples import about, entries, on_first_name, outline, span

HOVER = "textDocument/hover"


@pytest.mark.parametrize(
    ("body", "id_", "code"),
    [
        (b"", None, -32700),
        (b'{"jsonrpc": ', None, -32700),
        (b'{"jsonrpc": "2.0", "method": "\xff"}', None, -32700),
        pytest.param(b"[" * 100_000, None, -32700, id="deep"),
        (b"[]", None, -32600),
        (b"null", None, -32600),
        (b'{"id": "x", "method": "shutdown"}', "x", -32600),
        (b'{"jsonrpc": "2.0", "id": "x"}', "x", -32600),
        (b'{"jsonrpc": "2.0", "id": "x", "method": 1}', "x", -32600),
        (b'{"jsonrpc": "2.0", "id": [], "method": "shutdown"}', None, -32600),
        (b'{"jsonrpc": "2.0", "id": 0, "method": "unknown"}', 0, -32601),
        (b'{"jsonrpc": "2.0", "id": "x", "method": "$/a", "params": {}, "more": 1}', "x", -32601),
        (b'{"jsonrpc": "2.0", "id": "x", "method": "textDocument/hover"}', "x", -32602),
    ],
)
def test_a_malformed_message_is_refused_without_a_popup(server, body, id_, code):
    server.send(body)
    assert server.reply_to(id_)["error"]["code"] == code
    server.catch_up()
    assert server.unread == []


@pytest.mark.parametrize(
    "message",
    [
        {"method": "unknown"},
        {"method": "$/setTrace", "params": {"value": "loud"}},
        {"method": "$/cancelRequest"},
        {"method": "$/cancelRequest", "params": {"id": "unknown"}},
        {"method": "$/cancelRequest", "params": {"id": []}},
        {"method": "textDocument/didOpen", "params": {"textDocument": 1}},
        {"method": "textDocument/didChange"},
        {"method": "textDocument/didClose", "params": about("file:///never-opened")},
        {"method": "workspace/didChangeConfiguration", "params": {"settings": None}},
        {"id": "unknown", "result": None},
        {"id": None, "error": {"code": -32700, "message": ""}},
    ],
    ids=json.dumps,
)
def test_what_needs_no_reply_gets_none(server, message):
    server.send(message)
    server.catch_up()
    assert server.unread == []


@pytest.mark.parametrize(
    ("method", "params"),
    [
        (HOVER, {"position": None}),
        (HOVER, {"position": {"line": "one", "character": 0}}),
        (HOVER, {"textDocument": {"uri": None}}),
        ("textDocument/rename", {"newName": None}),
        ("workspace/symbol", {}),
    ],
)
def test_invalid_parameters(server, uri, method, params):
    server.open(uri, entries("A"))
    assert server.ask(method, on_first_name(uri) | params)["error"]["code"] == -32602


def test_unknown_enum_values_and_members_are_passed_over(server, uri):
    server.open(uri, '[\n  { "name": "A", "category": "pool" }\n]')
    nested = {"jsonrpc": "2.0", "id": 1}
    completions = server.at(
        "textDocument/completion", uri, 1, 30, context={"triggerKind": 0}, extra=nested
    )
    assert "Pool" in [item["label"] for item in completions["items"]]
    foreign = [{"range": span(1, 0, 1, 0), "message": "", "severity": 0, "tags": [9]}, {"code": []}]
    context = {"diagnostics": foreign, "triggerKind": 7, "only": ["quickfix", "unknown"]}
    params = about(uri) | {"range": span(1, 30, 1, 30), "context": context}
    assert [one["kind"] for one in server.request("textDocument/codeAction", params)] == [
        "quickfix"
    ]


@pytest.mark.parametrize(
    "header",
    [
        b"content-length:%d\r\n\r\n",
        b"CONTENT-LENGTH:  %d \n\n",
        b"Content-Type: application/vscode-jsonrpc; charset=utf8\r\nContent-Length: %d\r\n\r\n",
        b"Content-Length: %d\r\nContent-Type: application/vscode-jsonrpc\r\n\r\n",
        b"\r\nnoise\r\n\r\nContent-Length: %d\r\n\r\n",
    ],
)
def test_header_spellings_sent_byte_by_byte(server, header):
    body = '{"jsonrpc": "2.0", "id": "é😀", "method": "unknown"}'.encode()
    for byte in header % len(body) + body:
        server.write(bytes([byte]))
    assert server.reply_to("é😀")["error"]["code"] == -32601


def test_a_message_past_the_size_limit_is_skipped_with_the_reason(rigged, uri):
    rigged.open(uri, " " * 2 * SIZE_LIMIT)
    assert "size limit" in rigged.next_call("window/showMessage")["params"]["message"]
    assert rigged.reply_to(None)["error"]["code"] == -32600
    assert rigged.request(HOVER, on_first_name(uri)) is None


def test_a_failing_rule_is_logged_and_the_others_report(rigged, uri):
    rigged.open(uri, '[{"name": "FailingRule", "category": "Pol"}]')
    assert [one["code"] for one in rigged.diagnostics(uri)] == ["unknown-category"]
    assert "a rule's fault" in rigged.log


def test_a_failing_request_is_logged_and_its_reply_holds_no_path(rigged, uri):
    rigged.open(uri, entries("FailingOutline"))
    error = rigged.ask("textDocument/documentSymbol", about(uri))["error"]
    assert error["code"] == -32603
    assert ".py" not in json.dumps(error)
    assert "a handler's fault" in rigged.log
    assert rigged.request(HOVER, on_first_name(uri))


def test_a_failing_notification_is_logged_without_a_popup(rigged):
    rigged.notify("test/fail", {})
    rigged.catch_up()
    assert "ZeroDivisionError" in rigged.log
    assert rigged.unread == []


@pytest.mark.parametrize("kind", ["set", "nan"])
def test_a_result_that_is_no_json_becomes_an_error(rigged, kind):
    assert rigged.ask("test/unsendable", [kind])["error"]["code"] == -32603


def test_a_stray_print_lands_in_the_log(rigged, uri):
    rigged.notify("test/print", {})
    rigged.open(uri, entries("A"))
    assert outline(rigged, uri) == ["A"]
    assert "a stray print" in rigged.log

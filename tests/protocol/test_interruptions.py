"""What happens to work that is under way when the next message comes."""

import pytest

from tests.protocol.samples import about, codes, definitions, entries, on_first_name, outline, write

OUTLINE, DEFINITION = "textDocument/documentSymbol", "textDocument/definition"
CANCELLED, CONTENT_MODIFIED = -32800, -32801


@pytest.fixture
def hold(tmp_path):
    """While this file exists, the index does not get past the neighbour."""
    path = tmp_path / "onnx-metadata.hold"
    path.touch()
    yield path
    path.unlink(missing_ok=True)


@pytest.mark.parametrize("method", [OUTLINE, DEFINITION])
def test_long_work_lets_others_pass_and_can_be_cancelled(rigged, uri, hold, method):
    rigged.open(uri, entries("EndlessOutline"))
    pending = rigged.begin(method, on_first_name(uri))
    assert rigged.request("metadata-ls/status", about(uri))["operators"] == 1
    rigged.notify("$/cancelRequest", {"id": pending})
    assert rigged.reply_to(pending)["error"]["code"] == CANCELLED


@pytest.mark.parametrize("method", [OUTLINE, DEFINITION])
@pytest.mark.parametrize("event", ["change", "close", "open"])
def test_no_answer_is_given_for_a_text_that_has_gone(rigged, uri, hold, method, event):
    rigged.open(uri, entries("EndlessOutline"))
    pending = rigged.begin(method, on_first_name(uri))
    arguments = {"change": (2, {"text": "[]"}), "close": (), "open": ("[]",)}
    getattr(rigged, event)(uri, *arguments[event])
    rigged.catch_up()
    hold.unlink()
    assert rigged.reply_to(pending)["error"]["code"] == CONTENT_MODIFIED


def test_a_stray_reply_is_not_taken_for_a_running_request(rigged, uri):
    rigged.open(uri, entries("EndlessOutline"))
    rigged.send({"id": "x", "method": OUTLINE, "params": about(uri)}, {"id": "x", "result": 1})
    rigged.notify("$/cancelRequest", {"id": "x"})
    assert rigged.reply_to("x")["error"]["code"] == CANCELLED


def test_a_request_is_answered_on_the_text_that_came_before_it(server, uri):
    server.open(uri, entries("Old"))
    change = {"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"text": "[]"}]}
    server.send(
        {"id": "x", "method": "textDocument/prepareRename", "params": on_first_name(uri)},
        {"method": "textDocument/didChange", "params": change},
    )
    assert server.reply_to("x")["result"]["placeholder"] == "Old"


def test_findings_for_an_older_version_are_never_published(rigged, uri):
    rigged.open(uri, entries("EndlessCheck", "A", "A"))
    rigged.catch_up()
    rigged.change(uri, 2, {"text": entries("A")})
    assert rigged.diagnostics(uri, 2) == []
    rigged.catch_up()
    assert rigged.unread == []


def test_closing_ends_the_check(rigged, uri):
    rigged.open(uri, entries("EndlessCheck", "A", "A"))
    rigged.catch_up()
    rigged.close(uri)
    assert rigged.diagnostics(uri, None) == []
    # The index gives way to checks, so this would wait for one that still ran.
    rigged.open(uri, entries("ReLU"))
    assert definitions(rigged, uri)


def test_typing_goes_on_while_the_index_builds_and_an_early_answer_is_complete(
    rigged, uri, hold, tmp_path
):
    typed = (tmp_path / "tnn-metadata.json").as_uri()
    rigged.open(uri, entries("ReLU"))
    cancelled, pending = (rigged.begin(DEFINITION, on_first_name(uri)) for _ in range(2))
    rigged.notify("$/cancelRequest", {"id": cancelled})
    rigged.open(typed, "[]")
    rigged.change(typed, 2, {"text": entries("ReLU", "A", "A")})
    assert codes(rigged.diagnostics(typed, 2)) == ["duplicate-operator"] * 2
    hold.unlink()
    found = sorted(one["uri"] for one in rigged.reply_to(pending)["result"])
    assert found == [uri.replace("caffe-", "onnx-"), typed]


def test_a_file_that_is_closed_during_the_wait_is_found_on_disk(rigged, uri, hold, tmp_path):
    other = write(tmp_path / "tnn-metadata.json", "ReLU").as_uri()
    rigged.open(other, "[]")
    rigged.open(uri, entries("ReLU"))
    pending = rigged.begin(DEFINITION, on_first_name(uri))
    rigged.close(other)
    rigged.catch_up()
    hold.unlink()
    assert other in [one["uri"] for one in rigged.reply_to(pending)["result"]]


def test_typing_and_closing_leave_nothing_behind(rigged, uri):
    uri = uri.replace("caffe-", "transient-")
    rigged.open(uri, "[]")
    for version in range(2, 302):
        rigged.change(uri, version, {"text": entries(f"A{version}")})
        assert outline(rigged, uri) == [f"A{version}"]
    rigged.diagnostics(uri, version)
    assert definitions(rigged, uri) == []
    rigged.close(uri)
    leftovers = rigged.request("test/leftovers", {})
    assert leftovers["futures"] == 1
    assert leftovers["tasks"] < 10
    assert "transient-metadata.json" not in leftovers["files"]

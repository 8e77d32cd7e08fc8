"""Keeping the editor's text: odd ranges, URIs, characters and sizes."""

import json
import os

import pytest

from metadata_ls.lsp.diagnostics import MOST_DIAGNOSTICS
from tests.protocol.rigged_server import SIZE_LIMIT
from tests.protocol.samples import about, codes, definitions, entries, on_first_name, outline, span

DUPLICATES = ["duplicate-operator"] * 2


@pytest.mark.parametrize(
    ("range_", "text", "names"),
    [
        pytest.param(span(0, 99, 0, 99), '{"name":"X"},', "A X B", id="past the line"),
        pytest.param(span(1, 12, 99, 0), ',{"name":"X"}]', "A B X", id="past the text"),
        pytest.param(span(1, 10, 1, 9), "X", "A X", id="backwards"),
        pytest.param(span(-1, -1, 2**31, 2**53), '[{"name":"X"}]', "X", id="out of bounds"),
        pytest.param(span(0, 14, 1, 0), "", "A B", id="a line end"),
        pytest.param(None, '[{"name":"X"}]', "X", id="null"),
    ],
)
def test_odd_ranges(server, uri, range_, text, names):
    server.open(uri, '[{"name":"A"},\r\n{"name":"B"}]')
    server.change(uri, 2, {"range": range_, "text": text})
    assert outline(server, uri) == names.split()
    assert server.diagnostics(uri, 2) == []


def test_each_change_counts_from_the_one_before(server, uri):
    server.open(uri, "")
    server.change(
        uri,
        7,
        {"text": entries("A")},
        {"range": span(1, 0, 1, 0), "text": '  { "name": "B" },\n'},
        {"range": span(2, 13, 2, 14), "rangeLength": 1, "text": "B"},
    )
    assert codes(server.diagnostics(uri, 7)) == DUPLICATES


@pytest.mark.parametrize("text", ["", "😀", "[", '[{"name": "A", "inputs": [{"na'])
def test_every_request_is_answered_far_outside_a_half_typed_text(server, uri, text):
    server.open(uri, text)
    range_ = span(2**40, 5, -3, 99)
    params = about(uri) | {
        "position": range_["start"],
        "positions": list(range_.values()),
        "range": range_,
        "context": {"triggerKind": 1, "diagnostics": [], "includeDeclaration": True},
        "options": {"tabSize": 2, "insertSpaces": True},
    }
    methods = """completion hover definition references documentSymbol foldingRange selectionRange
        inlayHint codeAction formatting rangeFormatting"""
    replies = [server.ask(f"textDocument/{method}", params) for method in methods.split()]
    assert [one for one in replies if "error" in one] == []


def test_a_document_that_is_not_open_is_not_read_from_disk(server, uri):
    on_disk = uri.replace("caffe-", "onnx-")
    server.change(on_disk, 2, {"text": entries("A")})
    assert server.request("textDocument/hover", on_first_name(on_disk)) is None
    assert server.unread == []


@pytest.mark.parametrize(
    ("opened", "asked"),
    [
        ("file:///c%3A/my%20work", "file:///C:/my work"),
        ("file://localhost/absent/é", "FILE:/absent/%c3%a9"),
        ("file:///absent/%FF", "file:///absent/%ff"),
        ("file:///absent/%00", "file:///absent/%00"),
        ("vscode-vfs://github/a", "vscode-vfs://github/%61"),
    ],
)
def test_spellings_of_a_uri_are_one_document_that_keeps_its_first(server, opened, asked):
    opened, asked = (f"{folder}/caffe-metadata.json" for folder in (opened, asked))
    server.open(opened, entries("A"))
    server.change(asked, 2, {"text": entries("B", "B")})
    assert codes(server.diagnostics(opened, 2)) == DUPLICATES
    edit = server.request("textDocument/rename", on_first_name(asked) | {"newName": "C"})
    assert list(edit["changes"]) == [opened]


def test_opening_again_replaces_the_text_and_clears_the_old_spelling(server, uri):
    server.open(uri, entries("A", "A"))
    assert codes(server.diagnostics(uri)) == DUPLICATES
    server.open(uri.replace("caffe-", "%63affe-"), entries("B"))
    assert server.diagnostics(uri, None) == []
    assert outline(server, uri) == ["B"]


@pytest.mark.skipif(os.name != "posix" or os.uname().sysname != "Linux", reason="needs raw names")
def test_a_folder_whose_name_is_not_utf_8(server, tmp_path):
    folder = tmp_path / os.fsdecode(b"a b#\xff")
    folder.mkdir()
    (folder / "onnx-metadata.json").write_text(entries("Relu"))
    uri = (folder / "caffe-metadata.json").as_uri()
    server.open(uri, entries("ReLU"))
    assert definitions(server, uri) == [(folder / "onnx-metadata.json").as_uri()]


def test_the_framework_comes_from_the_path_without_the_query(server):
    uri = 'git:/absent/tflite-metadata.json?{"path":"/absent/onnx-metadata.json"}'
    server.open(uri, entries("A"))
    assert server.request("metadata-ls/status", about(uri))["framework"] == "tflite"


def test_another_tools_file_gets_no_findings_and_no_answers(server, tmp_path):
    uri = (tmp_path / "dataset-metadata.json").as_uri()
    server.open(uri, '{\n  "name": "Iris", "name": "x",\n  "licenses": [{"name": "CC0"}]\n}')
    assert server.diagnostics(uri) == []
    assert server.request("textDocument/hover", on_first_name(uri)) is None


@pytest.mark.parametrize("surrogate", ["\ud800", "\\ud800"], ids=["raw", "escaped"])
def test_lone_surrogates_never_go_out_in_names_or_messages(server, uri, surrogate):
    text = '[\n  { "name": "a?", "description": "?", "category": "?" },\n  { "name": "a?" }\n]'
    server.open(uri, text.replace("?", surrogate))
    answers = [
        server.diagnostics(uri),
        outline(server, uri),
        server.request("textDocument/hover", on_first_name(uri)),
        server.request("textDocument/prepareRename", on_first_name(uri)),
    ]
    assert all(answers)
    assert "\ud800" not in json.dumps(answers, ensure_ascii=False)


def test_an_edit_keeps_the_documents_lone_surrogates(server, uri):
    server.open(uri, entries(*"ABCDEFGHIJKLMNOPQRSTUVWXY", "?").replace("?", "0\ud800"))
    params = about(uri) | {"range": span(26, 13, 26, 13), "context": {"diagnostics": []}}
    [move] = server.request("textDocument/codeAction", params)
    assert "0\ud800" in "".join(edit["newText"] for edit in move["edit"]["changes"][uri])


def test_too_many_findings_are_cut_to_the_gravest_with_a_note(server, uri):
    cosmetic = [{"name": f"A{n}", "inputs": [{"name": f"x{n} "}]} for n in range(MOST_DIAGNOSTICS)]
    server.open(uri, json.dumps([*cosmetic, {"name": "Z", "category": "Pol"}], indent=1))
    note, gravest, *others = server.diagnostics(uri)
    assert (note["code"], gravest["code"]) == ("too-many-findings", "unknown-category")
    assert f"of {MOST_DIAGNOSTICS + 1:,} findings" in note["message"]
    assert len(others) == MOST_DIAGNOSTICS - 2


def test_a_text_past_the_size_limit_is_refused_until_a_smaller_one_comes(rigged, uri):
    padding = " " * SIZE_LIMIT
    rigged.open(uri, entries("A") + padding)
    assert codes(rigged.diagnostics(uri)) == ["limit-exceeded"]
    rigged.change(uri, 2, {"text": entries("B")})
    assert outline(rigged, uri) == ["B"]
    rigged.change(uri, 3, {"range": span(0, 1, 0, 1), "text": padding})
    assert codes(rigged.diagnostics(uri, 3)) == ["limit-exceeded"]
    assert rigged.request("textDocument/documentSymbol", about(uri)) is None


def test_after_a_failed_change_nothing_is_answered_from_the_wrong_text(rigged, uri):
    rigged.open(uri, entries("A"))
    rigged.change(uri, 2, {"text": entries("FailingEdit")})
    assert "open it again" in rigged.next_call("window/showMessage")["params"]["message"]
    assert rigged.request("textDocument/documentSymbol", about(uri)) is None
    rigged.open(uri, entries("B"))
    assert outline(rigged, uri) == ["B"]

"""The commands that open a model, with the real Netron."""

import json
import os
import shutil
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.client import TIMEOUT, Client
from tests.conformance.models import MODELS

CAPABILITIES = {"workspace": {"applyEdit": True}, "window": {"showDocument": {"support": True}}}
UNSAVED = '[\n  { "name": "Convolution", "category": "Layer" },\n  { "name": "Pooling" }\n]'
_web = build_opener(ProxyHandler({}))


class Session:
    """An editor in which a caffe file has text that is not on disk."""

    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.path = folder / "caffe-metadata.json"
        self.path.write_text("[]")
        self.uri = self.path.as_uri()
        self.model = MODELS["caffe"].write(folder)
        client.open(self.uri, UNSAVED)

    def begin(self, name, **argument):
        params = {"command": f"metadata-ls.{name}", "arguments": [argument]}
        return self.client.begin("workspace/executeCommand", params)

    def run(self, name, **argument):
        reply = self.client.reply_to(self.begin(name, **argument))
        assert "error" not in reply, (reply, self.client.log)
        return reply["result"]

    def answer(self, method, result):
        request = self.client.next_call(method)
        self.client.send({"id": request["id"], "result": result})
        return request["params"]

    def preview(self, model=None):
        return self.run("preview", model=str(model or self.model), browser=False)["url"]


@pytest.fixture(scope="module")
def client(needs_node):
    with Client() as client:
        client.initialize(None, CAPABILITIES)
        yield client


@pytest.fixture
def session(client, tmp_path):
    session = Session(client, tmp_path)
    yield session
    client.close(session.uri)


def select(url, **node):
    _web.open(f"{url}selection", json.dumps({"label": "", **node}).encode(), TIMEOUT).close()


def test_inspect_reads_unsaved_text_and_its_entry_can_be_added(session):
    problems = session.run("inspect", model=session.model.as_uri())["problems"]
    [missing] = [one for one in problems if one["problem"] == "no-entry"]
    assert (missing["operator"], missing["uri"]) == ("Concat", session.uri)
    [grey] = [one for one in problems if one["problem"] == "no-category"]
    assert grey["range"]["start"] == {"line": 2, "character": 12}
    request = session.begin("addEntries", uri=session.uri, entries=[missing["entry"]])
    [edit] = session.answer("workspace/applyEdit", {"applied": True})["edit"]["changes"][
        session.uri
    ]
    caret = session.answer("window/showDocument", {"success": True})["selection"]
    second_click = session.begin("addEntries", uri=session.uri, entries=[missing["entry"]])
    session.client.change(session.uri, 2, {"range": edit["range"], "text": edit["newText"]})
    assert session.client.reply_to(request)["result"]["applied"]
    assert session.client.reply_to(second_click)["result"]["edit"]["changes"][session.uri] == []
    lines = UNSAVED.replace("[\n  ", "[\n  " + edit["newText"], 1).splitlines()
    assert caret["start"] == caret["end"]
    assert lines[caret["end"]["line"]][: caret["end"]["character"]].endswith('"name": "Concat"')
    moved = session.run("locateProblem", uri=session.uri, anchor=grey["anchor"])["start"]
    assert lines[moved["line"]][moved["character"] :].startswith('"Pooling"')
    problems = session.run("inspect", model=str(session.model))["problems"]
    assert "Concat" not in [one["operator"] for one in problems]
    assert session.path.read_text() == "[]"


def test_the_preview_follows_the_typing_and_keeps_the_last_good_text(session):
    url = session.preview()

    def served():
        with _web.open(f"{url}netron/caffe-metadata.json", timeout=TIMEOUT) as response:
            return response.read().decode()

    with _web.open(f"{url}changes", timeout=TIMEOUT) as changes:
        states = (json.loads(line[6:]) for line in changes if line.startswith(b"data: "))
        assert next(one for one in states if one["revision"]) and served() == UNSAVED
        session.client.change(session.uri, 2, {"text": UNSAVED[:-1]})
        assert "caffe-metadata.json" in next(one["problem"] for one in states if one["problem"])
        assert served() == UNSAVED
        session.client.change(session.uri, 3, {"text": "[ ]"})
        assert next(one for one in states if not one["problem"])["revision"] == 2
        assert served() == "[ ]"
        session.run("closePreview", url=url)
        assert not [one for one in states if one["revision"] != 2]


def test_a_selected_node_leads_to_its_entry_or_to_the_offer_of_one(session):
    url = session.preview()
    select(url, name="Pooling")
    place = session.answer("window/showDocument", {"success": True})
    assert (place["uri"], place["selection"]["start"]["line"]) == (session.uri, 2)
    select(url, name="Concat")
    assert (
        "Concat" in session.answer("window/showMessageRequest", {"title": "Add Entry"})["message"]
    )
    assert "Concat" in json.dumps(session.answer("workspace/applyEdit", {"applied": True}))
    assert session.answer("window/showDocument", {"success": True})["uri"] == session.uri
    assert session.client.next_call("metadata-ls/entryAdded")["params"] == {"url": url}


def test_entries_for_an_installed_netron_s_file_go_into_a_new_overlay(needs_node, spawn, tmp_path):
    installed = tmp_path / "site-packages" / "netron" / "caffe-metadata.json"
    installed.parent.mkdir(parents=True)
    client = spawn()
    client.initialize(tmp_path, CAPABILITIES)
    session = Session(client, installed.parent)
    found = session.run("inspect", model=str(session.model), uri=session.uri)
    [missing] = [problem for problem in found["problems"] if problem["problem"] == "no-entry"]
    overlay = tmp_path / "overlay-caffe-metadata.json"
    assert missing["uri"] == session.uri and not overlay.exists()
    session.begin("addEntries", uri=missing["uri"], entries=[missing["entry"]])
    edit = session.answer("workspace/applyEdit", {"applied": True})["edit"]
    [change] = edit["changes"][overlay.as_uri()]
    assert "Concat" in change["newText"] and "Convolution" not in change["newText"]
    assert overlay.read_text() == "[]\n" and installed.read_text() == "[]"


def test_the_preview_combines_an_unsaved_overlay_with_its_unsaved_base(session):
    overlay = (session.folder / "overlay-caffe-metadata.json").as_uri()
    session.client.open(overlay, '[{"name": "Pooling", "category": "Data"}]')
    url = session.preview()
    with _web.open(f"{url}netron/caffe-metadata.json", timeout=TIMEOUT) as served:
        categories = [entry["category"] for entry in json.load(served)]
    assert categories == ["Layer", "Data"]
    for name, uri in (("Pooling", overlay), ("Convolution", session.uri)):
        select(url, name=name)
        assert session.answer("window/showDocument", {"success": True})["uri"] == uri
    session.client.close(overlay)


@pytest.mark.parametrize(
    ("model", "node", "line"),
    [
        (
            "pytorch-script",
            {"name": "softmax", "identifier": "aten::softmax"},
            "aten::softmax.int(",
        ),
        ("gguf", {"label": "token_embd", "name": "EMBEDDING"}, '"name": "token_embd"'),
        ("armnn", {"label": "layer0", "name": "Input"}, '"InputLayer"'),
    ],
)
def test_so_does_one_whose_type_does_not_name_its_entry(model, node, line, session, netron_dir):
    select(session.preview(MODELS[model].write(session.folder)), **node)
    place = session.answer("window/showDocument", {"success": True})
    lines = (netron_dir / MODELS[model].metadata_name).read_text(encoding="utf-8").splitlines()
    assert line in lines[place["selection"]["start"]["line"]]


def test_a_failure_is_one_sentence_or_two_and_the_server_goes_on(session):
    (session.folder / "notes.onnx").write_text("This is no model.")
    for argument, words in [
        ({"model": str(session.folder / "notes.onnx")}, "notes.onnx: Its format is unknown"),
        ({"model": str(session.model), "netron": "source"}, "absolute path"),
        ({"model": str(session.model), "netron": str(session.folder)}, "has no view.js"),
    ]:
        for name in ("inspect", "preview"):
            error = session.client.reply_to(session.begin(name, **argument))["error"]
            assert words in error["message"]
    assert "error" in session.client.reply_to(session.begin("inspect", model=None))


def test_an_inspection_can_be_cancelled(session, tmp_path):
    (tmp_path / "view.js").write_text("for (;;) {}")
    request = session.begin("inspect", model=str(session.model), netron=str(tmp_path))
    session.client.notify("$/cancelRequest", {"id": request})
    assert session.client.reply_to(request)["error"]["code"] == -32800


@pytest.mark.skipif(os.name == "nt", reason="needs a shell script")
def test_node_is_started_on_request_only(needs_node, spawn, tmp_path):
    (tmp_path / "node").write_text(f'#!/bin/sh\n: > "$0.ran"\nexec "{shutil.which("node")}" "$@"')
    (tmp_path / "node").chmod(0o755)
    client = spawn(env={**os.environ, "PATH": os.pathsep.join([str(tmp_path), os.environ["PATH"]])})
    # No setting chooses a checkout, since a project may supply settings.
    client.initialize(tmp_path, initializationOptions={"netron": str(tmp_path)})
    session = Session(client, tmp_path)
    client.diagnostics(session.uri)
    assert client.at("textDocument/hover", session.uri, 1, 15)
    assert not (tmp_path / "node.ran").exists()
    assert session.run("inspect", model=str(session.model))["problems"]
    assert (tmp_path / "node.ran").exists()


def test_an_offered_entry_was_tried_and_the_notes_say_which_netron_ran(session):
    model, uri = session.folder / "net.cfg", (session.folder / "darknet-metadata.json").as_uri()
    model.write_text("[net]\nwidth=8\nheight=8\nchannels=3\n[Gaussian_yolo]\nclasses=80\n")
    session.client.open(uri, "[]")
    inspected = session.run("inspect", model=str(model), uri=uri)
    session.client.close(uri)
    assert "attributes" not in json.loads(inspected["problems"][0]["entry"])
    which_netron, left_out = inspected["notes"]
    assert which_netron.startswith("Netron 9.3.8 in ") and "would hide 1 row" in left_out


def test_a_lent_package_that_is_not_understood_gets_a_command_as_its_remedy(session):
    package = session.folder / "site-packages" / "netron"
    package.mkdir(parents=True)
    (package / "view.js").write_text("export {};")
    request = session.begin("inspect", model=str(session.model), netron=str(package))
    message = session.client.reply_to(request)["error"]["message"]
    assert "is not understood" in message and "netron==9.3.8`. Then restart" in message

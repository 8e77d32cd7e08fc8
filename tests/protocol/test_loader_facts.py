"""The server leaves loaders to a child process, and goes on answering while that works."""

import json
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

from tests.processes import is_running, wait_for_end
from tests.support import parse, reports

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds the child process in /proc")

WATCHED_SERVER = """
import os, sys
from metadata_ls.cli.main import main
from metadata_ls.lsp.handlers import lifecycle

opened = []

def watch(event, arguments):
    if event in ("open", "os.listdir", "os.scandir") and not isinstance(arguments[0], int):
        opened.append(os.fspath(arguments[0]))

def take(_):
    taken, opened[:] = opened[:], []
    return {"opened": taken, "parses_javascript": "tree_sitter" in sys.modules}

sys.addaudithook(watch)
lifecycle.FEATURES.append(lambda server: server.feature("test/opened")(take))
main(["serve"])
"""
SLOW_SERVER = """
import functools, time
from metadata_ls.cli.main import main
from metadata_ls.lsp import publishing
from metadata_ls.rules import registry

sleep_once = functools.cache(lambda: time.sleep(publishing._PATIENCE_SECONDS))
registry.ENTRY_CHECKS += (lambda subject: sleep_once() or (),)
main(["serve"])
"""
ENTRY = {
    "name": "Conv2D",
    "category": "Layer",
    "colour": 1,
    "attributes": [{"name": "padding", "type": "Padding", "default": "same", "length": 1}],
    "inputs": [{"name": "x", "option": "variadic"}],
}


@pytest.fixture
def project(tmp_path, netron_dir):
    for name in ("tflite.js", "tflite-schema.js", "view.js", "grapher.css"):
        shutil.copy(netron_dir / name, tmp_path)
    (tmp_path / "onnx-metadata.json").write_text('[{"name": "Conv"}]')
    return tmp_path


def opened_in(client, project, text='[{"name": "Conv2D"}]', name="tflite"):
    """Returns the document's URI and its first diagnostics."""
    uri = (project / f"{name}-metadata.json").as_uri()
    client.initialize(project)
    client.open(uri, text)
    return uri, client.diagnostics(uri)


def codes(diagnostics):
    return sorted(diagnostic["code"] for diagnostic in diagnostics)


def wait_for_codes(client, uri, version, expected):
    """Each list on the way may lack findings, but may hold no other."""
    while (found := codes(client.diagnostics(uri, version))) != expected:
        assert set(found) <= set(expected)


def expected_codes(text, project, name="tflite"):
    return sorted(report.code for report in reports(parse(text, name, project)))


def child_of(client):
    threads = Path(f"/proc/{client.process.pid}/task").iterdir()
    children = [pid for thread in threads for pid in (thread / "children").read_text().split()]
    [child] = [
        pid for pid in children if "fact_process" in Path(f"/proc/{pid}/cmdline").read_text()
    ]
    return int(child)


@pytest.mark.parametrize("name", ["tflite", "overlay-tflite"])
def test_an_edit_and_the_requests_after_it_open_no_file(spawn, project, name):
    if name != "tflite":
        (project / "tflite-metadata.json").write_text('[{"name": "Conv2D"}]')
    client = spawn([sys.executable, "-c", WATCHED_SERVER])
    uri, _ = opened_in(client, project, name=name)
    client.request("workspace/symbol", {"query": "Conv"})
    assert str(project / "onnx-metadata.json") in client.request("test/opened", {})["opened"]

    text = json.dumps([ENTRY])
    client.change(uri, 2, {"text": text})
    wait_for_codes(client, uri, 2, expected_codes(text, project, name))
    for word in ("Conv2D", "Layer", "colour", "Padding", "same", "length", "variadic"):
        place = {"line": 0, "character": text.index(word) + 1}
        client.at("textDocument/hover", uri, **place)
        client.at("textDocument/completion", uri, **place)
        range_ = {"start": place, "end": place}
        client.at(
            "textDocument/codeAction", uri, **place, range=range_, context={"diagnostics": []}
        )
    [target] = client.at("textDocument/definition", uri, 0, text.index("Padding"))
    assert target["uri"] == (project / "tflite-schema.js").as_uri()

    seen = client.request("test/opened", {})
    # Python imports some modules, and our package its tables, only when they are first used.
    program = tuple(filter(os.path.isabs, [*sys.path, sys.pycache_prefix or ""]))
    assert not str(project).startswith(program)
    assert [path for path in seen["opened"] if not path.startswith(program)] == []
    assert not seen["parses_javascript"]


@on_linux
def test_only_what_needs_a_missing_fact_waits_for_it(spawn, project):
    client = spawn()
    uri, _ = opened_in(client, project, '[{"name": "Conv2D", "category": "Layer"}]')
    text = '[{"name": "Conv2D", "colour": 1,\n"category": "Layr"}]'
    place = {"line": 0, "character": text.index("colour")}
    asked = {"textDocument": {"uri": uri}, "position": place}
    os.kill(child := child_of(client), signal.SIGSTOP)
    try:
        client.change(uri, 2, {"text": text})
        assert "may read it" in json.dumps(client.request("textDocument/hover", asked))
        assert codes(client.diagnostics(uri, 2)) == ["unknown-category"]
        assert client.request("textDocument/documentSymbol", asked)
        automatic = {"diagnostics": [], "triggerKind": 2}
        range_ = {"start": place, "end": place}
        client.request("textDocument/codeAction", asked | {"range": range_, "context": automatic})
    finally:
        os.kill(child, signal.SIGCONT)
    assert codes(client.diagnostics(uri, 2)) == ["unknown-category", "unknown-key"]
    assert "ignores it" in json.dumps(client.request("textDocument/hover", asked))


@on_linux
def test_the_child_ends_when_the_server_is_killed(spawn, project):
    client = spawn()
    opened_in(client, project)
    child = child_of(client)
    assert is_running(child)
    client.process.kill()
    wait_for_end(child)


@on_linux
def test_a_child_that_was_killed_is_replaced(spawn, project):
    client = spawn()
    uri, _ = opened_in(client, project)
    os.kill(child_of(client), signal.SIGKILL)
    text = json.dumps([ENTRY])
    client.change(uri, 2, {"text": text})
    wait_for_codes(client, uri, 2, expected_codes(text, project))
    assert client.log == ""


def test_the_child_imports_nothing_from_the_workspace(spawn, project):
    for module in ("pickle", "tree_sitter", "msgspec", "sitecustomize"):
        (project / f"{module}.py").write_text(f"open({str(project / 'ran')!r}, 'w')")
    client = spawn(cwd=project)
    text = json.dumps([ENTRY])
    uri, _ = opened_in(client, project)
    client.change(uri, 2, {"text": text})
    wait_for_codes(client, uri, 2, expected_codes(text, project))
    assert not (project / "ran").exists()


def test_a_new_framework_is_checked_once_its_loader_is_recognised(spawn, project):
    for suffix in (".js", "-schema.js"):
        (project / f"tflite{suffix}").rename(project / f"acme{suffix}")
    client, text = spawn(), json.dumps([ENTRY])
    expected = expected_codes(text, project, "acme")
    assert "bad-enum-default" in expected
    uri = (project / "acme-metadata.json").as_uri()
    client.initialize(project)
    client.open(uri, text)
    assert "SAME" in json.dumps(client.at("textDocument/hover", uri, 0, text.index("Padding")))
    wait_for_codes(client, uri, 1, expected)


def test_the_first_diagnostics_are_complete_however_long_the_checks_take(spawn, project):
    text = json.dumps([ENTRY])
    _, first = opened_in(spawn([sys.executable, "-c", SLOW_SERVER]), project, text)
    assert codes(first) == expected_codes(text, project)

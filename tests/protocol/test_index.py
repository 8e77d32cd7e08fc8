"""Which files go-to-definition reaches."""

import os
import sys

import pytest

from tests.protocol import rigged_server
from tests.protocol.samples import codes, definitions, entries, on_first_name, span, write

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and pipes")


class Workspace:
    """A workspace folder in which a caffe file with a ReLU is open."""

    def __init__(self, client, root):
        self.client, self.root = client, root
        self.uri = write(root / "own/caffe-metadata.json", "ReLU").as_uri()
        self.change_folders(added=[root])
        client.open(self.uri, entries("ReLU"))

    def change_folders(self, added=(), removed=()):
        event = {
            key: [{"uri": path.as_uri(), "name": path.name} for path in paths]
            for key, paths in (("added", added), ("removed", removed))
        }
        self.client.notify("workspace/didChangeWorkspaceFolders", {"event": event})

    def refer_to(self, *paths):
        settings = {"metadata-ls": {"referencePaths": list(map(str, paths))}}
        self.client.notify("workspace/didChangeConfiguration", {"settings": settings})

    def add(self, stem, operator="Relu"):
        return write(self.root / f"{stem}-metadata.json", operator)

    def reached(self):
        found = definitions(self.client, self.uri)
        prefix = self.root.as_uri() + "/"
        return [uri.removeprefix(prefix).removesuffix("-metadata.json") for uri in found]


@pytest.fixture
def workspace(rigged, tmp_path):
    write(tmp_path / "root/onnx-metadata.json", "Relu")
    workspace = Workspace(rigged, tmp_path / "root")
    yield workspace
    workspace.refer_to()
    workspace.change_folders(removed=[workspace.root])


def test_workspace_folders_come_and_go(workspace, tmp_path):
    second = write(tmp_path / "second/deep/down/tnn-metadata.json", "ReLU")
    assert workspace.reached() == ["onnx"]
    workspace.change_folders(added=[tmp_path / "second"])
    assert len(workspace.reached()) == 2
    assert second.as_uri() in definitions(workspace.client, workspace.uri)
    workspace.change_folders(removed=[tmp_path / "second"])
    assert workspace.reached() == ["onnx"]


def test_the_own_folder_wins_and_the_own_framework_is_left_out(workspace):
    for stem in ("own/onnx", "far/tnn", "far/caffe"):
        workspace.add(stem)
    assert workspace.reached() == ["far/tnn", "own/onnx"]


def test_reference_paths_name_folders_or_files(workspace, tmp_path):
    below = write(tmp_path / "reference/source/tnn-metadata.json", "ReLU")
    single = workspace.add("node_modules/ncnn")
    workspace.add("node_modules/mnn")
    workspace.refer_to("../reference", single, "absent")
    expected = [below, single, workspace.root / "onnx-metadata.json"]
    assert definitions(workspace.client, workspace.uri) == [path.as_uri() for path in expected]
    assert "absent" in workspace.client.next_call("window/showMessage")["params"]["message"]


def test_changes_on_disk_are_noticed_without_events(workspace):
    assert workspace.reached() == ["onnx"]
    added = workspace.add("new/folder/tnn")
    assert workspace.reached() == ["new/folder/tnn", "onnx"]
    workspace.add("onnx", "Tanh")
    assert workspace.reached() == ["new/folder/tnn"]
    added.unlink()
    assert workspace.reached() == []


def test_unsaved_text_wins_until_it_is_closed(workspace):
    client, other = workspace.client, (workspace.root / "onnx-metadata.json").as_uri()
    client.open(other, entries("Tanh"))
    assert workspace.reached() == []
    client.change(other, 2, {"text": entries("Tanh", "Abs", "Relu")})
    [location] = client.request("textDocument/definition", on_first_name(workspace.uri))
    assert location["range"]["start"]["line"] == 3
    client.change(other, 3, {"text": "[]"})
    client.close(other)
    assert workspace.reached() == ["onnx"]


@pytest.mark.parametrize("scheme", ["git:{path}?HEAD", "untitled:{path}", "untitled:Untitled-1"])
def test_other_schemes_use_the_index_and_never_enter_it(workspace, scheme):
    other = scheme.format(path=(workspace.root / "onnx-metadata.json").as_posix())
    workspace.client.open(other, entries("Relu", "Relu"))
    assert "duplicate-operator" in codes(workspace.client.diagnostics(other))
    assert workspace.reached() == ["onnx"]
    assert workspace.uri in definitions(workspace.client, other)


def test_dependencies_environments_and_ignored_copies_are_skipped(workspace):
    skipped = ("node_modules/a/tnn", "env/share/ncnn", "conda/mnn", ".git/tf", "dist/om", "lib/dnn")
    for stem in (*skipped, "lib/tflite"):
        workspace.add(stem)
    (workspace.root / "env/pyvenv.cfg").touch()
    (workspace.root / "conda/conda-meta").mkdir()
    (workspace.root / ".gitignore").write_text("/dist/\n!\n")
    (workspace.root / "lib/.gitignore").write_text("*.json\n!tflite-*\n")
    assert workspace.reached() == ["lib/tflite", "onnx"]
    (workspace.root / ".gitignore").write_text("")
    assert workspace.reached() == ["dist/om", "lib/tflite", "onnx"]


def test_the_repositorys_ignores_count_unless_they_ignore_the_root(workspace, tmp_path):
    workspace.add("dist/tnn")
    (tmp_path / ".git").mkdir()
    (tmp_path / ".gitignore").write_text("dist\n")
    assert workspace.reached() == ["onnx"]
    (tmp_path / ".gitignore").write_text("dist\nroot\n")
    assert workspace.reached() == ["dist/tnn", "onnx"]


def test_the_own_folder_counts_even_where_git_ignores_it(workspace):
    workspace.add("own/tnn")
    (workspace.root / ".gitignore").write_text("own\n")
    assert workspace.reached() == ["onnx", "own/tnn"]


@needs_posix
def test_links_are_followed_but_not_round_in_circles(workspace, tmp_path):
    write(tmp_path / "linked/tnn-metadata.json", "ReLU")
    write(tmp_path / "outside/ncnn-metadata.json", "ReLU")
    workspace.add("real/mnn")
    links = {"alias": "real", "away": "../linked", "here": ".", "self": "self", "up": ".."}
    for name, target in links.items():
        (workspace.root / name).symlink_to(target)
    assert workspace.reached() == ["away/tnn", "onnx", "real/mnn"]


@needs_posix
def test_a_file_that_is_open_under_two_names(workspace):
    real, link = workspace.root / "onnx-metadata.json", workspace.root / "own/onnx-metadata.json"
    link.symlink_to(real)
    for path in (real, link):
        workspace.client.open(path.as_uri(), entries("Tanh"))
    workspace.client.close(link.as_uri())
    assert workspace.reached() == []


@needs_posix
def test_unreadable_files_do_not_stop_the_others(workspace):
    root = workspace.root
    for stem in ("failing", "forbidden", "zz"):
        workspace.add(stem)
    os.mkfifo(root / "pipe-metadata.json")
    (root / "loop-metadata.json").symlink_to("loop-metadata.json")
    (root / "folder-metadata.json").mkdir()
    (root / "binary-metadata.json").write_bytes(bytes(range(256)))
    (root / "dataset-metadata.json").write_text('{"name": "Relu"}')
    (root / "huge-metadata.json").write_text(entries("Relu") + " " * rigged_server.SIZE_LIMIT)
    (root / "wide-metadata.json").write_text(entries("Relu"), encoding="utf-16")
    assert workspace.reached() == ["onnx", "zz"]
    assert "wide-metadata.json: The text is not UTF-8" in workspace.client.log
    assert "forbidden-metadata.json: Permission denied" in workspace.client.log


def test_a_mark_in_a_closed_file_is_no_column(server, uri, tmp_path):
    (tmp_path / "onnx-metadata.json").write_text('[{"name": "Relu"}]', encoding="utf-8-sig")
    server.open(uri, entries("ReLU"))
    [location] = server.request("textDocument/definition", on_first_name(uri))
    assert location["range"] == span(0, 10, 0, 16)


def test_the_installed_package_serves_only_while_no_other_framework_is_in_reach(
    server, tmp_path, netron_dir
):
    uri, other = (
        (tmp_path / f"{framework}-metadata.json").as_uri() for framework in ("tflite", "onnx")
    )
    (tmp_path / "dataset-metadata.json").write_text('{"title": "Iris"}')
    server.open(uri, entries("Conv2D"))
    installed = definitions(server, uri)
    assert (netron_dir / "coreml-metadata.json").as_uri() in installed
    assert (netron_dir / "tflite-metadata.json").as_uri() not in installed
    server.open(other, entries("Conv"))
    assert definitions(server, uri) == [other]


def test_progress_is_reported_once_the_client_agrees(spawn, tmp_path):
    for name in ("onnx", "tnn"):
        write(tmp_path / f"{name}/{name}-metadata.json", "Relu")
    hold = tmp_path / "onnx/onnx-metadata.hold"
    hold.touch()
    client = spawn([sys.executable, rigged_server.__file__])
    folders = [{"uri": (tmp_path / name).as_uri(), "name": name} for name in ("onnx", "tnn")]
    client.initialize(None, {"window": {"workDoneProgress": True}}, workspaceFolders=folders)
    creation = client.next_call("window/workDoneProgress/create")
    client.catch_up()
    assert client.unread == []
    client.send({"id": creation["id"], "result": None})
    steps = [client.next_call("$/progress")["params"]]
    hold.unlink()
    steps += [client.next_call("$/progress")["params"] for _ in range(2)]
    assert [step["value"]["kind"] for step in steps] == ["begin", "report", "end"]
    assert {step["token"] for step in steps} == {creation["params"]["token"]}
    assert steps[1]["value"]["percentage"] == 50


def test_the_installed_package_is_not_read_without_need(spawn, uri, tmp_path):
    (tmp_path / "data").mkdir()
    client = spawn([sys.executable, rigged_server.__file__])
    client.initialize(tmp_path / "data")
    client.open((tmp_path / "data/dataset-metadata.json").as_uri(), '{"title": "Iris"}')
    client.open(uri, entries("ReLU"))
    assert definitions(client, uri)
    assert sorted(client.request("test/leftovers", {})["files"]) == [
        f"{name}-metadata.json" for name in ("caffe", "dataset", "onnx")
    ]

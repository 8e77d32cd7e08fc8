"""Tests which JavaScript is run and what it may do, using a fake Netron that misbehaves."""

import json
import os
import shutil
import socket
import struct
import subprocess
import sys
from contextlib import closing
from datetime import date
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from metadata_ls.cli.main import main
from metadata_ls.runtime.driver import Driver, DriverError, Limits
from metadata_ls.runtime.installation import (
    MissingError,
    expiry_notice,
    find_netron,
    find_node,
    install_command,
)
from metadata_ls.runtime.preview import Preview
from tests.conformance.models import MODELS
from tests.conformance.models.binary import onnx_model
from tests.processes import is_running, wait_for_end

pytestmark = pytest.mark.usefixtures("needs_node")
only_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc or sparse files")

# This is the smallest fake Netron that we can run. Its loader executes the "model" file as code.
_VIEW = """
class ModelFactoryService {
    async open(context) {
        const code = new TextDecoder().decode(context.stream.peek());
        const result = await (async () => {}).constructor(code)();
        return { format: String(result), modules: [] };
    }
}
window.exports.view = { ModelFactoryService, Metadata: class {}, Context: class {} };
export {};
"""


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "netron"
    folder.mkdir()
    (folder / "view.js").write_text(_VIEW)
    (folder / "zip.js").write_text("export const Archive = {};")
    return folder


@pytest.fixture
def script(tmp_path):
    def script(code):
        (tmp_path / "model.js").write_text(code)
        return tmp_path / "model.js"

    return script


def test_a_loader_may_not_write_or_start_anything(checkout, script, tmp_path, monkeypatch):
    monkeypatch.setenv("NODE_OPTIONS", "--allow-fs-write=* --allow-child-process")
    target = json.dumps(str(tmp_path / "written"))
    attempts = {
        f"(await import('node:fs')).writeFileSync({target}, '')": "restricted",
        "(await import('node:child_process')).execFileSync(process.execPath, ['-v'])": "restricted",
        "new (await import('node:worker_threads')).Worker('', { eval: true })": "not a constructor",
    }
    with Driver(checkout) as driver:
        assert driver.open(script("return 6 * 7"), {}).format == "42"
        for code, refusal in attempts.items():
            assert refusal in driver.open(script(code), {}).error
    assert not (tmp_path / "written").exists()


def test_a_loader_that_never_ends_is_stopped(checkout, script):
    with (
        Driver(checkout, limits=Limits(seconds=0.5)) as driver,
        pytest.raises(DriverError, match=r"longer than the limit of 0\.5 seconds.*--time-limit"),
    ):
        driver.open(script("for (;;) {}"), {})


@pytest.mark.parametrize("piece", ["new Uint8Array(1e7).fill(1)", "new Array(1e6).fill(1.5)"])
def test_a_model_past_the_memory_limit_is_refused_and_the_next_opens(piece, checkout, script):
    # The script stops allocating by itself, well past the limit, so a failing test cannot fill the
    # memory.
    growing = f"const kept = []; for (;;) if (kept.length < 60) kept.push({piece});"
    with Driver(checkout, limits=Limits(megabytes=200)) as driver:
        with pytest.raises(DriverError, match=r"limit of 200 MB.*--memory-limit"):
            driver.open(script(growing), {})
        assert driver.open(script("return 'next'"), {}).format == "next"


@only_linux
def test_a_busy_loader_ends_with_its_parent(checkout, script):
    # The script tells us its process id by asking for a metadata file of that name.
    asking = '(await import(\'node:fs\')).writeSync(1, `{"asset": "${process.pid}"}\\n`);'
    parent = (
        "import sys, types, pathlib; from metadata_ls.runtime.driver import Driver;"
        "texts = types.SimpleNamespace(get=lambda name: print(name, flush=True));"
        "Driver(pathlib.Path(sys.argv[1])).open(pathlib.Path(sys.argv[2]), texts)"
    )
    model = script(asking + "for (const end = Date.now() + 90000; Date.now() < end;) {}")
    command = [sys.executable, "-c", parent, checkout, model]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        child = int(process.stdout.readline())
        assert is_running(child)
        process.kill()
    wait_for_end(child)


@only_linux
def test_node_ends_if_its_parent_is_killed_while_it_starts(checkout, script):
    (checkout / "view.js").write_text("for (const end = Date.now() + 90000; Date.now() < end;) {}")
    parent = (
        "import os, sys, pathlib; from metadata_ls.runtime.driver import Driver;"
        "driver = Driver(pathlib.Path(sys.argv[1]));"
        "print(driver._process.pid, flush=True); os.kill(os.getpid(), 9)"
    )
    finished = subprocess.run([sys.executable, "-c", parent, checkout], stdout=subprocess.PIPE)
    wait_for_end(int(finished.stdout))


@only_linux
def test_a_2_gb_model_opens_in_far_less_memory(netron_dir, tmp_path):
    size, path = 2_000_000_000, tmp_path / "big.safetensors"
    header = json.dumps({"a.w": {"dtype": "U8", "shape": [size], "data_offsets": [0, size]}})
    with path.open("wb") as stream:
        stream.truncate(stream.write(struct.pack("<Q", len(header)) + header.encode()) + size)
    with Driver(netron_dir, limits=Limits(megabytes=400)) as driver:
        opened = driver.open(path, {})
    assert (opened.error, len(opened.nodes)) == (None, 1)


@pytest.mark.parametrize(
    "package", ['{"type": "commonjs"}', '\ufeff{"type": "commonjs"}', "\ufeff{}"]
)
def test_netron_runs_below_another_projects_package_json(package, checkout, script, tmp_path):
    (tmp_path / "package.json").write_text(package, encoding="utf-8")
    with Driver(checkout) as driver:
        assert driver.open(script("return 1"), {}).format == "1"


def test_a_projects_own_netron_and_node_are_never_run(checkout, tmp_path):
    """Neither Netron nor Node.js is taken from the current folder, or chosen by a file in it."""
    (checkout / "__init__.py").touch()
    shutil.copytree(checkout, tmp_path / ".venv/lib/python3.11/site-packages/netron")
    (checkout / "caffe-metadata.json").write_text("[]")
    (tmp_path / "node").write_text("#!/bin/sh\n: > ran")
    (tmp_path / "node").chmod(0o755)
    model = MODELS["caffe"].write(tmp_path)
    environment = {**os.environ, "PATH": os.pathsep.join([".", os.environ["PATH"]])}

    def inspect(*flags):
        command = [sys.executable, "-m", "metadata_ls", "inspect", "--metadata", "netron", *flags]
        options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
        return subprocess.run([*command, model], **options)

    assert "Convolution" in inspect().stdout
    assert not (tmp_path / "ran").exists()
    assert "Convolution" not in inspect("--netron", "netron").stdout
    (tmp_path / "metadata-ls.toml").write_text('netron = "netron"')
    refused = inspect()
    assert refused.returncode == 2 and "netron" in refused.stderr


def test_without_node_or_netron_one_line_names_the_remedy(tmp_path, monkeypatch, capsys):
    model, node = str(MODELS["caffe"].write(tmp_path)), shutil.which("node")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["inspect", model]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "Node.js was not found. Install" in line
    assert find_node(fallback=node).path == node
    monkeypatch.setattr(sys, "path", [one for one in sys.path if "site-packages" not in one])
    assert main(["preview", model]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "netron package is not installed" in line and line.endswith(" netron`.")
    with pytest.raises(MissingError, match=r"has no view\.js"):
        find_netron(tmp_path)


def test_the_user_is_told_of_a_release_that_has_expired(netron_dir):
    assert expiry_notice(netron_dir, date(2027, 5, 25)) is None
    assert "2027-05-26" in expiry_notice(netron_dir, date(2027, 5, 26))


def test_a_models_files_are_those_that_netron_opens_within_its_folder(netron, tmp_path):
    model = MODELS["ncnn"].write(tmp_path)
    model.with_suffix(".bin").write_bytes(bytes(4096))
    model.with_suffix(".txt").write_text("private")
    assert netron.driver.open(model, {}).files == ("net.param", "net.bin")
    (tmp_path / "private.bin").write_bytes(bytes(4))
    weights = {"paths": ["../private.bin"], "weights": []}
    topology = json.loads(MODELS["keras"].content)
    outreaching = model.with_name("model.json")
    outreaching.write_text(json.dumps({**topology, "weightsManifest": [weights]}))
    opened = netron.driver.open(outreaching, {})
    assert (opened.error, opened.files) == (None, ("model.json",))


def test_of_a_folder_only_the_models_own_files_are_taken(netron, tmp_path):
    folder, other = tmp_path / "model", tmp_path / "other"
    folder.mkdir()
    other.mkdir()
    (folder / "net.param").write_text(
        "7767517\n2 2\nInput in 0 1 a\nInnerProduct f 1 1 a b 0=1 2=2\n"
    )
    (other / "weights").write_bytes(struct.pack("<Iee", 0x01306B47, 1, 2))
    (folder / "net.bin").symlink_to(other / "weights")
    (folder / "notes.txt").write_text("private")
    for name, target in {"away": other, "circle": folder, "itself": folder / "itself"}.items():
        (folder / name).symlink_to(target)
    opened = netron.driver.open(folder, {})
    assert (opened.error, opened.files) == (None, ("net.param", "net.bin"))
    assert sorted(opened.skipped_links) == ["away", "circle", "itself"]


@pytest.fixture
def preview(netron_dir, tmp_path):
    (tmp_path / "net.onnx").write_bytes(onnx_model([]))
    (tmp_path / "net.txt").write_text("private")
    with closing(Preview(netron_dir, tmp_path / "net.onnx", ["net.onnx"])) as preview:
        yield preview


def fetch(preview, path, method="GET", **options):
    with closing(HTTPConnection(urlsplit(preview.url).netloc, timeout=60)) as connection:
        connection.request(method, path, **options)
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def test_the_preview_serves_only_netron_and_the_model_under_its_secret(preview, netron_dir):
    root = urlsplit(preview.url).path
    assert len(root) > 32
    assert fetch(preview, f"{root}model/net.onnx")[1] == onnx_model([])
    assert fetch(preview, f"{root}model/net.onnx?start=2&length=3")[1][1:] == onnx_model([])[2:5]
    assert fetch(preview, f"{root}netron/view.js")[1] == (netron_dir / "view.js").read_bytes()
    refused = ["/", "/netron/view.js", f"{root[:-2]}/netron/view.js", f"{root}model/net.txt"]
    refused += [f"{root}netron/server.py", f"{root}driver.py", f"{root}js/main.mjs"]
    refused += [f"{root}model/{up}net.txt" for up in ("../model/", "%2e%2e%2f", "net.onnx/../")]
    assert {path: fetch(preview, path)[0] for path in refused} == dict.fromkeys(refused, 404)


def test_the_page_is_told_the_command_that_upgrades_netron_in_this_environment(preview):
    _, advice, _ = fetch(preview, f"{urlsplit(preview.url).path}how-to-upgrade")
    assert install_command("netron > 9.3.8") in advice.decode()


def test_the_preview_answers_only_to_this_machines_own_names(preview):
    root = urlsplit(preview.url).path
    assert fetch(preview, root, headers={"Host": "localhost:8000"})[0] == 200
    for host in ("other.test", "localhost.other.test", ""):
        assert fetch(preview, root, headers={"Host": host})[0] == 403
        assert fetch(preview, f"{root}selection", "POST", headers={"Host": host})[0] == 403


@only_linux
def test_the_preview_listens_on_the_loopback_address_alone(preview):
    port = f":{urlsplit(preview.url).port:04X}"
    sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    [address] = [one[1] for one in sockets if one[1].endswith(port) and one[3] == "0A"]
    assert socket.inet_ntoa(struct.pack("=I", int(address[:8], 16))) == "127.0.0.1"

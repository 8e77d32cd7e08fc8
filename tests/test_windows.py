"""The installed command on Windows. `.ci/windows-test` runs this under Wine."""

import contextlib
import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.client import Client

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows")

EXAMPLES = Path(__file__).parents[1] / "examples"
NAME = "caffe-metadata.json"
TEXT = '[\r\n  { "name": "A", "category": "pool" },\r\n  { "name": "B", "category": "池" }\r\n]'


def run(folder, *arguments):
    command = [sys.executable, "-m", "metadata_ls", *map(str, arguments)]
    result = subprocess.run(command, cwd=folder, input=b"", capture_output=True)
    assert b"Traceback" not in result.stderr, result.stderr.decode()
    return result.returncode, result.stdout.decode("utf-8")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "my é").mkdir()
    (tmp_path / "my é" / NAME).write_bytes(TEXT.encode())
    return tmp_path / "my é" / NAME


def test_check_expands_wildcards_and_pipes_utf_8(path):
    code, out = run(path.parent, "check", "*-metadata.json")
    assert code == 1 and f"{NAME}:3:30: warning[unknown-category]" in out and '"池"' in out


def test_annotations_and_diffs_have_slashes(path, tmp_path):
    assert f"file=my é/{NAME}," in run(tmp_path, "check", "--output-format", "github")[1]
    assert run(tmp_path, "check", "--diff", f"my é\\{NAME}")[1].startswith(f"--- my é/{NAME}\n")


def test_fix_keeps_the_line_ends(path, tmp_path):
    assert run(tmp_path, "check", "--fix")[0] == 1
    assert path.read_bytes().decode() == TEXT.replace("pool", "Pool")
    assert os.listdir(path.parent) == [NAME]


def test_a_baseline_beside_the_files(path, tmp_path):
    assert run(tmp_path, "check", "--write-baseline", "known.json")[0] == 0
    rows = json.loads((tmp_path / "known.json").read_bytes())["findings"]
    assert {row["file"] for row in rows} == {f"my é/{NAME}"}
    assert run(path.parent, "check", "--baseline", "..\\known.json")[0] == 0


def test_a_baseline_on_another_drive(tmp_path):
    if tmp_path.drive == EXAMPLES.drive:
        pytest.skip("needs the temporary folder on another drive")
    assert run(EXAMPLES, "check", "--write-baseline", tmp_path / "known.json")[0] == 0
    code, out = run(EXAMPLES, "check", "--baseline", tmp_path / "known.json")
    assert code == 0 and "The baseline accepts" in out


def test_diff_takes_the_null_device(path):
    code, out = run(path.parent, "diff", "NUL", NAME)
    assert code == 1 and "+ A" in out


def test_a_stdio_session(path, tmp_path):
    (tmp_path / "om-metadata.json").write_text('[{"name": "A"}]')
    # As VS Code spells it.
    uri = "file:///" + quote(path.drive.lower() + path.as_posix()[2:])
    with Client(cwd=tmp_path) as client:
        client.initialize(tmp_path)
        client.open(uri, TEXT)
        assert "unknown-category" in [one["code"] for one in client.diagnostics(uri)]
        (place,) = client.at("textDocument/definition", uri, 1, 13)
        assert place["uri"].endswith("/om-metadata.json")
        client.request("shutdown", None)
        client.notify("exit", None)
        assert client.process.wait(60) == 0


def fill_from_python(folder, *arguments):
    """Runs in an active conda environment, as which any installation of Python can serve."""
    (folder / "onnx-metadata.json").write_text("[]")
    environment = os.environ | {"VIRTUAL_ENV": "", "CONDA_PREFIX": sys.base_prefix}
    command = [sys.executable, "-m", "metadata_ls", "fill", "--from-python", "my_ops", *arguments]
    result = subprocess.run(command, cwd=folder, env=environment, input=b"", capture_output=True)
    assert result.returncode == 2
    return result.stderr.decode("utf-8")


def test_a_module_in_the_current_folder_is_imported(path):
    (path.parent / "my_ops.py").write_text("raise ValueError('池')", encoding="utf-8")
    assert "my é\\my_ops.py:1 with ValueError: 池" in fill_from_python(path.parent)


def test_an_import_that_hangs_is_ended_with_its_children(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        child = f"import socket; socket.create_connection({server.getsockname()}).recv(1)"
        source = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
        (tmp_path / "my_ops.py").write_text(source)
        assert "longer than the limit" in fill_from_python(tmp_path, "--time-limit", "15")
        # Windows may reset the connection of a process that it ends, rather than close it.
        with server.accept()[0] as connection, contextlib.suppress(ConnectionResetError):
            connection.settimeout(30)
            assert connection.recv(1) == b""

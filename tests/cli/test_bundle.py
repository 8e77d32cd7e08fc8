"""`bundle`. The editors' tests open its results in a browser."""

import errno
import json
import shutil
import subprocess
import sys
import time
from email import message_from_bytes
from importlib.metadata import distributions, metadata
from pathlib import Path

import pytest
from wheel.wheelfile import WheelFile

NAME = "om-metadata.json"
OVERLAY = f"overlay-{NAME}"
STANDARD = {"name": "Conv", "category": "Layer"}
OWN = {"name": "Glow", "category": "Activation"}
ERROR = {"name": "Bad", "category": 5}


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def checkout(tmp_path_factory):
    """A small stand-in for a checkout, whose Python fails if it is run."""
    folder = tmp_path_factory.mktemp("checkout")
    for name, text in {
        "LICENSE": "The licence of this checkout",
        "package.json": '{"name": "netron", "version": "9.1.0"}',
        "pyproject.toml": '[project]\ndescription = "Viewer für Modelle"\n',
        "source/__init__.py": "raise SystemExit('Netron was run')",
        "source/__pycache__/server.pyc": "",
        "source/.env": "secret",
        "source/index.html": '<meta name="version" content="0.0.0">\r\n',
        "source/view.js": "export const view = {};",
        f"source/{NAME}": json.dumps([STANDARD]),
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.fixture
def bundle(run, checkout):
    return lambda *arguments: run("bundle", "--netron", str(checkout), *arguments)


@pytest.fixture
def bundled(tmp_path):
    return lambda: json.loads((tmp_path / "out" / NAME).read_bytes())


def test_all_but_the_metadata_is_the_installed_netrons(run, write, tmp_path, netron_dir):
    own = write(NAME, [OWN]).read_bytes()
    result = run("bundle", "out")
    written = contents(tmp_path / "out")
    assert b"Copyright (c) Lutz Roeder" in written.pop("LICENSE")
    del written[".metadata-ls-bundle"]
    original = {path.name: path.read_bytes() for path in netron_dir.iterdir() if path.is_file()}
    assert (result.code, written == original | {NAME: own}) == (0, True)
    said = result.out + result.err
    assert [said.count(words) for words in ("telemetry", "2027-05-26", "?url=")] == [1, 1, 1]


def test_a_checkout_keeps_its_licence_and_nothing_private_is_handed_on(bundle, write, tmp_path):
    write(NAME, [OWN])
    write("dataset-metadata.json", {"title": "Private"})
    result = bundle("out")
    written = contents(tmp_path / "out")
    expected = {".metadata-ls-bundle", "LICENSE", "__init__.py", "index.html", "view.js", NAME}
    assert (set(written), written["LICENSE"]) == (expected, b"The licence of this checkout")
    assert "dataset-metadata.json" in result.err
    assert "no telemetry. It does not expire" in result.err


def test_an_overlay_lies_on_the_bundled_netron_or_on_the_file_beside_it(bundle, write, bundled):
    write(OVERLAY, [OWN])
    bundle("out")
    assert bundled() == [STANDARD, OWN]
    write(NAME, [{"name": "Fork"}])
    bundle("out")
    assert bundled() == [{"name": "Fork"}, OWN]


def test_a_second_bundle_takes_nothing_from_the_first_and_keeps_other_files(
    bundle, write, bundled, checkout, tmp_path
):
    (checkout / "source/retired.js").touch()
    write("deep/in/here/" + NAME, [OWN])
    bundle("out")
    model = write("out/models/model.onnx", "weights")
    (checkout / "source/retired.js").unlink()
    write("deep/in/here/" + NAME, [STANDARD])
    assert bundle("out").code == 0
    assert (bundled(), model.read_text()) == ([STANDARD], "weights")
    assert not (tmp_path / "out/retired.js").exists()
    assert (tmp_path / "out" / NAME).stat().st_mtime > time.time()


@pytest.mark.parametrize("name", [NAME, OVERLAY])
@pytest.mark.parametrize("content", [[OWN, ERROR], '[{"name": "A"},]', "[{"])
def test_own_errors_are_refused(bundle, write, tmp_path, name, content):
    write(name, content)
    result = bundle("out")
    assert (result.code, name in result.out + result.err) == (2, True)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("name", "entries"), [(NAME, [ERROR, OWN]), (OVERLAY, [OWN])])
def test_warnings_and_errors_from_netron_are_not(bundle, write, checkout, bundled, name, entries):
    (checkout / "source" / NAME).write_text(json.dumps([ERROR]))
    typo = {"name": "Typo", "category": "Pol"}
    write(name, [*entries, typo])
    assert (bundle("out").code, bundled()) == (0, [ERROR, OWN, typo])


def test_errors_in_a_fork_that_is_edited_in_place_are_refused(bundle, checkout):
    (checkout / "source" / NAME).write_text(json.dumps([STANDARD, ERROR]))
    result = bundle("out", "--metadata", str(checkout))
    assert (result.code, "1 error" in result.err) == (2, True)


@pytest.mark.parametrize("out", ["notes", "notes/today.txt", ".", "CHECKOUT/source/out"])
def test_it_writes_over_nothing_that_it_did_not_make(bundle, write, tmp_path, checkout, out):
    write(NAME, [OWN])
    write("notes/today.txt", "precious")
    before = contents(tmp_path), contents(checkout)
    assert bundle(out.replace("CHECKOUT", str(checkout))).code == 2
    assert (contents(tmp_path), contents(checkout)) == before


def test_without_own_metadata_there_is_nothing_to_bundle(bundle):
    result = bundle("out")
    assert (result.code, "found no metadata" in result.err) == (2, True)


@pytest.mark.parametrize("method", ["write_bytes", "replace"])
@pytest.mark.parametrize("failing_call", [1, 4, 6])
def test_a_failure_leaves_the_old_bundle_whole(
    bundle, write, tmp_path, monkeypatch, method, failing_call
):
    write(NAME, [OWN])
    bundle("out")
    write(NAME, [STANDARD])
    before, calls, real = contents(tmp_path), [], getattr(Path, method)
    # Each file is moved twice, so this also reaches the moves that bring the new files in.
    failing_call *= 2 if method == "replace" else 1

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == failing_call:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(Path, method, failing)
    result = bundle("out")
    assert (result.code, "No space" in result.err, contents(tmp_path)) == (2, True, before)


def read_wheel(folder):
    """Returns the only wheel's files, each checked against its RECORD, and its METADATA."""
    [path] = folder.glob("*.whl")
    with WheelFile(path) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    return files, message_from_bytes(files[f"{wheel.dist_info_path}/METADATA"])


def test_the_wheel_has_netrons_files_and_fields_under_a_local_version(run, write, tmp_path):
    write(NAME, [OWN])
    run("bundle", "site")
    assert run("bundle", "dist", "--wheel").code == 0
    files, fields = read_wheel(tmp_path / "dist")
    site = contents(tmp_path / "site")
    del site[".metadata-ls-bundle"]
    package = {name[7:]: data for name, data in files.items() if name.startswith("netron/")}
    assert package == site
    assert (fields["Name"], fields["Version"].split("+")[0]) == ("netron", "9.3.8")
    assert fields.get_all("Classifier") == metadata("netron").get_all("Classifier")
    assert fields.get_payload().startswith("Netron is a viewer")


def test_an_installed_bundle_is_built_on_only_if_named(run, bundle, write, tmp_path, monkeypatch):
    write(NAME, [OWN])
    bundle("dist", "--wheel")
    [wheel] = (tmp_path / "dist").glob("*.whl")
    shutil.unpack_archive(wheel, tmp_path / "site-packages", "zip")
    monkeypatch.setattr("sys.path", ["", str(tmp_path / "site-packages"), *sys.path])
    result = run("bundle", "out")
    assert (result.code, "is itself a bundle" in result.err) == (2, True)
    assert run("bundle", "out", "--netron", "site-packages/netron").code == 0


def test_pip_replaces_one_bundle_with_the_next(bundle, write, tmp_path, tmp_path_factory):
    environment = tmp_path_factory.mktemp("colleague")
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    pip = shutil.which("pip", path=environment / ("Scripts" if sys.platform == "win32" else "bin"))
    for entries in ([OWN], [STANDARD]):
        write(NAME, entries)
        bundle("dist", "--wheel")
        [wheel] = (tmp_path / "dist").glob("*.whl")
        subprocess.run([pip, "install", "--quiet", "--no-index", wheel], check=True)
        [installed] = environment.rglob(NAME)
        assert json.loads(installed.read_bytes()) == entries
    [netron] = distributions(name="netron", path=[str(installed.parents[1])])
    assert netron.version.startswith("9.1.0+")
    assert netron.metadata["Summary"] == "Viewer für Modelle"

"""Which file is written, when it is not, and what reaches a terminal or a pipe."""

import json
import os
import subprocess
import sys

import pytest

NAME = "caffe-metadata.json"
UNTIDY = '[{"name":"A","schema":{"category":"pool"}}]'
COMMAND = [sys.executable, "-m", "metadata_ls"]
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


def while_writing(monkeypatch, action):
    """Runs `action` when a command has written its temporary file, but not yet renamed it."""
    monkeypatch.setattr(os, "fsync", lambda _: action())


@pytest.mark.parametrize("command", [["check", "--fix"], ["format"], ["migrate"]])
@pytest.mark.parametrize("saved", [UNTIDY.replace("A", "B"), None])
def test_a_file_saved_or_deleted_meanwhile_is_not_replaced(run, write, monkeypatch, command, saved):
    path = write(NAME, UNTIDY)
    while_writing(monkeypatch, lambda: path.write_text(saved) if saved else path.unlink())
    code, _, err = run(*command)
    assert code == 2 and "changed since it was read" in err
    assert [file.read_text() for file in path.parent.iterdir()] == ([saved] if saved else [])


@pytest.mark.parametrize("exists", [False, True])
def test_a_baseline_written_meanwhile_is_not_replaced(run, write, monkeypatch, tmp_path, exists):
    write(NAME, UNTIDY)
    if exists:
        assert run("check", "--write-baseline", "known.json").code == 0
    while_writing(monkeypatch, lambda: write("known.json", "another run's"))
    assert run("check", "--write-baseline", "known.json").code == 2
    assert (tmp_path / "known.json").read_text() == "another run's"


@needs_posix
@pytest.mark.parametrize("flags", [["--write-baseline", "known.json"], ["--fix"]])
def test_a_full_disk_leaves_no_part_of_a_file(write, tmp_path, flags):
    import resource

    def leave_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    path = write(NAME, UNTIDY)
    result = subprocess.run(
        [sys.executable, "-B", "-m", "metadata_ls", "check", *flags],
        cwd=tmp_path,
        preexec_fn=leave_little_room,
        capture_output=True,
    )
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)
    assert os.listdir(tmp_path) == [NAME] and path.read_text() == UNTIDY


@needs_posix
def test_a_new_baseline_gets_the_usual_mode(run, write, tmp_path):
    path = write(NAME, UNTIDY)
    run("check", "--write-baseline", "known.json")
    assert (tmp_path / "known.json").stat().st_mode == path.stat().st_mode


@needs_posix
def test_two_dots_after_a_link_lead_where_the_system_goes(run, write, tmp_path):
    meant, other = write(f"away/{NAME}", UNTIDY), write(NAME, UNTIDY)
    (tmp_path / "away/inner").mkdir()
    (tmp_path / "link").symlink_to("away/inner")
    run("check", "link/..", "--write-baseline", "link/../known.json")
    assert json.loads((tmp_path / "away/known.json").read_text())["findings"][0]["file"] == NAME
    assert run("check", "away", "--baseline", "link/../known.json")[::2] == (0, "")
    assert run("format", f"link/../{NAME}").out == f"Formatted away/{NAME}\n"
    assert meant.read_text() != UNTIDY and other.read_text() == UNTIDY


def test_wildcards_are_expanded_for_shells_that_do_not(run, write):
    for name in (f"[a]/{NAME}", "[a]/om-metadata.json", f"a/{NAME}"):
        write(name, "[]")
    assert run("check", "[a]/*-metadata.json").out.startswith("Checked 2 files")
    assert run("check", "*.nothing")[::2] == (2, "metadata-ls: *.nothing: no such file or folder\n")


def on_a_terminal(folder, *arguments):
    import pty

    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "70", "NO_COLOR": ""}
    streams = {"stdout": terminal, "stderr": terminal}
    with subprocess.Popen([*COMMAND, *arguments], cwd=folder, env=environment, **streams):
        os.close(terminal)
        shown = b""
        try:
            while piece := os.read(screen, 4096):
                shown += piece
        except OSError:
            pass  # How Linux says that the other side has closed.
    os.close(screen)
    return shown.decode()


@needs_posix
def test_a_diff_is_escaped_on_a_terminal_and_exact_in_a_pipe(run, write, tmp_path):
    line = '  { "name": "A", "description": "\u202e\x9b[bold]", "category": "pool" },\r\n'
    write(NAME, f'[\r\n{line}  {{ "name": "\x1b[45m" }}\r\n]')
    shown = on_a_terminal(tmp_path, "check", "--diff", "--unsafe-fixes")
    assert "\\u202e\\u009b[bold]" in shown and "\\u001b[45m" in shown and "\\r" not in shown
    assert not any(raw in shown for raw in ("\u202e", "\x9b", "\x1b[45m"))
    assert f"-{line}" in run("check", "--diff").out


@needs_posix
def test_a_table_fits_the_terminal_and_shows_markup_as_text(write, tmp_path):
    inputs = [{"name": f"[red]input{number}"} for number in range(9)]
    write(NAME, [{"name": "Add", "inputs": inputs}])
    rows = on_a_terminal(tmp_path, "compare", "Add").splitlines()[1:]
    assert max(map(len, rows)) <= 70 and "[red]input8" in rows[-1]


def test_a_pipe_gets_utf_8_and_no_rich(write, tmp_path):
    write(NAME, '[{"name": "A", "category": "池"}]')
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252", "FORCE_COLOR": ""}
    command = [sys.executable, "-X", "importtime", "-m", "metadata_ls", "check"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
    assert '"池"'.encode() in result.stdout
    assert b" metadata_ls.cli.console" in result.stderr and b" rich" not in result.stderr


@needs_posix
def test_github_gets_no_control_character_from_a_path(run, write):
    write(f"\x1b[45m\u202e\n/{NAME}", UNTIDY)
    assert f"file=\\u001b[45m\\u202e%0A/{NAME}," in run("check", "--output-format", "github").out


def test_sarif_has_help_and_no_placeholder_or_link_from_the_file(run, write):
    write(NAME, [{"name": "A", "category": "{0} [a](b)"}])
    (log,) = json.loads(run("check", "--output-format", "sarif").out)["runs"]
    assert all(rule["help"]["text"] for rule in log["tool"]["driver"]["rules"])
    assert "{{0}} \\[a\\](b)" in log["results"][0]["message"]["text"]


@pytest.mark.parametrize("text", ['exclude = ["[z-a]"]', '[per-file-ignores]\n"[z-a]" = []'])
def test_a_bad_pattern_in_the_configuration_is_named(run, write, text):
    write(NAME, "[]")
    write("metadata-ls.toml", text)
    code, _, err = run("check")
    assert code == 2 and '"[z-a]" is no valid pattern' in err


@pytest.mark.parametrize("flags", [[], ["--fix"]])
def test_a_refused_fix_is_not_called_fixable_however_large_the_entries(run, write, flags):
    text = json.dumps([{"name": name, "description": "x" * 150_000} for name in ("Relu ", " Relu")])
    path = write(NAME, text)
    _, out, err = run("check", *flags)
    assert out.count("stray-whitespace") == 2 and "fixable" not in out + err
    assert path.read_text() == text

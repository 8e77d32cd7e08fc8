import errno
import json
import os
import subprocess
import sys

import pytest

from metadata_ls import __version__
from metadata_ls.rules import registry
from metadata_ls.text.files import MAX_FILE_SIZE

NAME = "caffe-metadata.json"
FAULTY = '[\n  { "name": "é😀", "category": "Activaton" }\n]\n'
FIXABLE = '[\r\n  { "name": "A",  "category": "pool", "inptus": [] }\r\n]'


def test_text_shows_the_rule_the_line_a_caret_and_a_summary(run, write):
    write(NAME, FAULTY)
    code, out, _ = run("check")
    first, source, carets, _, summary = out.splitlines()
    assert code == 1
    assert first.startswith(f"{NAME}:2:31: warning[unknown-category] ")
    assert carets.index("^" * 11) == source.index('"Activaton"') + 1  # The emoji is two cells wide.
    assert summary.startswith("Checked 1 file: 1 warning.")
    assert "\x1b" not in out


def test_colour_can_be_forced_and_text_from_the_file_cannot_paint(run, write, monkeypatch):
    write(NAME, '[{ "name": "\x1b[45m" }]')
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    out = run("check").out
    assert "\x1b[1;31m" in out and "\x1b[45m" not in out


def test_json_has_exactly_the_promised_fields(check, write):
    path = write(NAME, FAULTY)
    (row,) = json.loads(check().out)
    assert "Activation" in row.pop("message")
    assert row == {
        "path": str(path),
        "line": 2,
        "column": 31,
        "end_line": 2,
        "end_column": 42,
        "code": "unknown-category",
        "severity": "warning",
        "fixable": False,
    }


def test_github_and_sarif(run, write):
    write(f"a, b/{NAME}", FAULTY.replace("Activaton", "100%"))
    line = run("check", "--output-format", "github").out
    assert line.startswith(f"::warning file=a%2C b/{NAME},line=2,col=31,") and "100%25" in line
    (result,) = json.loads(run("check", "--output-format", "sarif").out)["runs"][0]["results"]
    assert (
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == f"a%2C%20b/{NAME}"
    )
    assert (result["ruleId"], result["level"]) == ("unknown-category", "warning")


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif"])
def test_odd_values_reach_every_format(run, write, form):
    write(NAME, f'[{{"name": "\\ud800 ", "category": {"9" * 5000}, "\\udc00": 1e999}}]')
    code, out, err = run("check", "--output-format", form)
    assert (code, err) == (1, "")
    assert b"stray-whitespace" in out.encode()


def test_exit_codes(run, write):
    write(NAME, [{"name": "A", "category": "pool"}])
    assert run("check").code == 0
    write(NAME, FAULTY)
    assert (run("check").code, run("check", "--exit-zero").code) == (1, 0)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["check", "--nonsense"], "--nonsense"),
        (["check", "--exit-zero", "absent.json"], "absent.json"),
        (["check"], "no *-metadata.json file"),
        (["explain", "unknown-kye"], 'did you mean "unknown-key"'),
        ([], "command"),
    ],
)
def test_what_cannot_be_done_is_one_line_and_exit_code_2(run, arguments, reason):
    code, out, err = run(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert reason in err


def test_version_help_and_explain(run):
    command = [sys.executable, "-m", "metadata_ls"]
    assert (
        subprocess.check_output([*command, "--version"], text=True)
        == f"metadata-ls {__version__}\n"
    )
    assert "metadata-ls check source/" in subprocess.check_output([*command, "--help"], text=True)
    assert len(run("explain").out.splitlines()) == len(registry.RULES)
    assert "uses the last entry" in " ".join(run("explain", "duplicate-operator").out.split())


def test_hints_are_shown_on_request(check, write):
    write("nnabla-metadata.json", [{"name": "A", "category": "Logic"}])
    assert (check().codes, check("--hints").codes, check("--hints").code) == (
        [],
        ["unknown-category"],
        0,
    )


def test_folders_skip_what_is_not_ours_and_named_files_are_always_checked(check, write, tmp_path):
    skipped = [f"{folder}/{NAME}" for folder in ("node_modules/x", "env", "dist")]
    for name in [*skipped, f"source/{NAME}", "notes.txt"]:
        write(name, FAULTY)
    write("env/pyvenv.cfg", "")
    write(".gitignore", "dist/\n")
    write("dataset-metadata.json", {"title": "Iris"})
    (tmp_path / "source" / "loop").symlink_to(tmp_path)
    assert [row["path"] for row in json.loads(check().out)] == [str(tmp_path / "source" / NAME)]
    assert len(check("dist", "--hints", "notes.txt").codes) == 2
    assert "wrong-shape" in check("dataset-metadata.json").codes


@pytest.mark.parametrize(
    ("content", "extra", "word"),
    [
        (FAULTY.replace("\n", "\r\n").encode(), [], ""),
        (FAULTY.replace("\n", "\r").replace("  ", "\t\t").rstrip().encode(), [], ""),
        (FAULTY.encode("utf-8-sig"), ["byte-order-mark"], "BOM"),
    ],
)
def test_files_as_people_save_them(check, write, content, extra, word):
    write(f"my files/{NAME}", content)
    *others, last = json.loads(check().out)
    assert (last["code"], last["line"], last["column"]) == ("unknown-category", 2, 31)
    assert [row["code"] for row in others] == extra
    assert all(word in row["message"] and "UTF-8" in row["message"] for row in others)


@pytest.mark.parametrize(
    ("encoding", "word", "place"),
    [
        ("latin-1", "Café", (2, 32)),
        ("shift-jis", "表示", (2, 29)),
        ("utf-16", "Pool", (1, 1)),
        ("utf-16-le", "Pool", (1, 2)),
        ("utf-32-be", "Pool", (1, 1)),
        ("utf-32", "Pool", (1, 1)),
    ],
)
def test_another_encoding_is_one_finding_at_the_first_wrong_byte(
    check, write, encoding, word, place
):
    write(NAME, f'[\n{{ "name": "A", "category": "{word}" }}]'.encode(encoding))
    result = check("--fix", "--unsafe-fixes")
    (row,) = json.loads(result.out)
    assert (row["code"], (row["line"], row["column"]), result.code) == ("wrong-encoding", place, 1)
    assert "Save the file as UTF-8" in row["message"]


@pytest.mark.parametrize("name", ["metadata-ls.toml", "pyproject.toml", "known.json"])
def test_settings_in_another_encoding_are_refused_by_line(check, write, name):
    write(NAME, "[]")
    write(name, "\n# Café\n[tool.metadata-ls]".encode("latin-1"))
    code, _, err = check("--baseline", "known.json")
    assert code == 2 and f"{name}: The text is not UTF-8 on line 2" in err


def test_an_accepted_wrong_encoding_does_not_pass_for_a_checked_file(check, write):
    write(NAME, '[{"name": "é"}]'.encode("latin-1"))
    write("metadata-ls.toml", 'rules.wrong-encoding = "off"')
    assert check() == (0, "[]\n", f"{NAME} is not checked: it is not UTF-8\n")


def test_a_file_past_the_size_limit_is_refused_unread(check, write):
    os.truncate(write(NAME, "["), MAX_FILE_SIZE + 1)
    (row,) = json.loads(check().out)
    assert row["code"] == "limit-exceeded" and "256 MB" in row["message"]


def test_a_large_file_that_starts_too_deep_is_refused_from_its_start(check, write):
    os.truncate(write(NAME, "[\n" + '{"a": ' * 1000), MAX_FILE_SIZE)
    (row,) = json.loads(check().out)
    assert row["code"] == "limit-exceeded" and "nesting is too deep on line 2" in row["message"]


def test_an_editors_lock_and_a_macs_companion_are_passed_over(check, write, tmp_path):
    write(NAME, "[]")
    write(f"._{NAME}", b"\0\5\x16\7\xff")
    (tmp_path / f".#{NAME}").symlink_to("user.1234")
    assert check()[:3] == (0, "[]\n", "")


@pytest.mark.parametrize("command", ["check", "format", "migrate"])
def test_running_out_of_memory_is_named_in_one_line(run, write, monkeypatch, command):
    def decode(*_):
        raise MemoryError

    write(NAME, "[]")
    monkeypatch.setattr("metadata_ls.text.files.decode", decode)
    result = run(command)
    assert result.code == 2 and "too large for the memory" in result.err


def test_an_unreadable_file_does_not_stop_the_others(check, write, tmp_path):
    (tmp_path / "a-metadata.json").symlink_to("a-metadata.json")
    write(NAME, FAULTY)
    result = check()
    assert (result.code, result.codes) == (2, ["unknown-category"])
    assert "a-metadata.json cannot be read" in result.err


def test_a_failing_check_is_named_and_the_others_run(check, write, monkeypatch):
    def check_nothing(subject):
        raise RuntimeError

    monkeypatch.setattr(registry, "ENTRY_CHECKS", (check_nothing, *registry.ENTRY_CHECKS))
    write(NAME, FAULTY)
    result = check()
    assert (result.code, result.codes) == (2, ["unknown-category"])
    assert "check_nothing" in result.err


def test_fix_keeps_mode_symlink_and_every_other_byte(check, write, tmp_path):
    real = write("real/data", FIXABLE)
    real.chmod(0o640)
    (tmp_path / NAME).symlink_to(real)
    assert check("--fix").codes == ["unknown-key"]
    assert real.read_bytes().decode() == FIXABLE.replace("pool", "Pool")
    assert check("--fix", "--unsafe-fixes").codes == []
    assert real.read_bytes().decode() == FIXABLE.replace("pool", "Pool").replace("inptus", "inputs")
    assert (tmp_path / NAME).is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert os.listdir(real.parent) == ["data"]


def test_a_file_in_another_encoding_is_never_rewritten(run, write):
    content = FIXABLE.replace('"A"', '"é"').encode("latin-1")
    path = write(NAME, content)
    assert (run("check", "--fix").code, run("format").code, run("migrate").code) == (1, 2, 2)
    assert path.read_bytes() == content


def test_diff_previews_and_writes_nothing(run, write):
    path = write(NAME, FIXABLE)
    out = run("check", "--fix", "--diff").out
    assert '-  { "name": "A",  "category": "pool"' in out
    assert '+  { "name": "A",  "category": "Pool"' in out
    assert path.read_bytes().decode() == FIXABLE


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--fxi"], "did you mean --fix? (see `metadata-ls check --help`)"),
        (["--baseline", ""], "the file name is empty"),
        (["--write-baseline", ""], "the file name is empty"),
    ],
)
def test_a_bad_flag_is_explained(check, write, arguments, reason):
    write(NAME, FAULTY)
    code, _, err = check(*arguments)
    assert code == 2 and reason in err


def test_output_that_cannot_be_written_is_a_failure(check, write, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write(NAME, FAULTY)
    with monkeypatch.context() as patch:
        patch.setattr(sys.stdout, "write", refuse)
        assert check()[::2] == (2, "metadata-ls: No space left on device\n")
        patch.setattr(sys, "stdout", None)
        assert check()[::2] == (2, "metadata-ls: standard output is closed\n")


def test_the_current_folder_may_be_gone(run, write, tmp_path, monkeypatch):
    path, gone = write(NAME, FAULTY), tmp_path / "gone"
    gone.mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert run("check", str(path)).out.startswith(str(path))


@pytest.mark.parametrize(("lead", "fixable"), [("", True), ("<<<<<<< ours\n", False)])
def test_fixable_where_there_is_too_much_to_try(check, write, lead, fixable):
    entry = {"name": "A", "category": "pool", "description": "x" * 300_000}
    write("caffe-metadata.json", f"[\n{lead}{json.dumps(entry)}\n]")
    rows = json.loads(check().out)
    assert [row["fixable"] for row in rows if row["code"] == "category-case"] == [fixable]

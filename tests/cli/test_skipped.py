"""Each command tells the user which files it has skipped."""

import pytest

NAME = "caffe-metadata.json"
RELU = [{"name": "Relu"}]
COMMANDS = [["check"], ["format"], ["migrate"], ["compare", "Relu"], ["diff", "../empty"]]


@pytest.fixture
def project(write, tmp_path, monkeypatch, run):
    for folder in (".", "build", "node_modules/netron", "env", "vendor"):
        write(f"project/{folder}/{NAME}", RELU)
    write("project/local-metadata.json", RELU)
    write("project/blog-metadata.json", [{"slug": "a"}])
    write("project/env/pyvenv.cfg", "")
    write("project/.gitignore", "build/\nlocal-*\n")
    write("project/metadata-ls.toml", 'exclude = ["vendor/"]')
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir("project")


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_each_skipped_path_is_named_with_its_reason(run, project, command):
    lines = run(*command, ".").err.splitlines()
    assert "Skipped (ignored by git): build/ and local-metadata.json" in lines
    assert "Skipped (installed packages): env/ and node_modules/" in lines
    assert "Skipped (not Netron's, by the content): blog-metadata.json" in lines
    is_excluded = any(line.endswith(f"metadata-ls.toml): vendor/{NAME}") for line in lines)
    assert is_excluded == (command[0] != "compare")


def test_what_another_argument_reaches_is_not_called_skipped(run, project):
    assert "ignored by git" not in run("check", ".", "build", "local-metadata.json").err


def test_an_ignored_cache_is_not_worth_a_line(run, write):
    write(NAME, RELU)
    write(".gitignore", ".mypy_cache/\nbuild/\n")
    write(".mypy_cache/CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55")
    write(f"build/{NAME}", RELU)
    assert run("check").err == "Skipped (ignored by git): build/\n"


def test_the_reason_is_given_when_nothing_is_left(run, write):
    write(f"node_modules/{NAME}", RELU)
    code, _, err = run("check")
    assert code == 2 and err.startswith("Skipped (installed packages): node_modules/\n")


def test_a_long_list_ends_in_a_count(run, write):
    for number in range(60):
        write(f"{number:02}-metadata.json", [{"slug": "a"}])
    assert run("check").err.endswith("49-metadata.json and 10 more\n")

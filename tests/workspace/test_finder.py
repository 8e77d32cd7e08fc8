"""Which files a folder has, with git itself as the judge."""

import os
import shutil
import subprocess

import pytest

from metadata_ls.text.steps import finish
from metadata_ls.workspace import cache
from metadata_ls.workspace.finder import Finder

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

STEMS = ["a", "1", "d/a", "d/b", "d/e/a", "e/a", "e/d/a", "x y/é"]
IGNORES = [
    "*\n!*/\n!*.json",
    "*\n!*.json",
    "d/**\n!d/a-metadata.json",
    "d/\n!d/a-metadata.json",
    "/*\n!/d/",
    "d/*\n!d/e",
    "**/e/a-*",
    "[[:alpha:]]-metadata.json",
    "[[:digit:]]*",
    "*.[a-Z]\n[z-a]*\n!\n/e",
    "*.json\n!d",
    "\ufeff# note\r\n\r\nb-*\r\n",
]


def add(root, *stems):
    for stem in stems:
        path = root / f"{stem}-metadata.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("[]")


def git(root, *arguments):
    return subprocess.check_output(["git", "-C", root, *arguments], encoding="utf-8")


def found(root, finder=None):
    paths = finish((finder or Finder()).below(root))
    return {path.relative_to(root).as_posix().removesuffix("-metadata.json") for path in paths}


def listed_by_git(root):
    paths = git(root, "ls-files", "-zco", "--exclude-standard", "*-metadata.json").split("\0")
    return {path.removesuffix("-metadata.json") for path in paths if path}


@pytest.fixture
def root(tmp_path):
    add(tmp_path, *STEMS)
    git(tmp_path, "init", "-q")
    return tmp_path


@pytest.mark.parametrize("patterns", IGNORES)
def test_the_files_are_those_that_git_lists_with_or_without_git(root, monkeypatch, patterns):
    (root / ".gitignore").write_bytes(patterns.encode())
    expected = listed_by_git(root)
    assert found(root) == expected
    monkeypatch.setenv("PATH", "")
    assert found(root) == expected


def test_tracked_files_count_and_so_do_gits_other_ignores(root, monkeypatch, tmp_path_factory):
    settings = tmp_path_factory.mktemp("settings")
    (settings / "git").mkdir()
    (settings / "git/ignore").write_text("1-*")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(settings))
    (root / ".gitignore").write_text("d\n")
    (root / ".git/info/exclude").write_text("x y\n")
    git(root, "add", "-f", "d/e/a-metadata.json", "a-metadata.json")
    (root / "a-metadata.json").unlink()
    assert found(root) == {"d/e/a", "e/a"}
    assert found(root / "e") == {"a"}
    assert found(root / "x y") == {"é"}


def test_a_nested_repository_answers_for_its_own_files(root):
    git(root / "d", "init", "-q")
    (root / ".gitignore").write_text("a-*\n")
    (root / "d/.gitignore").write_text("b-*\n")
    assert found(root) == {"1", "d/a", "d/e/a", "x y/é"}


def test_a_hooks_variables_do_not_mislead(root, monkeypatch):
    (root / ".git/info/exclude").write_text("b-*\n")
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    assert found(root / "d") == {"a", "e/a"}


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
def test_nothing_in_the_workspace_is_run(root, monkeypatch):
    script = root / "git"
    script.write_text(f"#!/bin/sh\ntouch '{root}/ran'\n")
    script.chmod(0o755)
    git(root, "add", "a-metadata.json")
    git(root, "config", "core.fsmonitor", str(script))
    with monkeypatch.context() as patch:
        patch.chdir(root)
        patch.setenv("PATH", f".:{os.environ['PATH']}")
        assert found(root) == set(STEMS) and not (root / "ran").exists()
    listed_by_git(root)
    assert (root / "ran").exists()


def test_git_is_asked_again_only_after_a_change_that_matters(root, monkeypatch):
    monkeypatch.setattr(cache, "_CLOCK_TICK_NS", 0)
    (root / ".gitignore").write_text("*.o\n/d\n")
    (root / "objects").mkdir()
    (root / "objects/a.o").touch()
    finder = Finder()
    before = found(root, finder)
    (root / "notes.txt").touch()
    add(root, "d/new")
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", None)
        assert found(root, finder) == before
    monkeypatch.undo()
    add(root, "objects/new")
    assert found(root, finder) == before | {"objects/new"}
    git(root, "add", "-f", "d/new-metadata.json")
    assert found(root, finder) == before | {"objects/new", "d/new"}
    (root / ".gitignore").write_text("")
    assert found(root, finder) == {*STEMS, "objects/new", "d/new"}

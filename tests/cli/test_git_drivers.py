"""Real git runs `merge` and `diff` as its drivers, set up by the lines in the manual."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.changes.merging import CONFLICT, as_text, resolved, wrapped
from tests.repository import Repository

MANUAL = Path(__file__).parents[2] / "docs" / "git.md"
NAME = "source/caffe-metadata.json"
CONV, POOL = {"name": "Conv", "category": "Layer"}, {"name": "Pool", "category": "Pool"}
OWN, RELU = {"name": "Own", "category": "Data"}, {"name": "Relu", "category": "Activation"}


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    repository = Repository(tmp_path / "a repository", monkeypatch)
    set_up = re.search(r"```sh\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    subprocess.run(["sh", "-ec", set_up], cwd=repository.root, check=True)
    return repository


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_own_entries_cross_a_change_of_layout(repository, command):
    described = CONV | {"description": "Ours."}
    ours = wrapped([POOL, described, OWN])
    repository.diverge(NAME, wrapped([POOL, CONV]), ours, as_text([CONV, POOL, RELU], 4))
    repository.git(command, "theirs")
    assert repository.read(NAME) == as_text([described, OWN, POOL, RELU], 4)
    assert not repository.git("status", "--porcelain").stdout


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_true_conflict_stops_the_merge_in_the_users_style(repository, style):
    ours, theirs = [CONV | {"category": "Data"}, OWN], [CONV | {"category": "Pool"}]
    repository.diverge(NAME, [CONV], ours, theirs)
    result = repository.git("-c", f"merge.conflictStyle={style}", "merge", "theirs", status=1)
    assert f"{NAME} has 1 conflict to resolve" in result.stderr
    text = repository.read(NAME)
    assert ("||||||| base" in text) == (style == "diff3")
    assert resolved(text, "theirs") == [*theirs, OWN]
    assert repository.git("status", "--porcelain").stdout == f"UU {NAME}\n"


def test_both_sides_add_the_file_on_windows(repository):
    repository.git("config", "core.autocrlf", "true")
    repository.diverge(NAME, None, [OWN], [CONV])
    repository.git("merge", "theirs")
    assert repository.read(NAME) == as_text([CONV, OWN]).replace("\n", "\r\n")


@pytest.mark.parametrize("name", ["onnx-metadata.json", "overlay-onnx-metadata.json"])
def test_the_path_tells_the_key(repository, name):
    first, second = ({"name": "Abs", "module": "ai.onnx", "version": n} for n in (1, 6))
    repository.diverge(name, [], [first], [second])
    repository.git("merge", "theirs")
    assert json.loads(repository.read(name)) == [first, second]


@pytest.mark.parametrize(
    "template",
    [
        b'[\n{"name": "%b"},\n\n// Mine.\n\n{"name": "%b"}\n]\n',
        b'[\n{"name": "%b"},\n\n{"name": \n\n{"name": "%b"}\n]\n',
        b'[\n{"name": "%b"},\n\n{"name": "caf\xe9"},\n\n{"name": "%b"}\n]\n',
        b'{\n"title": "%b",\n\n"id": 1,\n\n"slug": "%b"\n}\n',
    ],
)
def test_what_is_not_understood_is_merged_line_by_line(run, write, template):
    write("base", template % (b"A", b"B"))
    ours = write("ours", template % (b"Ours", b"B"))
    write("theirs", template % (b"A", b"Theirs"))
    result = run("merge", "base", "ours", "theirs", "--path", NAME)
    assert result.code == 0
    assert f"{NAME} is merged line by line: " in result.err
    assert ours.read_bytes() == template % (b"Ours", b"Theirs")
    write("theirs", template % (b"Other", b"B"))
    assert run("merge", "base", "ours", "theirs").code == 1
    [sides] = CONFLICT.findall(ours.read_text("latin-1"))
    assert "Ours" in sides[0]
    assert "Other" in sides[1]


def test_what_cannot_be_merged_at_all_is_left_alone(run, write):
    write("base", [CONV])
    ours = write("ours", [OWN])
    before = ours.read_bytes()
    write("utf-16", as_text([POOL]).encode("utf-16"))
    for theirs, reason in (("utf-16", "nothing is merged"), ("missing", "cannot read missing")):
        result = run("merge", "base", "ours", theirs)
        assert (result.code, ours.read_bytes()) == (2, before)
        assert reason in result.err


def test_markers_have_the_size_that_git_asks_for(run, write):
    for name in ("base", "ours", "theirs"):
        path = write(name, [CONV | {"category": name}])
    assert run("merge", "base", "ours", "theirs", "--marker-size", "9").code == 1
    assert "\n=========\n" in path.with_name("ours").read_text()


def test_git_diff_shows_changed_added_removed_and_renamed_files(repository):
    many = [{"name": f"Op{n}"} for n in range(20)]
    repository.commit(
        {
            NAME: [CONV, POOL],
            "old-metadata.json": many,
            "tnn-metadata.json": [RELU],
            "ncnn-metadata.json": [CONV, RELU],
        }
    )
    repository.git("rm", "-q", "old-metadata.json", "tnn-metadata.json")
    repository.commit(
        {
            NAME: [POOL, CONV | {"category": "Data"}],
            "-new-metadata.json": [*many, OWN],
            "uff-metadata.json": [{"name": "Quite", "description": "Another file."}],
            "ncnn-metadata.json": wrapped([RELU, CONV]),
        }
    )
    out = repository.git("diff", "HEAD~", "HEAD").stdout
    assert f'{NAME}\n  ~ Conv\n      ~ category: "Layer" → "Data"\n' in out
    assert "-new-metadata.json (renamed from old-metadata.json)\n  + Own\n" in out
    assert "tnn-metadata.json (deleted)\n  - Relu\n" in out
    assert "uff-metadata.json (new file)\n  + Quite\n" in out
    assert "ncnn-metadata.json\n\nNo operator differs." in out
    assert out in repository.git("show", "--ext-diff").stdout


def test_git_diff_shows_the_lines_of_what_is_not_understood(repository):
    repository.commit({NAME: [CONV], "dataset-metadata.json": '{\n"title": "Old"\n}\n'})
    (repository.root / NAME).write_text(as_text([CONV]).replace('"Layer"', '"Layer" oops'))
    (repository.root / "dataset-metadata.json").write_text('{\n"title": "New"\n}\n')
    out = repository.git("diff").stdout
    assert f"{NAME} is shown line by line: " in out
    assert '+    "category": "Layer" oops\n' in out
    assert '-"title": "Old"\n+"title": "New"\n' in out


def test_git_diff_goes_on_past_an_unmerged_file(repository):
    repository.diverge(NAME, *([CONV | {"category": category}] for category in "ABC"))
    repository.git("merge", "theirs", status=1)
    assert repository.git("diff", "--cached").stdout == f"{NAME} (unmerged)\n"

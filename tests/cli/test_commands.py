"""format, migrate and compare."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

NAME = "caffe-metadata.json"


def patched(text, diff):
    """Applies a unified diff, checking every line of its context."""
    old, new, done = text.splitlines(keepends=True), [], 0
    diff = diff.replace("\n\\ No newline at end of file\n", "\0\n")
    for line in diff.splitlines(keepends=True)[2:]:
        mark, content = line[0], line[1:].replace("\0\n", "")
        if mark == "@":
            start, target = (int(number) - 1 for number in re.findall(r"[-+](\d+)", line))
            new += old[done:start]
            done = start
            assert len(new) == target
        if mark in " -":
            assert old[done] == content
            done += 1
        if mark in " +":
            new.append(content)
    return "".join(new + old[done:])


def test_format_check_then_write(run, write):
    path = write(NAME, '[{"name":"B"},{"name":"A"}]')
    assert run("format", "--check")[:2] == (1, f"Would format {NAME}\n")
    assert path.read_text() == '[{"name":"B"},{"name":"A"}]'
    assert run("format").code == run("format", "--check").code == 0
    assert path.read_text() == json.dumps([{"name": "B"}, {"name": "A"}], indent=2)
    assert run("format", "--sort").code == 0
    assert path.read_text() == json.dumps([{"name": "A"}, {"name": "B"}], indent=2)


@pytest.mark.parametrize("flags", [[], ["--sort"]])
@pytest.mark.parametrize("count", [3, 700])
def test_the_diff_is_what_would_be_written(run, write, flags, count):
    text = json.dumps([{"name": f"Op{n}"} for n in range(count, 0, -1)], indent=2)
    text = re.sub(r'\{\n    ("name": "Op\d*[19]")', r"{ \1", text)
    path = write(NAME, text)
    diff = run("format", "--diff", *flags).out
    assert path.read_text() == text
    run("format", *flags)
    assert patched(text, diff) == path.read_text() != text


def test_a_sorted_file_is_formatted(run, write):
    write(NAME, '[\n  {"name":"B"} // b\n  ,{"name":"A"}\n]')
    assert run("format", "--sort").code == run("format", "--sort", "--check").code == 0


def test_a_faulty_file_is_left_alone_and_the_others_are_formatted(run, write):
    faulty, other = write("a-metadata.json", '[\n{"name":"A"'), write(NAME, '[{"name":"A"}]')
    code, _, err = run("format")
    assert code == 2 and "a-metadata.json is left alone: it has a syntax error on line 2" in err
    assert faulty.read_text() == '[\n{"name":"A"' and "\n" in other.read_text()


def test_migrate_prints_what_it_drops(run, write):
    text = 'A title\n[{"name": "A", "schema": {"category": "Pool", "bindings": []}}]'
    path = write("armnn-metadata.json", text)
    assert "-A title" in run("migrate", "--diff").out and path.read_text() == text
    code, out, _ = run("migrate")
    assert code == 0 and "title line" in out and "bindings" in out
    assert json.loads(path.read_text()) == [{"name": "A", "category": "Pool"}]


def test_compare_marks_the_category_that_disagrees(run, write):
    write(
        "keras-metadata.json", [{"name": "Dense", "category": "Layer", "inputs": [{"name": "x"}]}]
    )
    write("coreml-metadata.json", [{"name": "innerProduct", "schema": {"category": "Layer"}}])
    write(
        "tflite-metadata.json", [{"name": "Relu"}, {"name": "FullyConnected", "category": "Data"}]
    )
    table = [line.split() for line in run("compare", "dense").out.splitlines()]
    assert table[2] == ["keras-metadata.json:3", "Dense", "Layer", "x", "-"]
    assert table[3][:4] == ["tflite-metadata.json:6", "FullyConnected", "Data", "*"]
    rows = json.loads(run("compare", "dense", ".", "--output-format", "json").out)
    assert [row["category_disagrees"] for row in rows] == [False, False, True]
    code, _, err = run("compare", "Dnese")
    assert code == 1 and 'did you mean "Dense"' in err


def test_compare_marks_both_sides_of_a_tie_and_prints_valid_unicode(run, write):
    write("om-metadata.json", [{"name": "A", "category": "Data", "inputs": [{"name": "\ud800"}]}])
    write("uff-metadata.json", [{"name": "A", "category": "Pool"}])
    write("dnn-metadata.json", [{"name": "A"}])
    rows = json.loads(run("compare", "A", "--output-format", "json").out)
    assert [row["category_disagrees"] for row in rows] == [False, True, True]
    assert rows[1]["inputs"] == ["\ufffd"]
    assert "none is used most" in run("compare", "A").out


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("add", ["Add", "aten::add.Tensor"]),
        ("aten::add", ["Add", "aten::add.Tensor"]),
        ("aten::add.str", ["aten::add.str"]),
    ],
)
def test_compare_shows_a_builtin_only_by_its_full_name(run, write, name, expected):
    overloads = ["(int a) -> int", ".str(str a) -> str", ".Tensor(Tensor a) -> Tensor"]
    write("pytorch-metadata.json", [{"name": f"aten::add{overload}"} for overload in overloads])
    write("om-metadata.json", [{"name": "Add"}])
    rows = json.loads(run("compare", name, "--output-format", "json").out)
    assert [row["name"] for row in rows] == expected


def test_the_documented_module_form_runs_no_file_of_the_current_folder(write, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")
    flags = re.search(r"`python (.*?metadata_ls)`", page)[1].split()
    write("types.py", "open('ran', 'w')")
    subprocess.run([sys.executable, *flags, "--version"], cwd=tmp_path, check=True)
    assert not (tmp_path / "ran").exists()
